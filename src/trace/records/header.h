/* The first line of a .prv: the trace's length, its time unit, and its processes and threads.
 *
 * Ranks are numbered through all applications. A thread's index counts through all ranks.
 */
#ifndef SHARDPROF_TRACE_RECORDS_HEADER_H
#define SHARDPROF_TRACE_RECORDS_HEADER_H

#include <stdint.h>

#include "base/error.h"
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
    const char *unit_name;
    uint64_t unit_ns;
    bool has_unknown_unit; /* taken as microseconds, as Paraver takes it */
    uint64_t end_ns;       /* as declared: records may go past it */
    uint64_t node_count;
    uint64_t cpu_count;
    struct vector applications;
    struct vector ranks;
    uint32_t thread_count;
    uint32_t widest_rank; /* the most threads of one rank */
};

/* `line` has no line end. The error names no file. Free the header whatever this returns. */
MUST_CHECK bool header_parse(struct trace_header *header, const char *line, struct error *error);
void header_free(struct trace_header *header);

static inline const struct rank *header_rank(const struct trace_header *header, uint32_t rank)
{
    return (const struct rank *)header->ranks.items + rank;
}

static inline const struct application *header_application(const struct trace_header *header,
                                                           uint32_t application)
{
    return (const struct application *)header->applications.items + application;
}

/* The rank that has the thread with this index. */
uint32_t header_rank_of(const struct trace_header *header, uint32_t thread);

#endif
