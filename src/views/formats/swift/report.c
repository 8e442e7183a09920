/* The longest jobs of the Swift compiler. */
#include "base/integers.h"
#include "tables/swift_tables.h"
#include "views/formats/swift/swift.h"

enum {
    MOST_JOBS = 4000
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

bool swift_report(const struct chapter *chapter, const struct profile *profile, struct error *error)
{
    struct table jobs = table_make(&swift_jobs_table);
    bool ok = result_read(profile->result, NO_RANK, &jobs, error);

    if (ok && jobs.rows.count > 0) {
        vector_sort(&jobs.rows, compare_jobs);
        put_list(json_key(chapter->json, "jobs"), &jobs, chapter_limit(chapter, MOST_JOBS));
    }
    table_free(&jobs);
    return ok;
}
