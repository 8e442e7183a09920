/* A trace format: one `struct trace_format` in a folder of its own, and one line in registry.c.
 *
 * A format turns files into a `struct trace` and records, and knows nothing of the analyses. Each
 * worker has a reader, and the driver calls its functions in the order below. They are collective,
 * so that readers may talk to each other, and those that can fail return the same on all workers.
 */
#ifndef SHARDPROF_TRACE_FORMATS_FORMAT_H
#define SHARDPROF_TRACE_FORMATS_FORMAT_H

#include "base/spool.h"
#include "base/warnings.h"
#include "input/file.h"
#include "parallel/team.h"
#include "trace/records/phases.h"
#include "trace/records/recorder.h"
#include "trace/records/trace.h"

/* What a reader is given. All of it outlives the reader. */
struct trace_source {
    const char *path;           /* the first argument */
    const struct vector *parts; /* of struct trace_file, on worker 0, if the format has parts */
    bool skips_bad_lines;
    struct spool *spool; /* for what the first pass keeps */
    struct team *team;
    struct warnings *warnings;
};

struct trace_file {
    const char *path; /* lives as long as the reader */
    const char *role; /* for /provenance: the format's name, or a word for a side file */
    uint64_t size;
};

struct trace_range {
    int32_t file; /* its place among the files */
    struct byte_range bytes;
};

/* Who reads what. */
struct trace_shares {
    struct vector files;   /* of struct trace_file, on worker 0: all that any worker opens */
    struct vector ranges;  /* of struct trace_range: this worker's */
    uint64_t total_size;   /* of the ranges of all workers */
    uint64_t most_readers; /* that the input can keep busy; 0 if it sets no limit */
};

enum read_status {
    READ_MORE,
    READ_ENDED,
    READ_FAILED,
};

struct round_limits {
    size_t size;          /* about so many bytes of input, the same in every round */
    uint64_t last_wanted; /* a worker has failed at this sequence number: nothing later is needed */
};

/* A reader's state after a round. Sequence numbers put the rounds of all workers in the order of
 * the input, which decides between records with equal times, and between errors.
 */
struct read_progress {
    enum read_status status;
    uint64_t sequence; /* of the round's records, or of the failure */
    uint64_t records;  /* read so far */
    uint64_t bytes;    /* of this worker's ranges, read so far */
};

/* For workers that take consecutive parts of the input, and count their own rounds from here. */
static inline uint64_t first_sequence_of(const struct team *team)
{
    return (uint64_t)team_worker(team) << 40;
}

struct trace_format {
    bool records_halves; /* of messages, in LANE_HALVES, for the driver to match */

    /* A trace is any number of files, which are found as profiles are. */
    bool has_parts;

    /* On one worker alone, by name or by the first bytes. A damaged trace is still recognised. */
    bool (*recognise)(const char *path);

    void *(*create)(const struct trace_source *source);

    /* Fills in the shares, which come empty. */
    bool (*plan)(void *reader, struct trace_shares *shares, struct error *error);

    /* NULL unless a trace can be described only once it has been read. Reads a few more megabytes
     * of this worker's ranges, and is not collective. `describe` reports a failure.
     */
    struct read_progress (*first_pass)(void *reader);

    /* Fills in the header and the labels, alike on every worker, and the names. */
    bool (*describe)(void *reader, struct trace *trace, struct error *error);

    /* Gives the recorder this worker's next records, perhaps none. Rounds go on until no reader
     * has more.
     */
    struct read_progress (*read_round)(void *reader, struct recorder *recorder,
                                       struct round_limits limits);

    /* Reports the earliest failure of any round. Otherwise counts the warnings, and adds the
     * communicators and cuts to the trace.
     */
    bool (*finish)(void *reader, struct trace *trace, struct error *error);

    /* May be NULL. On worker 0 alone, after `finish`: adds the loops that the input itself marks,
     * with phases_begin_loop() and phases_end_iteration(). If it adds none, they are searched for.
     */
    void (*add_loops)(void *reader, struct phases *phases);

    void (*destroy)(void *reader);
};

#endif
