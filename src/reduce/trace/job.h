/* One worker's state in the reduction of a trace, and the phases that fill it in.
 *
 * Every phase is collective. Those that can fail return the same on all workers.
 */
#ifndef SHARDPROF_REDUCE_TRACE_JOB_H
#define SHARDPROF_REDUCE_TRACE_JOB_H

#include "reduce/job.h"
#include "trace/formats/paraver/notes.h"
#include "trace/records/labels.h"
#include "trace/replay/replay.h"
#include "trace/sort/owners.h"
#include "trace/sort/shard.h"

/* How --memory is divided. The outbox has another eighth, and the rest is for small buffers. */
enum trace_memory_divisor {
    SHARD_DIVISOR = 2,
    STEPS_DIVISOR = 8,
    REGIONS_DIVISOR = 16,
    ROUND_DIVISOR = 16,   /* the text of one round, whose records are held up to three times */
    CURSOR_DIVISOR = 128, /* for each lane */
    REPLAY_DIVISOR = 4,   /* twice, once the shard is gone */
};

struct trace_job {
    struct job *job;
    const struct trace_options *options;
    const char *path;

    /* From the plan. */
    struct trace_header header;
    struct labels labels;
    struct vector row_text; /* the .row, on worker 0 */
    struct owners owners;
    uint64_t file_size;
    struct byte_range range;
    bool is_stream; /* gzip that cannot be cut: worker 0 reads it all */

    /* From parsing. */
    struct shard shard;
    struct vector counter_sets; /* pooled */
    struct notes notes;         /* on worker 0 */
    uint64_t duration;
    uint32_t tracing_modes;

    struct windows windows;

    /* From the analyses and the replay. */
    struct step_streams steps;
    struct vector thread_rows; /* all of them, on worker 0 */
    struct ideal_times ideal;  /* on worker 0 */
    bool has_ideal;
};

/* Reads the header and the labels, and gives every worker its range and its threads. */
MUST_CHECK bool trace_plan(struct trace_job *trace, struct error *error);

/* Parses, sorts and routes in rounds, until every record is in its owner's shard. */
MUST_CHECK bool trace_parse(struct trace_job *trace, struct error *error);

/* Turns the window flags into intervals. */
MUST_CHECK bool trace_choose_windows(struct trace_job *trace, struct error *error);

/* Runs the analyses on the owned threads, and then frees the shard's records. */
MUST_CHECK bool trace_analyse(struct trace_job *trace, struct error *error);

/* Gathers the steps, and replays them on worker 0. One that cannot finish is only a warning. */
MUST_CHECK bool trace_replay(struct trace_job *trace, struct error *error);

/* On worker 0 alone: the root attributes, and the tables that need every thread. */
void trace_summarise(struct trace_job *trace);

/* Counts a warning about the trace as a whole. Call it on one worker. */
void trace_warn(struct trace_job *trace, const char *kind, const char *message);

#endif
