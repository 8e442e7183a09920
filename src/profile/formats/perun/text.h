/* JSON values as the text that Perun, a Python program, makes of them. Its ids are made this way.
 *
 * Numbers must have their spellings (`keeps_spellings`), since Python tells 1 from 1.0.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_PERUN_TEXT_H
#define SHARDPROF_PROFILE_FORMATS_PERUN_TEXT_H

#include "syntax/json.h"

enum {
    /* Each level of objects doubles the flattened text. */
    PERUN_DEEPEST_VALUE = 8
};

/* Whether it is a number with neither a point nor an exponent. */
bool perun_is_integer(const cJSON *item);

/* These append compact JSON in valid UTF-8 to a VECTOR_OF(char). Equal values give equal text. */
void perun_append_json(struct vector *text, const cJSON *item);
void perun_append_member(struct vector *text, const cJSON *member); /* "name":value */

/* The same, as a text in the arena. */
const char *perun_json(const cJSON *item, struct arena *texts) NEVER_NULL;

struct flat_item {
    const char *key; /* "uid:line" */
    const char *value;
    bool is_joined; /* the value of a whole object, which follows those of its members */
};

/* Appends the items of a value to a VECTOR_OF(struct flat_item). The last has `key` itself. Texts
 * belong to the arena or the document. Fails, and appends none, if the value is too deep.
 */
MUST_CHECK bool perun_flatten(const char *key, const cJSON *item, struct vector *items,
                              struct arena *texts);

/* That last item's value, or the JSON of a value that is too deep. "" for NULL. */
const char *perun_flat_text(const cJSON *item, struct arena *texts) NEVER_NULL;

#endif
