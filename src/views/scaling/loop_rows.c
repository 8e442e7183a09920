#include "views/scaling/loop_rows.h"

#include <math.h>

static const struct scaling_row loop_rows[] = {
    {"global_efficiency", "Main loop: global efficiency", 0, "fraction", NULL},
    {"parallel_efficiency", "Loop parallel efficiency", 1, "fraction", NULL},
    {"load_balance", "Loop load balance", 2, "fraction", NULL},
    {"communication_efficiency", "Loop communication efficiency", 2, "fraction", NULL},
    {"computation_scalability", "Loop computation scalability", 1, "fraction", NULL},
    {"instruction_scalability", "Loop instruction scalability", 2, "fraction", NULL},
    {"ipc_scalability", "Loop IPC scalability", 2, "fraction", NULL},
    {"frequency_scalability", "Loop frequency scalability", 2, "fraction", NULL},
    {"runtime_ns", "Loop runtime", 0, "ns", NULL},
    {"speedup", "Loop speedup", 0, "", NULL},
};

bool scaling_wants_loop_rows(const struct scaling *scaling)
{
    const struct trace_summary *traces = scaling->traces.items;

    for (size_t i = 0; i < scaling->traces.count; i++) {
        const struct run_phase_row *loop =
            trace_analysed_loop(&traces[i].phases, &traces[i].windows);
        if (loop != NULL && phase_length_ns(loop) < (double)traces[i].analysed_ns) {
            return true;
        }
    }
    return false;
}

/* With only what the rows above are computed from. */
static struct trace_summary summary_of_loop(const struct trace_summary *trace)
{
    static const struct run_phase_row absent = {.parallel_efficiency = NAN, .load_balance = NAN};
    const struct run_phase_row *analysed = trace_analysed_loop(&trace->phases, &trace->windows);
    const struct run_phase_row *loop = analysed != NULL ? analysed : &absent;
    const char *model = pop_model_name(POP_BSC);
    struct efficiency_row efficiencies[] = {
        {model, "parallel_efficiency", loop->parallel_efficiency},
        {model, "load_balance", loop->load_balance},
        {model, "communication_efficiency", loop->parallel_efficiency / loop->load_balance},
    };
    struct thread_row all_threads = {
        .useful_ns = loop->useful_ns,
        .useful_instructions = loop->useful_instructions,
        .useful_cycles = loop->useful_cycles,
        .instructions_live_ns = loop->useful_ns,
        .cycles_live_ns = loop->useful_ns,
    };
    struct trace_summary summary = {
        .analysed_ns = (int64_t)((uint64_t)loop->end_ns - (uint64_t)loop->start_ns),
        .has_states = trace->has_states,
        .totals = {.useful_ns = trace->has_only_operators ? 0 : (double)loop->useful_ns,
                   .rates = rates_of(&all_threads, 1)},
        .threads = trace->threads,
        .efficiency = table_make(&efficiency_table),
    };

    vector_append(&summary.efficiency.rows, efficiencies, COUNT_OF(efficiencies));
    return summary;
}

struct scaling scaling_of_loops(const struct scaling *scaling)
{
    struct scaling loops = {
        .model = POP_BSC,
        .kind = scaling->kind,
        .reference = scaling->reference,
        .traces = VECTOR_OF(struct trace_summary),
        .rows = VECTOR_OF(struct scaling_row),
        .shown = VECTOR_OF(struct scaling_row),
    };

    for (size_t i = 0; i < scaling->traces.count; i++) {
        struct trace_summary loop = summary_of_loop(vector_at(&scaling->traces, i));
        vector_append(&loops.traces, &loop, 1);
    }
    return loops;
}

void scaling_take_loop_rows(struct scaling *scaling, struct scaling *loops)
{
    struct trace_summary *traces = loops->traces.items;

    for (size_t i = 0; i < COUNT_OF(loop_rows); i++) {
        struct scaling_row row = loop_rows[i];

        row.metric = arena_format(&scaling->arena, LOOP_PREFIX "%s", row.metric);
        row.values = arena_allocate(&scaling->arena, loops->traces.count * sizeof *row.values);
        for (size_t trace = 0; trace < loops->traces.count; trace++) {
            row.values[trace] = scaling_value(loops, "", loop_rows[i].metric, trace);
        }
        vector_append(&scaling->rows, &row, 1);
        vector_append(&scaling->shown, &row, 1);
    }

    for (size_t i = 0; i < loops->traces.count; i++) {
        table_free(&traces[i].efficiency);
    }
    vector_free(&loops->traces);
    vector_free(&loops->rows);
    vector_free(&loops->shown);
    arena_free(&loops->arena);
}
