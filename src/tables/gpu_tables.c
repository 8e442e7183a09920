#include "tables/gpu_tables.h"

static const struct column devices_columns[] = {
    COLUMN(device_row, rank, "", "The process, counted from 0 through all applications"),
    COLUMN(device_row, device, "", "The device's number in its node, as the trace has it"),
    COLUMN(device_row, kernel_ns, "ns", "Time in which any of the rank's streams on it computes"),
    COLUMN(device_row, transfer_ns, "ns", "Time in which one transfers and none computes"),
    COLUMN(device_row, hidden_ns, "ns", "Time in which one transfers and one computes"),
    COLUMN(device_row, streams, "", "The rank's streams on it"),
    COLUMN(device_row, first_rank, "", "The lowest rank that uses the device"),
    COLUMN(device_row, shared_kernel_ns, "ns", "kernel_ns over the streams of all its ranks"),
    COLUMN(device_row, shared_transfer_ns, "ns", "transfer_ns over the streams of all its ranks"),
    COLUMN(device_row, shared_hidden_ns, "ns", "hidden_ns over the streams of all its ranks"),
};
const struct table_spec devices_table =
    ROOT_TABLE("devices", device_row, devices_columns, "How busy each rank kept each of its GPUs");

static const struct column kernels_columns[] = {
    COLUMN(kernel_row, name, "", "Its label, or a number"),
    COLUMN(kernel_row, count, "", "Executions that lie in the analysed time, wholly or in part"),
    COLUMN(kernel_row, total_ns, "ns", "Their time; those that overlap count in full"),
    COLUMN(kernel_row, min_ns, "ns", "The shortest"),
    COLUMN(kernel_row, max_ns, "ns", "The longest"),
    COLUMN(kernel_row, kind, "", "computation, or communication for those of NCCL and RCCL"),
};
const struct table_spec kernels_table =
    ROOT_TABLE("kernels", kernel_row, kernels_columns, "GPU kernels by name, over all streams");

static const struct column copies_columns[] = {
    COLUMN(copy_row, direction, "", "to_device, to_host, device_to_device, memset or unknown"),
    COLUMN(copy_row, count, "", "Copies that lie in the analysed time, wholly or in part"),
    COLUMN(copy_row, total_ns, "ns", "Their time; those that overlap count in full"),
    COLUMN(copy_row, bytes, "bytes", "The size of those that state one; -1 if the sum overflows"),
    COLUMN(copy_row, sized_ns, "ns", "The time of those that state a size"),
};
const struct table_spec copies_table =
    ROOT_TABLE("copies", copy_row, copies_columns, "Copies and memsets of GPUs, over all streams");

static const struct column gpu_calls_columns[] = {
    COLUMN(gpu_call_row, name, "", "Its label, or a number"),
    COLUMN(gpu_call_row, role, "", "launch, synchronise, copy, or runtime for any other"),
    COLUMN(gpu_call_row, count, "", "Calls that begin in the analysed time"),
    COLUMN(gpu_call_row, total_ns, "ns", "Time in it, outside MPI calls and inner runtime calls"),
    COLUMN(gpu_call_row, useful_ns, "ns", "The part of that which the trace counts as useful"),
};
const struct table_spec gpu_calls_table =
    ROOT_TABLE("gpu_calls", gpu_call_row, gpu_calls_columns,
               "The host's calls of CUDA, HIP and OpenACC, over all CPU threads");

static const struct column device_gaps_columns[] = {
    COLUMN(device_gap_row, rank, "", "The rank whose work ends the gap, or else came before it"),
    COLUMN(device_gap_row, device, "", "The device's number in its node"),
    COLUMN(device_gap_row, start_ns, "ns", "When the device fell idle"),
    COLUMN(device_gap_row, end_ns, "ns", "When it next worked"),
    COLUMN(device_gap_row, idle_ns, "ns", "The analysed time between them"),
    COLUMN(device_gap_row, thread, "",
           "The rank's last thread to launch or copy before the end, or else its first CPU thread; "
           "-1 if it has none"),
    COLUMN(device_gap_row, activity, "",
           "What that thread did most: useful, mpi, a role of /gpu_calls, or other"),
    COLUMN(device_gap_row, activity_ns, "ns", "Its time in that during the gap"),
    COLUMN(device_gap_row, call, "",
           "Its innermost call or user function that lasts for half of the gap, if any"),
};
const struct table_spec device_gaps_table =
    ROOT_TABLE("device_gaps", device_gap_row, device_gaps_columns,
               "The five longest idle times of each GPU, and what the host did meanwhile");

static const struct column device_timeline_columns[] = {
    COLUMN(device_bin_row, device, "", "The device's number in its node"),
    COLUMN(device_bin_row, bin, "", "The bin, as in the rank's timeline"),
    COLUMN(device_bin_row, start_ns, "ns", "Its start"),
    COLUMN(device_bin_row, end_ns, "ns", "Its end"),
    COLUMN(device_bin_row, kernel_ns, "ns", "Time in which the device computes, for any rank"),
    COLUMN(device_bin_row, transfer_ns, "ns", "Time in which it only transfers"),
    COLUMN(device_bin_row, idle_ns, "ns", "The rest of the bin's analysed time"),
};
const struct table_spec device_timeline_table =
    RANK_TABLE("device_timeline", device_bin_row, device_timeline_columns,
               "The work over time of each GPU whose first_rank this is");

const struct table_spec *const gpu_tables[] = {
    &devices_table,     &kernels_table,         &copies_table, &gpu_calls_table,
    &device_gaps_table, &device_timeline_table, NULL,
};
