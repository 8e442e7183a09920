/* Takes the events of a GPU's stream from libotf2, and records its kernels and copies.
 *
 * Score-P writes a kernel as a region, and a copy as a one-sided operation on the host's memory.
 * The context of the callbacks is a struct thread_events, as for any thread.
 */
#ifndef SHARDPROF_TRACE_FORMATS_OTF2_STREAM_EVENTS_H
#define SHARDPROF_TRACE_FORMATS_OTF2_STREAM_EVENTS_H

#include "trace/formats/otf2/events.h"

/* For the caller to delete. */
OTF2_EvtReaderCallbacks *stream_events_callbacks(void) NEVER_NULL;

/* What is still open ends with the stream's last event. */
void stream_events_end(struct thread_events *events);

#endif
