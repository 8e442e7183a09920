#include "profile/formats/cube/encoding.h"

#include <float.h>
#include <math.h>

/* PAPI's counters hold small negative numbers as unsigned ones. */
#define LARGEST_COUNT (UINT64_MAX - 1024)

static const struct encoding encodings[] = {
    {"DOUBLE", 8, NUMBER_REAL, COMBINE_SUM},     {"FLOAT", 8, NUMBER_REAL, COMBINE_SUM},
    {"MINDOUBLE", 8, NUMBER_REAL, COMBINE_MIN},  {"MAXDOUBLE", 8, NUMBER_REAL, COMBINE_MAX},
    {"UINT64", 8, NUMBER_UNSIGNED, COMBINE_SUM}, {"INT64", 8, NUMBER_SIGNED, COMBINE_SUM},
    {"UINT32", 4, NUMBER_UNSIGNED, COMBINE_SUM}, {"INT32", 4, NUMBER_SIGNED, COMBINE_SUM},
    {"UINT16", 2, NUMBER_UNSIGNED, COMBINE_SUM}, {"INT16", 2, NUMBER_SIGNED, COMBINE_SUM},
    {"UINT8", 1, NUMBER_UNSIGNED, COMBINE_SUM},  {"INT8", 1, NUMBER_SIGNED, COMBINE_SUM},
    {"INTEGER", 8, NUMBER_SIGNED, COMBINE_SUM},
};

bool cube_metric_is_inclusive(const struct cube_metric *metric)
{
    return strcmp(metric->type, "INCLUSIVE") == 0;
}

const struct encoding *encoding_of(const struct cube_metric *metric)
{
    bool is_stored = cube_metric_is_inclusive(metric) || strcmp(metric->type, "EXCLUSIVE") == 0;

    for (size_t i = 0; is_stored && !metric->is_hidden && i < COUNT_OF(encodings); i++) {
        if (strcmp(encodings[i].value_type, metric->value_type) == 0) {
            return &encodings[i];
        }
    }
    return NULL;
}

uint64_t decode_integer(const unsigned char *bytes, size_t size, bool is_big_endian)
{
    uint64_t number = 0;

    if (size == sizeof number) {
        memcpy(&number, bytes, sizeof number);
        return is_big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
                   ? number
                   : __builtin_bswap64(number);
    }
    for (size_t i = 0; i < size; i++) {
        number = number << 8 | bytes[is_big_endian ? i : size - 1 - i];
    }
    return number;
}

/* The largest double is what a minimum or a maximum begins as. */
static double real_of(uint64_t bits)
{
    double value = 0;

    memcpy(&value, &bits, sizeof value);
    return fabs(value) == DBL_MAX || isnan(value) ? 0 : value;
}

static double signed_of(uint64_t bits, size_t size)
{
    uint64_t sign = size < sizeof bits ? ((uint64_t)1 << (8 * size)) / 2 : 0;

    return (double)(int64_t)((bits ^ sign) - sign);
}

size_t decode_values(const struct encoding *encoding, bool is_big_endian,
                     const unsigned char *bytes, size_t count, double *values)
{
    size_t negative_count = 0;

    for (size_t i = 0; i < count; i++) {
        uint64_t bits = decode_integer(bytes + i * encoding->size, encoding->size, is_big_endian);

        if (encoding->kind == NUMBER_REAL) {
            values[i] = real_of(bits);
        } else if (encoding->kind == NUMBER_SIGNED) {
            values[i] = signed_of(bits, encoding->size);
        } else {
            values[i] = bits > LARGEST_COUNT ? 0 : (double)bits;
            negative_count += bits > LARGEST_COUNT;
        }
    }
    return negative_count;
}
