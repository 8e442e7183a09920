/* The writers of the page's data, each in the file or the folder of its name.
 *
 * One that takes a chapter adds members to the result's object. page/types.js describes them.
 */
#ifndef SHARDPROF_VIEWS_REPORT_PARTS_H
#define SHARDPROF_VIEWS_REPORT_PARTS_H

#include "views/compare/comparison.h"
#include "views/report/chapter.h"
#include "views/study/study.h"

/* A value, for two traces or more. */
MUST_CHECK bool report_scaling(struct json *json, const struct scaling *scaling,
                               struct error *error);

/* A value, for profiles of several sizes. */
void report_study(struct json *json, const struct study *study);

/* A value. */
void report_comparison(struct json *json, const struct comparison *comparison);

MUST_CHECK bool report_trace(const struct chapter *chapter, const struct trace_summary *trace,
                             struct error *error);
MUST_CHECK bool report_profile(const struct chapter *chapter, struct error *error);
MUST_CHECK bool report_provenance(const struct chapter *chapter, struct error *error);

#endif
