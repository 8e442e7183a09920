/* Unites the tracks of one device's streams: its rows of /devices, its timeline and its gaps. */
#ifndef SHARDPROF_TRACE_ANALYSES_DEVICE_UNION_H
#define SHARDPROF_TRACE_ANALYSES_DEVICE_UNION_H

#include "trace/analyses/devices.h"
#include "trace/analyses/output.h"

struct stream {
    uint32_t thread; /* its index in the header */
    uint32_t leader; /* that of its device's first stream */
    uint32_t rank;
    int32_t device;

    /* Of its edges in the spool: trace/analyses/stream_track.h. */
    uint64_t offset;
    uint64_t size;
};

/* All is borrowed. */
struct union_setup {
    const struct windows *windows;
    size_t bins;
    struct spool *tracks;
    struct analysis_output output; /* gets the timeline */
    struct devices *devices;       /* gains the rows and the gaps */
};

/* The streams are all those of the device, in the order of their threads. */
void device_unite(const struct union_setup *setup, const struct stream *streams, size_t count);

#endif
