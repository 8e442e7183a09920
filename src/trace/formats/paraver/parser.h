/* Parses the lines of a .prv into records. It knows no files and no other workers.
 *
 * A worker is given stretches of the file, each with a sequence number that rises through the
 * file and is 0 only at its start. A line's number is known only within its stretch: the reader
 * adds the lines of all earlier ones.
 */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_PARSER_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_PARSER_H

#include "input/lines.h"
#include "trace/formats/paraver/skimmer.h"

struct line_place {
    uint64_t sequence;
    uint64_t line; /* from 1 */
};

/* Lines that were not read as they stand. */
enum line_warning {
    WARNING_BAD_LINE,
    WARNING_BACKWARD_STATE,
    WARNING_OPEN_STATE,
    WARNING_STREAM_LINK,
    WARNING_OBSOLETE_RECORD,
    WARNING_NO_LINE_END,
    WARNING_SECOND_HEADER,
    WARNING_COUNT,
};

struct warned_lines {
    uint64_t count;
    struct line_place first;
};

struct parser {
    struct line_rules rules;
    vector_scanner *scan;    /* NULL to use the portable scanner alone */
    struct line_place place; /* of the last line read */
    struct warned_lines warned[WARNING_COUNT];
    struct vector notes; /* packed: trace/formats/paraver/notes.h */
    struct vector fields;
    struct scanned_lines scanned;

    struct skimmer *skimmer; /* NULL to parse every line, also for a filter */
    struct vector needed;
};

struct parser *parser_create(const struct trace_header *header, bool skips_bad_lines) NEVER_NULL;
void parser_destroy(struct parser *parser);

void parser_begin_stretch(struct parser *parser, uint64_t sequence);

/* Parses the stretch's next block. The error names no place: that is `parser->place`. */
MUST_CHECK bool parser_take(struct parser *parser, struct recorder *recorder,
                            const struct line_block *block, struct error *error);

#endif
