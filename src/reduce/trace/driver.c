#include "reduce/trace/driver.h"

#include "reduce/dry_run.h"
#include "reduce/trace/feed.h"
#include "tables/trace_tables.h"
#include "trace/records/counter_sets.h"

static struct trace_job trace_job_make(struct job *job)
{
    return (struct trace_job){
        .job = job,
        .options = &job->options->trace,
        .path = *(const char **)job->options->inputs.items,
        .row_text = VECTOR_OF(char),
        .shard = shard_make(job_create_spool(job, SHARD_DIVISOR)),
        .counter_sets = VECTOR_OF(struct counter_set),
        .steps = {.spool = job_create_spool(job, STEPS_DIVISOR),
                  .streams = VECTOR_OF(struct step_stream),
                  .dropped = VECTOR_OF(uint64_t),
                  .message_waits = waits_make(),
                  .most_dropped = job->options->memory / REGIONS_DIVISOR / sizeof(uint64_t)},
        .thread_rows = VECTOR_OF(struct thread_row),
    };
}

static void trace_job_free(struct trace_job *trace)
{
    header_free(&trace->header);
    labels_free(&trace->labels);
    vector_free(&trace->row_text);
    owners_free(&trace->owners);
    job_destroy_spool(trace->job, trace->shard.spool);
    shard_free(&trace->shard);
    vector_free(&trace->counter_sets);
    notes_free(&trace->notes);
    windows_free(&trace->windows);
    job_destroy_spool(trace->job, trace->steps.spool);
    vector_free(&trace->steps.streams);
    vector_free(&trace->steps.dropped);
    waits_free(&trace->steps.message_waits);
    vector_free(&trace->thread_rows);
}

void trace_warn(struct trace_job *trace, const char *kind, const char *message)
{
    warnings_add(&trace->job->warnings, (struct warning){kind, message, trace->path, 0, 1});
}

static bool run_phases(struct trace_job *trace, struct error *error)
{
    bool ok = trace_parse(trace, error) && trace_choose_windows(trace, error) &&
              trace_analyse(trace, error) && trace_replay(trace, error);

    if (ok && team_leads(trace->job->team)) {
        trace_summarise(trace);
    }
    return ok;
}

static struct workload workload_of(const struct trace_job *trace)
{
    return (struct workload){
        .own_bytes = trace->range.end - trace->range.begin,
        .most_workers = trace->is_stream ? 1 + MOST_PARSERS : trace->header.thread_count,
    };
}

bool reduce_trace(struct job *job, struct error *error)
{
    struct trace_job trace = trace_job_make(job);
    bool ok = trace_plan(&trace, error);

    if (ok && job->options->is_dry_run) {
        dry_run_report(job, workload_of(&trace));
    } else if (ok) {
        ok = run_phases(&trace, error);
    }
    trace_job_free(&trace);
    return ok;
}
