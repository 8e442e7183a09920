/* The data of a trace's sections on the page.
 *
 * To add one, define it in a file here, declare it below, and list it in trace.c. page/trace.js
 * lists what draws each.
 */
#ifndef SHARDPROF_VIEWS_REPORT_TRACE_SECTIONS_H
#define SHARDPROF_VIEWS_REPORT_TRACE_SECTIONS_H

#include "views/report/chapter.h"
#include "views/trace/summary.h"

/* Of each ranked list. */
enum {
    MOST_TRACE_ROWS = 200
};

/* Adds members to the result's object, which page/types.js describes. */
typedef bool trace_report_section(const struct chapter *chapter, const struct trace_summary *trace,
                                  struct error *error);

trace_report_section report_overview;
trace_report_section report_phases;
trace_report_section report_gpus;
trace_report_section report_loads;
trace_report_section report_timeline;
trace_report_section report_regions;
trace_report_section report_code;
trace_report_section report_messages;

/* The analysed application's ranks, in at most so many bands. */
static inline struct bands trace_rank_bands(const struct trace_summary *trace, size_t most)
{
    const struct thread_row *threads = trace->threads.rows.items;

    if (trace->ranks.count == 0) {
        return bands_make(0, 0, most);
    }

    int32_t last_rank = threads[trace->threads.rows.count - 1].rank;
    return bands_make(threads[0].rank, (size_t)(last_rank - threads[0].rank) + 1, most);
}

#endif
