#include "reduce/trace/rank_reader.h"

struct rank_reader rank_reader_make(struct trace_job *work)
{
    return (struct rank_reader){work, job_create_spool(work->job, REGIONS_DIVISOR), UINT32_MAX};
}

bool rank_reader_finish(struct rank_reader *reader, struct error *error)
{
    bool ok = shard_check(&reader->work->shard, error) && spool_check(reader->region_spool, error);

    job_destroy_spool(reader->work->job, reader->region_spool);
    return ok;
}

bool rank_reader_has(const struct rank_reader *reader, uint32_t rank)
{
    const struct trace_job *work = reader->work;
    const struct rank *declared = header_rank(&work->trace.header, rank);
    const uint32_t *owned = work->owners.first_threads + team_worker(work->job->team);

    return declared->thread_count > 0 && declared->first_thread >= owned[0] &&
           declared->first_thread < owned[1];
}

struct sequence rank_reader_open(struct rank_reader *reader, uint32_t rank)
{
    struct trace_job *work = reader->work;

    if (rank <= reader->latest_rank) {
        shard_rewind(&work->shard);
    }
    reader->latest_rank = rank;
    shard_select(&work->shard, header_rank(&work->trace.header, rank)->first_thread);
    return sequence_open(&(struct sequence_source){
        .trace = &work->trace,
        .shard = &work->shard,
        .buffer_budget = work->job->options->memory / CURSOR_DIVISOR,
        .region_spool = reader->region_spool,
    });
}
