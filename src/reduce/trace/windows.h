/* Turns the window options into intervals.
 *
 * A driver that wants only these calls trace_plan(), trace_look_up_events(), trace_parse(),
 * trace_find_loops() and trace_choose_windows(), and then has the job's `windows`.
 */
#ifndef SHARDPROF_REDUCE_TRACE_WINDOWS_H
#define SHARDPROF_REDUCE_TRACE_WINDOWS_H

#include "reduce/trace/job.h"

/* Before the records are read: finds the events that the options name among the trace's labels. */
MUST_CHECK bool trace_look_up_events(struct trace_job *work, struct error *error);

MUST_CHECK bool trace_choose_windows(struct trace_job *work, struct error *error);

#endif
