/* Finds and loads the .pcf or the .row that belongs to a trace. */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_SIDE_FILE_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_SIDE_FILE_H

#include "base/error.h"
#include "base/vector.h"

struct side_file {
    char *path; /* NULL if the trace has none */
    uint64_t size;
    struct vector text;
};

/* .prv or .prv.gz, in either case. */
bool has_trace_extension(const char *path);

/* An absent file is no failure, and has an empty text. Free it whatever this returns. */
MUST_CHECK bool side_file_load(struct side_file *file, const char *trace_path,
                               const char *extension, struct error *error);
void side_file_free(struct side_file *file);

#endif
