/* All that is known of a trace besides its records, in no format's words. */
#ifndef SHARDPROF_TRACE_RECORDS_TRACE_H
#define SHARDPROF_TRACE_RECORDS_TRACE_H

#include "trace/records/header.h"
#include "trace/records/labels.h"
#include "trace/records/meanings.h"
#include "trace/records/names.h"

struct communicator {
    uint64_t application; /* from 0 */
    uint64_t id;          /* as collectives name it */
    bool is_inter;        /* then its members are the ids of its two communicators */
    size_t first_member;
    size_t member_count;
    uint64_t leaders[2]; /* of an intercommunicator: a rank for each of its members */
};

struct communicators {
    struct vector list;
    struct vector members; /* of uint64_t: ranks within their application, from 0 and unchecked */
};

/* A step by which the trace was cut out of a longer one, in nanoseconds. */
struct cut {
    uint64_t offset;
    uint64_t begin;
    uint64_t end;
};

struct trace {
    /* Known before any record is read. */
    struct trace_header header;
    struct labels labels;
    struct meanings meanings;
    struct names names; /* on worker 0 */

    /* Known once all have been read. */
    uint64_t duration;
    uint64_t cut_offset;        /* where it begins in the trace that it was first cut from */
    uint32_t tracing_modes;     /* bit m is set if mode m was used */
    uint32_t omissions;         /* trace/records/omissions.h */
    struct vector counter_sets; /* pooled: trace/records/counter_sets.h */
    struct communicators communicators; /* on worker 0 */
    struct vector cuts;                 /* on worker 0 */
};

struct trace trace_make(void);
void trace_free(struct trace *trace);

#endif
