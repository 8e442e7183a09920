/* Decimal numbers in the text of a profile. */
#ifndef SHARDPROF_SYNTAX_DECIMAL_H
#define SHARDPROF_SYNTAX_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>

#include "base/compiler.h"

/* Whether these bytes are one number, as strtod reads it but with no blank and no hexadecimal. The
 * byte after them must be no part of a number: a NUL or a separator.
 */
MUST_CHECK bool decimal_parse(const char *text, size_t length, double *value);

#endif
