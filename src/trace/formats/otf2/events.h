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

/* What a GPU's stream has begun: trace/formats/otf2/stream_events.h. */
struct open_stream_work {
    const struct region_meaning *region; /* or NULL */
    uint64_t region_start;
    uint64_t copy; /* an enum copy_value, or 0 */
    uint64_t copy_start;
    uint64_t bytes;
};

/* The context of the callbacks. It must not move. */
struct thread_events {
    struct archive_meanings *meanings;
    uint64_t clock_shift; /* added to every time */
    bool has_begun;
    uint64_t latest_ticks;
    struct activity activity;
    struct thread_messages messages;
    bool is_stream; /* then of the activity, only the place and the time are used */
    struct open_stream_work stream;
    uint64_t fallen_totals;
    const char *fault; /* why the callbacks interrupted the reading, or NULL */
};

/* For the caller to delete. */
OTF2_EvtReaderCallbacks *events_callbacks(void) NEVER_NULL;

void events_begin_thread(struct thread_events *events, struct archive_meanings *meanings,
                         struct activity activity, uint64_t clock_shift, bool is_stream);

/* Records what was still open, and counts the repairs under the path of the thread's file. */
void events_end_thread(struct thread_events *events, const char *path, struct warnings *warnings);

/* For callbacks. The first sets the thread's time. They return false and NULL if the event cannot
 * be taken, and the outcome is then an interruption.
 */
bool events_advance(struct thread_events *events, uint64_t ticks);
const struct region_meaning *events_find_region(struct thread_events *events, uint32_t id);
OTF2_CallbackCode events_outcome(const struct thread_events *events);

/* Accepts zeroed events. */
void events_free(struct thread_events *events);

#endif
