#include "syntax/decimal.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Up to 15 digits, both the digits and the power of ten are exact doubles, so that their quotient
 * is rounded once, to the very double that strtod gives.
 */
static const double powers_of_ten[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

static bool parse_plain(const char *text, size_t length, double *value)
{
    uint64_t digits = 0;
    size_t decimals = 0;

    for (size_t i = 0; i < length; i++) {
        unsigned digit = (unsigned)(text[i] - '0');
        if (digit <= 9) {
            digits = digits * 10 + digit;
        } else if (text[i] == '.' && decimals == 0 && i + 1 < length) {
            decimals = length - 1 - i;
        } else {
            return false;
        }
    }
    *value = (double)digits / powers_of_ten[decimals];
    return true;
}

bool decimal_parse(const char *text, size_t length, double *value)
{
    char *end = NULL;

    if (length == 0) {
        return false;
    }
    if (length < COUNT_OF(powers_of_ten) && parse_plain(text, length, value)) {
        return true;
    }
    *value = strtod(text, &end);
    return end == text + length && !isspace((unsigned char)text[0]) &&
           memchr(text, 'x', length) == NULL && memchr(text, 'X', length) == NULL;
}
