#include "tables/common_tables.h"

static const struct column metadata_columns[] = {
    COLUMN(metadata_row, run, "", "The run; 0 for a trace"),
    COLUMN(metadata_row, key, "", "The name of the fact"),
    COLUMN(metadata_row, value, "", "Its value, as text"),
};
const struct table_spec metadata_table =
    ROOT_TABLE("metadata", metadata_row, metadata_columns, "What the inputs say about each run");

static const struct column warnings_columns[] = {
    COLUMN(warning_row, kind, "", "A stable name for scripts"),
    COLUMN(warning_row, count, "", "How often it happened"),
    COLUMN(warning_row, first_place, "", "The first file and line, or rank and thread"),
    COLUMN(warning_row, message, "", "What it means for the result"),
};
const struct table_spec warnings_table =
    ROOT_TABLE("warnings", warning_row, warnings_columns, "What was dropped, repaired or guessed");

static const struct column command_columns[] = {
    COLUMN(command_row, key, "", "command, directory, date, host, workers, or a setting in force"),
    COLUMN(command_row, value, "", "Its value, as text"),
};
const struct table_spec command_table =
    ROOT_TABLE("provenance/command", command_row, command_columns, "How the result was made");

static const struct column inputs_columns[] = {
    COLUMN(input_row, input, "", "The file's number"),
    COLUMN(input_row, path, "", "Its path, as given or found"),
    COLUMN(input_row, format, "", "The format that it was read as"),
    COLUMN(input_row, size_bytes, "bytes", "Its stored size"),
};
const struct table_spec inputs_table =
    ROOT_TABLE("provenance/inputs", input_row, inputs_columns, "The files that were read");

static const struct column ranges_columns[] = {
    COLUMN(range_row, worker, "", "The MPI process of shardprof"),
    COLUMN(range_row, input, "", "A row of /provenance/inputs"),
    COLUMN(range_row, begin_byte, "bytes", "The first byte"),
    COLUMN(range_row, end_byte, "bytes", "One past the last byte"),
};
const struct table_spec ranges_table = ROOT_TABLE("provenance/ranges", range_row, ranges_columns,
                                                  "The stored bytes that each worker read");

static const struct column workers_columns[] = {
    COLUMN(worker_row, worker, "", "The MPI process of shardprof"),
    COLUMN(worker_row, records, "", "Lines of a trace, or values of profiles, that it parsed"),
    COLUMN(worker_row, sent_bytes, "bytes", "What it sent to other workers"),
    COLUMN(worker_row, sent_messages, "", "In how many messages"),
    COLUMN(worker_row, spilled_bytes, "bytes", "What it wrote to scratch"),
    COLUMN(worker_row, peak_memory_bytes, "bytes", "Its largest resident size"),
    OPTIONAL_COLUMN(worker_row, replayed_steps, -1, "",
                    "Steps of the ideal-network replay that it played"),
    OPTIONAL_COLUMN(
        worker_row, received_bytes, -1, "bytes",
        "The records, steps and values that other workers sent it, without finished rows"),
    OPTIONAL_COLUMN(worker_row, cpu_ns, -1, "ns", "Its CPU time outside MPI's calls"),
    OPTIONAL_COLUMN(worker_row, meetings, -1, "",
                    "The collective operations in which it took part"),
};
const struct table_spec workers_table = ROOT_TABLE(
    "provenance/workers", worker_row, workers_columns, "The work and the resources of each worker");

static const struct column phases_columns[] = {
    COLUMN(phase_row, worker, "", "The MPI process of shardprof"),
    COLUMN(phase_row, phase, "", "The phase of the pipeline"),
    COLUMN(phase_row, time_s, "s", "Wall time, waiting for other workers included"),
};
const struct table_spec phases_table = ROOT_TABLE("provenance/phases", phase_row, phases_columns,
                                                  "The wall time of each worker in each phase");

const struct table_spec *const common_tables[] = {
    &metadata_table, &warnings_table, &command_table, &inputs_table,
    &ranges_table,   &workers_table,  &phases_table,  NULL,
};
