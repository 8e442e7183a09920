/* Where a view writes: standard output, or the path after -o.
 *
 * A file appears whole or not at all. A device or a pipe, such as /dev/null or /dev/stdout, is
 * written directly.
 */
#ifndef SHARDPROF_VIEWS_OUTPUT_H
#define SHARDPROF_VIEWS_OUTPUT_H

#include <stdio.h>

#include "base/staged_file.h"
#include "base/vector.h"

struct output {
    FILE *stream;
    const char *path;
    struct staged_file staged;
};

/* `path` is borrowed; NULL or "-" means standard output. It must not be one of `inputs`, a
 * VECTOR_OF(const char *), under any name, nor any other result. After success, call
 * output_close().
 */
MUST_CHECK bool output_open(struct output *output, const char *path, const struct vector *inputs,
                            struct error *error);

/* Keeps the file if `ok` and every write succeeded, and returns whether that was so. Use it as
 * `return output_close(&output, write(output.stream, error), error)`.
 */
MUST_CHECK bool output_close(struct output *output, bool ok, struct error *error);

#endif
