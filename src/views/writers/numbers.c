#include "views/writers/numbers.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    double nanoseconds;
} time_units[] = {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};

struct human exact_real(double value)
{
    struct human human = {""};

    /* %g drops trailing zeros, so the first try also finds every shorter form. */
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(human.text, sizeof human.text, "%.*g", digits, value);
        if (strtod(human.text, NULL) == value) {
            break;
        }
    }
    return human;
}

/* Not snprintf(), which would take most of the time of exporting a table of records. */
static struct human spell_integer(uint64_t magnitude, bool is_negative)
{
    struct human human = {"-"};
    size_t length = is_negative ? 2 : 1;

    for (uint64_t rest = magnitude; rest >= 10; rest /= 10) {
        length++;
    }
    do {
        human.text[--length] = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
    return human;
}

static struct human exact_integer(int64_t value)
{
    return spell_integer(value < 0 ? 0 - (uint64_t)value : (uint64_t)value, value < 0);
}

struct human exact_cell(const struct column *column, const void *row)
{
    const void *cell = (const char *)row + column->offset;

    switch (column->type) {
    case COLUMN_INT32:
        return exact_integer(*(const int32_t *)cell);
    case COLUMN_INT64:
        return exact_integer(*(const int64_t *)cell);
    case COLUMN_UINT64:
        return spell_integer(*(const uint64_t *)cell, false);
    default: {
        double value = column_number(column, row);
        struct human empty = {""};
        return isnan(value) ? empty : exact_real(value);
    }
    }
}

struct human human_percent(double fraction)
{
    struct human human = {ABSENT_NUMBER};

    if (!isnan(fraction)) {
        snprintf(human.text, sizeof human.text, fabs(fraction) < 1e6 ? "%.1f%%" : "%.3g%%",
                 100 * fraction);
    }
    return human;
}

struct human human_count(int64_t count)
{
    struct human human = {{0}};
    char plain[24];
    int length = snprintf(plain, sizeof plain, "%" PRId64, count);
    int first_digit = count < 0;
    char *next = human.text;

    for (int i = 0; i < length; i++) {
        if (i > first_digit && (length - i) % 3 == 0) {
            *next++ = ',';
        }
        *next++ = plain[i];
    }
    return human;
}

struct human human_real(double value)
{
    struct human human = {ABSENT_NUMBER};

    if (fabs(value) >= 1000 && fabs(value) < 1e15) {
        return human_count(llround(value));
    }
    if (!isnan(value)) {
        snprintf(human.text, sizeof human.text, "%.4g", value);
    }
    return human;
}

double nanoseconds_in(const char *unit)
{
    for (size_t i = 0; i < COUNT_OF(time_units); i++) {
        if (strcmp(unit, time_units[i].name) == 0) {
            return time_units[i].nanoseconds;
        }
    }
    return 0;
}

struct human human_quantity(double value, const char *unit)
{
    if (!isfinite(value)) {
        return human_real(value);
    }
    if (nanoseconds_in(unit) > 0) {
        return human_duration(value * nanoseconds_in(unit));
    }
    if (strcmp(unit, "bytes") == 0) {
        return human_size(value);
    }
    return strcmp(unit, "fraction") == 0 ? human_percent(value) : human_real(value);
}

const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}
