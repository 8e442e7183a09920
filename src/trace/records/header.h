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

enum thread_kind {
    THREAD_CPU,    /* the only kind that the host's metrics count */
    THREAD_STREAM, /* of a GPU: trace/records/gpu_recorder.h */
    THREAD_OTHER,  /* no part of the program, like a row of sampled figures */
};

enum {
    NO_DEVICE = -1
};

/* A stream's device is a number within its rank's node: ranks of one known node share the devices
 * that have the same number. A rank's first thread should be of the CPU.
 */
struct thread_role {
    enum thread_kind kind;
    int32_t device;
};

struct trace_header {
    char date[64];
    const char *unit_name; /* of the input's own times; those of the records are nanoseconds */
    uint64_t unit_ns;
    bool has_unknown_unit; /* then the unit is a guess */
    uint64_t end_ns;       /* as declared: records may go past it */
    uint64_t node_count;
    uint64_t cpu_count;
    bool
        has_only_operators; /* then the host's useful time is a lower bound, and gives no factors */
    struct vector
        node_cpus; /* of uint64_t: how many each node has; empty if the input does not say */
    struct vector applications;
    struct vector ranks;
    uint32_t thread_count;
    uint32_t widest_rank; /* the most threads of one rank */
    struct vector roles;  /* of each thread; empty if all are of the CPU */
};

struct trace_header header_make(void);
void header_free(struct trace_header *header);

/* From nanoseconds since 1970. */
void header_set_date(struct trace_header *header, uint64_t time);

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

/* Once all ranks are added, for the thread with this index. Threads begin as the CPU's. */
void header_set_role(struct trace_header *header, uint32_t thread, struct thread_role role);

static inline struct thread_role header_role(const struct trace_header *header, uint32_t rank,
                                             uint32_t thread)
{
    const struct thread_role *roles = header->roles.items;

    return header->roles.count > 0 ? roles[header_rank(header, rank)->first_thread + thread]
                                   : (struct thread_role){THREAD_CPU, NO_DEVICE};
}

static inline bool header_is_stream(const struct trace_header *header, uint32_t rank,
                                    uint32_t thread)
{
    return header_role(header, rank, thread).kind == THREAD_STREAM;
}

/* The rank that has the thread with this index. */
uint32_t header_rank_of(const struct trace_header *header, uint32_t thread);

#endif
