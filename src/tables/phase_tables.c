#include "tables/phase_tables.h"

static const struct column phases_columns[] = {
    COLUMN(run_phase_row, phase, "", "Its place in time, from 0"),
    COLUMN(run_phase_row, kind, "", "startup, loop, between or winddown"),
    COLUMN(run_phase_row, start_ns, "ns", "The start, from the start of the trace"),
    COLUMN(run_phase_row, end_ns, "ns", "The end, where the next phase starts"),
    COLUMN(run_phase_row, iterations, "", "The loop's iterations; 0 outside a loop"),
    COLUMN(run_phase_row, marker, "",
           "The call with its callers, or the region, that occurs once in each iteration"),
    COLUMN(run_phase_row, parallel_efficiency, "fraction",
           "The threads' mean useful time over the phase's length"),
    COLUMN(run_phase_row, load_balance, "fraction",
           "The threads' mean useful time over the largest"),
    COLUMN(run_phase_row, useful_ns, "ns", "Useful time, summed over the application's threads"),
    COLUMN(run_phase_row, useful_instructions, "",
           "Instructions in that time; 0 without the counter, -1 if they are unknown"),
    COLUMN(run_phase_row, useful_cycles, "",
           "Cycles in that time; 0 without the counter, -1 if they are unknown"),
};
const struct table_spec run_phases_table =
    ROOT_TABLE("phases", run_phase_row, phases_columns,
               "The loops of the whole trace and the time around them, whatever the windows");

static const struct column iterations_columns[] = {
    COLUMN(iteration_row, phase, "", "Its loop, in /phases"),
    COLUMN(iteration_row, iteration, "", "Its place in the loop, from 0"),
    COLUMN(iteration_row, start_ns, "ns", "The start, from the start of the trace"),
    COLUMN(iteration_row, end_ns, "ns", "The end, where the next iteration starts"),
    COLUMN(iteration_row, useful_mean_ns, "ns",
           "The mean useful time of the application's threads in it"),
    COLUMN(iteration_row, useful_max_ns, "ns", "The most useful time of one thread"),
};
const struct table_spec iterations_table =
    ROOT_TABLE("iterations", iteration_row, iterations_columns, "The iterations of every loop");

const struct table_spec *const phase_tables[] = {&run_phases_table, &iterations_table, NULL};
