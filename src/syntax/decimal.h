/* Decimal numbers in text, as exact digits or as the double that strtod gives. */
#ifndef SHARDPROF_SYNTAX_DECIMAL_H
#define SHARDPROF_SYNTAX_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

/* The number is digits * 10^exponent. */
struct decimal {
    uint64_t digits;
    int32_t exponent;
    bool is_negative;
    bool is_exact; /* false if it has more digits than fit, and the last were cut off */
};

/* Reads a number such as "-12.5e3" that begins at `text`, and returns its end, or NULL if there is
 * none. It reads no byte past `limit`, whose own byte must be no part of a number.
 */
const char *decimal_scan(const char *text, const char *limit, struct decimal *number);

/* The nearest double. `text` is what was scanned. */
double decimal_to_double(const struct decimal *number, const char *text);

/* The number times 10^decimals, rounded towards zero, without passing through a double: 3 turns
 * microseconds into nanoseconds. False if that does not fit.
 */
MUST_CHECK bool decimal_to_integer(const struct decimal *number, int decimals, int64_t *value);

/* Whether these bytes are one number, as strtod reads it but with no blank and no hexadecimal. The
 * byte after them must be no part of a number: a NUL or a separator.
 */
MUST_CHECK bool decimal_parse(const char *text, size_t length, double *value);

#endif
