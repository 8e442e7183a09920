/* A trace's phases, and the loop among them that lasts longest. */
#ifndef SHARDPROF_VIEWS_TRACE_MAIN_LOOP_H
#define SHARDPROF_VIEWS_TRACE_MAIN_LOOP_H

#include "store/result.h"
#include "tables/phase_tables.h"

struct trace_phases {
    struct table table;               /* struct run_phase_row, in the order of time */
    const struct run_phase_row *loop; /* NULL if there is none */
    const char *why_no_loop;          /* a sentence, or NULL */
    bool is_recorded;                 /* false if the result predates phases */
};

/* Free them after a failure too. Freeing accepts zeroed phases. */
MUST_CHECK bool trace_phases_load(struct trace_phases *phases, struct result *result,
                                  struct error *error);
void trace_phases_free(struct trace_phases *phases);

/* The main loop if all of it lies in the windows, which are of struct window_row; otherwise NULL.
 */
const struct run_phase_row *trace_analysed_loop(const struct trace_phases *phases,
                                                const struct table *windows);

/* "start-up" or "wind-down" if one is most of the time outside the main loop, or else a phrase for
 * all of that.
 */
const char *trace_outside_loop(const struct trace_phases *phases);

/* Whether an efficiency of the main loop leads to another conclusion than that of the whole. */
bool loop_changes_verdict(double whole, double in_loop);

const char *phase_label(const struct run_phase_row *phase);

static inline double phase_length_ns(const struct run_phase_row *phase)
{
    return (double)phase->end_ns - (double)phase->start_ns;
}

#endif
