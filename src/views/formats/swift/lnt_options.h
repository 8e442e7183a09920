/* The settings of `export --to lnt`, named as in Swift's process-stats-dir.py. */
#ifndef SHARDPROF_VIEWS_FORMATS_SWIFT_LNT_OPTIONS_H
#define SHARDPROF_VIEWS_FORMATS_SWIFT_LNT_OPTIONS_H

#include "base/flags.h"

/* A zeroed struct has the defaults. Texts are borrowed. */
struct lnt_options {
    const char *machine;
    const char *order;
    const char *tag;
    struct vector machine_info; /* of const char *: "KEY=VALUE" */
    struct vector run_info;
};

/* They fill a struct lnt_options. */
extern const struct flag lnt_flags[];

void lnt_options_free(struct lnt_options *options);

#endif
