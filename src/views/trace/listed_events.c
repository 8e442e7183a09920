#include "views/trace/listed_events.h"

#include "base/integers.h"

/* Other sections tell of these types, or they are the tracer's bookkeeping. */
static const struct {
    int64_t first;
    int64_t last;
} unlisted_types[] = {
    {60000, 60099},       /* OpenMP */
    {30000000, 32999999}, /* samples */
    {40000000, 40000003}, /* the tracer; the next type is I/O */
    {40000005, 40000199}, /* the tracer */
    {41999999, 41999999}, /* the set of counters */
    {50000000, 54999999}, /* MPI */
    {60000000, 60000199}, /* OpenMP and user functions */
};

static bool is_listed(const struct event_row *event)
{
    for (size_t i = 0; i < COUNT_OF(unlisted_types); i++) {
        if (event->type >= unlisted_types[i].first && event->type <= unlisted_types[i].last) {
            return false;
        }
    }
    return event->value != 0;
}

static int compare_events(const void *left, const void *right)
{
    const struct event_row *a = left;
    const struct event_row *b = right;
    int order = THREE_WAY(b->total_ns, a->total_ns);

    order = order != 0 ? order : THREE_WAY(a->type, b->type);
    return order != 0 ? order : THREE_WAY(a->value, b->value);
}

bool listed_events_read(const struct result *result, struct table *events, struct error *error)
{
    bool ok = result_read(result, NO_RANK, events, error);
    struct event_row *rows = events->rows.items;
    size_t kept = 0;

    for (size_t i = 0; i < events->rows.count; i++) {
        if (is_listed(&rows[i])) {
            rows[kept++] = rows[i];
        }
    }
    events->rows.count = kept;
    vector_sort(&events->rows, compare_events);
    return ok;
}
