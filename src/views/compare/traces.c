#include "views/compare/traces.h"

#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"
#include "views/trace/findings.h"
#include "views/trace/gpu_findings.h"
#include "views/trace/gpu_notes.h"
#include "views/writers/numbers.h"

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
    const struct pop_factor *const trees[] = {pop_tree(model, traits),
                                              pop_device_tree(model, traits)};
    for (size_t i = 0; i < COUNT_OF(trees); i++) {
        for (const struct pop_factor *factor = trees[i]; factor->metric != NULL; factor++) {
            int32_t item = changes_item(changes, section, factor->metric);
            change_add(changes_enter(changes, item, &factor_quantity), side,
                       trace_efficiency(trace, model, factor->metric), NAN);
        }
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

static void add_gpus(struct changes *changes, const struct trace_summary *trace, enum side side)
{
    for (size_t i = 0; i < trace->gpus.kernels.rows.count; i++) {
        const struct kernel_row *kernel = vector_at(&trace->gpus.kernels.rows, i);
        int32_t item = changes_item(changes, changes_section(changes, "kernel"), kernel->name);
        double time = time_of(kernel->total_ns);

        change_add(changes_enter(changes, item, &TIME), side, time,
                   trace_device_share(trace, time));
    }
    for (size_t i = 0; i < trace->gpus.copies.rows.count; i++) {
        const struct copy_row *copy = vector_at(&trace->gpus.copies.rows, i);
        int32_t item = changes_item(changes, changes_section(changes, "copy"), copy->direction);
        double time = time_of(copy->total_ns);

        change_add(changes_enter(changes, item, &TIME), side, time,
                   trace_device_share(trace, time));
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

/* Those of the old side, and then those of the new. */
struct trace_list {
    struct trace_summary *traces;
    const char **groups; /* of each; NULL without --group-by */
    size_t count;
    size_t old_count;
    struct string_set names[SIDE_COUNT]; /* of the groups */
};

static enum side side_of(const struct trace_list *list, size_t index)
{
    return index < list->old_count ? SIDE_OLD : SIDE_NEW;
}

static bool is_same_group(const char *a, const char *b)
{
    return a == NULL || b == NULL || strcmp(a, b) == 0;
}

static void warn_of_sizes(struct comparison *comparison, const struct trace_list *list)
{
    for (size_t i = 1; i < list->count; i++) {
        size_t first = 0;

        while (!is_same_group(list->groups[first], list->groups[i])) {
            first++;
        }

        const struct trace_summary *a = &list->traces[first];
        const struct trace_summary *b = &list->traces[i];
        if (a->ranks.count != b->ranks.count || a->threads.rows.count != b->threads.rows.count) {
            comparison_warn(
                comparison,
                "the runs differ in size, with %zu and %zu ranks and %zu and %zu threads, "
                "and the times of functions are sums over them; 'shardprof scaling' is "
                "for such runs",
                a->ranks.count, b->ranks.count, a->threads.rows.count, b->threads.rows.count);
            return;
        }
    }
}

static void add_warnings(struct comparison *comparison, const struct trace_list *list)
{
    trace_differences(list->traces, list->count, 0, &comparison->warnings, &comparison->arena);
    warn_of_sizes(comparison, list);
    for (size_t i = 0; i < list->count; i++) {
        if (has_unnamed_function(&list->traces[i])) {
            comparison_warn(comparison,
                            "%s: some functions have no name in a .pcf, and their numbers need "
                            "not mean the same in another trace",
                            list->traces[i].path);
        }
    }
}

static bool check_choices(const struct comparison_options *options, struct error *error)
{
    static const char *const keys[] = {"ranks", "threads", NULL};

    for (size_t i = 0; i < options->group_by.count; i++) {
        const char *key = *(const char **)vector_at(&options->group_by, i);

        if (!text_is_one_of(key, keys)) {
            return FAIL_USAGE(error, "--group-by takes ranks or threads for traces, not '%s'", key);
        }
    }
    return options->where[SIDE_OLD].count + options->where[SIDE_NEW].count == 0 ||
           FAIL_USAGE(error, "--where does not apply to traces");
}

static void name_groups(struct trace_list *list, const struct vector *keys)
{
    struct vector name = VECTOR_OF(char);

    for (size_t i = 0; keys->count > 0 && i < list->count; i++) {
        const struct trace_summary *trace = &list->traces[i];
        struct string_set *names = &list->names[side_of(list, i)];

        name.count = 0;
        for (size_t k = 0; k < keys->count; k++) {
            const char *key = *(const char **)vector_at(keys, k);

            text_printf(&name, "%s%s=%zu", k > 0 ? ", " : "", key,
                        strcmp(key, "ranks") == 0 ? trace->ranks.count : trace->threads.rows.count);
        }
        list->groups[i] = string_set_text(names, string_set_intern(names, name.items, name.count));
    }
    vector_free(&name);
}

/* A function that only some runs of a side call took no time in the others. */
static void add_idle_runs(struct changes *changes, int32_t duration)
{
    for (size_t i = 0; i < changes->entries.entries.count; i++) {
        struct change *change = vector_at(&changes->entries.entries, i);
        struct quantity of_group = DURATION;

        of_group.group = change->quantity.group;
        const struct change *whole = changes_enter(changes, duration, &of_group);
        for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
            while (nanoseconds_in(change->quantity.unit) > 0 && !change->is_nan[side] &&
                   change->runs[side].count > 0 &&
                   change->runs[side].count < whole->runs[side].count) {
                change_add_run(change, side, 0, 0);
            }
        }
    }
}

static void add_traces(struct comparison *comparison, const struct trace_list *list)
{
    struct changes *changes = &comparison->changes;
    int chosen = comparison->options->model;
    enum pop_model model = chosen != NOT_GIVEN ? (enum pop_model)chosen : POP_BSC;
    unsigned traits = 0;

    for (size_t i = 0; i < list->count; i++) {
        traits |= list->traces[i].traits;
    }
    for (size_t i = 0; i < list->count; i++) {
        const struct trace_summary *trace = &list->traces[i];
        enum side side = side_of(list, i);
        struct changes run = changes_make();

        if (group_is_shared(list->names, side, list->groups[i])) {
            add_trace(&run, trace, side, model, traits);
            add_functions(&run, trace, side);
            add_calls(&run, trace, side);
            add_gpus(&run, trace, side);
            changes_add_run(changes, side, &run, list->groups[i]);
        }
        changes_free(&run);
    }
    add_idle_runs(changes, changes_item(changes, changes_section(changes, "run"), "duration"));
}

bool compare_traces(struct comparison *comparison, struct result *const *results,
                    struct error *error)
{
    const struct comparison_options *options = comparison->options;
    size_t count = options->files[SIDE_OLD].count + options->files[SIDE_NEW].count;
    struct trace_list list = {.traces = allocate(count, sizeof *list.traces),
                              .groups = allocate(count, sizeof *list.groups),
                              .count = count,
                              .old_count = options->files[SIDE_OLD].count};
    bool ok = check_choices(options, error);

    for (size_t i = 0; ok && i < count; i++) {
        ok = trace_summary_load(&list.traces[i], results[i], error);
    }
    if (ok) {
        name_groups(&list, &options->group_by);
        ok = comparison_match_groups(comparison, list.names, error);
    }
    if (ok) {
        add_traces(comparison, &list);
        add_warnings(comparison, &list);
        trace_gpu_notes(list.traces, count, &comparison->notes, &comparison->arena);
    }

    for (size_t i = 0; i < count; i++) {
        trace_summary_free(&list.traces[i]);
    }
    string_set_free(&list.names[SIDE_OLD]);
    string_set_free(&list.names[SIDE_NEW]);
    free(list.groups);
    free(list.traces);
    return ok;
}
