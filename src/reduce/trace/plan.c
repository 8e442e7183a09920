#include "reduce/trace/plan.h"

#include <inttypes.h>

#include "base/units.h"

static bool note_shares(struct trace_job *work, struct error *error)
{
    const struct trace_file *files = work->shares.files.items;
    const struct trace_range *ranges = work->shares.ranges.items;
    size_t lists = work->job->provenance.inputs.rows.count; /* that named the files */
    int32_t first = (int32_t)team_combine_one(work->job->team, TEAM_MAX, lists);
    bool ok = true;

    for (size_t i = 0; ok && i < work->shares.files.count; i++) {
        ok = job_add_input(work->job, files[i].path, files[i].role, files[i].size, error);
    }
    for (size_t i = 0; i < work->shares.ranges.count; i++) {
        provenance_add_range(&work->job->provenance, first + ranges[i].file, ranges[i].bytes);
    }
    return team_agree(work->job->team, ok, error) && job_check_ranges(work->job, error);
}

static bool check_application(const struct trace_job *work, struct error *error)
{
    size_t count = work->trace.header.applications.count;

    return (uint64_t)work->options->application < count ||
           FAIL_USAGE(error, "%s: has no application %" PRId64 ": it has %zu, counted from 0",
                      work->path, work->options->application, count);
}

static bool find_by_event(struct trace_job *work, struct error *error)
{
    const char *name = work->options->by_event;
    uint64_t type = 0;

    if (name != NULL && !parse_unsigned(name, &type)) {
        struct vector types = VECTOR_OF(uint32_t);

        labels_find_types(&work->trace.labels, name, &types);
        type = types.count == 1 ? *(const uint32_t *)types.items : 0;
        vector_free(&types);
    }
    work->by_event = (uint32_t)type;
    return name == NULL || (type > 0 && type <= UINT32_MAX) ||
           FAIL_USAGE(error,
                      "%s: --by-event takes the number of an event type, or a label that just one "
                      "type has, not '%s'",
                      work->path, name);
}

bool trace_share_out(struct trace_job *work, struct error *error)
{
    return work->format->plan(work->reader, &work->shares, error) && note_shares(work, error);
}

static void first_pass(struct trace_job *work)
{
    uint64_t own_size = trace_job_own_size(work);
    struct read_progress progress = {.status = READ_MORE};

    provenance_enter(&work->job->provenance, "parse");
    progress_begin(&work->job->progress, "reading", work->shares.total_size);
    while (progress.status == READ_MORE) {
        progress = work->format->first_pass(work->reader);
        progress_update(&work->job->progress, progress.bytes, own_size);
    }
}

bool trace_describe(struct trace_job *work, struct error *error)
{
    if (work->format->first_pass != NULL) {
        first_pass(work);
    }
    if (!work->format->describe(work->reader, &work->trace, error) ||
        !check_application(work, error) || !find_by_event(work, error)) {
        return false;
    }
    work->trace.meanings = meanings_resolve();
    meanings_follow_labels(&work->trace.meanings, &work->trace.labels);
    work->owners = owners_make(&work->trace.header, team_size(work->job->team));
    return true;
}

bool trace_plan(struct trace_job *work, struct error *error)
{
    return trace_share_out(work, error) && trace_describe(work, error);
}
