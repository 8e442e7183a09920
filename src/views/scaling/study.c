#include "views/scaling/study.h"

#include "base/integers.h"
#include "tables/cube_tables.h"
#include "views/formats/cube/runs.h"

static bool is_larger(const struct trace_summary *trace, const struct trace_summary *other)
{
    int order = THREE_WAY(trace->threads.rows.count, other->threads.rows.count);

    return order != 0 ? order > 0 : trace->ranks.count > other->ranks.count;
}

static void insert(struct scaling *scaling, const struct trace_summary *trace)
{
    vector_push(&scaling->traces);

    struct trace_summary *traces = scaling->traces.items;
    size_t place = scaling->traces.count - 1;
    for (; place > 0 && is_larger(&traces[place - 1], trace); place--) {
        traces[place] = traces[place - 1];
    }
    traces[place] = *trace;
}

static void insert_cube_run(void *context, int32_t run, struct trace_summary *summary)
{
    (void)run;
    insert(context, summary);
}

static bool add_profile(struct scaling *scaling, struct result *result, struct error *error)
{
    const char *path = result_path(result);
    size_t earlier_count = scaling->traces.count;
    struct profile profile = {0};
    bool ok = profile_load(&profile, result, error) &&
              cube_scan_runs(&profile, insert_cube_run, scaling, error);
    size_t added = scaling->traces.count - earlier_count;

    if (ok && added == 0 && profile_has_format(&profile, CUBE_FORMAT)) {
        ok = FAIL(error, "%s: its Cube profiles give no efficiencies; 'shardprof show' says why",
                  path);
    } else if (ok && added == 0) {
        ok = FAIL(error, "%s: holds a profile, and this needs a trace or a Cube profile", path);
    } else if (ok && added < profile.runs.rows.count) {
        *(const char **)vector_push(&scaling->warnings) =
            arena_format(&scaling->arena,
                         "%s: only %zu of its %zu runs give efficiencies; the rest are left out",
                         path, added, profile.runs.rows.count);
    }
    profile_free(&profile);
    return ok;
}

static bool add_trace(struct scaling *scaling, struct result *result, struct error *error)
{
    struct trace_summary trace;
    bool ok = trace_summary_load(&trace, result, error);

    insert(scaling, &trace);
    return ok;
}

bool study_add_result(struct scaling *scaling, const char *path, struct error *error)
{
    struct result *result = result_open(path, error);

    if (result == NULL) {
        return false;
    }

    bool ok = result_kind(result) == RESULT_PROFILE ? add_profile(scaling, result, error)
                                                    : add_trace(scaling, result, error);
    result_close(result);
    return ok;
}
