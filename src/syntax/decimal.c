#include "syntax/decimal.h"

#include <ctype.h>
#include <endian.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"

#define EACH_BYTE UINT64_C(0x0101010101010101)

enum {
    SAFE_DIGITS = 19,           /* so many always fit 64 bits */
    MOST_QUICK_DECIMALS = 27,   /* 5^27 fits 63 bits */
    LARGEST_EXPONENT = 1 << 28, /* far past any double, and no sum with it overflows */
};

/* Those that a double holds exactly. */
static const double POWERS_OF_TEN[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* If the eight bytes at `text` are digits, appends them to `digits` in three multiplications. */
static inline bool add_eight_digits(const char *text, uint64_t *digits)
{
    uint64_t word = 0;

    memcpy(&word, text, sizeof word);
    word = le64toh(word) ^ (EACH_BYTE * '0');
    if (((word | (word + EACH_BYTE * (0x80 - 10))) & (EACH_BYTE * 0x80)) != 0) {
        return false;
    }
    word = (word * 10 + (word >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * 100 + (word >> 16)) & UINT64_C(0x0000ffff0000ffff);
    *digits = *digits * 100000000 + (uint32_t)(word * 10000 + (word >> 32));
    return true;
}

/* Returns the end of the digits. `digits` wraps round if they are too many. */
static inline const char *add_digits(const char *next, const char *limit, uint64_t *digits)
{
    while (limit - next >= 8 && add_eight_digits(next, digits)) {
        next += 8;
    }
    for (; is_digit(*next); next++) {
        *digits = *digits * 10 + (uint64_t)(*next - '0');
    }
    return next;
}

/* Takes the digits again, and keeps as many as fit. */
static void cut_digits(const char *next, const char *end, struct decimal *number)
{
    bool is_full = false;

    number->digits = 0;
    for (; next < end; next++) {
        if (*next == '.') {
            continue;
        }

        uint64_t digit = (uint64_t)(*next - '0');
        is_full = is_full || number->digits > (UINT64_MAX - digit) / 10;
        if (is_full) {
            number->exponent++;
            number->is_exact = number->is_exact && digit == 0;
        } else {
            number->digits = number->digits * 10 + digit;
        }
    }
}

/* Returns `mark`, the "e", if no exponent follows it. */
static const char *add_exponent(const char *mark, struct decimal *number)
{
    const char *first = mark + 1 + (mark[1] == '-' || mark[1] == '+');
    const char *next = first;
    uint64_t exponent = 0;

    for (; is_digit(*next); next++) {
        exponent = smaller(exponent * 10 + (uint64_t)(*next - '0'), LARGEST_EXPONENT);
    }
    number->exponent += mark[1] == '-' ? -(int32_t)exponent : (int32_t)exponent;
    return next > first ? next : mark;
}

const char *decimal_scan(const char *text, const char *limit, struct decimal *number)
{
    const char *first = text + (*text == '-');
    uint64_t digits = 0;
    const char *end = add_digits(first, limit, &digits);
    ptrdiff_t count = end - first;
    ptrdiff_t decimals = 0;

    if (*end == '.') {
        const char *fraction = end + 1;

        end = add_digits(fraction, limit, &digits);
        decimals = end - fraction;
        count += decimals;
    }
    if (count == 0 || count > LARGEST_EXPONENT) {
        return NULL;
    }

    *number = (struct decimal){digits, (int32_t)-decimals, first > text, true};
    if (UNLIKELY(count > SAFE_DIGITS)) {
        cut_digits(first, end, number);
    }
    return *end == 'e' || *end == 'E' ? add_exponent(end, number) : end;
}

static int bit_length(uint64_t number)
{
    return 64 - __builtin_clzll(number);
}

/* The double nearest to digits / 10^decimals. The quotient has more bits than a double, and its
 * last says whether anything remained, so converting it rounds once, and as strtod does.
 */
static double divide_by_power_of_ten(uint64_t digits, int decimals)
{
    uint64_t power_of_five = 1;

    for (uint64_t square = 5, bits = (uint64_t)decimals; bits > 0; bits /= 2, square *= square) {
        power_of_five *= bits % 2 == 1 ? square : 1;
    }

    int shift = 62 + bit_length(power_of_five) - bit_length(digits);
    uint128 dividend = (uint128)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / power_of_five);

    quotient |= (uint128)quotient * power_of_five != dividend;
    return ldexp((double)(int64_t)quotient, -shift - decimals);
}

double decimal_to_double(const struct decimal *number, const char *text)
{
    int decimals = -number->exponent;
    double size = 0;

    if (!number->is_exact || decimals < 0 || decimals > MOST_QUICK_DECIMALS) {
        return strtod(text, NULL);
    }
    if (decimals == 0 ||
        (number->digits >> DBL_MANT_DIG == 0 && (size_t)decimals < COUNT_OF(POWERS_OF_TEN))) {
        /* Either the conversion or the division is exact, so this rounds once. */
        size = (double)number->digits / POWERS_OF_TEN[decimals];
    } else if (number->digits > 0) {
        size = divide_by_power_of_ten(number->digits, decimals);
    }
    return number->is_negative ? -size : size;
}

bool decimal_to_integer(const struct decimal *number, int decimals, int64_t *value)
{
    uint64_t size = number->digits;
    int exponent = number->exponent + decimals;

    for (; exponent < 0 && size > 0; exponent++) {
        size /= 10;
    }
    for (; exponent > 0 && size > 0; exponent--) {
        if (size > INT64_MAX / 10) {
            return false;
        }
        size *= 10;
    }
    if (size > INT64_MAX) {
        return false;
    }
    *value = number->is_negative ? -(int64_t)size : (int64_t)size;
    return true;
}

bool decimal_parse(const char *text, size_t length, double *value)
{
    struct decimal number;
    char *end = NULL;

    if (length == 0) {
        return false;
    }
    if (decimal_scan(text, text + length, &number) == text + length) {
        *value = decimal_to_double(&number, text);
        return true;
    }
    *value = strtod(text, &end);
    return end == text + length && !isspace((unsigned char)text[0]) &&
           memchr(text, 'x', length) == NULL && memchr(text, 'X', length) == NULL;
}
