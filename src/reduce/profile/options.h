/* The settings that only profiles have. */
#ifndef SHARDPROF_REDUCE_PROFILE_OPTIONS_H
#define SHARDPROF_REDUCE_PROFILE_OPTIONS_H

#include "profile/formats/registry.h"

enum {
    MOST_PROFILE_FLAG_GROUPS = 1 + MOST_FORMATS
};

struct profile_options {
    int format; /* a place in `formats`, or NO_FORMAT */
    bool skips_bad_files;
    struct patterns selected_metrics;
    struct format_options shared;
    const char *given_flag; /* one of those for all profiles that was given, or NULL */

    /* For each format: its own options, and one of its flags that was given. */
    void *own[MOST_FORMATS];
    const char *given_own_flag[MOST_FORMATS];
};

struct profile_options profile_options_make(void);
void profile_options_free(struct profile_options *options);

/* Fills in up to MOST_PROFILE_FLAG_GROUPS. */
void profile_options_flags(struct profile_options *options, struct flag_group *groups);

/* The name of any flag for profiles that was given, or NULL. */
const char *profile_options_given(const struct profile_options *options);

/* What the reader of one format is given. It borrows from `options`. */
struct format_options profile_options_of(const struct profile_options *options, int format);

/* Refuses a flag for a format that is not in `found`, a set of formats. */
MUST_CHECK bool profile_options_check(const struct profile_options *options, uint32_t found,
                                      struct error *error);

#endif
