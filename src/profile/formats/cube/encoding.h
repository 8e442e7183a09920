/* How Cube stores the values of a metric. */
#ifndef SHARDPROF_PROFILE_FORMATS_CUBE_ENCODING_H
#define SHARDPROF_PROFILE_FORMATS_CUBE_ENCODING_H

#include "profile/formats/cube/anchor.h"
#include "profile/tree/model.h"

enum number_kind {
    NUMBER_REAL,
    NUMBER_SIGNED,
    NUMBER_UNSIGNED,
};

struct encoding {
    const char *value_type;
    size_t size;
    enum number_kind kind;
    enum combine combine;
};

/* NULL for a metric that is not read: a formula, or one with several numbers to a value. */
const struct encoding *encoding_of(const struct cube_metric *metric);

bool cube_metric_is_inclusive(const struct cube_metric *metric);

/* An unsigned integer of 1 to 8 bytes. */
uint64_t decode_integer(const unsigned char *bytes, size_t size, bool is_big_endian);

/* Where there is no reading, the value is 0. Returns the number of counts that had run below zero,
 * and are 0 too.
 */
size_t decode_values(const struct encoding *encoding, bool is_big_endian,
                     const unsigned char *bytes, size_t count, double *values);

#endif
