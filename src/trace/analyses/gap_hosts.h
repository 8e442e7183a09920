/* /device_gaps: what a rank's CPU threads did while its devices were idle. */
#ifndef SHARDPROF_TRACE_ANALYSES_GAP_HOSTS_H
#define SHARDPROF_TRACE_ANALYSES_GAP_HOSTS_H

#include "base/packing.h"
#include "trace/analyses/devices.h"
#include "trace/analyses/host_tracker.h"
#include "trace/analyses/output.h"

/* These go on from enum gpu_call_role. */
enum host_activity {
    HOST_MPI = GPU_CALL_ROLE_COUNT,
    HOST_USEFUL,
    HOST_OTHER,
    HOST_ACTIVITY_COUNT,
};

/* As the tables have it, for either enum. */
const char *host_activity_name(uint32_t activity);

struct gap_hosts {
    const struct trace *trace;
    const struct windows *windows;
    const struct vector *all_gaps;

    /* The current rank's gaps, and for each a struct gap_host. */
    size_t first_gap;
    size_t gap_count;
    struct vector of_thread;
    struct vector of_rank;

    struct vector functions; /* the events of the open user functions */
    struct table rows;
};

/* All is borrowed. */
struct gap_hosts gap_hosts_make(const struct trace *trace, const struct windows *windows,
                                const struct devices *devices);
void gap_hosts_free(struct gap_hosts *hosts);

/* For every thread, of any kind. */
void gap_hosts_begin_thread(struct gap_hosts *hosts, const struct place *place);
void gap_hosts_end_thread(struct gap_hosts *hosts, const struct place *place);

/* In the order of time. `call` is the piece's. */
void gap_hosts_add_time(struct gap_hosts *hosts, struct interval span, uint32_t activity,
                        const struct event *call);
void gap_hosts_add_launch(struct gap_hosts *hosts, uint64_t time);
void gap_hosts_add_function_event(struct gap_hosts *hosts, const struct event *event);

/* Among the owners of a rank, of which the first then adds its rows. */
void gap_hosts_pack(const struct gap_hosts *hosts, struct vector *bytes);
void gap_hosts_merge(struct gap_hosts *hosts, struct unpacker *bytes);
void gap_hosts_add_rows(struct gap_hosts *hosts);

#endif
