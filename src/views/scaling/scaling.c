#include "views/scaling/scaling.h"

#include <math.h>

#include "input/file.h"
#include "views/scaling/loop_rows.h"
#include "views/scaling/loop_warnings.h"
#include "views/scaling/study.h"
#include "views/trace/findings.h"
#include "views/trace/gpu_notes.h"

/* Scaling is weak if the instructions of a thread stay above this share of the smallest trace's. */
#define WEAK_THRESHOLD 0.9

struct comparison {
    const struct trace_summary *trace;
    const struct trace_summary *reference;
    enum pop_model model;
    double growth; /* of the problem: 1 for strong scaling */
};

struct formula {
    const char *metric;
    const char *label;
    int depth;
    const char *unit;
    double (*compute)(const struct comparison *pair);
};

/* A quantity that is 0 was not recorded. */
static double ratio(double numerator, double denominator)
{
    return numerator > 0 && denominator > 0 ? numerator / denominator : NAN;
}

static double ipc_of(const struct trace_summary *trace)
{
    return trace->totals.rates.ipc;
}

static double gigahertz_of(const struct trace_summary *trace)
{
    return trace->totals.rates.gigahertz;
}

static double growth_between(const struct trace_summary *from, const struct trace_summary *to)
{
    return ratio((double)to->threads.rows.count, (double)from->threads.rows.count);
}

static double computation_scalability(const struct comparison *pair)
{
    return pair->growth * ratio(pair->reference->totals.useful_ns, pair->trace->totals.useful_ns);
}

static double global_efficiency(const struct comparison *pair)
{
    return trace_efficiency(pair->trace, pair->model, "parallel_efficiency") *
           computation_scalability(pair);
}

static double instruction_scalability(const struct comparison *pair)
{
    return pair->growth * ratio(pair->reference->totals.rates.instructions,
                                pair->trace->totals.rates.instructions);
}

static double ipc_scalability(const struct comparison *pair)
{
    return ratio(ipc_of(pair->trace), ipc_of(pair->reference));
}

static double frequency_scalability(const struct comparison *pair)
{
    return ratio(gigahertz_of(pair->trace), gigahertz_of(pair->reference));
}

static double runtime(const struct comparison *pair)
{
    return ratio(trace_runtime_ns(pair->trace, pair->model), 1);
}

static double speedup(const struct comparison *pair)
{
    return pair->growth * ratio(trace_runtime_ns(pair->reference, pair->model), runtime(pair));
}

static double average_ipc(const struct comparison *pair)
{
    return ipc_of(pair->trace);
}

static double average_frequency(const struct comparison *pair)
{
    return gigahertz_of(pair->trace);
}

static const struct formula global_formulas[] = {
    {"global_efficiency", "Global efficiency", 0, "fraction", global_efficiency},
    {0},
};

static const struct formula computation_formulas[] = {
    {"computation_scalability", "Computation scalability", 1, "fraction", computation_scalability},
    {"instruction_scalability", "Instruction scalability", 2, "fraction", instruction_scalability},
    {"ipc_scalability", "IPC scalability", 2, "fraction", ipc_scalability},
    {"frequency_scalability", "Frequency scalability", 2, "fraction", frequency_scalability},
    {0},
};

static const struct formula plain_formulas[] = {
    {"runtime_ns", "Runtime", 0, "ns", runtime},
    {"speedup", "Speedup", 0, "", speedup},
    {"average_ipc", "Average IPC", 0, "", average_ipc},
    {"average_frequency_ghz", "Average frequency (GHz)", 0, "", average_frequency},
    {0},
};

/* Returns its values, for the caller to fill. */
static double *add_row(struct scaling *scaling, struct scaling_row row, bool applies)
{
    row.values = arena_allocate(&scaling->arena, scaling->traces.count * sizeof *row.values);
    vector_append(&scaling->rows, &row, 1);
    vector_append(&scaling->shown, &row, applies ? 1 : 0);
    return row.values;
}

static void add_formulas(struct scaling *scaling, const struct formula *formula)
{
    const struct trace_summary *traces = scaling->traces.items;
    struct comparison pair = {.reference = &traces[scaling->reference], .model = scaling->model};

    for (; formula->metric != NULL; formula++) {
        double *values = add_row(scaling,
                                 (struct scaling_row){formula->metric, formula->label,
                                                      formula->depth, formula->unit, NULL},
                                 true);
        for (size_t i = 0; i < scaling->traces.count; i++) {
            pair.trace = &traces[i];
            pair.growth =
                scaling->kind == SCALING_WEAK ? growth_between(pair.reference, pair.trace) : 1;
            values[i] = formula->compute(&pair);
        }
    }
}

static void add_factor(struct scaling *scaling, const struct pop_factor *factor, int depth,
                       unsigned traits)
{
    struct scaling_row row = {factor->metric, pop_label(factor, traits), depth, "fraction", NULL};
    double *values = add_row(scaling, row, pop_applies(factor, traits));

    for (size_t i = 0; i < scaling->traces.count; i++) {
        values[i] =
            trace_efficiency(vector_at(&scaling->traces, i), scaling->model, factor->metric);
    }
}

static void add_rows(struct scaling *scaling)
{
    unsigned traits = 0;

    for (size_t i = 0; i < scaling->traces.count; i++) {
        traits |= ((const struct trace_summary *)vector_at(&scaling->traces, i))->traits;
    }

    const struct pop_factor *factor = pop_tree(scaling->model, traits);
    add_formulas(scaling, global_formulas);
    do {
        add_factor(scaling, factor, factor->depth + 1, traits);
        factor++;
    } while (factor->depth > 0);
    add_formulas(scaling, computation_formulas);

    for (; factor->metric != NULL; factor++) {
        add_factor(scaling, factor, 0, traits);
    }
    for (factor = pop_device_tree(scaling->model, traits); factor->metric != NULL; factor++) {
        add_factor(scaling, factor, factor->depth, traits);
    }
    add_formulas(scaling, plain_formulas);
}

/* Judged from the smallest trace whatever the reference, since the test holds only upwards. */
static void guess_kind(struct scaling *scaling)
{
    const struct trace_summary *traces = scaling->traces.items;
    bool sizes_differ = false;
    double sum = 0;
    double count = 0;

    for (size_t i = 1; i < scaling->traces.count; i++) {
        double growth = growth_between(&traces[0], &traces[i]);
        double work =
            ratio(traces[i].totals.rates.instructions, traces[0].totals.rates.instructions);
        sizes_differ |= growth > 1;
        if (growth > 1 && !isnan(work)) {
            sum += work / growth;
            count++;
        }
    }

    scaling->kind = count > 0 && sum / count > WEAK_THRESHOLD ? SCALING_WEAK : SCALING_STRONG;
    if (count == 0) {
        scaling->reason = sizes_differ ? "assumed, as there are no instruction counts to tell by"
                                       : "assumed, as there is only one size of run";
    } else if (scaling->kind == SCALING_WEAK) {
        scaling->reason = "chosen because the instructions grow with the threads";
    } else {
        scaling->reason = "chosen because the instructions grow less than the threads";
    }
}

static bool find_reference(struct scaling *scaling, const char *path, struct error *error)
{
    const struct trace_summary *traces = scaling->traces.items;

    for (size_t i = 0; i < scaling->traces.count; i++) {
        if (strcmp(path, traces[i].path) == 0 || are_one_file(path, traces[i].path)) {
            scaling->reference = i;
            return true;
        }
    }
    return FAIL_USAGE(error, "--reference takes one of the results in the table, not '%s'", path);
}

/* Traces of operators alone have no figures of the host, so these rows would hold only dashes. */
static void hide_host_rows(struct scaling *scaling)
{
    const struct trace_summary *traces = scaling->traces.items;
    struct scaling_row *rows = scaling->shown.items;
    size_t kept = 0;

    for (size_t row = 0; row < scaling->shown.count; row++) {
        bool applies = false;

        for (size_t i = 0; i < scaling->traces.count; i++) {
            applies |= !traces[i].has_only_operators || !isnan(rows[row].values[i]);
        }
        if (applies) {
            rows[kept++] = rows[row];
        }
    }
    scaling->shown.count = kept;
}

bool scaling_load(struct scaling *scaling, const struct vector *paths,
                  const struct scaling_options *options, struct error *error)
{
    *scaling = (struct scaling){
        .model = (enum pop_model)options->model,
        .kind = (enum scaling_kind)options->kind,
        .reason = "as asked",
        .traces = VECTOR_OF(struct trace_summary),
        .rows = VECTOR_OF(struct scaling_row),
        .shown = VECTOR_OF(struct scaling_row),
        .warnings = VECTOR_OF(const char *),
        .notes = VECTOR_OF(const char *),
    };

    for (size_t i = 0; i < paths->count; i++) {
        if (!study_add_result(scaling, *(const char *const *)vector_at(paths, i), error)) {
            return false;
        }
    }
    if (options->reference != NULL && !find_reference(scaling, options->reference, error)) {
        return false;
    }

    if (scaling->kind == SCALING_AUTO) {
        guess_kind(scaling);
    }
    add_rows(scaling);
    if (scaling_wants_loop_rows(scaling)) {
        struct scaling loops = scaling_of_loops(scaling);
        add_rows(&loops);
        scaling_take_loop_rows(scaling, &loops);
    }
    scaling_warn_of_loops(scaling);
    trace_gpu_notes(scaling->traces.items, scaling->traces.count, &scaling->notes, &scaling->arena);
    hide_host_rows(scaling);
    trace_differences(scaling->traces.items, scaling->traces.count, scaling->reference,
                      &scaling->warnings, &scaling->arena);
    return true;
}

void scaling_free(struct scaling *scaling)
{
    for (size_t i = 0; i < scaling->traces.count; i++) {
        trace_summary_free(vector_at(&scaling->traces, i));
    }
    vector_free(&scaling->traces);
    vector_free(&scaling->rows);
    vector_free(&scaling->shown);
    vector_free(&scaling->warnings);
    vector_free(&scaling->notes);
    arena_free(&scaling->arena);
}

const char *scaling_kind_name(const struct scaling *scaling)
{
    return scaling->kind == SCALING_WEAK ? "weak" : "strong";
}
