/* Parses the lines of a .prv into lanes of records. It knows no files and no other workers.
 *
 * A worker is given stretches of the file, each with a sequence number that rises through the
 * file and is 0 only at its start. A line's number is known only within its stretch: the driver
 * adds the lines of all earlier ones.
 */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_PARSER_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_PARSER_H

#include "input/lines.h"
#include "trace/formats/paraver/recorder.h"

struct line_place {
    uint64_t sequence;
    uint64_t line; /* from 1 */
};

/* Lines that were not read as they stand. */
enum oddity {
    ODDITY_BAD_LINE,
    ODDITY_BACKWARD_STATE,
    ODDITY_OPEN_STATE,
    ODDITY_TASK_LINK,
    ODDITY_OBSOLETE_RECORD,
    ODDITY_NO_LINE_END,
    ODDITY_SECOND_HEADER,
    ODDITY_COUNT,
};

struct oddity_tally {
    uint64_t count;
    struct line_place first;
};

struct parser {
    struct recorder recorder;
    vector_scanner *scan;    /* NULL to use the portable scanner alone */
    struct line_place place; /* of the last line read */
    struct oddity_tally oddities[ODDITY_COUNT];
    struct vector notes; /* packed: trace/formats/paraver/notes.h */
    struct vector fields;
    struct scanned_lines scanned;
};

struct parser *parser_create(const struct recorder_settings *settings) NEVER_NULL;
void parser_destroy(struct parser *parser);

void parser_begin_stretch(struct parser *parser, uint64_t sequence);

/* Parses the stretch's next block. The error names no place: that is `parser->place`. */
MUST_CHECK bool parser_take(struct parser *parser, const struct line_block *block,
                            struct error *error);

#endif
