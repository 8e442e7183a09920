#include "tables/profile_tables.h"

static const struct column runs_columns[] = {
    COLUMN(run_row, run, "", "The run's number, in sorted input order"),
    COLUMN(run_row, path, "", "Its file or directory"),
    COLUMN(run_row, format, "", "The format that it was read as"),
    COLUMN(run_row, ranks, "", "How many ranks it has"),
    COLUMN(run_row, threads, "", "How many threads its ranks have together"),
    OPTIONAL_COLUMN(
        run_row, summarised, 0, "",
        "1 if its ranks come combined, as in a Spot file, and are all stored as rank 0"),
};
const struct table_spec runs_table =
    ROOT_TABLE("runs", run_row, runs_columns, "The profiles among the inputs");

static const struct column run_threads_columns[] = {
    COLUMN(run_thread_row, run, "", "A row of /runs"),
    COLUMN(run_thread_row, rank, "", "The process of the measured program"),
    COLUMN(run_thread_row, thread, "", "The thread within the rank"),
};
const struct table_spec run_threads_table = ROOT_TABLE(
    "threads", run_thread_row, run_threads_columns, "Every thread of each run, with values or not");

static const struct column nodes_columns[] = {
    COLUMN(node_row, node, "", "The node's number; parents come first"),
    COLUMN(node_row, parent, "", "Its parent, or -1 for a root"),
    COLUMN(node_row, name, "", "Its name, as Hatchet has it"),
    COLUMN(node_row, label, "", "Its name for a person"),
    COLUMN(node_row, type, "", "function, loop, statement, region, or the format's own word"),
    COLUMN(node_row, file, "", "Its source file, if known"),
    COLUMN(node_row, line, "", "Its line there, or 0"),
    COLUMN(node_row, module, "", "Its executable or library, if known"),
};
const struct table_spec nodes_table =
    ROOT_TABLE("nodes", node_row, nodes_columns, "The call tree of all runs together");

static const struct column node_attributes_columns[] = {
    COLUMN(node_attribute_row, node, "", "A row of /nodes"),
    COLUMN(node_attribute_row, key, "", "The name of the fact"),
    COLUMN(node_attribute_row, value, "", "Its value, as text"),
};
const struct table_spec node_attributes_table =
    ROOT_TABLE("node_attributes", node_attribute_row, node_attributes_columns,
               "Whatever else the inputs say of a node");

static const struct column nans_columns[] = {
    COLUMN(nan_row, run, "", "A row of /runs"),
    COLUMN(nan_row, node, "", "A row of /nodes"),
    COLUMN(nan_row, name, "", "The name of the metric"),
};
const struct table_spec nans_table =
    ROOT_TABLE("nans", nan_row, nans_columns, "Where an input gave NaN, which counts as no value");

static const struct column edges_columns[] = {
    COLUMN(edge_row, caller, "", "A row of /nodes"),
    COLUMN(edge_row, callee, "", "A row of /nodes"),
    COLUMN(edge_row, label, "", "What the first input with this edge says of it"),
};
const struct table_spec edges_table = ROOT_TABLE(
    "edges", edge_row, edges_columns, "Every edge of the inputs that are graphs and not trees");

static const struct column metrics_columns[] = {
    COLUMN(metric_row, metric, "", "The metric's number"),
    COLUMN(metric_row, name, "", "Its name, as Hatchet has it"),
    COLUMN(metric_row, unit, "", "The unit of its values, if known"),
    COLUMN(metric_row, scope, "", "inclusive, exclusive or none"),
    COLUMN(metric_row, combine, "", "How threads, ranks and runs combine: sum, min, max or mean"),
    COLUMN(metric_row, derived, "", "1 if shardprof adds it to the metrics that Hatchet has"),
    COLUMN(metric_row, quantity, "", "The name that its inclusive and exclusive forms share"),
};
const struct table_spec metrics_table =
    ROOT_TABLE("metrics", metric_row, metrics_columns, "What was measured");

static const struct column values_columns[] = {
    COLUMN(value_row, run, "", "A row of /runs"),
    COLUMN(value_row, thread, "", "The thread within the rank"),
    COLUMN(value_row, node, "", "A row of /nodes"),
    COLUMN(value_row, metric, "", "A row of /metrics"),
    COLUMN(value_row, value, "", "In the metric's unit"),
};
const struct table_spec values_table =
    RANK_TABLE("values", value_row, values_columns, "Every value of the rank that is not zero");

static const struct column statistics_columns[] = {
    COLUMN(statistics_row, run, "", "A row of /runs"),
    COLUMN(statistics_row, node, "", "A row of /nodes"),
    COLUMN(statistics_row, metric, "", "A row of /metrics, which has the unit"),
    COLUMN(statistics_row, present, "", "Threads that have a value; a sum of zero is none"),
    COLUMN(statistics_row, combined, "", "The run's value, by the metric's rule or --merge-by"),
    COLUMN(statistics_row, sum, "", "The sum over the threads"),
    COLUMN(statistics_row, min, "", "The least value of a thread"),
    COLUMN(statistics_row, max, "", "The greatest value of a thread"),
    COLUMN(statistics_row, mean, "", "The mean over the threads"),
    COLUMN(statistics_row, stddev, "", "The population standard deviation over the threads"),
    COLUMN(statistics_row, max_rank, "", "The lowest rank that has the greatest value"),
    COLUMN(statistics_row, max_thread, "", "Its lowest thread that has it"),
    COLUMN(statistics_row, rank_imbalance, "", "Max / mean of the ranks' sums; 1 is balanced"),
    COLUMN(statistics_row, thread_imbalance, "", "Max / mean of threads within their ranks"),
};
const struct table_spec statistics_table = ROOT_TABLE(
    "statistics", statistics_row, statistics_columns, "Each node and metric over a run's threads");

static const struct column ensemble_columns[] = {
    COLUMN(ensemble_row, node, "", "A row of /nodes"),
    COLUMN(ensemble_row, metric, "", "A row of /metrics, which has the unit"),
    COLUMN(ensemble_row, count, "", "Runs that have a row in /statistics"),
    COLUMN(ensemble_row, combined, "", "Their values, by the metric's rule or --merge-by"),
    COLUMN(ensemble_row, min, "", "The least value of those runs"),
    COLUMN(ensemble_row, mean, "", "Their mean"),
    COLUMN(ensemble_row, max, "", "The greatest"),
    COLUMN(ensemble_row, stddev, "", "Their population standard deviation"),
};
const struct table_spec ensemble_table = ROOT_TABLE("ensemble", ensemble_row, ensemble_columns,
                                                    "Each node and metric across several runs");

const struct table_spec *const profile_tables[] = {
    &runs_table,     &run_threads_table, &nodes_table,  &node_attributes_table,
    &edges_table,    &metrics_table,     &values_table, &statistics_table,
    &ensemble_table, &nans_table,        NULL,
};
