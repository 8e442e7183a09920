#include "tables/timeline_tables.h"
#include "tables/trace_tables.h"

static const struct column regions_columns[] = {
    COLUMN(region_row, region, "", "The region's number on this rank, from 0"),
    COLUMN(region_row, start_ns, "ns", "When the first thread opened it"),
    COLUMN(region_row, end_ns, "ns", "When the first thread closed it"),
    COLUMN(region_row, function, "", "A function of /functions"),
    COLUMN(region_row, useful_sum_ns, "ns", "Useful time within it, summed over the threads"),
    COLUMN(region_row, useful_mean_ns, "ns",
           "That sum over all CPU threads that the header gives the rank"),
    COLUMN(region_row, useful_max_ns, "ns", "The largest useful time of a thread"),
    COLUMN(region_row, load_balance, "fraction", "Mean over max; NaN if the max is 0"),
    COLUMN(region_row, efficiency, "fraction", "Mean over length; NaN if the length is 0"),
    COLUMN(region_row, max_thread, "", "The lowest thread with the largest useful time"),
    COLUMN(region_row, complete, "", "0 if the trace ends inside it or a window cuts it, else 1"),
};
const struct table_spec regions_table = RANK_TABLE("regions", region_row, regions_columns,
                                                   "The rank's outermost OpenMP parallel regions");

static const struct column thread_functions_columns[] = {
    COLUMN(thread_function_row, thread, "", "The thread within the rank, from 0"),
    COLUMN(thread_function_row, function, "", "A function of /functions"),
    COLUMN(thread_function_row, useful_ns, "ns", "Useful time"),
    COLUMN(thread_function_row, useful_instructions, "",
           "Instructions in that time; -1 if the sum overflows"),
    COLUMN(thread_function_row, useful_cycles, "", "Cycles in that time; -1 if the sum overflows"),
};
const struct table_spec thread_functions_table =
    RANK_TABLE("functions", thread_function_row, thread_functions_columns,
               "What each thread did in the regions of each OpenMP function");

static const struct column thread_calls_columns[] = {
    COLUMN(thread_call_row, thread, "", "The thread within the rank, from 0"),
    COLUMN(thread_call_row, kind, "", "mpi, user_function or task"),
    COLUMN(thread_call_row, name, "", "The label in the trace, or a number"),
    COLUMN(thread_call_row, type, "", "The event type"),
    COLUMN(thread_call_row, value, "", "The event value"),
    COLUMN(thread_call_row, count, "", "Calls that lie in the analysed time, wholly or in part"),
    COLUMN(thread_call_row, total_ns, "ns",
           "Their time, with nested calls; a recursion counts once"),
    COLUMN(thread_call_row, min_ns, "ns", "The shortest"),
    COLUMN(thread_call_row, mean_ns, "ns", "The mean"),
    COLUMN(thread_call_row, max_ns, "ns", "The longest"),
};
const struct table_spec thread_calls_table =
    RANK_TABLE("calls", thread_call_row, thread_calls_columns,
               "Each thread's MPI calls, user functions and OpenMP tasks");

static const struct column counters_columns[] = {
    COLUMN(counter_row, thread, "", "The thread within the rank, from 0"),
    COLUMN(counter_row, type, "", "The event type"),
    COLUMN(counter_row, name, "", "Its label in the trace, or a number"),
    COLUMN(counter_row, total, "", "The sum of all readings; -1 if it overflows"),
    COLUMN(counter_row, useful, "", "The sum over useful time; -1 if it overflows"),
    OPTIONAL_COLUMN(counter_row, live_ns, -1, "ns",
                    "Useful time in which it was in the active set of counters"),
    OPTIONAL_COLUMN(counter_row, garbage_readings, -1, "",
                    "Impossibly large readings that the useful sum includes"),
};
const struct table_spec counters_table =
    RANK_TABLE("counters", counter_row, counters_columns, "Each thread's hardware counters");

static const struct column timeline_columns[] = {
    COLUMN(timeline_row, bin, "", "The bin's number, from 0"),
    COLUMN(timeline_row, start_ns, "ns", "Its start"),
    COLUMN(timeline_row, end_ns, "ns", "Its end"),
    COLUMN(timeline_row, useful_ns, "ns", "Useful time"),
    COLUMN(timeline_row, mpi_ns, "ns", "Time in MPI calls"),
    COLUMN(timeline_row, other_ns, "ns", "The rest of threads x the bin's analysed time"),
};
const struct table_spec timeline_table =
    RANK_TABLE("timeline", timeline_row, timeline_columns,
               "The rank's time in equal bins, summed over its threads");
const struct table_spec fine_timeline_table =
    RANK_TABLE("fine_timeline", timeline_row, timeline_columns,
               "The timeline with each bin split evenly, for a long trace of few ranks");

static const struct column main_calls_columns[] = {
    COLUMN(main_call_row, bin, "", "A bin of fine_timeline or, without that, of timeline"),
    COLUMN(main_call_row, type, "", "As in /calls; 0 for an OpenMP function"),
    COLUMN(main_call_row, value, "", "As in /calls, or a function of /functions"),
    COLUMN(main_call_row, time_ns, "ns", "The time in it, without the calls within it"),
};
const struct table_spec main_calls_table =
    RANK_TABLE("main_calls", main_call_row, main_calls_columns,
               "The call or function in which the rank's first thread spends most of each bin");

static const struct column bursts_columns[] = {
    COLUMN(burst_row, call, "", "The MPI call"),
    COLUMN(burst_row, caller, "", "The function that made it; empty without caller events"),
    COLUMN(burst_row, location, "", "The source line; empty without caller events"),
    COLUMN(burst_row, count, "", "Calls from this site"),
    COLUMN(burst_row, useful_ns, "ns", "Useful time before them, since the call before"),
    COLUMN(burst_row, max_ns, "ns", "The most before one call"),
    COLUMN(burst_row, mpi_ns, "ns", "Time in the calls themselves"),
};
const struct table_spec bursts_table =
    RANK_TABLE("bursts", burst_row, bursts_columns,
               "Useful time of the rank's first thread, by the MPI call site that ends it");

static const struct column waits_columns[] = {
    COLUMN(wait_row, call, "", "The MPI call that waited"),
    COLUMN(wait_row, late_rank, "",
           "The partner that came last; -1 for all beyond a call's first 64"),
    COLUMN(wait_row, count, "", "Calls that waited"),
    COLUMN(wait_row, wait_ns, "ns", "The time from their start to the partner's"),
    COLUMN(wait_row, max_ns, "ns", "The longest wait"),
};
const struct table_spec waits_table =
    RANK_TABLE("waits", wait_row, waits_columns,
               "Time that the rank waited for a late partner, by MPI call and partner");

static const struct column state_records_columns[] = {
    COLUMN(state_record_row, thread, "", "The thread within the rank, from 0"),
    COLUMN(state_record_row, cpu, "", "The CPU as in the trace: from 1, and 0 if unknown"),
    COLUMN(state_record_row, start_ns, "ns", "Its start"),
    COLUMN(state_record_row, end_ns, "ns", "Its end"),
    COLUMN(state_record_row, state, "", "The Paraver state"),
};
const struct table_spec state_records_table =
    RANK_TABLE("records/states", state_record_row, state_records_columns,
               "With --records, every state, by thread and time");

static const struct column event_records_columns[] = {
    COLUMN(event_record_row, thread, "", "The thread within the rank, from 0"),
    COLUMN(event_record_row, cpu, "", "The CPU as in the trace: from 1, and 0 if unknown"),
    COLUMN(event_record_row, time_ns, "ns", "Its time"),
    COLUMN(event_record_row, type, "", "The event type"),
    COLUMN(event_record_row, value, "", "The event value; a negative one is in two's complement"),
};
const struct table_spec event_records_table =
    RANK_TABLE("records/events", event_record_row, event_records_columns,
               "With --records, every event, by thread and time");

static const struct column message_records_columns[] = {
    COLUMN(message_record_row, thread, "", "The sending thread"),
    COLUMN(message_record_row, cpu, "", "The sending CPU as in the trace"),
    COLUMN(message_record_row, logical_send_ns, "ns", "When the send was called"),
    COLUMN(message_record_row, physical_send_ns, "ns", "When the data left"),
    COLUMN(message_record_row, receiver, "", "The receiving rank"),
    COLUMN(message_record_row, receiver_thread, "", "The receiving thread"),
    COLUMN(message_record_row, receiver_cpu, "", "The receiving CPU as in the trace"),
    COLUMN(message_record_row, logical_receive_ns, "ns", "When the receive was posted"),
    COLUMN(message_record_row, physical_receive_ns, "ns", "When it completed"),
    COLUMN(message_record_row, bytes, "bytes", "The size"),
    COLUMN(message_record_row, tag, "", "The tag"),
};
const struct table_spec message_records_table =
    RANK_TABLE("records/messages", message_record_row, message_records_columns,
               "With --records, every message that the rank sent, by thread and logical send");

const struct table_spec *const trace_rank_tables[] = {
    &regions_table,
    &thread_functions_table,
    &thread_calls_table,
    &counters_table,
    &timeline_table,
    &fine_timeline_table,
    &main_calls_table,
    &bursts_table,
    &waits_table,
    &state_records_table,
    &event_records_table,
    &message_records_table,
    NULL,
};
