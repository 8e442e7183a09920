/* The values of one metric, from the members ID.index and ID.data: a row for each of some cnodes,
 * with a column for each location. Any row can be read alone.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_CUBE_MATRIX_H
#define SHARDPROF_PROFILE_FORMATS_CUBE_MATRIX_H

#include "profile/formats/cube/archive.h"
#include "profile/formats/cube/encoding.h"

struct matrix_row {
    int32_t cnode;
    struct byte_range stored;
};

struct matrix {
    const struct cube_archive *archive;
    const struct cube_metric *metric;
    const struct encoding *encoding;
    bool is_big_endian;
    bool is_compressed;
    struct vector rows;      /* of struct matrix_row, as stored; no cnode has two */
    uint64_t negative_count; /* in the rows read so far: see decode_values() */

    const char *extension;    /* of the member that is being read */
    struct byte_range member; /* and its place */
    struct vector loaded;     /* some of its bytes */
    uint64_t loaded_begin;
    struct vector inflated;
};

/* Lists the rows, of which a metric without members or without an encoding has none. Both
 * arguments are borrowed. Close the matrix whether or not this succeeds, or while it is zero.
 */
MUST_CHECK bool matrix_open(struct matrix *matrix, const struct cube_archive *archive,
                            const struct cube_metric *metric, struct error *error);
void matrix_close(struct matrix *matrix);

/* Gives a value for each location. */
MUST_CHECK bool matrix_read_row(struct matrix *matrix, const struct matrix_row *row, double *values,
                                struct error *error);

#endif
