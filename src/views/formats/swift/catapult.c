/* `export --to catapult` for Swift: each job is an event. */
#include "base/integers.h"
#include "views/formats/swift/build.h"
#include "views/view.h"
#include "views/writers/trace_events.h"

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
    trace_event_begin(json, job->module, job->kind, "X", job->id, 1);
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
        struct json json = trace_events_begin(stream);

        vector_sort(&build.jobs.rows, compare_starts);
        for (size_t i = 0; i < build.jobs.rows.count; i++) {
            write_job(&json, vector_at(&build.jobs.rows, i));
        }
        trace_events_end(&json);
    }
    swift_build_free(&build);
    return ok;
}

const struct view job_catapult_view = {
    .name = "catapult",
    .summary = "Swift jobs on a time line, for Perfetto and chrome://tracing",
    .kinds = FOR_PROFILES,
    .flags = "",
    .write = write_jobs,
};
