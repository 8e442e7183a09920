/* A cut's three files, on worker 0. They take their names only when all of them are whole. */
#ifndef SHARDPROF_CUT_OUTPUTS_H
#define SHARDPROF_CUT_OUTPUTS_H

#include "base/staged_file.h"
#include "cut/kept_ranks.h"
#include "trace/formats/format.h"

enum output_file {
    OUTPUT_PRV,
    OUTPUT_PCF,
    OUTPUT_ROW,
    OUTPUT_FILES,
};

struct output {
    char *path;
    struct vector text; /* of a side file */
    bool is_in_place;   /* it is the input's own side file, and already says the same */
    bool is_staged;
    struct staged_file file;
};

/* Begins zeroed. */
struct outputs {
    struct output files[OUTPUT_FILES];
};

/* Whether a name ends in .prv or .prv.gz. */
bool output_name_is_valid(const char *path);

/* Prepares the side files, refuses names that would change an input or cannot be written, and
 * stages the .prv. `inputs` is a VECTOR_OF(struct trace_file).
 */
MUST_CHECK bool outputs_begin(struct outputs *outputs, const char *path,
                              const struct vector *inputs, const struct trace *trace,
                              const struct kept_ranks *ranks, struct error *error);

/* To the .prv. */
MUST_CHECK bool outputs_append(struct outputs *outputs, const void *bytes, size_t size,
                               struct error *error);

MUST_CHECK bool outputs_commit(struct outputs *outputs, struct error *error);

/* Removes whatever has not been committed. */
void outputs_free(struct outputs *outputs);

#endif
