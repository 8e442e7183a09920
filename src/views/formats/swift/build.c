#include "views/formats/swift/build.h"

#include "base/integers.h"
#include "base/text.h"
#include "views/writers/numbers.h"

/* Takes a negative number for 0, and stays at INT64_MAX, whatever an edited result holds. */
static int64_t add_counts(int64_t a, int64_t b)
{
    return (int64_t)smaller((uint64_t)(a > 0 ? a : 0) + (uint64_t)(b > 0 ? b : 0), INT64_MAX);
}

bool swift_job_is_driver(const struct swift_job_row *job)
{
    return strcmp(job->kind, "driver") == 0;
}

void swift_totals_add(struct swift_totals *totals, const struct swift_job_row *job)
{
    int64_t end_us = add_counts(job->start_us, job->duration_us);

    if (totals->jobs++ == 0) {
        totals->start_us = job->start_us;
        totals->module = job->module;
    }
    totals->start_us = job->start_us < totals->start_us ? job->start_us : totals->start_us;
    totals->end_us = end_us > totals->end_us ? end_us : totals->end_us;
    totals->module = strcmp(totals->module, job->module) == 0 ? job->module : SWIFT_MERGED_NAME;
    totals->failed_jobs += job->failures > 0;
    totals->failed_scans += job->failures > 0 && job->out[0] == '\0';

    if (swift_job_is_driver(job)) {
        totals->drivers++;
        totals->jobs_run = add_counts(totals->jobs_run, job->jobs_run);
        totals->jobs_skipped = add_counts(totals->jobs_skipped, job->jobs_skipped);
    } else {
        totals->frontend_us = add_counts(totals->frontend_us, job->wall_us);
    }
}

void swift_describe_failures(const struct swift_totals *totals, struct vector *text)
{
    text_printf(text,
                "%s of %s Swift job%s failed, and a build that stops early looks like a speed-up",
                human_count(totals->failed_jobs).text, human_count(totals->jobs).text,
                plural(totals->jobs));
    if (totals->failed_scans > 0) {
        text_printf(text,
                    " (%s without an output, like Xcode's dependency scans, which report a failure "
                    "even when they succeed)",
                    human_count(totals->failed_scans).text);
    }
}

void swift_warn_of_failures(const struct swift_totals *totals)
{
    struct vector text = VECTOR_OF(char);

    if (totals->failed_jobs > 0) {
        swift_describe_failures(totals, &text);
        text_print_notice(stderr, "warning: ", text_string(&text));
    }
    vector_free(&text);
}

bool swift_build_load(struct swift_build *build, const struct result *result, struct error *error)
{
    *build = (struct swift_build){.jobs = table_make(&swift_jobs_table)};
    if (!result_read(result, NO_RANK, &build->jobs, error)) {
        return false;
    }
    for (size_t i = 0; i < build->jobs.rows.count; i++) {
        swift_totals_add(&build->totals, vector_at(&build->jobs.rows, i));
    }
    return true;
}

bool swift_build_require(struct swift_build *build, const struct result *result, const char *view,
                         struct error *error)
{
    return swift_build_load(build, result, error) &&
           (build->totals.jobs > 0 ||
            FAIL_USAGE(error, "%s: holds no Swift jobs, which --to %s needs", result_path(result),
                       view));
}

void swift_build_free(struct swift_build *build)
{
    table_free(&build->jobs);
}
