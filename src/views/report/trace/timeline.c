/* The heat map: the ranks' timelines, summed in bands of ranks and of bins. */
#include "views/report/trace/sections.h"

enum {
    MOST_ROWS = 200,
    MOST_COLUMNS_OF_TIME = 400,
};

struct cell {
    double useful_ns;
    double mpi_ns;
    double all_ns;
};

struct heat_map {
    struct bands ranks;
    struct bands bins;
    struct vector cells; /* struct cell, by row and then column */
    struct vector edges; /* int64_t: the start of each column, and the end of the last */
    size_t row;          /* that is being read */
};

static bool add_bins(void *context, const struct table *piece, struct error *error)
{
    struct heat_map *map = context;
    const struct timeline_row *bins = piece->rows.items;
    int64_t *edges = map->edges.items;
    size_t column = 0;

    (void)error;
    for (size_t i = 0; i < piece->rows.count; i++) {
        const struct timeline_row *bin = &bins[i];
        if (bands_find(&map->bins, bin->bin, &column)) {
            struct cell *cell = vector_at(&map->cells, map->row * map->bins.count + column);
            cell->useful_ns += (double)bin->useful_ns;
            cell->mpi_ns += (double)bin->mpi_ns;
            cell->all_ns += (double)bin->useful_ns + (double)bin->mpi_ns + (double)bin->other_ns;

            edges[0] = bin->bin == 0 ? bin->start_ns : edges[0];
            edges[column + 1] = bin->end_ns;
        }
    }
    return true;
}

static void write_map(struct json *json, const struct heat_map *map)
{
    const struct cell *cells = map->cells.items;
    const int64_t *edges = map->edges.items;

    json_begin_object(json);
    bands_write(json_key(json, "ranks"), &map->ranks);
    bands_write(json_key(json, "bins"), &map->bins);

    json_begin_array(json_key(json, "edges_ns"));
    for (size_t i = 0; i < map->edges.count; i++) {
        json_integer(json, edges[i]);
    }
    json_end_array(json);

    json_begin_array(json_key(json, "shares"));
    for (size_t i = 0; i < map->cells.count; i++) {
        put_thousandths(json, cells[i].useful_ns, cells[i].all_ns);
        put_thousandths(json, cells[i].mpi_ns, cells[i].all_ns);
    }
    json_end_array(json);
    json_end_object(json);
}

bool report_timeline(const struct chapter *chapter, const struct trace_summary *trace,
                     struct error *error)
{
    struct heat_map map = {
        .ranks = trace_rank_bands(trace, chapter_limit(chapter, MOST_ROWS)),
        .cells = VECTOR_OF(struct cell),
        .edges = VECTOR_OF(int64_t),
    };
    uint64_t bin_count = 0;
    bool ok =
        result_count(chapter->result, &timeline_table, (int32_t)map.ranks.first, &bin_count, error);

    if (!ok || bin_count == 0 || map.ranks.count == 0 || trace->analysed_ns <= 0) {
        return ok;
    }

    map.bins = bands_make(0, bin_count, MOST_COLUMNS_OF_TIME);
    vector_resize(&map.cells, map.ranks.count * map.bins.count);
    vector_resize(&map.edges, map.bins.count + 1);
    for (int64_t rank = map.ranks.first; ok && bands_find(&map.ranks, rank, &map.row); rank++) {
        ok = result_scan(chapter->result, &timeline_table, (int32_t)rank, add_bins, &map, error);
    }

    write_map(json_key(chapter->json, "timeline"), &map);
    vector_free(&map.cells);
    vector_free(&map.edges);
    return ok;
}
