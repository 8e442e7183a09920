/* Brings each worker's parser one stretch of the trace's text in each round.
 *
 * Workers read their own byte ranges. A gzip stream has none: worker 0 inflates it and deals the
 * stretches out, and inflates on while the others parse. When they fall behind, it parses one
 * itself.
 */
#ifndef SHARDPROF_REDUCE_TRACE_FEED_H
#define SHARDPROF_REDUCE_TRACE_FEED_H

#include "reduce/trace/job.h"
#include "trace/formats/paraver/parser.h"

enum {
    MOST_PARSERS = 4,    /* of a stream: more could only wait for the one that inflates */
    DEALS_UNDER_WAY = 2, /* to each */
};

enum feed_status {
    FEED_MORE,
    FEED_ENDED,
    FEED_BAD_LINE,   /* at the parser's place */
    FEED_UNREADABLE, /* the error is complete */
};

struct deal {
    struct vector bytes;
    struct team_request *request;
};

struct feed {
    struct trace_job *trace;
    size_t round_size;
    int parser_count; /* that a stream is dealt to; 0 if workers read for themselves */
    struct lines *lines;
    uint64_t next_sequence;
    struct deal deals[MOST_PARSERS][DEALS_UNDER_WAY]; /* the oldest first */
    struct vector received;

    enum feed_status status;
    struct error error; /* its order is the sequence number of the stretch that failed */
};

/* A failure here or later shows in `status`. */
void feed_open(struct feed *feed, struct trace_job *trace, size_t round_size);
void feed_close(struct feed *feed);

/* Collective. Parses this worker's next stretch, which may be empty, unless it comes after the
 * sequence number `last_wanted`.
 */
void feed_round(struct feed *feed, struct parser *parser, uint64_t last_wanted);

/* Of this worker's range, in stored bytes. */
uint64_t feed_bytes_read(const struct feed *feed);

#endif
