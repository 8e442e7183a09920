/* The settings of one cut, and the flags that set them. */
#ifndef SHARDPROF_CUT_OPTIONS_H
#define SHARDPROF_CUT_OPTIONS_H

#include "reduce/options.h"

enum {
    MOST_SHARED_FLAGS = 4
};

struct duration_option {
    bool is_given;
    uint64_t nanoseconds;
};

/* Texts are borrowed. */
struct cut_options {
    struct reduce_options reading; /* the trace is read as `reduce` reads it */
    const char *ranks;             /* NULL for all */
    struct duration_option min_burst;
};

struct cut_flags {
    struct flag shared[2][MOST_SHARED_FLAGS + 1]; /* those that `reduce` has too */
    struct flag_group groups[5];
};

struct cut_options cut_options_make(void);
void cut_options_free(struct cut_options *options);

/* Sets the flags that fill in these options. They point into themselves, and so must not move. */
void cut_options_flags(struct cut_options *options, struct cut_flags *flags);

/* Whether the options make sense together. Looks at no file. */
MUST_CHECK bool cut_options_check(const struct cut_options *options, struct error *error);

#endif
