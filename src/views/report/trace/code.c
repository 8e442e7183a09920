/* The counters of call sites and functions, the nodes, the program's events, and the samples. */
#include "base/integers.h"
#include "base/map.h"
#include "views/report/trace/sections.h"
#include "views/trace/listed_events.h"
#include "views/trace/speeds.h"

enum {
    MOST_COUNTED_CODES = 50
};

/* Call sites, or OpenMP functions. */
struct code_kind {
    const char *key;
    const struct table *rates;
    const struct table_spec *counters;
    struct map listed; /* uint64_t: the codes whose counters the page gets */
};

struct counter_filter {
    struct json *json;
    const struct map *listed;
};

static bool write_counters(void *context, const struct table *piece, struct error *error)
{
    const struct counter_filter *filter = context;

    (void)error;
    for (size_t i = 0; i < piece->rows.count; i++) {
        const struct code_counter_row *row = vector_at(&piece->rows, i);

        if (map_find(filter->listed, &row->code) != NULL) {
            json_begin_object(filter->json);
            put_members(filter->json, piece->spec, row);
            json_end_object(filter->json);
        }
    }
    return true;
}

static void write_rates(struct json *json, const struct code_kind *kind)
{
    const uint64_t *codes = kind->listed.entries.items;
    struct arena texts = {0};

    json_begin_array(json);
    for (size_t i = 0; i < kind->listed.entries.count; i++) {
        const struct code_rate_row *rates = find_rates(kind->rates, codes[i]);

        if (rates != NULL) {
            json_begin_object(json);
            put_members(json, kind->rates->spec, rates);
            json_string(json_key(json, "slowness"), describe_slowness(&texts, rates));
            json_end_object(json);
        }
    }
    json_end_array(json);
    arena_free(&texts);
}

/* A CodeCounters of page/counters.js. Frees the kind. */
static bool write_kind(const struct chapter *chapter, struct code_kind *kind, struct error *error)
{
    struct json *json = chapter->json;
    struct counter_filter filter = {json, &kind->listed};

    json_begin_object(json_key(json, kind->key));
    write_rates(json_key(json, "rates"), kind);
    json_begin_array(json_key(json, "counters"));
    bool ok = result_scan(chapter->result, kind->counters, NO_RANK, write_counters, &filter, error);
    json_end_array(json);
    json_end_object(json);

    map_free(&kind->listed);
    return ok;
}

static bool write_site_counters(const struct chapter *chapter, const struct trace_summary *trace,
                                struct error *error)
{
    const struct site_row *sites = trace->sites.rows.items;
    size_t most = chapter_limit(chapter, MOST_COUNTED_CODES);
    struct code_kind kind = {"site_counters", &trace->site_rates, &site_counters_table,
                             MAP_OF(uint64_t, uint64_t)};

    for (size_t i = 0; i < smaller(trace->sites.rows.count, most); i++) {
        map_enter(&kind.listed, &sites[i].site, NULL);
    }
    return write_kind(chapter, &kind, error);
}

static bool write_function_counters(const struct chapter *chapter,
                                    const struct trace_summary *trace, struct error *error)
{
    const struct function_row *functions = trace->functions.rows.items;
    size_t most = chapter_limit(chapter, MOST_COUNTED_CODES);
    struct code_kind kind = {"function_counters", &trace->function_rates, &function_counters_table,
                             MAP_OF(uint64_t, uint64_t)};

    for (size_t i = 0; i < smaller(trace->functions.rows.count, most); i++) {
        map_enter(&kind.listed, &functions[i].function, NULL);
    }
    return write_kind(chapter, &kind, error);
}

static int compare_event_times(const void *left_value, const void *right_value)
{
    const struct event_efficiency_row *left = left_value;
    const struct event_efficiency_row *right = right_value;

    return left->time_ns != right->time_ns ? THREE_WAY(right->time_ns, left->time_ns)
                                           : THREE_WAY(left->value, right->value);
}

static bool write_events(const struct chapter *chapter, size_t most, struct error *error)
{
    struct table events = table_make(&events_table);
    struct table values = table_make(&event_efficiency_table);
    bool ok = listed_events_read(chapter->result, &events, error) &&
              result_read(chapter->result, NO_RANK, &values, error);

    vector_sort(&values.rows, compare_event_times);
    put_code(json_key(chapter->json, "events"), &events, "name", most);
    put_code(json_key(chapter->json, "event_efficiency"), &values, "name", most);
    table_free(&events);
    table_free(&values);
    return ok;
}

static bool write_samples(const struct chapter *chapter, size_t most, struct error *error)
{
    struct table samples = table_make(&samples_by_function_table);
    bool ok = result_read(chapter->result, NO_RANK, &samples, error);
    const struct sampled_function_row *rows = samples.rows.items;
    double total = 0;

    for (size_t i = 0; i < samples.rows.count; i++) {
        total += (double)rows[i].count;
    }
    put_code(json_key(chapter->json, "samples"), &samples, "name", most);
    json_real(json_key(chapter->json, "sample_count"), total);
    table_free(&samples);
    return ok;
}

bool report_code(const struct chapter *chapter, const struct trace_summary *trace,
                 struct error *error)
{
    size_t most = chapter_limit(chapter, MOST_TRACE_ROWS);

    put_list(json_key(chapter->json, "host_loads"), &trace->hosts, most);
    return write_site_counters(chapter, trace, error) &&
           write_function_counters(chapter, trace, error) && write_events(chapter, most, error) &&
           write_samples(chapter, most, error);
}
