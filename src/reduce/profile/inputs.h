/* The files that the arguments stand for, and the formats that they seem to have. */
#ifndef SHARDPROF_REDUCE_PROFILE_INPUTS_H
#define SHARDPROF_REDUCE_PROFILE_INPUTS_H

#include "reduce/job.h"

struct input {
    const char *path;
    const char *argument; /* the directory under which it was found; NULL if it was named */
    const char *twin;     /* the path of its namesake with ".gz" in the same directory, or NULL */
    uint64_t size;
    uint32_t formats; /* the set that may read it, of which the first is tried */
    int part_of;      /* the trace format of which it is one file, or NO_TRACE_FORMAT */
    bool is_trace;    /* or a part of one that a search found */
    bool is_archive;
    bool is_skipped;
};

/* Only worker 0's holds anything. */
struct inputs {
    struct vector files; /* of struct input, by path */
    int trace_format;    /* if there are parts of a trace and no profiles, or NO_TRACE_FORMAT */
    struct arena texts;
};

struct inputs inputs_make(void);
void inputs_free(struct inputs *inputs);

/* Orders paths, and any struct that begins with its path. */
int compare_paths(const void *left, const void *right);

/* On worker 0, for a path whose fault `error` holds. With --skip-bad-files, notes it in the
 * warnings and returns true.
 */
MUST_CHECK bool inputs_skip_bad(struct job *job, const char *path, const struct error *error);

/* The length of the directory part of the first `length` bytes of a path, without its last slash
 * unless that is the root. 0 if there is none.
 */
size_t path_directory_length(const char *path, size_t length);

#endif
