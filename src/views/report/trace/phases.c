/* The phases, and the main loop's iterations in bands. */
#include <math.h>

#include "base/memory.h"
#include "views/report/trace/sections.h"
#include "views/trace/pace.h"

enum {
    MOST_BARS = 500,
    MOST_MARKED = 10000, /* iterations, on the timeline */
};

struct band {
    double count;
    double length_ns; /* these three are sums */
    double useful_mean_ns;
    double useful_max_ns;
    double longest_ns;
};

struct banding {
    int32_t phase;
    struct bands bands;
    struct band *sums;
    struct json *json; /* within the array of the marked iterations */
    size_t marked;
};

static void write_mark(struct json *json, const struct iteration_row *row)
{
    json_begin_array(json);
    json_integer(json, row->start_ns);
    json_integer(json, row->end_ns);
    put_rounded(json, row->useful_mean_ns);
    json_integer(json, row->useful_max_ns);
    json_end_array(json);
}

static bool add_iterations(void *context, const struct table *piece, struct error *error)
{
    struct banding *banding = context;
    size_t index = 0;

    (void)error;
    for (size_t i = 0; i < piece->rows.count; i++) {
        const struct iteration_row *row = vector_at(&piece->rows, i);

        if (row->phase == banding->phase && bands_find(&banding->bands, row->iteration, &index)) {
            struct band *band = &banding->sums[index];
            band->count++;
            band->length_ns += iteration_length_ns(row);
            band->useful_mean_ns += row->useful_mean_ns;
            band->useful_max_ns += (double)row->useful_max_ns;
            band->longest_ns = fmax(band->longest_ns, iteration_length_ns(row));
            if ((size_t)row->iteration < banding->marked) {
                write_mark(banding->json, row);
            }
        }
    }
    return true;
}

static void write_band(struct json *json, const struct band *band)
{
    json_begin_object(json);
    put_rounded(json_key(json, "length_ns"), band->length_ns / band->count);
    put_rounded(json_key(json, "useful_mean_ns"), band->useful_mean_ns / band->count);
    put_rounded(json_key(json, "useful_max_ns"), band->useful_max_ns / band->count);
    put_rounded(json_key(json, "longest_ns"), band->longest_ns);
    json_end_object(json);
}

static bool write_bars(const struct chapter *chapter, const struct run_phase_row *loop,
                       struct error *error)
{
    struct json *json = chapter->json;
    struct banding banding = {
        .phase = loop->phase,
        .bands = bands_make(0, (size_t)loop->iterations, chapter_limit(chapter, MOST_BARS)),
        .json = json,
        .marked = chapter_limit(chapter, MOST_MARKED),
    };

    banding.sums = allocate(banding.bands.count, sizeof *banding.sums);

    json_begin_array(json_key(json, "iterations"));
    bool ok =
        result_scan(chapter->result, &iterations_table, NO_RANK, add_iterations, &banding, error);
    json_end_array(json);

    bands_write(json_key(json, "bands"), &banding.bands);
    json_begin_array(json_key(json, "bars"));
    for (size_t i = 0; i < banding.bands.count; i++) {
        write_band(json, &banding.sums[i]);
    }
    json_end_array(json);
    free(banding.sums);
    return ok;
}

bool report_phases(const struct chapter *chapter, const struct trace_summary *trace,
                   struct error *error)
{
    const struct trace_phases *phases = &trace->phases;
    struct json *json = chapter->json;
    struct pace pace;

    if (phases->loop == NULL) {
        return true;
    }
    if (!pace_measure(&pace, chapter->result, phases->loop, error)) {
        return false;
    }

    struct vector sentences = VECTOR_OF(const char *);
    struct arena texts = {0};

    json_begin_object(json_key(json, "loop"));
    json_integer(json_key(json, "phase"), phases->loop->phase);
    put_list(json_key(json, "phases"), &phases->table, MOST_BARS);
    pace_describe(&pace, &sentences, &texts);
    put_sentences(json_key(json, "findings"), &sentences);
    arena_free(&texts);

    bool ok = write_bars(chapter, phases->loop, error);
    json_end_object(json);
    return ok;
}
