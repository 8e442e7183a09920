/* `export --to catapult` for a trace: each OpenMP region is an event. */
#include <inttypes.h>

#include "base/map.h"
#include "base/memory.h"
#include "tables/trace_tables.h"
#include "views/selection.h"
#include "views/writers/trace_events.h"

struct function_entry {
    uint64_t function;
    const struct function_row *row;
};

struct region_writer {
    struct json json;
    struct map functions;
    int32_t rank; /* of the last region */
};

static void name_rank(struct json *json, int32_t rank)
{
    char *name = format_text("rank %" PRId32, rank);

    trace_event_begin(json, "process_name", "__metadata", "M", (uint64_t)rank, 0);
    json_begin_object(json_key(json, "args"));
    json_string(json_key(json, "name"), name);
    json_end_object(json);
    json_end_object(json);
    free(name);
}

static void write_region(void *context, int32_t rank, const void *row)
{
    struct region_writer *writer = context;
    struct json *json = &writer->json;
    const struct region_row *region = row;
    const struct function_entry *entry = map_find(&writer->functions, &region->function);

    if (rank != writer->rank) {
        writer->rank = rank;
        name_rank(json, rank);
    }

    trace_event_begin(json, entry != NULL ? entry->row->name : "region", "openmp", "X",
                      (uint64_t)rank, 0);
    json_real(json_key(json, "ts"), (double)region->start_ns / 1000);
    json_real(json_key(json, "dur"), ((double)region->end_ns - (double)region->start_ns) / 1000);
    json_begin_object(json_key(json, "args"));
    json_integer(json_key(json, "region"), region->region);
    json_string(json_key(json, "location"), entry != NULL ? entry->row->location : "");
    json_real(json_key(json, "load_balance"), region->load_balance);
    json_real(json_key(json, "efficiency"), region->efficiency);
    json_integer(json_key(json, "max_thread"), region->max_thread);
    json_integer(json_key(json, "complete"), region->complete);
    json_end_object(json);
    json_end_object(json);
}

static bool stream_regions(const struct selection *selection, const struct table *functions,
                           FILE *stream, struct error *error)
{
    struct region_writer writer = {
        .json = trace_events_begin(stream),
        .functions = MAP_OF(struct function_entry, uint64_t),
        .rank = NO_RANK,
    };

    for (size_t i = 0; i < functions->rows.count; i++) {
        const struct function_row *row = vector_at(&functions->rows, i);
        ((struct function_entry *)map_enter(&writer.functions, &row->function, NULL))->row = row;
    }

    bool ok = selection_scan(selection, write_region, &writer, error);
    if (ok) {
        trace_events_end(&writer.json);
    }
    map_free(&writer.functions);
    return ok;
}

static bool write_regions(struct result *result, const struct view_options *options, FILE *stream,
                          struct error *error)
{
    struct view_options of_regions = *options;
    struct table functions = table_make(&functions_table);
    struct selection selection;

    of_regions.table = regions_table.name;
    if (!selection_make(&selection, result, &of_regions, error)) {
        return false;
    }

    bool ok = result_read(result, NO_RANK, &functions, error) &&
              (functions.rows.count > 0 ||
               FAIL_USAGE(error, "%s: holds no OpenMP regions, which --to catapult needs",
                          result_path(result))) &&
              stream_regions(&selection, &functions, stream, error);

    selection_free(&selection);
    table_free(&functions);
    return ok;
}

const struct view region_catapult_view = {
    .name = "catapult",
    .summary = "the same for a trace's OpenMP regions",
    .kinds = FOR_TRACES,
    .flags = "rank",
    .write = write_regions,
};
