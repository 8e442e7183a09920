/* `export --to catapult`: Trace Event JSON, for Perfetto and chrome://tracing. Times are in
 * microseconds. A Swift job is an event, and so is each OpenMP region of a trace.
 */
#include <inttypes.h>

#include "base/integers.h"
#include "base/map.h"
#include "base/memory.h"
#include "tables/trace_tables.h"
#include "views/writers/json.h"
#include "views/selection.h"
#include "views/formats/swift/build.h"

struct function_entry {
    uint64_t function;
    const struct function_row *row;
};

struct region_writer {
    struct json json;
    struct map functions;
    int32_t rank; /* of the last region */
};

static struct json begin_events(FILE *stream)
{
    struct json json = {.stream = stream, .line_depth = 1};

    json_begin_array(&json);
    return json;
}

static void end_events(struct json *json)
{
    json_end_array(json);
    json_finish(json);
}

static void begin_event(struct json *json, const char *name, const char *category,
                        const char *phase, uint64_t process, int thread)
{
    json_begin_object(json);
    json_string(json_key(json, "name"), name);
    json_string(json_key(json, "cat"), category);
    json_string(json_key(json, "ph"), phase);
    json_unsigned(json_key(json, "pid"), process);
    json_integer(json_key(json, "tid"), thread);
}

/* Swift jobs */

static int compare_starts(const void *left, const void *right)
{
    const struct swift_job_row *a = left;
    const struct swift_job_row *b = right;

    if (a->start_us != b->start_us) {
        return THREE_WAY(a->start_us, b->start_us);
    }
    return a->run != b->run ? THREE_WAY(a->run, b->run) : THREE_WAY(a->rank, b->rank);
}

static void write_job(struct json *json, const struct swift_job_row *job)
{
    begin_event(json, job->module, job->kind, "X", job->id, 1);
    json_integer(json_key(json, "ts"), job->start_us);
    json_integer(json_key(json, "dur"), job->duration_us);
    json_begin_array(json_key(json, "args"));
    json_string(json, job->input);
    json_string(json, job->triple);
    json_string(json, job->out);
    json_string(json, job->opt);
    json_end_array(json);
    json_end_object(json);
}

static bool write_jobs(struct result *result, const struct view_options *options, FILE *stream,
                       struct error *error)
{
    struct swift_build build;
    bool ok = swift_build_require(&build, result, "catapult", error);

    (void)options;
    if (ok) {
        struct json json = begin_events(stream);

        vector_sort(&build.jobs.rows, compare_starts);
        for (size_t i = 0; i < build.jobs.rows.count; i++) {
            write_job(&json, vector_at(&build.jobs.rows, i));
        }
        end_events(&json);
    }
    swift_build_free(&build);
    return ok;
}

/* OpenMP regions */

static void name_rank(struct json *json, int32_t rank)
{
    char *name = format_text("rank %" PRId32, rank);

    begin_event(json, "process_name", "__metadata", "M", (uint64_t)rank, 0);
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

    begin_event(json, entry != NULL ? entry->row->name : "region", "openmp", "X", (uint64_t)rank,
                0);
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
        .json = begin_events(stream),
        .functions = MAP_OF(struct function_entry, uint64_t),
        .rank = NO_RANK,
    };

    for (size_t i = 0; i < functions->rows.count; i++) {
        const struct function_row *row = vector_at(&functions->rows, i);
        ((struct function_entry *)map_enter(&writer.functions, &row->function, NULL))->row = row;
    }

    bool ok = selection_scan(selection, write_region, &writer, error);
    if (ok) {
        end_events(&writer.json);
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
    bool ok = selection_make(&selection, result, &of_regions, error) &&
              result_read(result, NO_RANK, &functions, error) &&
              (functions.rows.count > 0 ||
               FAIL_USAGE(error, "%s: holds no OpenMP regions, which --to catapult needs",
                          result_path(result))) &&
              stream_regions(&selection, &functions, stream, error);

    table_free(&functions);
    return ok;
}

const struct view job_catapult_view = {
    .name = "catapult",
    .summary = "Swift jobs on a time line, for Perfetto and chrome://tracing",
    .kinds = FOR_PROFILES,
    .flags = "",
    .write = write_jobs,
};

const struct view region_catapult_view = {
    .name = "catapult",
    .summary = "the same for a trace's OpenMP regions",
    .kinds = FOR_TRACES,
    .flags = "rank",
    .write = write_regions,
};
