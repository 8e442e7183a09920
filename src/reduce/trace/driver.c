#include "reduce/trace/driver.h"

#include "reduce/dry_run.h"
#include "reduce/trace/analyse.h"
#include "reduce/trace/devices.h"
#include "reduce/trace/loops.h"
#include "reduce/trace/parse.h"
#include "reduce/trace/plan.h"
#include "reduce/trace/replay.h"
#include "reduce/trace/summary.h"
#include "reduce/trace/windows.h"

static bool run_phases(struct trace_job *work, struct error *error)
{
    bool ok = trace_parse(work, error) && trace_find_loops(work, error) &&
              trace_choose_windows(work, error) && trace_unite_devices(work, error) &&
              trace_analyse(work, error) && trace_replay(work, error);

    if (ok && team_leads(work->job->team)) {
        trace_summarise(work);
    }
    return ok;
}

static struct workload workload_of(const struct trace_job *work)
{
    uint64_t most_readers = work->shares.most_readers;

    return (struct workload){
        .own_bytes = trace_job_own_size(work),
        .trace_ranks = work->trace.header.ranks.count,
        .most_workers = most_readers > 0 ? most_readers : work->trace.header.thread_count,
    };
}

bool reduce_trace(struct job *job, const struct trace_format *format, struct error *error)
{
    struct trace_job work = trace_job_make(job, format);
    bool is_described = !job->options->is_dry_run || format->first_pass == NULL;
    bool ok =
        trace_share_out(&work, error) &&
        (!is_described || (trace_describe(&work, error) && trace_look_up_events(&work, error)));

    if (ok && job->options->is_dry_run) {
        dry_run_report(job, workload_of(&work));
    } else if (ok) {
        ok = run_phases(&work, error);
    }
    trace_job_free(&work);
    return ok;
}
