/* One worker's state in the reduction of a trace, which the phases fill in.
 *
 * Every phase is collective. Those that can fail return the same on all workers.
 */
#ifndef SHARDPROF_REDUCE_TRACE_JOB_H
#define SHARDPROF_REDUCE_TRACE_JOB_H

#include "reduce/job.h"
#include "trace/analyses/devices.h"
#include "trace/analyses/extent.h"
#include "trace/formats/format.h"
#include "trace/records/phases.h"
#include "trace/records/windows.h"
#include "trace/replay/replay.h"
#include "trace/sort/owners.h"
#include "trace/sort/shard.h"

/* How --memory is divided. The outbox and the steps have an eighth each, and the rest is for small
 * buffers. The replay takes its shares once the shard is gone.
 */
enum trace_memory_divisor {
    SHARD_DIVISOR = 2,
    FIRST_PASS_DIVISOR = 8, /* freed before the outbox fills */
    REGIONS_DIVISOR = 16,
    EVENT_SPANS_DIVISOR = 64,
    ROUND_DIVISOR = 16, /* the input of one round, whose records are held up to three times */
    SPLIT_DIVISOR = 16,
    PHASES_DIVISOR = 16,
    CURSOR_DIVISOR = 128, /* for each lane */
};

struct trace_job {
    struct job *job;
    const struct trace_options *options;
    const char *path;

    const struct trace_format *format;
    void *reader;                   /* NULL once all is read */
    struct spool *first_pass_spool; /* lives as long as the reader */
    struct trace_shares shares;
    struct trace trace;
    uint32_t by_event; /* the type that --by-event names, or 0 */

    struct record_filter *filter; /* for the recorder; may be NULL */
    struct owners owners;
    struct shard shard;
    struct spool *split_spool; /* for the shard, if threads form groups */
    struct phases phases;
    struct event_choice from_event; /* those of the options, as this trace numbers them */
    struct event_choice to_event;
    struct windows windows;
    struct devices devices;

    /* From the analyses and the replay. */
    struct step_streams steps;
    struct vector thread_rows; /* all of them, on worker 0 */
    struct ideal_times ideal;  /* on worker 0 */
    bool has_ideal;
    struct extent extent; /* on worker 0 */
};

struct trace_job trace_job_make(struct job *job, const struct trace_format *format);
void trace_job_free(struct trace_job *work);

/* Frees the reader, once all is read. */
void trace_job_drop_reader(struct trace_job *work);

/* Frees the records, once the analyses are done with them. */
void trace_job_drop_shard(struct trace_job *work);

/* Of the ranges that this worker reads. */
uint64_t trace_job_own_size(const struct trace_job *work);

/* Counts a warning about the trace as a whole. Call it on one worker. */
void trace_job_warn(struct trace_job *work, const char *kind, const char *message);

#endif
