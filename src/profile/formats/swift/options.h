/* The flags of `reduce` that only Swift has, named as in Swift's process-stats-dir.py. */
#ifndef SHARDPROF_PROFILE_FORMATS_SWIFT_OPTIONS_H
#define SHARDPROF_PROFILE_FORMATS_SWIFT_OPTIONS_H

#include "base/patterns.h"
#include "base/string_set.h"
#include "profile/formats/swift/names.h"

struct baseline_selection {
    const char *path;        /* or NULL */
    struct string_set names; /* each with and without its first word, a possible module */
};

struct swift_options {
    struct vector modules; /* of const char * */
    struct patterns stats;
    struct baseline_selection baseline;
    bool groups_by_module;
    bool excludes_timers;
    bool merges_timers;
};

extern const struct flag swift_flags[];

void *swift_options_create(void);
void swift_options_destroy(void *options);

/* `own` of struct format_options, or the defaults if that is NULL. */
const struct swift_options *swift_options_of(const void *own);

bool swift_selects_module(const struct swift_options *options, struct swift_word module);

/* Patterns are searched in `key`, as the input has it. A baseline may list that, or the `name` that
 * it has in the result.
 */
bool swift_selects_stat(const struct swift_options *options, const char *key, const char *name);

#endif
