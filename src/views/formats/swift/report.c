/* The longest jobs of the Swift compiler, and their phases. */
#include "base/integers.h"
#include "tables/swift_tables.h"
#include "views/formats/swift/swift.h"

enum {
    MOST_JOBS = 4000,
    MOST_JOBS_WITH_PHASES = 300,
    MOST_PHASES = 25,
};

static int compare_jobs(const void *left_job, const void *right_job)
{
    const struct swift_job_row *left = left_job;
    const struct swift_job_row *right = right_job;

    if (left->wall_us != right->wall_us) {
        return THREE_WAY(right->wall_us, left->wall_us);
    }
    return left->run != right->run ? THREE_WAY(left->run, right->run)
                                   : THREE_WAY(left->rank, right->rank);
}

static int compare_phases(const void *left_phase, const void *right_phase)
{
    const struct value_row *left = left_phase;
    const struct value_row *right = right_phase;

    return left->value != right->value ? THREE_WAY(right->value, left->value)
                                       : THREE_WAY(left->node, right->node);
}

/* A job's root is the timer of the whole job. */
static bool is_phase(const struct profile *profile, const struct value_row *value)
{
    return table_has_row(&profile->nodes, value->node) &&
           table_has_row(&profile->metrics, value->metric) &&
           profile_node(profile, value->node)->parent != NO_NODE &&
           strcmp(profile_metric(profile, value->metric)->name, "wall time") == 0;
}

static bool write_phases(struct json *json, const struct profile *profile,
                         const struct swift_job_row *job, struct error *error)
{
    struct table values = table_make(&values_table);
    bool ok = result_read(profile->result, job->rank, &values, error);
    size_t count = 0;

    vector_sort(&values.rows, compare_phases);
    json_begin_object(json);
    json_begin_array(json_key(json, "rows"));
    for (size_t i = 0; i < values.rows.count; i++) {
        const struct value_row *value = vector_at(&values.rows, i);

        if (value->run == job->run && is_phase(profile, value) && count++ < MOST_PHASES) {
            json_begin_object(json);
            put_text(json_key(json, "name"), profile_node(profile, value->node)->label);
            put_rounded(json_key(json, "time_us"), value->value);
            json_end_object(json);
        }
    }
    json_end_array(json);
    json_unsigned(json_key(json, "total"), count);
    json_end_object(json);
    table_free(&values);
    return ok;
}

static bool write_jobs(const struct chapter *chapter, const struct profile *profile,
                       const struct table *jobs, struct error *error)
{
    struct json *json = chapter->json;
    bool ok = true;

    json_begin_object(json_key(json, "jobs"));
    json_begin_array(json_key(json, "rows"));
    for (size_t i = 0; ok && i < smaller(jobs->rows.count, chapter_limit(chapter, MOST_JOBS));
         i++) {
        json_begin_object(json);
        put_members(json, jobs->spec, vector_at(&jobs->rows, i));
        if (i < chapter_limit(chapter, MOST_JOBS_WITH_PHASES)) {
            ok = write_phases(json_key(json, "phases"), profile, vector_at(&jobs->rows, i), error);
        }
        json_end_object(json);
    }
    json_end_array(json);
    json_unsigned(json_key(json, "total"), jobs->rows.count);
    json_end_object(json);
    return ok;
}

bool swift_report(const struct chapter *chapter, const struct profile *profile, struct error *error)
{
    struct table jobs = table_make(&swift_jobs_table);
    bool ok = result_read(profile->result, NO_RANK, &jobs, error);

    if (ok && jobs.rows.count > 0) {
        vector_sort(&jobs.rows, compare_jobs);
        ok = write_jobs(chapter, profile, &jobs, error);
    }
    table_free(&jobs);
    return ok;
}
