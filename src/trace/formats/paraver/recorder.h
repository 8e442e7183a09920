/* Checks the integers of a record line against the header, and files them in the lanes. */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_RECORDER_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_RECORDER_H

#include "trace/formats/paraver/scanner.h"
#include "trace/formats/paraver/type_cache.h"
#include "trace/records/counter_sets.h"
#include "trace/records/header.h"
#include "trace/records/lanes.h"

enum {
    MOST_MARK_TYPES = 3
};

struct recorder_settings {
    const struct trace_header *header;
    int worker;
    int worker_count;
    bool keeps_whole_records;
    bool goes_on_after_bad_lines; /* so a bad line must leave nothing behind */
    bool replays;
    uint32_t replayed_application;
    uint32_t mark_types[MOST_MARK_TYPES]; /* events for LANE_MARKS */
    size_t mark_type_count;
};

enum line_outcome {
    LINE_RECORDED,
    LINE_BAD,
    LINE_BACKWARD_STATE, /* dropped: it ends before it begins */
    LINE_OPEN_STATE,     /* recorded, to last until the trace ends */
    LINE_TASK_LINK,      /* a message record that is none: kept only with --records */
    LINE_OBSOLETE,       /* dropped: a record of kind 4 */
};

struct recorder {
    struct recorder_settings settings;
    struct lanes lanes;
    struct counter_sets counter_sets;
    uint32_t tracing_modes; /* bit m is set if mode m was seen */

    /* What every line needs of the settings and the header, at hand. */
    uint64_t unit_ns;
    uint64_t time_limit; /* in the trace's unit */
    const struct rank *ranks;
    uint64_t first_application_size;
    bool has_flags_for_pairs;

    uint64_t next_message_id;
    struct counter_set recent_set;
    struct type_cache types;
};

void recorder_init(struct recorder *recorder, const struct recorder_settings *settings);
void recorder_free(struct recorder *recorder);

/* For LINE_BAD it sets the error, which names no place. */
enum line_outcome recorder_take_line(struct recorder *recorder, const uint64_t *fields,
                                     size_t count, struct error *error);

/* Takes scanned lines from `*next` on, and stops after the first that is not simply recorded.
 * Returns the last outcome, and moves `*next` past the lines taken.
 */
enum line_outcome recorder_take_lines(struct recorder *recorder, const struct scanned_lines *lines,
                                      size_t *next, struct error *error);

#endif
