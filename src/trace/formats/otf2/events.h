/* Takes the events of one thread from libotf2, and hands each to the part that records it. */
#ifndef SHARDPROF_TRACE_FORMATS_OTF2_EVENTS_H
#define SHARDPROF_TRACE_FORMATS_OTF2_EVENTS_H

#include "base/warnings.h"
#include "trace/formats/otf2/counters.h"
#include "trace/formats/otf2/messages.h"

/* What the events of all threads refer to. */
struct archive_meanings {
    const struct definitions *definitions; /* borrowed */
    struct map regions;
    struct archive_counters counters;
    struct archive_communicators communicators;
};

/* The context of the callbacks. It must not move. */
struct thread_events {
    struct archive_meanings *meanings;
    uint64_t clock_shift; /* added to every time */
    bool has_begun;
    uint64_t latest_ticks;
    struct activity activity;
    struct thread_messages messages;
    uint64_t fallen_totals;
    const char *fault; /* why the callbacks interrupted the reading, or NULL */
};

/* For the caller to delete. */
OTF2_EvtReaderCallbacks *events_callbacks(void) NEVER_NULL;

void events_begin_thread(struct thread_events *events, struct archive_meanings *meanings,
                         struct activity activity, uint64_t clock_shift);

/* Records what was still open, and counts the repairs under the path of the thread's file. */
void events_end_thread(struct thread_events *events, const char *path, struct warnings *warnings);

/* Accepts zeroed events. */
void events_free(struct thread_events *events);

#endif
