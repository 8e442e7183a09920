#include "trace/analyses/region_counters.h"

struct region_counters region_counters_make(const struct analysis_setup *setup,
                                            struct region_list *list)
{
    return (struct region_counters){
        .setup = setup,
        .list = list,
        .of_rank = code_totals_make(),
        .of_trace = code_totals_make(),
    };
}

void region_counters_free(struct region_counters *counters)
{
    code_totals_free(&counters->of_rank);
    code_totals_free(&counters->of_trace);
}

/* What lies between the regions has the span after the last function's. */
static size_t find_function(void *context, uint64_t time)
{
    struct region_counters *counters = context;
    struct region_list *list = counters->list;

    for (; counters->next_region < list->count; counters->next_region++) {
        const struct region *region = region_list_at(list, counters->next_region);
        if (region->uncut_end >= time) {
            return region->start < time ? region->function : list->functions.entries.count;
        }
    }
    return list->functions.entries.count;
}

static bool has_work(const struct region_counters *counters, const struct place *place)
{
    return place->is_in_application && place->has_readings && counters->list->count > 0;
}

void region_counters_begin_thread(void *state, const struct place *place)
{
    struct region_counters *counters = state;
    const struct analysis_setup *setup = counters->setup;

    if (has_work(counters, place)) {
        counters->next_region = 0;
        counters->of_thread =
            span_counters_make(setup->trace, setup->windows, find_function, counters);
        span_counters_reserve(&counters->of_thread, counters->list->functions.entries.count + 1);
    }
}

static void end_thread(struct region_counters *counters, const struct place *place)
{
    const struct region_function *functions = counters->list->functions.entries.items;

    span_counters_finish(&counters->of_thread);
    for (size_t i = 0; i < counters->list->functions.entries.count; i++) {
        code_totals_add_span(&counters->of_rank, (struct code_key){{functions[i].value}},
                             &counters->of_thread, i, place);
    }
    counters->of_rank.thread_count++;
    span_counters_free(&counters->of_thread);
}

void region_counters_visit(void *state, const struct slice *slice)
{
    struct region_counters *counters = state;

    if (has_work(counters, &slice->place)) {
        span_counters_visit(&counters->of_thread, slice);
        if (slice->is_last) {
            end_thread(counters, &slice->place);
        }
    }
}

bool region_counters_pack_rank(void *state, struct vector *bytes)
{
    code_totals_pack(&((struct region_counters *)state)->of_rank, bytes);
    return false;
}

void region_counters_merge_rank(void *state, struct unpacker *bytes)
{
    code_totals_merge(&((struct region_counters *)state)->of_rank, bytes);
}

void region_counters_finish_rank(void *state, const struct place *place)
{
    struct region_counters *counters = state;

    code_totals_add_rank(&counters->of_trace, &counters->of_rank, place->rank);
}

bool region_counters_pack_trace(void *state, struct vector *bytes)
{
    code_totals_pack(&((struct region_counters *)state)->of_trace, bytes);
    return false;
}

void region_counters_merge_trace(void *state, struct unpacker *bytes)
{
    code_totals_merge(&((struct region_counters *)state)->of_trace, bytes);
}
