/* The writers of the page's data, each in the file of its name.
 *
 * One that takes a chapter adds members to the result's object. page/types.js describes them.
 */
#ifndef SHARDPROF_VIEWS_REPORT_PARTS_H
#define SHARDPROF_VIEWS_REPORT_PARTS_H

#include "views/profile/profile.h"
#include "views/report/chapter.h"
#include "views/scaling/scaling.h"

MUST_CHECK bool report_provenance(const struct chapter *chapter, struct error *error);

/* A value, for two runs or more. */
void report_scaling(struct json *json, const struct scaling *scaling);

MUST_CHECK bool report_trace(const struct chapter *chapter, const struct trace_summary *trace,
                             struct error *error);

/* The parts of a trace. */
void report_loads(const struct chapter *chapter, const struct trace_summary *trace);
MUST_CHECK bool report_timeline(const struct chapter *chapter, const struct trace_summary *trace,
                                struct error *error);
MUST_CHECK bool report_regions(const struct chapter *chapter, const struct trace_summary *trace,
                               struct error *error);
MUST_CHECK bool report_messages(const struct chapter *chapter, const struct trace_summary *trace,
                                struct error *error);

MUST_CHECK bool report_profile(const struct chapter *chapter, struct error *error);

/* The parts of a profile that one format has. They write nothing for the others. */
MUST_CHECK bool report_jobs(const struct chapter *chapter, struct error *error);
MUST_CHECK bool report_tasks(const struct chapter *chapter, const struct profile *profile,
                             struct error *error);

/* The analysed application's ranks, in at most so many bands. */
struct bands trace_rank_bands(const struct trace_summary *trace, size_t most);

#endif
