/* The timeline: the finest bins of the ranks, summed in bands of ranks and of bins; then the GPUs.
 */
#include <math.h>

#include "base/integers.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/string_set.h"
#include "tables/timeline_tables.h"
#include "views/report/trace/sections.h"
#include "views/writers/symbols.h"

enum {
    MOST_LANES = 200,
    MOST_DEVICE_LANES = 64,
    MOST_CELLS = 80000,
    FEWEST_COLUMNS = 100,
    MOST_NAMES = 500,
    SHARE_SCALE = 10000,
    NO_CALL = -1,
};

struct cell {
    double parts_ns[2]; /* useful and in MPI, or kernels and transfers */
    double all_ns;
    int64_t call;
    double call_ns;
};

struct call_id {
    int64_t type;
    uint64_t value;
};

struct named_call {
    struct call_id id;
    const char *name;
};

struct heat_map {
    const struct table_spec *spec; /* the finest timeline that the result has */
    struct bands ranks;
    struct bands bins;
    size_t split; /* bins of `spec` in one of `timeline`, and so in one of a device */
    size_t device_lanes;
    int32_t device;      /* that is being read */
    struct cell *cells;  /* of the lane that is being read */
    int64_t *edges;      /* the start of each column, and the end of the last */
    double *analysed_ns; /* of each column */

    struct map calls;        /* struct named_call: all that the result has */
    struct string_set names; /* of the main calls */
    struct arena texts;
};

static void add_name(struct heat_map *map, struct call_id id, const char *name)
{
    ((struct named_call *)map_enter(&map->calls, &id, NULL))->name = name;
}

static void add_names(struct heat_map *map, const struct trace_summary *trace)
{
    const struct call_row *calls = trace->calls.rows.items;
    const struct function_row *functions = trace->functions.rows.items;

    for (size_t i = 0; i < trace->calls.rows.count; i++) {
        add_name(map, (struct call_id){calls[i].type, calls[i].value}, calls[i].name);
    }
    for (size_t i = 0; i < trace->functions.rows.count; i++) {
        add_name(map, (struct call_id){OPENMP_FUNCTION_TYPE, functions[i].function},
                 functions[i].name);
    }
}

static bool add_bins(void *context, const struct table *piece, struct error *error)
{
    struct heat_map *map = context;
    const struct timeline_row *bins = piece->rows.items;
    size_t column = 0;

    (void)error;
    for (size_t i = 0; i < piece->rows.count; i++) {
        const struct timeline_row *bin = &bins[i];
        if (bands_find(&map->bins, bin->bin, &column)) {
            struct cell *cell = &map->cells[column];
            cell->parts_ns[0] += (double)bin->useful_ns;
            cell->parts_ns[1] += (double)bin->mpi_ns;
            cell->all_ns += (double)bin->useful_ns + (double)bin->mpi_ns + (double)bin->other_ns;

            map->edges[0] = bin->bin == 0 ? bin->start_ns : map->edges[0];
            map->edges[column + 1] = bin->end_ns;
        }
    }
    return true;
}

static int64_t number_call(struct heat_map *map, const struct main_call_row *row)
{
    const struct named_call *call = map_find(&map->calls, &(struct call_id){row->type, row->value});

    if (call == NULL) {
        return NO_CALL;
    }
    return string_set_intern(&map->names, call->name, strlen(call->name));
}

/* A column of several bins keeps the call of the bin that is most its call's. */
static bool add_main_calls(void *context, const struct table *piece, struct error *error)
{
    struct heat_map *map = context;
    const struct main_call_row *rows = piece->rows.items;
    size_t column = 0;

    (void)error;
    for (size_t i = 0; i < piece->rows.count; i++) {
        if (bands_find(&map->bins, rows[i].bin, &column)) {
            struct cell *cell = &map->cells[column];
            int64_t call = number_call(map, &rows[i]);
            double time_ns = (double)rows[i].time_ns + (call == cell->call ? cell->call_ns : 0);

            if (time_ns > cell->call_ns) {
                cell->call = call;
                cell->call_ns = time_ns;
            }
        }
    }
    return true;
}

/* The windows and the edges are both in the order of time. */
static void measure_columns(struct heat_map *map, const struct table *windows)
{
    size_t column = 0;

    for (size_t i = 0; i < windows->rows.count; i++) {
        const struct window_row *window = vector_at(&windows->rows, i);

        for (; column < map->bins.count; column++) {
            double start = fmax((double)window->start_ns, (double)map->edges[column]);
            double end = fmin((double)window->end_ns, (double)map->edges[column + 1]);

            map->analysed_ns[column] += fmax(end - start, 0);
            if (map->edges[column + 1] > window->end_ns) {
                break;
            }
        }
    }
}

static void put_share(struct json *json, double part, double whole)
{
    json_integer(json, whole > 0 ? lround(SHARE_SCALE * part / whole) : 0);
}

static void write_shares(struct json *json, const struct heat_map *map)
{
    json_begin_array(json_key(json, "shares"));
    for (size_t i = 0; i < map->bins.count; i++) {
        put_share(json, map->cells[i].parts_ns[0], map->cells[i].all_ns);
        put_share(json, map->cells[i].parts_ns[1], map->cells[i].all_ns);
    }
    json_end_array(json);
}

static void write_main_calls(struct json *json, const struct heat_map *map, int32_t rank)
{
    json_integer(json_key(json, "rank"), rank);
    json_begin_array(json_key(json, "calls"));
    for (size_t i = 0; i < map->bins.count; i++) {
        const struct cell *cell = &map->cells[i];
        json_integer(json, cell->call_ns > 0 && cell->call < MOST_NAMES ? cell->call : NO_CALL);
        put_share(json, cell->call_ns, map->analysed_ns[i]);
    }
    json_end_array(json);
}

static size_t count_threads(const struct trace_summary *trace, const struct bands *ranks,
                            size_t lane)
{
    const struct rank_load *loads = trace->ranks.items;
    size_t threads = 0;
    size_t band = 0;

    for (size_t i = 0; i < trace->ranks.count; i++) {
        if (bands_find(ranks, loads[i].rank, &band) && band == lane) {
            threads += (size_t)loads[i].threads;
        }
    }
    return threads;
}

/* The main calls are those of the first of its ranks that has any. */
static bool write_rank_lane(const struct chapter *chapter, const struct trace_summary *trace,
                            struct heat_map *map, size_t lane, struct error *error)
{
    const struct result *result = chapter->result;
    int32_t rank = (int32_t)(map->ranks.first + (int64_t)(lane * map->ranks.width));
    int32_t caller = rank;
    uint64_t call_count = 0;
    size_t band = 0;
    bool ok = true;

    memset(map->cells, 0, map->bins.count * sizeof *map->cells);
    for (; ok && bands_find(&map->ranks, rank, &band) && band == lane; rank++) {
        ok = result_scan(result, map->spec, rank, add_bins, map, error);
        if (ok && call_count == 0) {
            caller = rank;
            ok = result_count(result, &main_calls_table, rank, &call_count, error) &&
                 result_scan(result, &main_calls_table, rank, add_main_calls, map, error);
        }
    }
    if (lane == 0) {
        measure_columns(map, &trace->windows);
    }

    json_begin_object(chapter->json);
    json_unsigned(json_key(chapter->json, "threads"), count_threads(trace, &map->ranks, lane));
    write_shares(chapter->json, map);
    if (call_count > 0) {
        write_main_calls(chapter->json, map, caller);
    }
    json_end_object(chapter->json);
    return ok;
}

static bool add_device_bins(void *context, const struct table *piece, struct error *error)
{
    struct heat_map *map = context;
    const struct device_bin_row *bins = piece->rows.items;
    size_t column = 0;

    (void)error;
    for (size_t i = 0; i < piece->rows.count; i++) {
        const struct device_bin_row *bin = &bins[i];

        for (size_t part = 0; bin->device == map->device && part < map->split; part++) {
            if (bands_find(&map->bins, (int64_t)((uint64_t)bin->bin * map->split + part),
                           &column)) {
                struct cell *cell = &map->cells[column];
                cell->parts_ns[0] += (double)bin->kernel_ns;
                cell->parts_ns[1] += (double)bin->transfer_ns;
                cell->all_ns +=
                    (double)bin->kernel_ns + (double)bin->transfer_ns + (double)bin->idle_ns;
            }
        }
    }
    return true;
}

static int compare_devices(const void *left_device, const void *right_device)
{
    const struct device_row *left = left_device;
    const struct device_row *right = right_device;

    return left->rank != right->rank ? THREE_WAY(left->rank, right->rank)
                                     : THREE_WAY(left->device, right->device);
}

static bool write_device_lanes(const struct chapter *chapter, const struct table *devices,
                               struct heat_map *map, struct error *error)
{
    struct json *json = chapter->json;
    struct vector ordered = VECTOR_OF(struct device_row);
    bool ok = true;

    vector_append(&ordered, devices->rows.items, devices->rows.count);
    vector_sort(&ordered, compare_devices);
    for (size_t i = 0; ok && i < map->device_lanes; i++) {
        const struct device_row *row = vector_at(&ordered, i);

        memset(map->cells, 0, map->bins.count * sizeof *map->cells);
        map->device = row->device;
        ok = result_scan(chapter->result, &device_timeline_table, row->rank, add_device_bins, map,
                         error);

        json_begin_object(json);
        json_integer(json_key(json, "rank"), row->rank);
        json_integer(json_key(json, "device"), row->device);
        json_integer(json_key(json, "threads"), 1);
        write_shares(json, map);
        json_end_object(json);
    }
    vector_free(&ordered);
    return ok;
}

static void write_axes(struct json *json, struct heat_map *map)
{
    bands_write(json_key(json, "ranks"), &map->ranks);
    bands_write(json_key(json, "bins"), &map->bins);

    json_begin_array(json_key(json, "edges_ns"));
    for (size_t i = 0; i <= map->bins.count; i++) {
        json_integer(json, map->edges[i]);
    }
    json_end_array(json);

    json_begin_array(json_key(json, "analysed_ns"));
    for (size_t i = 0; i < map->bins.count; i++) {
        json_real(json, map->analysed_ns[i]);
    }
    json_end_array(json);

    json_begin_array(json_key(json, "calls"));
    for (uint32_t i = 0; i < smaller(map->names.count, MOST_NAMES); i++) {
        put_text(json, human_symbol(&map->texts, string_set_text(&map->names, i)));
    }
    json_end_array(json);
}

static bool write_map(const struct chapter *chapter, const struct trace_summary *trace,
                      struct heat_map *map, struct error *error)
{
    struct json *json = chapter->json;
    bool ok = true;

    json_begin_object(json_key(json, "timeline"));
    json_begin_array(json_key(json, "lanes"));
    for (size_t lane = 0; ok && lane < map->ranks.count; lane++) {
        ok = write_rank_lane(chapter, trace, map, lane, error);
    }
    ok = ok && write_device_lanes(chapter, &trace->gpus.devices, map, error);
    json_end_array(json);
    json_unsigned(json_key(json, "device_count"), trace->gpus.devices.rows.count);
    json_unsigned(json_key(json, "device_bins"), map->bins.items / map->split);
    write_axes(json, map);
    json_end_object(json);
    return ok;
}

bool report_timeline(const struct chapter *chapter, const struct trace_summary *trace,
                     struct error *error)
{
    struct heat_map map = {
        .ranks = trace_rank_bands(trace, chapter_limit(chapter, MOST_LANES)),
        .device_lanes =
            smaller(trace->gpus.devices.rows.count, chapter_limit(chapter, MOST_DEVICE_LANES)),
        .calls = MAP_OF(struct named_call, struct call_id),
    };
    int32_t first = (int32_t)map.ranks.first;
    uint64_t bins = 0;
    uint64_t fine_bins = 0;
    bool ok = result_count(chapter->result, &timeline_table, first, &bins, error) &&
              result_count(chapter->result, &fine_timeline_table, first, &fine_bins, error);

    if (!ok || bins == 0 || map.ranks.count == 0 || trace->analysed_ns <= 0) {
        return ok;
    }

    /* The edges of the columns cost as much as one more lane. */
    size_t most = chapter_limit(chapter, MOST_CELLS) / (map.ranks.count + map.device_lanes + 1);
    map.spec = fine_bins > 0 ? &fine_timeline_table : &timeline_table;
    map.split = larger(fine_bins / bins, 1);
    map.bins = bands_make(0, larger(bins, fine_bins), larger(most, FEWEST_COLUMNS));
    map.cells = allocate(map.bins.count, sizeof *map.cells);
    map.edges = allocate(map.bins.count + 1, sizeof *map.edges);
    map.analysed_ns = allocate(map.bins.count, sizeof *map.analysed_ns);
    add_names(&map, trace);

    ok = write_map(chapter, trace, &map, error);

    free(map.cells);
    free(map.edges);
    free(map.analysed_ns);
    map_free(&map.calls);
    string_set_free(&map.names);
    arena_free(&map.texts);
    return ok;
}
