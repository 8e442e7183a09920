/* Gives a Cube profile's call tree, metrics and values to a builder.
 *
 * The file has a row for each call path, and the builder wants values thread by thread. So rows are
 * read a *block* at a time, and given out by column.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_CUBE_VALUES_H
#define SHARDPROF_PROFILE_FORMATS_CUBE_VALUES_H

#include "profile/formats/cube/matrix.h"
#include "profile/tree/builder.h"

struct value_reader {
    const struct cube_archive *archive;
    struct builder *builder;
    int32_t *nodes;   /* for each cnode, the builder's number */
    int32_t *metrics; /* likewise; NO_METRIC for one that is left out */

    /* For each cnode, the first that became the same node. Unlike the builder's numbers, this is
     * the same on every worker.
     */
    int32_t *namesakes;

    struct matrix matrix;      /* of the metric read last */
    struct vector block;       /* of double, row by row */
    struct vector block_nodes; /* of int32_t, for each row */
};

size_t rows_in_a_block(const struct anchor *anchor);

/* Adds the tree, the metrics and the metadata. Both arguments are borrowed. A zeroed reader may be
 * freed.
 */
struct value_reader value_reader_make(const struct cube_archive *archive, struct builder *builder);
void value_reader_free(struct value_reader *reader);

/* Adds those of a metric's rows, from `first` to before `end`, that it has. */
MUST_CHECK bool value_reader_add(struct value_reader *reader, size_t metric, size_t first,
                                 size_t end, struct error *error);

#endif
