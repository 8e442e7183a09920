#include "tables/code_tables.h"

/* clang-format off */
#define COUNTER_COLUMNS                                                                            \
    COLUMN(code_counter_row, type, "", "The counter's event type"),                                \
    COLUMN(code_counter_row, name, "", "Its label in the trace, or a number"),                      \
    COLUMN(code_counter_row, count, "", "Its useful count, on all ranks; -1 if it is garbage"),    \
    COLUMN(code_counter_row, live_ns, "ns", "The useful time in which that was counted"),          \
    COLUMN(code_counter_row, ranks, "", "Ranks that counted it here"),                             \
    COLUMN(code_counter_row, min_rank_count, "",                                                   \
           "The smallest count of one of them, scaled to all its useful time here"),               \
    COLUMN(code_counter_row, max_rank_count, "", "The largest; -1 if it is garbage"),              \
    COLUMN(code_counter_row, max_rank, "", "The rank with the largest"),                           \
    COLUMN(code_counter_row, rank_balance, "fraction", "Their mean over the largest")

#define RATE_COLUMNS                                                                               \
    COLUMN(code_rate_row, instructions, "", "On all ranks, scaled to all useful time here"),       \
    COLUMN(code_rate_row, cycles, "", "The same of cycles"),                                       \
    COLUMN(code_rate_row, ipc, "", "Instructions for each cycle"),                                 \
    COLUMN(code_rate_row, frequency_ghz, "", "Cycles for each useful nanosecond"),                 \
    COLUMN(code_rate_row, min_ipc, "", "The lowest IPC of a rank"),                                \
    COLUMN(code_rate_row, max_ipc, "", "The highest"),                                             \
    COLUMN(code_rate_row, min_ipc_rank, "", "The rank with the lowest; -1 without an IPC"),        \
    COLUMN(code_rate_row, slowest_rank, "", "The rank of the thread with the most useful time"),   \
    COLUMN(code_rate_row, slowest_thread, "", "That thread"),                                      \
    COLUMN(code_rate_row, slowest_instructions, "fraction",                                        \
           "Its instructions over those of the mean thread"),                                      \
    COLUMN(code_rate_row, slowest_ipc, "fraction", "Its IPC over ipc"),                            \
    COLUMN(code_rate_row, slowest_frequency, "fraction", "Its frequency over frequency_ghz")
/* clang-format on */

static const struct column site_counters_columns[] = {
    COLUMN(code_counter_row, site, "", "A site of /sites"),
    COUNTER_COLUMNS,
};
const struct table_spec site_counters_table =
    ROOT_TABLE("site_counters", code_counter_row, site_counters_columns,
               "Each hardware counter in the bursts of each call site");

static const struct column function_counters_columns[] = {
    COLUMN(code_counter_row, function, "", "A function of /functions"),
    COUNTER_COLUMNS,
};
const struct table_spec function_counters_table =
    ROOT_TABLE("function_counters", code_counter_row, function_counters_columns,
               "Each hardware counter in the regions of each OpenMP function");

static const struct column site_rates_columns[] = {
    COLUMN(code_rate_row, site, "", "A site of /sites"),
    RATE_COLUMNS,
};
const struct table_spec site_rates_table =
    ROOT_TABLE("site_rates", code_rate_row, site_rates_columns,
               "The work and the speed of each call site's bursts, and of its slowest rank");

static const struct column function_rates_columns[] = {
    COLUMN(code_rate_row, function, "", "A function of /functions"),
    RATE_COLUMNS,
};
const struct table_spec function_rates_table =
    ROOT_TABLE("function_rates", code_rate_row, function_rates_columns,
               "The work and the speed of each OpenMP function, and of its slowest thread");

static const struct column burst_lengths_columns[] = {
    COLUMN(burst_length_row, site, "", "A site of /sites"),
    COLUMN(burst_length_row, min_ns, "ns", "The shortest length in the bin, a power of two"),
    COLUMN(burst_length_row, max_ns, "ns", "The longest"),
    COLUMN(burst_length_row, count, "", "Bursts of such a length, on all ranks"),
};
const struct table_spec burst_lengths_table =
    ROOT_TABLE("burst_lengths", burst_length_row, burst_lengths_columns,
               "A histogram of the lengths of each call site's bursts, without its empty bins");

static const struct column hosts_columns[] = {
    COLUMN(host_row, host, "", "The node, as in /threads"),
    COLUMN(host_row, ranks, "", "The analysed application's ranks on it"),
    COLUMN(host_row, threads, "", "Their threads"),
    COLUMN(host_row, useful_mean_ns, "ns", "The useful time of the mean thread"),
    COLUMN(host_row, instructions_mean, "", "Its useful instructions"),
    COLUMN(host_row, ipc, "", "Instructions for each cycle"),
    COLUMN(host_row, frequency_ghz, "", "Cycles for each useful nanosecond"),
};
const struct table_spec hosts_table =
    ROOT_TABLE("hosts", host_row, hosts_columns, "The useful time, IPC and clock of each node");

static const struct column events_columns[] = {
    COLUMN(event_row, type, "", "The event type"),
    COLUMN(event_row, value, "", "The event value"),
    COLUMN(event_row, name, "", "The value's label in the trace"),
    COLUMN(event_row, count, "", "How often it was set in the analysed time"),
    COLUMN(event_row, total_ns, "ns", "How long it held, until a thread's next event of the type"),
    COLUMN(event_row, type_name, "", "The type's label in the trace, or a number"),
};
const struct table_spec events_table = ROOT_TABLE(
    "events", event_row, events_columns, "Each labelled value of an event, over all threads");

static const struct column samples_columns[] = {
    COLUMN(sampled_function_row, name, "", "The function's label in the trace, or a number"),
    COLUMN(sampled_function_row, count, "", "Samples that found a thread in it"),
};
const struct table_spec samples_by_function_table =
    ROOT_TABLE("samples_by_function", sampled_function_row, samples_columns,
               "The samples of all threads, by function, the most first");

static const struct column event_efficiency_columns[] = {
    COLUMN(event_efficiency_row, type, "", "The event type of --by-event"),
    COLUMN(event_efficiency_row, value, "", "The event value"),
    COLUMN(event_efficiency_row, name, "", "Its label in the trace, or a number"),
    COLUMN(event_efficiency_row, instances, "", "The spans in which it held, on all ranks"),
    COLUMN(event_efficiency_row, ranks, "", "Ranks that had it"),
    COLUMN(event_efficiency_row, time_ns, "ns", "The longest that it held on one rank"),
    COLUMN(event_efficiency_row, useful_mean_ns, "ns",
           "Useful time meanwhile, as a mean over those ranks' threads"),
    COLUMN(event_efficiency_row, useful_max_ns, "ns", "The largest of a thread"),
    COLUMN(event_efficiency_row, parallel_efficiency, "fraction", "Mean over time"),
    COLUMN(event_efficiency_row, load_balance, "fraction", "Mean over max"),
    COLUMN(event_efficiency_row, communication_efficiency, "fraction", "Max over time"),
    COLUMN(event_efficiency_row, ipc, "", "Instructions for each cycle"),
    COLUMN(event_efficiency_row, frequency_ghz, "", "Cycles for each useful nanosecond"),
};
const struct table_spec event_efficiency_table =
    ROOT_TABLE("event_efficiency", event_efficiency_row, event_efficiency_columns,
               "With --by-event, the efficiencies while each value of that event held");

const struct table_spec *const code_tables[] = {
    &site_counters_table,    &site_rates_table,
    &burst_lengths_table,    &function_counters_table,
    &function_rates_table,   &hosts_table,
    &events_table,           &samples_by_function_table,
    &event_efficiency_table, NULL,
};
