/* What one rank's file holds besides its spans, which is known only once all of it is read. */
#ifndef SHARDPROF_TRACE_FORMATS_PYTORCH_RANK_FILE_H
#define SHARDPROF_TRACE_FORMATS_PYTORCH_RANK_FILE_H

#include "base/vector.h"
#include "trace/records/header.h"

enum {
    MOST_PYTORCH_RANKS = 1 << 20,
    MOST_ROWS = 1 << 16, /* of a file */
};

/* A CPU thread or a stream that has spans. */
struct file_row {
    struct thread_role role;
    uint32_t thread; /* its number in the rank */
};

struct rank_file {
    int64_t rank;      /* negative if the file does not say */
    int64_t base_time; /* what its clock began at; negative if the file does not say */
    uint64_t first;    /* the earliest start and the latest end, by its own clock */
    uint64_t last;
    uint64_t step_count;
    uint64_t spool_begin; /* on the worker that read it */
    uint64_t spool_end;
    uint32_t row_count;
    bool is_incomplete;
};

/* Of consecutive files. */
struct rank_files {
    struct vector files;
    struct vector rows;  /* file after file, by the numbers that spans have for them */
    struct vector texts; /* packed: each file's host, and its rows' names in the order of threads */
};

static inline struct rank_files rank_files_make(void)
{
    return (struct rank_files){VECTOR_OF(struct rank_file), VECTOR_OF(struct file_row),
                               VECTOR_OF(char)};
}

static inline void rank_files_free(struct rank_files *files)
{
    vector_free(&files->files);
    vector_free(&files->rows);
    vector_free(&files->texts);
}

#endif
