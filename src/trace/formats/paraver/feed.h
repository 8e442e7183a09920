/* Brings each worker's parser one stretch of the trace's text in each round.
 *
 * Workers read their own byte ranges. A gzip stream has none: worker 0 inflates it and deals the
 * stretches out, and inflates on while the others parse. When they fall behind, it parses one
 * itself.
 */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_FEED_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_FEED_H

#include "trace/formats/format.h"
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
    const struct trace_source *source;
    struct byte_range range;
    struct parser *parser;
    struct recorder *recorder; /* of the current round */
    size_t round_size;
    int parser_count; /* that a stream is dealt to; 0 if workers read for themselves */
    struct lines *lines;
    uint64_t next_sequence;
    struct deal deals[MOST_PARSERS][DEALS_UNDER_WAY]; /* the oldest first */
    struct vector received;

    enum feed_status status;
    struct error error; /* its order is the sequence number of the stretch that failed */
};

/* The source and the parser are borrowed. A failure here or later shows in `status`. */
void feed_open(struct feed *feed, const struct trace_source *source, struct byte_range range,
               bool is_stream, struct parser *parser);

/* Accepts a zeroed feed. */
void feed_close(struct feed *feed);

/* Collective. Parses this worker's next stretch, which may be empty. */
void feed_round(struct feed *feed, struct recorder *recorder, struct round_limits limits);

/* Of this worker's range, in stored bytes. */
uint64_t feed_bytes_read(const struct feed *feed);

#endif
