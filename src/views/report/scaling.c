/* The scaling table, and what it shows between the reference and the largest other trace. */
#include <math.h>

#include "base/memory.h"
#include "views/report/parts.h"
#include "views/scaling/scaling_output.h"
#include "views/writers/numbers.h"

/* A factor that falls by less is not worth a sentence. */
#define LEAST_FALL 0.01

static const double *values_of(const struct scaling *scaling, const char *metric)
{
    const struct scaling_row *row = scaling->shown.items;

    while (strcmp(row->metric, metric) != 0) {
        row++;
    }
    return row->values;
}

/* Of the factors of global efficiency that are not split further, or NULL. */
static const struct scaling_row *find_largest_fall(const struct scaling *scaling, size_t trace)
{
    const struct scaling_row *row = scaling->shown.items;
    const struct scaling_row *worst = NULL;
    double largest = LEAST_FALL;

    for (row++; row->depth > 0; row++) {
        double fall = row->values[scaling->reference] - row->values[trace];
        bool is_split = row[1].depth > row->depth &&
                        !isnan(row[1].values[scaling->reference] - row[1].values[trace]);
        if (!is_split && fall > largest) {
            largest = fall;
            worst = row;
        }
    }
    return worst;
}

static void write_findings(struct json *json, const struct scaling *scaling)
{
    const struct trace_summary *traces = scaling->traces.items;
    size_t from = scaling->reference;
    size_t to = from == scaling->traces.count - 1 ? from - 1 : scaling->traces.count - 1;
    int64_t threads_from = (int64_t)traces[from].threads.rows.count;
    int64_t threads_to = (int64_t)traces[to].threads.rows.count;
    double speedup = values_of(scaling, "speedup")[to];
    const double *global = values_of(scaling, "global_efficiency");
    const struct scaling_row *worst = find_largest_fall(scaling, to);
    struct vector sentences = VECTOR_OF(const char *);
    struct arena texts = {0};

    if (!isnan(speedup)) {
        *(const char **)vector_push(&sentences) =
            arena_format(&texts, "From %s to %s thread%s the speed-up is %.2f, of an ideal %.2f.",
                         human_count(threads_from).text, human_count(threads_to).text,
                         plural(threads_to), speedup, (double)threads_to / (double)threads_from);
    }
    if (!isnan(global[from] - global[to])) {
        *(const char **)vector_push(&sentences) =
            arena_format(&texts, "Global efficiency goes from %s to %s.",
                         human_percent(global[from]).text, human_percent(global[to]).text);
    }
    if (worst != NULL) {
        *(const char **)vector_push(&sentences) = arena_format(
            &texts, "%s is the factor that falls most: from %s to %s.", worst->label,
            human_percent(worst->values[from]).text, human_percent(worst->values[to]).text);
    }
    put_sentences(json, &sentences);
    arena_free(&texts);
}

static void write_row(struct json *json, const struct scaling_row *row, size_t trace_count)
{
    json_begin_object(json);
    json_string(json_key(json, "metric"), row->metric);
    json_string(json_key(json, "label"), row->label);
    json_integer(json_key(json, "depth"), row->depth);
    json_string(json_key(json, "unit"), row->unit);
    json_begin_array(json_key(json, "values"));
    for (size_t i = 0; i < trace_count; i++) {
        json_real(json, row->values[i]);
    }
    json_end_array(json);
    json_end_object(json);
}

void report_scaling(struct json *json, const struct scaling *scaling)
{
    struct vector cautions = VECTOR_OF(const char *);
    char *caption = scaling_caption(scaling);

    json_begin_object(json);
    json_string(json_key(json, "caption"), caption);
    json_unsigned(json_key(json, "reference"), scaling->reference);
    write_findings(json_key(json, "findings"), scaling);
    vector_append(&cautions, scaling->warnings.items, scaling->warnings.count);
    put_sentences(json_key(json, "cautions"), &cautions);

    json_begin_array(json_key(json, "rows"));
    for (size_t i = 0; i < scaling->shown.count; i++) {
        write_row(json, vector_at(&scaling->shown, i), scaling->traces.count);
    }
    json_end_array(json);
    json_end_object(json);
    free(caption);
}
