/* The hardware counters of pieces of code, summed over threads and spread over ranks.
 *
 * Threads add up to a rank's totals, and ranks to the trace's. Both must come in rising order, so
 * that a tie goes to the lowest. All sums are integers.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_CODE_TOTALS_H
#define SHARDPROF_TRACE_ANALYSES_CODE_TOTALS_H

#include "trace/analyses/rates.h"
#include "trace/analyses/span_counters.h"

/* A call site needs all four words, and a function or an event's value only the first. */
struct code_key {
    uint64_t words[4];
};

struct code_totals {
    struct map codes;
    struct map counters;
    uint64_t thread_count; /* that have readings; the caller counts them */
};

struct code_totals code_totals_make(void);

/* Leaves them empty and usable. */
void code_totals_free(struct code_totals *totals);

/* Adds one span of a thread's finished counters. */
void code_totals_add_span(struct code_totals *rank, struct code_key key,
                          const struct span_counters *counters, size_t span,
                          const struct place *place);

/* Moves a whole rank's totals into the trace's. */
void code_totals_add_rank(struct code_totals *trace, struct code_totals *rank, uint32_t number);

/* Packing empties them. Merging adds later threads of the rank, or later ranks of the trace. */
void code_totals_pack(struct code_totals *totals, struct vector *bytes);
void code_totals_merge(struct code_totals *totals, struct unpacker *bytes);

struct rates code_totals_rates(const struct code_totals *totals, struct code_key key);

/* The tables know code by this number, which is otherwise its key's first word. */
void code_totals_number(struct code_totals *trace, struct code_key key, uint64_t number);

/* Posts a table of struct code_counter_row, and one of struct code_rate_row. */
void code_totals_post(const struct code_totals *trace, const struct analysis_setup *setup,
                      const struct table_spec *counters_spec, const struct table_spec *rates_spec);

#endif
