/* OpenMP regions along the run, in slices of time: a lane for each costly function, and again a
 * lane for each band of ranks. A region counts in each slice by the part of it that lies there.
 */
#include <math.h>

#include "base/integers.h"
#include "views/report/trace/sections.h"

enum {
    SLICES = 400,
    MOST_FUNCTIONS = 10,
    MOST_RANK_LANES = 32,
};

struct slice {
    int64_t regions;
    double time_ns;
    double mean_ns;
    double max_ns;

    /* The region with the most time between its busiest thread and its mean one. */
    double worst_excess_ns;
    int64_t worst_region;
    int32_t worst_rank;
};

struct lanes {
    double start_ns;
    double slice_ns;
    const struct function_row *functions; /* those with a lane; all others share the next lane */
    size_t function_count;
    struct bands ranks;
    struct vector by_function; /* struct slice, by lane and then time */
    struct vector by_rank;

    int32_t rank; /* that is being read */
    size_t rank_lane;
};

static size_t slice_at(const struct lanes *lanes, double time_ns)
{
    return (size_t)fmin(fmax((time_ns - lanes->start_ns) / lanes->slice_ns, 0), SLICES - 1);
}

static void add_region(const struct lanes *lanes, struct slice *lane,
                       const struct region_row *region)
{
    double start_ns = (double)region->start_ns;
    double end_ns = (double)region->end_ns;
    double excess_ns = (double)region->useful_max_ns - region->useful_mean_ns;

    for (size_t i = slice_at(lanes, start_ns); i <= slice_at(lanes, end_ns); i++) {
        double edge_ns = lanes->start_ns + (double)i * lanes->slice_ns;
        double inside_ns = fmin(end_ns, edge_ns + lanes->slice_ns) - fmax(start_ns, edge_ns);
        if (inside_ns <= 0) {
            continue;
        }

        double part = inside_ns / (end_ns - start_ns);
        struct slice *slice = &lane[i];
        if (slice->regions++ == 0 || excess_ns > slice->worst_excess_ns) {
            slice->worst_excess_ns = excess_ns;
            slice->worst_region = region->region;
            slice->worst_rank = lanes->rank;
        }
        slice->time_ns += inside_ns;
        slice->mean_ns += part * region->useful_mean_ns;
        slice->max_ns += part * (double)region->useful_max_ns;
    }
}

static bool add_regions(void *context, const struct table *piece, struct error *error)
{
    const struct lanes *lanes = context;
    const struct region_row *regions = piece->rows.items;

    (void)error;
    for (size_t i = 0; i < piece->rows.count; i++) {
        size_t lane = 0;
        while (lane < lanes->function_count &&
               lanes->functions[lane].function != regions[i].function) {
            lane++;
        }
        add_region(lanes, vector_at(&lanes->by_function, lane * SLICES), &regions[i]);
        add_region(lanes, vector_at(&lanes->by_rank, lanes->rank_lane * SLICES), &regions[i]);
    }
    return true;
}

static void write_slices(struct json *json, const struct vector *slices)
{
    json_begin_array(json);
    for (size_t i = 0; i < slices->count; i++) {
        const struct slice *slice = vector_at(slices, i);
        if (slice->regions == 0) {
            json_integer(json, 0);
            continue;
        }

        json_begin_array(json);
        json_integer(json, slice->regions);
        json_real(json, round(slice->time_ns));
        put_thousandths(json, slice->mean_ns, slice->max_ns);
        json_integer(json, slice->worst_rank);
        json_integer(json, slice->worst_region);
        json_end_array(json);
    }
    json_end_array(json);
}

static void write_lanes(struct json *json, const struct lanes *lanes)
{
    json_begin_object(json);
    json_real(json_key(json, "start_ns"), lanes->start_ns);
    json_real(json_key(json, "slice_ns"), lanes->slice_ns);
    json_integer(json_key(json, "slices"), SLICES);
    json_unsigned(json_key(json, "functions"), lanes->function_count);
    bands_write(json_key(json, "ranks"), &lanes->ranks);
    write_slices(json_key(json, "by_function"), &lanes->by_function);
    write_slices(json_key(json, "by_rank"), &lanes->by_rank);
    json_end_object(json);
}

bool report_regions(const struct chapter *chapter, const struct trace_summary *trace,
                    struct error *error)
{
    const struct vector *windows = &trace->windows.rows;
    size_t function_count = trace->functions.rows.count;

    if (function_count == 0 || windows->count == 0) {
        return true;
    }

    const struct window_row *first = windows->items;
    const struct window_row *last = vector_last(windows);
    struct lanes lanes = {
        .start_ns = (double)first->start_ns,
        .slice_ns = fmax((double)last->end_ns - (double)first->start_ns, 1) / SLICES,
        .functions = trace->functions.rows.items,
        .function_count = smaller(function_count, chapter_limit(chapter, MOST_FUNCTIONS)),
        .ranks = trace_rank_bands(trace, chapter_limit(chapter, MOST_RANK_LANES)),
        .by_function = VECTOR_OF(struct slice),
        .by_rank = VECTOR_OF(struct slice),
    };
    bool ok = true;

    vector_resize(&lanes.by_function, (lanes.function_count + 1) * SLICES);
    vector_resize(&lanes.by_rank, lanes.ranks.count * SLICES);
    for (int64_t rank = lanes.ranks.first; ok && bands_find(&lanes.ranks, rank, &lanes.rank_lane);
         rank++) {
        lanes.rank = (int32_t)rank;
        ok = result_scan(chapter->result, &regions_table, lanes.rank, add_regions, &lanes, error);
    }

    write_lanes(json_key(chapter->json, "regions"), &lanes);
    vector_free(&lanes.by_function);
    vector_free(&lanes.by_rank);
    return ok;
}
