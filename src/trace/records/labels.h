/* The names that a trace gives to states, event types and event values. */
#ifndef SHARDPROF_TRACE_RECORDS_LABELS_H
#define SHARDPROF_TRACE_RECORDS_LABELS_H

#include "base/arena.h"
#include "base/map.h"
#include "base/string_set.h"

struct labels {
    struct map entries;
    struct arena texts;
    struct string_set *numbers; /* the texts that were given out in place of labels */
};

struct labels labels_make(void);
void labels_free(struct labels *labels);

/* These copy the text. It replaces an earlier one, and an empty text is no label. */
void labels_set_state(struct labels *labels, uint64_t state, const char *text);
void labels_set_type(struct labels *labels, uint64_t type, const char *text);

/* For a format that has no names for its states: those that Paraver's users know. */
void labels_name_states(struct labels *labels);

/* Values are labelled in blocks, numbered from 1, which several types may share. A type may have
 * several blocks, given in rising order, and then the latest that has the value counts.
 */
void labels_set_value(struct labels *labels, uint32_t block, uint64_t value, const char *text);
void labels_set_location(struct labels *labels, uint32_t block, uint64_t value, const char *text);
void labels_share_values(struct labels *labels, uint64_t type, uint32_t block);

/* The label, or else the number as text. It lives as long as the labels. */
const char *labels_state(const struct labels *labels, uint32_t state) NEVER_NULL;
const char *labels_type(const struct labels *labels, uint32_t type) NEVER_NULL;
const char *labels_value(const struct labels *labels, uint32_t type, uint64_t value) NEVER_NULL;

/* Whether the type has labelled values, and whether this is one. */
bool labels_has_values(const struct labels *labels, uint32_t type);
bool labels_has_value(const struct labels *labels, uint32_t type, uint64_t value);

/* The place in the source of a value that stands for a function, or "". */
const char *labels_location(const struct labels *labels, uint32_t type, uint64_t value) NEVER_NULL;

struct labelled_value {
    uint32_t type;
    uint64_t value;
};

/* These append whatever has that label, to a VECTOR_OF(uint32_t) and to a VECTOR_OF(struct
 * labelled_value). Extrae's "short..form [whole name]" is also found by the whole name.
 */
void labels_find_types(const struct labels *labels, const char *text, struct vector *types);
void labels_find_values(const struct labels *labels, const char *text, struct vector *values);

struct numbered_label {
    uint64_t number;
    const char *text;
};

/* Each returns a VECTOR_OF(struct numbered_label) by rising number, for the caller to free. */
struct vector labels_list_states(const struct labels *labels);
struct vector labels_list_types(const struct labels *labels);
struct vector labels_list_values(const struct labels *labels, uint32_t type);

/* The values of one type that share a label. Extrae numbers source lines by their address, so one
 * line may have another value in every rank.
 */
struct synonyms {
    struct map by_value;
};

struct synonyms labels_synonyms(const struct labels *labels, uint32_t type);
void synonyms_free(struct synonyms *synonyms);

/* The first value that was given the same label; the value itself if it has none. */
uint64_t synonyms_first(const struct synonyms *synonyms, uint64_t value);

#endif
