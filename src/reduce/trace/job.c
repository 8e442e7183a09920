#include "reduce/trace/job.h"

#include "tables/trace_tables.h"

struct trace_job trace_job_make(struct job *job, const struct trace_format *format)
{
    struct trace_source source = {
        .path = *(const char **)job->options->inputs.items,
        .parts = &job->trace_parts,
        .skips_bad_lines = job->options->trace.skips_bad_lines,
        .spool = job_create_spool(job, FIRST_PASS_DIVISOR),
        .team = job->team,
        .warnings = &job->warnings,
    };

    return (struct trace_job){
        .job = job,
        .options = &job->options->trace,
        .path = source.path,
        .format = format,
        .reader = format->create(&source),
        .first_pass_spool = source.spool,
        .shares = {.files = VECTOR_OF(struct trace_file), .ranges = VECTOR_OF(struct trace_range)},
        .trace = trace_make(),
        .shard = shard_make(job_create_spool(job, SHARD_DIVISOR)),
        .phases = phases_make(job->options->memory / PHASES_DIVISOR, job->options->scratch),
        .steps = step_streams_make(job->options->memory, job->options->scratch),
        .thread_rows = VECTOR_OF(struct thread_row),
    };
}

void trace_job_free(struct trace_job *work)
{
    trace_job_drop_reader(work);
    vector_free(&work->shares.files);
    vector_free(&work->shares.ranges);
    trace_free(&work->trace);
    owners_free(&work->owners);
    trace_job_drop_shard(work);
    work->job->provenance.spilled_bytes += phases_free(&work->phases);
    windows_free(&work->windows);
    step_streams_free(&work->steps);
    vector_free(&work->thread_rows);
    vector_free(&work->devices.gaps);
    vector_free(&work->devices.rows);
}

void trace_job_drop_reader(struct trace_job *work)
{
    if (work->reader != NULL) {
        work->format->destroy(work->reader);
        job_destroy_spool(work->job, work->first_pass_spool);
        work->reader = NULL;
    }
}

void trace_job_drop_shard(struct trace_job *work)
{
    shard_free(&work->shard);
    job_destroy_spool(work->job, work->shard.spool);
    job_destroy_spool(work->job, work->split_spool);
    work->shard = shard_make(NULL);
    work->split_spool = NULL;
}

uint64_t trace_job_own_size(const struct trace_job *work)
{
    const struct trace_range *ranges = work->shares.ranges.items;
    uint64_t size = 0;

    for (size_t i = 0; i < work->shares.ranges.count; i++) {
        size += ranges[i].bytes.end - ranges[i].bytes.begin;
    }
    return size;
}

void trace_job_warn(struct trace_job *work, const char *kind, const char *message)
{
    warnings_add(&work->job->warnings, (struct warning){kind, message, work->path, 0, 1});
}
