/* The program's own events, the efficiencies of --by-event, and the samples. */
#include <inttypes.h>

#include "base/integers.h"
#include "base/map.h"
#include "views/trace/listed_events.h"
#include "views/trace/sections/sections.h"
#include "views/writers/numbers.h"
#include "views/writers/symbols.h"

/* A user who asks for these wants to see them, unless the values are iteration numbers. */
enum {
    LEAST_EVENT_VALUES_SHOWN = 20
};

struct listed_type {
    int64_t type;
    size_t value_count;
};

/* A runtime's own steps would otherwise crowd out its tasks, so each type has rows of its own. */
static bool has_room(struct map *types, int64_t type, size_t top)
{
    struct listed_type *listed = map_enter(types, &type, NULL);

    return map_index_of(types, listed) < top && listed->value_count++ < top;
}

bool print_trace_events(const struct trace_page *page, struct error *error)
{
    static const struct heading headings[] = {
        {"held", GRID_NUMBER}, {"of run", GRID_NUMBER}, {"set", GRID_NUMBER},
        {"type", GRID_NAME},   {"value", GRID_NAME},    {0},
    };
    struct table events = table_make(&events_table);
    struct grid grid = section_grid(headings);
    bool ok = listed_events_read(page->result, &events, error);
    struct map types = MAP_OF(struct listed_type, int64_t);

    for (size_t i = 0; ok && i < events.rows.count; i++) {
        const struct event_row *event = vector_at(&events.rows, i);

        if (has_room(&types, event->type, page->top)) {
            add_time_cell(&grid, (double)event->total_ns);
            add_share_cell(&grid, trace_thread_share(page->summary, (double)event->total_ns));
            grid_cell(&grid, human_count(event->count).text);
            grid_cell(&grid, event->type_name);
            grid_cell(&grid, human_symbol(&events.texts, event->name));
        }
    }
    section_finish(&page->screen, &grid, "Events whose values held longest", events.rows.count);
    map_free(&types);
    table_free(&events);
    return ok;
}

bool print_trace_samples(const struct trace_page *page, struct error *error)
{
    static const struct heading headings[] = {
        {"samples", GRID_NUMBER}, {"share", GRID_NUMBER}, {"function", GRID_NAME}, {0}};
    struct table samples = table_make(&samples_by_function_table);
    struct grid grid = section_grid(headings);
    bool ok = result_read(page->result, NO_RANK, &samples, error);
    const struct sampled_function_row *rows = samples.rows.items;
    double total = 0;

    for (size_t i = 0; i < samples.rows.count; i++) {
        total += (double)rows[i].count;
    }
    for (size_t i = 0; ok && i < smaller(samples.rows.count, page->top); i++) {
        grid_cell(&grid, human_count(rows[i].count).text);
        add_share_cell(&grid, (double)rows[i].count / total);
        grid_cell(&grid, human_symbol(&samples.texts, rows[i].name));
    }
    section_finish(&page->screen, &grid, "Functions with the most samples", samples.rows.count);
    table_free(&samples);
    return ok;
}

static int compare_values(const void *left, const void *right)
{
    const struct event_efficiency_row *a = left;
    const struct event_efficiency_row *b = right;

    return a->time_ns != b->time_ns ? THREE_WAY(b->time_ns, a->time_ns)
                                    : THREE_WAY(a->value, b->value);
}

bool print_trace_event_efficiency(const struct trace_page *page, struct error *error)
{
    static const struct heading headings[] = {
        {"time", GRID_NUMBER},          {"parallel", GRID_NUMBER}, {"balance", GRID_NUMBER},
        {"communication", GRID_NUMBER}, {"ranks", GRID_NUMBER},    {0},
    };
    struct table values = table_make(&event_efficiency_table);
    struct grid grid = section_grid(headings);
    bool ok = result_read(page->result, NO_RANK, &values, error);
    bool has_ipc = page->summary->totals.rates.ipc > 0;
    size_t shown = smaller(values.rows.count, larger(page->top, LEAST_EVENT_VALUES_SHOWN));
    const char *title = "";

    if (has_ipc) {
        grid_column(&grid, "IPC", GRID_NUMBER);
    }
    grid_column(&grid, "value", GRID_NAME);

    vector_sort(&values.rows, compare_values);
    for (size_t i = 0; ok && i < shown; i++) {
        const struct event_efficiency_row *value = vector_at(&values.rows, i);

        add_time_cell(&grid, (double)value->time_ns);
        add_efficiency_cell(&grid, value->parallel_efficiency);
        add_efficiency_cell(&grid, value->load_balance);
        add_efficiency_cell(&grid, value->communication_efficiency);
        grid_printf(&grid, "%" PRId32, value->ranks);
        if (has_ipc) {
            add_rate_cell(&grid, value->ipc);
        }
        grid_cell(&grid, human_symbol(&values.texts, value->name));
        title =
            arena_format(&values.texts, "Efficiency by the value of event %" PRId64, value->type);
    }
    section_finish(&page->screen, &grid, title, values.rows.count);
    table_free(&values);
    return ok;
}
