/* Whether code, or a node, takes longer because it has more work or because it runs slower. */
#ifndef SHARDPROF_VIEWS_TRACE_SPEEDS_H
#define SHARDPROF_VIEWS_TRACE_SPEEDS_H

#include "tables/code_tables.h"

/* Time is instructions over IPC over frequency, so these three explain all of a difference. */
enum slowness {
    SLOW_FOR_NO_KNOWN_CAUSE,
    SLOW_BY_WORK,
    SLOW_BY_IPC,
    SLOW_BY_CLOCK,
};

/* The row of a site or a function in /site_rates or /function_rates, or NULL. */
const struct code_rate_row *find_rates(const struct table *rates, uint64_t code);

/* What sets the slowest thread furthest apart from the mean. `rates` may be NULL. */
enum slowness slowness_of(const struct code_rate_row *rates);

/* Such as "work +45%" or "IPC -30%", or a dash. */
const char *describe_slowness(struct arena *texts, const struct code_rate_row *rates);

/* A sentence on the slowest thread, called `who`, after a space; or "". */
const char *explain_slowness(struct arena *texts, const struct code_rate_row *rates,
                             const char *who);

struct slow_host {
    const struct host_row *host; /* NULL if no node is slow */
    double ipc;                  /* these two are the medians of the other nodes */
    double frequency_ghz;
    double loss_ns; /* by which its threads outlast those of the median node, for that reason */
};

/* The node of /hosts with the most useful time, if it runs its instructions slower than the others.
 */
struct slow_host find_slow_host(const struct table *hosts);

#endif
