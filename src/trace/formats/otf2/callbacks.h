/* What libotf2's callbacks for events have in common. */
#ifndef SHARDPROF_TRACE_FORMATS_OTF2_CALLBACKS_H
#define SHARDPROF_TRACE_FORMATS_OTF2_CALLBACKS_H

#include <otf2/otf2.h>

/* The parameters with which every one begins. Most need only the time and their context. */
#define EVENT_PARAMETERS                                                                          \
    OTF2_LocationRef location MAYBE_UNUSED, OTF2_TimeStamp ticks, uint64_t position MAYBE_UNUSED, \
        void *context, OTF2_AttributeList *attributes MAYBE_UNUSED

#define MAYBE_UNUSED __attribute__((unused))

#endif
