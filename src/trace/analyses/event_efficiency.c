/* With --by-event, the efficiencies while each value of one event holds: /event_efficiency.
 * All threads of a rank follow the events of its first, as they do its regions.
 */
#include <math.h>

#include "base/memory.h"
#include "tables/code_tables.h"
#include "trace/analyses/region_counters.h"

struct value_total {
    uint64_t value;
    uint64_t instances;
    uint64_t ranks;
    uint64_t threads;
    uint64_t longest_time; /* on one rank */
    uint64_t useful;
    uint64_t useful_max; /* of one thread */
};

struct event_efficiency {
    struct region_counters counters; /* first, so that their calls take this state too */
    struct region_list *spans;       /* of the rank; always empty without the flag */
    uint64_t first;                  /* the first span that does not end before the latest burst */
    struct vector of_thread;         /* of struct value_total, in the order of the spans' values */
    struct map of_trace;
};

static void *create(const struct analysis_setup *setup)
{
    struct event_efficiency *events = allocate(1, sizeof *events);

    events->spans = setup->event_spans;
    events->counters = region_counters_make(setup, events->spans);
    events->of_thread = VECTOR_OF(struct value_total);
    events->of_trace = MAP_OF(struct value_total, uint64_t);
    return events;
}

static void destroy(void *state)
{
    struct event_efficiency *events = state;

    region_counters_free(&events->counters);
    vector_free(&events->of_thread);
    map_free(&events->of_trace);
    free(events);
}

static void begin_thread(void *state, const struct place *place)
{
    struct event_efficiency *events = state;

    region_counters_begin_thread(state, place);
    events->first = 0;
    events->of_thread.count = 0;
    vector_resize(&events->of_thread, events->spans->functions.entries.count);

    for (uint64_t index = 0; place->thread == 0 && index < events->spans->count; index++) {
        const struct region *span = region_list_at(events->spans, index);
        struct value_total *total = vector_at(&events->of_thread, span->function);

        total->instances++;
        total->ranks = 1;
        total->longest_time += span->end - span->start;
    }
}

static void visit(void *state, const struct slice *slice)
{
    struct event_efficiency *events = state;
    struct value_total *totals = events->of_thread.items;

    region_counters_visit(state, slice);
    for (size_t i = 0; i < slice->burst_count && events->first < events->spans->count; i++) {
        struct interval burst = slice->bursts[i];

        for (uint64_t index = events->first; index < events->spans->count; index++) {
            const struct region *span = region_list_at(events->spans, index);
            if (span->start >= burst.end) {
                break;
            }
            if (span->end <= burst.start) {
                events->first = index + 1;
            } else {
                totals[span->function].useful +=
                    smaller(span->end, burst.end) - larger(span->start, burst.start);
            }
        }
    }
}

static void add_total(struct map *totals, const struct value_total *more)
{
    struct value_total *total = map_enter(totals, &more->value, NULL);

    total->instances += more->instances;
    total->ranks += more->ranks;
    total->threads += more->threads;
    total->longest_time = larger(total->longest_time, more->longest_time);
    total->useful = saturating_add(total->useful, more->useful);
    total->useful_max = larger(total->useful_max, more->useful_max);
}

static void end_thread(void *state, const struct place *place, struct thread_summary *summary)
{
    struct event_efficiency *events = state;
    const struct region_function *values = events->spans->functions.entries.items;

    (void)summary;
    for (size_t i = 0; place->is_in_application && i < events->of_thread.count; i++) {
        struct value_total *total = vector_at(&events->of_thread, i);

        total->value = values[i].value;
        total->threads = place->kind == THREAD_CPU;
        total->useful_max = total->useful;
        add_total(&events->of_trace, total);
    }
}

static bool pack_trace(void *state, struct vector *bytes)
{
    region_counters_pack_trace(state, bytes);
    pack_items(bytes, &((struct event_efficiency *)state)->of_trace.entries);
    return false;
}

static void merge_trace(void *state, struct unpacker *bytes)
{
    region_counters_merge_trace(state, bytes);
    while (unpacker_has_more(bytes)) {
        struct value_total total;
        unpack_bytes(bytes, &total, sizeof total);
        add_total(&((struct event_efficiency *)state)->of_trace, &total);
    }
}

static struct event_efficiency_row row_of(const struct event_efficiency *events,
                                          const struct value_total *total)
{
    const struct analysis_setup *setup = events->counters.setup;
    struct rates rates =
        code_totals_rates(&events->counters.of_trace, (struct code_key){{total->value}});
    double mean = (double)total->useful / (double)total->threads;

    struct event_efficiency_row row = {
        .type = setup->by_event,
        .value = total->value,
        .name = labels_value(&setup->trace->labels, setup->by_event, total->value),
        .instances = (int64_t)total->instances,
        .ranks = (int32_t)total->ranks,
        .time_ns = table_sum(total->longest_time),
        .useful_mean_ns = mean,
        .useful_max_ns = table_sum(total->useful_max),
        .parallel_efficiency = fraction_of(mean, (double)total->longest_time),
        .load_balance = fraction_of(mean, (double)total->useful_max),
        .communication_efficiency =
            fraction_of((double)total->useful_max, (double)total->longest_time),
        .ipc = rates.ipc,
        .frequency_ghz = rates.gigahertz,
    };

    if (setup->trace->header.has_only_operators) {
        row.parallel_efficiency = NAN;
        row.load_balance = NAN;
        row.communication_efficiency = NAN;
    }
    return row;
}

static void finish_trace(void *state)
{
    struct event_efficiency *events = state;
    const struct analysis_setup *setup = events->counters.setup;
    struct table table = table_make(&event_efficiency_table);

    if (setup->by_event != 0 && events->of_trace.entries.count == 0) {
        warnings_add(setup->output.warnings,
                     (struct warning){"no_such_event",
                                      "the event of --by-event has no value on any rank's first "
                                      "thread in the analysed time",
                                      "", 0, 1});
    }
    map_sort(&events->of_trace, compare_leading_words);
    for (size_t i = 0; i < events->of_trace.entries.count; i++) {
        *(struct event_efficiency_row *)vector_push(&table.rows) =
            row_of(events, vector_at(&events->of_trace.entries, i));
    }
    output_post(setup->output, &table, NULL);
    table_free(&table);
}

const struct analysis event_efficiency_analysis = {
    .create = create,
    .destroy = destroy,
    .begin_thread = begin_thread,
    .visit = visit,
    .end_thread = end_thread,
    .rank = {region_counters_pack_rank, region_counters_merge_rank},
    .finish_rank = region_counters_finish_rank,
    .trace = {pack_trace, merge_trace},
    .finish_trace = finish_trace,
};
