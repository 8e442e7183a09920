#include "tables/trace_tables.h"

static const struct column windows_columns[] = {
    COLUMN(window_row, start_ns, "ns", "The start, from the start of the trace"),
    COLUMN(window_row, end_ns, "ns", "The end"),
};
const struct table_spec windows_table = ROOT_TABLE(
    "windows", window_row, windows_columns, "The analysed intervals, to which all metrics refer");

static const struct column threads_columns[] = {
    COLUMN(thread_row, rank, "", "The process, counted from 0 through all applications"),
    COLUMN(thread_row, thread, "", "The thread within the rank, from 0"),
    COLUMN(thread_row, application, "", "The application, from 0"),
    COLUMN(thread_row, task, "", "The process within the application, from 0"),
    COLUMN(thread_row, host, "", "The name of its node in the trace, or a number"),
    COLUMN(thread_row, name, "", "Its name in the trace, or THREAD and its Paraver numbers"),
    COLUMN(thread_row, useful_ns, "ns", "Time in state 1, Running"),
    COLUMN(thread_row, omp_useful_ns, "ns", "Useful time within the rank's OpenMP regions"),
    COLUMN(thread_row, mpi_ns, "ns", "Time in MPI calls, with that which burst mode reports"),
    COLUMN(thread_row, disabled_ns, "ns", "Time in state 14, tracing disabled"),
    COLUMN(thread_row, useful_instructions, "",
           "Instructions in useful time; 0 without the counter, -1 if the sum overflows"),
    COLUMN(thread_row, useful_cycles, "",
           "Cycles in useful time; 0 without the counter, -1 if the sum overflows"),
    COLUMN(thread_row, active_ns, "ns", "Time in any state but 0 (idle) and 14"),
    COLUMN(thread_row, region_ns, "ns", "The length of all of the rank's OpenMP regions"),
    OPTIONAL_COLUMN(thread_row, instructions_live_ns, -1, "ns",
                    "Useful time in which instructions were in the active set of counters"),
    OPTIONAL_COLUMN(thread_row, cycles_live_ns, -1, "ns",
                    "Useful time in which cycles were in the active set of counters"),
    OPTIONAL_COLUMN(thread_row, garbage_instruction_readings, -1, "",
                    "Impossibly large readings that useful_instructions includes"),
    OPTIONAL_COLUMN(thread_row, garbage_cycle_readings, -1, "",
                    "Impossibly large readings that useful_cycles includes"),
    OPTIONAL_COLUMN(thread_row, kind, CPU_KIND, "",
                    "cpu, stream, or other for a row that is no part of the program"),
    OPTIONAL_COLUMN(thread_row, device, -1, "", "The number of a stream's GPU in its node, or -1"),
};
const struct table_spec threads_table =
    ROOT_TABLE("threads", thread_row, threads_columns, "Where the time of each thread went");

static const struct column states_columns[] = {
    COLUMN(state_row, rank, "", "The process, counted from 0 through all applications"),
    COLUMN(state_row, thread, "", "The thread within the rank, from 0"),
    COLUMN(state_row, state, "", "The Paraver state"),
    COLUMN(state_row, name, "", "Its label in the trace, or a number"),
    COLUMN(state_row, count, "", "Records that lie in the analysed time, wholly or in part"),
    COLUMN(state_row, total_ns, "ns", "Their time"),
};
const struct table_spec states_table =
    ROOT_TABLE("states", state_row, states_columns, "Time in each state that a thread recorded");

static const struct column functions_columns[] = {
    COLUMN(function_row, function, "",
           "The value of the function's event in this trace; 0 if the region has none"),
    COLUMN(function_row, name, "", "Its label in the trace, or a number"),
    COLUMN(function_row, location, "", "The source line of its first region"),
    COLUMN(function_row, instances, "", "Its regions, on all ranks"),
    COLUMN(function_row, ranks, "", "Ranks that ran it"),
    COLUMN(function_row, max_rank, "", "The rank that spent the most time in it"),
    COLUMN(function_row, time_ns, "ns", "The length of its regions, summed over ranks"),
    COLUMN(function_row, useful_ns, "ns", "Useful time in them, summed over all threads"),
    COLUMN(function_row, thread_balance, "fraction",
           "The sum of its regions' useful_mean_ns over that of their useful_max_ns"),
    COLUMN(function_row, rank_balance, "fraction",
           "Its mean time on the application's ranks over its largest"),
    COLUMN(function_row, efficiency, "fraction", "The sum of useful_mean_ns over time_ns"),
    COLUMN(function_row, imbalance_share, "fraction",
           "The sum of (max - mean), over ranks x analysed time"),
    COLUMN(function_row, lost_share, "fraction",
           "The sum of (length - mean), over ranks x analysed time"),
};
const struct table_spec functions_table =
    ROOT_TABLE("functions", function_row, functions_columns,
               "The OpenMP regions of each outlined function, over all threads and ranks");

static const struct column calls_columns[] = {
    COLUMN(call_row, kind, "", "mpi, user_function or task"),
    COLUMN(call_row, name, "", "The label in the trace, or a number"),
    COLUMN(call_row, type, "", "The event type"),
    COLUMN(call_row, value, "", "The event value"),
    COLUMN(call_row, count, "", "Calls that lie in the analysed time, wholly or in part"),
    COLUMN(call_row, total_ns, "ns", "Their time, with nested calls; a recursion counts once"),
    COLUMN(call_row, min_ns, "ns", "The shortest"),
    COLUMN(call_row, mean_ns, "ns", "The mean"),
    COLUMN(call_row, max_ns, "ns", "The longest"),
    OPTIONAL_COLUMN(call_row, location, "", "", "Where a function begins, if the trace says"),
};
const struct table_spec calls_table =
    ROOT_TABLE("calls", call_row, calls_columns,
               "MPI calls, user functions and OpenMP tasks, over all threads and ranks");

static const struct column messages_columns[] = {
    COLUMN(message_row, sender, "", "The sending rank"),
    COLUMN(message_row, receiver, "", "The receiving rank"),
    COLUMN(message_row, count, "", "Messages"),
    COLUMN(message_row, bytes, "bytes", "Their size; -1 if the sum overflows"),
};
const struct table_spec messages_table =
    ROOT_TABLE("messages", message_row, messages_columns,
               "Messages between each pair of ranks, by the time of the logical send");

static const struct column efficiency_columns[] = {
    COLUMN(efficiency_row, model, "", "bsc, additive or multiplicative"),
    COLUMN(efficiency_row, metric, "", "The name of the efficiency"),
    COLUMN(efficiency_row, value, "fraction", "NaN where the trace cannot give it"),
};
const struct table_spec efficiency_table =
    ROOT_TABLE("efficiency", efficiency_row, efficiency_columns,
               "The POP efficiencies of the analysed application");

static const struct column late_ranks_columns[] = {
    COLUMN(late_rank_row, rank, "", "The process, counted from 0 through all applications"),
    COLUMN(late_rank_row, waited_ns, "ns", "Time that it waited in MPI calls for other ranks"),
    COLUMN(late_rank_row, caused_ns, "ns", "Time that other ranks waited for it"),
    OPTIONAL_COLUMN(late_rank_row, call, "", "",
                    "The MPI call in which they waited most for it; empty if they never did"),
    OPTIONAL_COLUMN(late_rank_row, call_caused_ns, -1, "ns", "The part of caused_ns in that call"),
};
const struct table_spec late_ranks_table =
    ROOT_TABLE("late_ranks", late_rank_row, late_ranks_columns,
               "Time that each rank lost to late partners, and cost the others");

static const struct column sites_columns[] = {
    COLUMN(site_row, call, "", "The MPI call"),
    COLUMN(site_row, caller, "", "The function that made it; empty without caller events"),
    COLUMN(site_row, location, "", "The source line; empty without caller events"),
    COLUMN(site_row, count, "", "Calls from this site, on all ranks"),
    COLUMN(site_row, useful_ns, "ns", "Useful time before them, since the call before"),
    COLUMN(site_row, max_rank_useful_ns, "ns", "The largest such sum on one rank"),
    COLUMN(site_row, max_rank, "", "That rank"),
    COLUMN(site_row, ranks, "", "Ranks that called from here"),
    COLUMN(site_row, rank_balance, "fraction",
           "The mean over the application's ranks, over the largest"),
    COLUMN(site_row, mpi_ns, "ns", "Time in the calls themselves"),
    OPTIONAL_COLUMN(site_row, site, -1, "", "Its number, from 0, by which other tables name it"),
};
const struct table_spec sites_table =
    ROOT_TABLE("sites", site_row, sites_columns,
               "Useful time by the MPI call site that ends it, over the ranks' first threads");

const struct table_spec *const trace_tables[] = {
    &windows_table,  &threads_table,    &states_table,     &functions_table, &calls_table,
    &messages_table, &efficiency_table, &late_ranks_table, &sites_table,     NULL,
};
