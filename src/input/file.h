/* An input file's bytes as they are stored, read at any offset. */
#ifndef SHARDPROF_INPUT_FILE_H
#define SHARDPROF_INPUT_FILE_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* Where a size is expected, this stands for none in particular. */
#define ANY_SIZE UINT64_MAX

struct input_file {
    const char *path; /* borrowed */
    uint64_t size;    /* when it was opened */
    int descriptor;
};

struct byte_range {
    uint64_t begin;
    uint64_t end;
};

/* Refuses anything but a regular file, without waiting on a pipe. Close it only after success. */
MUST_CHECK bool input_file_open(struct input_file *file, const char *path, struct error *error);
void input_file_close(struct input_file *file);

/* Reads exactly `size` bytes. The caller keeps within the file's size, so fewer means that the
 * file has shrunk.
 */
MUST_CHECK bool input_file_read(const struct input_file *file, uint64_t offset, size_t size,
                                void *bytes, struct error *error);

/* The error for a file that is shorter than the plan found it. Returns false. */
bool input_file_fail_shrunk(const struct input_file *file, struct error *error);

/* Whether both paths lead to one existing file, through any links. */
bool are_one_file(const char *path, const char *other_path);

#endif
