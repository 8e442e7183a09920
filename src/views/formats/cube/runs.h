/* A Cube run as the summary of a trace, so that both get their efficiencies and their words from
 * the same code. It has threads and totals, and none of what needs the order of events.
 */
#ifndef SHARDPROF_VIEWS_FORMATS_CUBE_RUNS_H
#define SHARDPROF_VIEWS_FORMATS_CUBE_RUNS_H

#include "views/profile/profile.h"
#include "views/trace/summary.h"

/* Takes the summary over, and must free it. */
typedef void cube_run_visitor(void *context, int32_t run, struct trace_summary *summary);

/* Gives each run that has rows in /thread_times, in order. A summary's path is the result's if that
 * has one run. Otherwise it is the run's, or that of its directory for a "profile.cubex".
 */
MUST_CHECK bool cube_scan_runs(const struct profile *profile, cube_run_visitor *visit,
                               void *context, struct error *error);

#endif
