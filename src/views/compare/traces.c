#include "views/compare/traces.h"

#include <math.h>

#include "base/units.h"
#include "views/trace/findings.h"

static const struct quantity DURATION = {"time", "ns", .is_headline = true};
static const struct quantity TIME = {"time", "ns", .direction = LOWER_IS_BETTER};
static const struct quantity EFFICIENCY = {"efficiency", "fraction", .direction = HIGHER_IS_BETTER};

static void add_trace(struct changes *changes, const struct trace_summary *trace, enum side side,
                      enum pop_model model, unsigned traits)
{
    const struct quantity factor_quantity = {pop_model_name(model), "fraction",
                                             .direction = HIGHER_IS_BETTER, .is_headline = true};
    int32_t duration = changes_item(changes, changes_section(changes, "run"), "duration");
    int32_t section = changes_section(changes, "efficiency");

    change_add(changes_enter(changes, duration, &DURATION), side, (double)trace->analysed_ns, 1);
    for (const struct pop_factor *factor = pop_tree(model, traits); factor->metric != NULL;
         factor++) {
        int32_t item = changes_item(changes, section, factor->metric);
        change_add(changes_enter(changes, item, &factor_quantity), side,
                   trace_efficiency(trace, model, factor->metric), NAN);
    }
}

static double time_of(int64_t sum)
{
    return sum != SUM_OVERFLOWED ? (double)sum : NAN;
}

/* Functions that share a name are one, in whose efficiency each weighs as much as its time. */
static void add_functions(struct changes *changes, const struct trace_summary *trace,
                          enum side side)
{
    const struct function_row *first = trace->functions.rows.items;
    size_t count = trace->functions.rows.count;
    int32_t section = changes_section(changes, "function");

    for (size_t i = 0; i < count; i++) {
        int32_t item = changes_item(changes, section, first[i].name);
        double time = time_of(first[i].time_ns);
        change_add(changes_enter(changes, item, &TIME), side, time, trace_rank_share(trace, time));
    }
    for (size_t i = 0; i < count; i++) {
        int32_t item = changes_item(changes, section, first[i].name);
        double time = time_of(first[i].time_ns);
        double weight = time / changes_enter(changes, item, &TIME)->values[side];
        change_add(changes_enter(changes, item, &EFFICIENCY), side, weight * first[i].efficiency,
                   trace_rank_share(trace, time));
    }
}

static void add_calls(struct changes *changes, const struct trace_summary *trace, enum side side)
{
    for (size_t i = 0; i < trace->calls.rows.count; i++) {
        const struct call_row *call = vector_at(&trace->calls.rows, i);
        int32_t item = changes_item(changes, changes_section(changes, call->kind), call->name);
        double time = time_of(call->total_ns);

        change_add(changes_enter(changes, item, &TIME), side, time, trace_rank_share(trace, time));
    }
}

static bool has_unnamed_function(const struct trace_summary *trace)
{
    for (size_t i = 0; i < trace->functions.rows.count; i++) {
        const struct function_row *function = vector_at(&trace->functions.rows, i);
        uint64_t number = 0;

        if (parse_unsigned(function->name, &number)) {
            return true;
        }
    }
    return false;
}

static void add_warnings(struct comparison *comparison, const struct trace_summary *traces)
{
    const struct trace_summary *before = &traces[SIDE_OLD];
    const struct trace_summary *after = &traces[SIDE_NEW];

    trace_differences(traces, SIDE_COUNT, SIDE_OLD, &comparison->warnings, &comparison->arena);
    if (before->ranks.count != after->ranks.count ||
        before->threads.rows.count != after->threads.rows.count) {
        comparison_warn(comparison,
                        "the runs differ in size, with %zu and %zu ranks and %zu and %zu threads, "
                        "and the times of functions are sums over them; 'shardprof scaling' is "
                        "for such runs",
                        before->ranks.count, after->ranks.count, before->threads.rows.count,
                        after->threads.rows.count);
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (has_unnamed_function(&traces[side])) {
            comparison_warn(comparison,
                            "%s: some functions have no name in a .pcf, and their numbers need "
                            "not mean the same in another trace",
                            traces[side].path);
        }
    }
}

bool compare_traces(struct comparison *comparison, struct result *const *results,
                    struct error *error)
{
    int chosen = comparison->options->model;
    enum pop_model model = chosen != NOT_GIVEN ? (enum pop_model)chosen : POP_BSC;
    struct trace_summary traces[SIDE_COUNT] = {0};
    bool ok = trace_summary_load(&traces[SIDE_OLD], results[SIDE_OLD], error) &&
              trace_summary_load(&traces[SIDE_NEW], results[SIDE_NEW], error);

    if (ok) {
        unsigned traits = traces[SIDE_OLD].traits | traces[SIDE_NEW].traits;

        for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
            add_trace(&comparison->changes, &traces[side], side, model, traits);
            add_functions(&comparison->changes, &traces[side], side);
            add_calls(&comparison->changes, &traces[side], side);
        }
        add_warnings(comparison, traces);
    }
    trace_summary_free(&traces[SIDE_OLD]);
    trace_summary_free(&traces[SIDE_NEW]);
    return ok;
}
