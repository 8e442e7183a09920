/* Checks the integers of a record line against the header, and gives them to the recorder. */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_RECORD_LINES_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_RECORD_LINES_H

#include "trace/formats/paraver/scanner.h"
#include "trace/records/recorder.h"

enum line_outcome {
    LINE_RECORDED,
    LINE_BAD,
    LINE_BACKWARD_STATE, /* dropped: it ends before it begins */
    LINE_OPEN_STATE,     /* recorded, to last until the trace ends */
    LINE_STREAM_LINK,    /* an arrow to or from a GPU: kept only with --records */
    LINE_OBSOLETE,       /* dropped: a record of kind 4 */
};

/* What every line is checked against, at hand. */
struct line_rules {
    uint64_t unit_ns;
    uint64_t time_limit; /* in the trace's unit */
    uint64_t first_application_size;
    bool skips_bad_lines; /* so a bad line must leave nothing behind */
};

struct line_rules line_rules_make(const struct trace_header *header, bool skips_bad_lines);

/* Whether the header declares the object in these four fields. */
bool line_has_object(const struct line_rules *rules, struct recorder *recorder,
                     const uint64_t *fields);

/* For LINE_BAD it sets the error, which names no place. */
enum line_outcome record_line(const struct line_rules *rules, struct recorder *recorder,
                              const uint64_t *fields, size_t count, struct error *error);

/* Takes scanned lines from `*next` on, and stops after the first that is not simply recorded.
 * Returns the last outcome, and moves `*next` past the lines taken.
 */
enum line_outcome record_lines(const struct line_rules *rules, struct recorder *recorder,
                               const struct scanned_lines *lines, size_t *next,
                               struct error *error);

#endif
