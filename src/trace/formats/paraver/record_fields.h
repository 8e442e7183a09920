/* Where each field of a record line lies.
 *
 * 1:OBJECT:BEGIN:END:STATE
 * 2:OBJECT:TIME:TYPE:VALUE[:TYPE:VALUE]...
 * 3:OBJECT:LOGICAL:PHYSICAL:OBJECT:LOGICAL:PHYSICAL:SIZE:TAG
 * where OBJECT is CPU:APPLICATION:TASK:THREAD.
 */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_RECORD_FIELDS_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_RECORD_FIELDS_H

#include <stdbool.h>
#include <stddef.h>

enum record_kind {
    RECORD_STATE = 1,
    RECORD_EVENT = 2,
    RECORD_MESSAGE = 3,
    RECORD_OBSOLETE = 4,
};

enum field {
    FIELD_KIND = 0,
    FIELD_OBJECT = 1,
    FIELD_TIME = 5,
    OBJECT_FIELDS = 4,

    FIELD_END = 6,
    FIELD_STATE = 7,
    STATE_FIELDS = 8,

    FIELD_PAIRS = 6,

    FIELD_PHYSICAL_SEND = 6,
    FIELD_RECEIVER = 7,
    FIELD_LOGICAL_RECEIVE = 11,
    FIELD_PHYSICAL_RECEIVE = 12,
    FIELD_SIZE = 13,
    FIELD_TAG = 14,
    MESSAGE_FIELDS = 15,
};

static inline bool is_event_field_count(size_t count)
{
    return count > FIELD_PAIRS && count % 2 == 0;
}

#endif
