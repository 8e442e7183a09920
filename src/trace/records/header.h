/* What a trace declares ahead of its records: its length, and its processes and threads.
 *
 * Ranks are numbered through all applications. A thread's index counts through all ranks.
 */
#ifndef SHARDPROF_TRACE_RECORDS_HEADER_H
#define SHARDPROF_TRACE_RECORDS_HEADER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/vector.h"

enum {
    MOST_THREADS = 1 << 22 /* and so the most ranks and applications */
};

struct application {
    uint32_t first_rank;
    uint32_t rank_count;
    uint32_t live_rank_count; /* those that have threads */
};

struct rank {
    uint32_t first_thread; /* an index */
    uint32_t thread_count; /* 0 for a task that a partial merge left out */
    uint32_t application;
    uint32_t node; /* from 1; 0 if unknown */
};

struct trace_header {
    char date[64];
    const char *unit_name; /* of the input's own times; those of the records are nanoseconds */
    uint64_t unit_ns;
    bool has_unknown_unit; /* then the unit is a guess */
    uint64_t end_ns;       /* as declared: records may go past it */
    uint64_t node_count;
    uint64_t cpu_count;
    struct vector applications;
    struct vector ranks;
    uint32_t thread_count;
    uint32_t widest_rank;  /* the most threads of one rank */
    struct vector streams; /* of bool: whether each thread is a GPU's; empty if none is */
};

struct trace_header header_make(void);
void header_free(struct trace_header *header);

/* An application is the ranks added since the one before it ended. The caller keeps to
 * MOST_THREADS.
 */
void header_add_rank(struct trace_header *header, uint32_t thread_count, uint32_t node);
void header_end_application(struct trace_header *header);

static inline const struct rank *header_rank(const struct trace_header *header, uint32_t rank)
{
    return (const struct rank *)header->ranks.items + rank;
}

static inline const struct application *header_application(const struct trace_header *header,
                                                           uint32_t application)
{
    return (const struct application *)header->applications.items + application;
}

static inline bool header_is_stream(const struct trace_header *header, uint32_t rank,
                                    uint32_t thread)
{
    const bool *streams = header->streams.items;

    return header->streams.count > 0 && streams[header_rank(header, rank)->first_thread + thread];
}

/* The rank that has the thread with this index. */
uint32_t header_rank_of(const struct trace_header *header, uint32_t thread);

#endif
