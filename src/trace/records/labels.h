/* The names that a .pcf gives to states, event types and event values. */
#ifndef SHARDPROF_TRACE_RECORDS_LABELS_H
#define SHARDPROF_TRACE_RECORDS_LABELS_H

#include "base/arena.h"
#include "base/map.h"

struct labels {
    struct map entries;
    struct arena texts;
    uint64_t unread_lines; /* outside any section, or of STATES or EVENT_TYPE and senseless */
    uint64_t first_unread_line;
};

/* Changes `text`, and does not keep it. An empty text gives no labels. */
struct labels labels_parse(char *text);
void labels_free(struct labels *labels);

/* The label, or else the number as text. It lives as long as the labels. */
const char *labels_state(struct labels *labels, uint32_t state) NEVER_NULL;
const char *labels_type(struct labels *labels, uint32_t type) NEVER_NULL;
const char *labels_value(struct labels *labels, uint32_t type, uint64_t value) NEVER_NULL;

/* The values of one type that share a label. Extrae numbers source lines by their address, so one
 * line may have another value in every rank.
 */
struct synonyms {
    struct map by_value;
};

struct synonyms labels_synonyms(const struct labels *labels, uint32_t type);
void synonyms_free(struct synonyms *synonyms);

/* The first value in the .pcf with the same label; the value itself if it has none. */
uint64_t synonyms_first(const struct synonyms *synonyms, uint64_t value);

#endif
