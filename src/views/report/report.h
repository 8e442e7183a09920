/* The page of `shardprof report`: the files of page/, around the results' data as JSON.
 *
 * page/types.js describes that JSON. The C side computes, bins and prunes, so that the page has a
 * bounded size; the page only draws.
 */
#ifndef SHARDPROF_VIEWS_REPORT_REPORT_H
#define SHARDPROF_VIEWS_REPORT_REPORT_H

#include <stdio.h>

#include "views/compare/comparison.h"
#include "views/study/study.h"

struct report {
    struct scaling scaling; /* of the results that are traces, if any */
    struct vector profiles; /* const char *: the paths of the other results */
    struct study study;     /* of those */
    bool has_study;
    const struct vector *derive; /* borrowed */
};

/* `paths` is a VECTOR_OF(const char *), whose texts are borrowed. Free the report after a failure
 * too.
 */
MUST_CHECK bool report_load(struct report *report, const struct vector *paths,
                            const struct scaling_options *options,
                            const struct study_options *study, struct error *error);
void report_free(struct report *report);

/* Does not check the stream. A damaged table is a failure that leaves part of a page written. */
MUST_CHECK bool report_write(const struct report *report, FILE *stream, struct error *error);

/* The page of `compare --to html`. Does not check the stream. */
void report_write_comparison(const struct comparison *comparison, FILE *stream);

#endif
