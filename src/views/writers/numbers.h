/* Numbers as the views spell them. base/units.h has sizes and durations. */
#ifndef SHARDPROF_VIEWS_WRITERS_NUMBERS_H
#define SHARDPROF_VIEWS_WRITERS_NUMBERS_H

#include "base/table.h"
#include "base/units.h"

/* For programs: the fewest digits that read back as the same double. */
struct human exact_real(double value);

/* A cell of a numeric column, with every digit. NaN gives "". */
struct human exact_cell(const struct column *column, const void *row);

/* The rest are for people, and give ABSENT_NUMBER for NaN. */
#define ABSENT_NUMBER "-"

/* "87.5%", from 0.875. */
struct human human_percent(double fraction);

/* "1,234,567". */
struct human human_count(int64_t count);

/* Four significant digits, and no exponent unless the value is tiny or huge. */
struct human human_real(double value);

/* By the unit of a column or a metric: "ns", "us", "ms", "s", "bytes" or "fraction". A value in
 * any other unit is given as by human_real().
 */
struct human human_quantity(double value, const char *unit);

/* The length of "ns", "us", "ms" or "s", and 0 for any other unit. */
double nanoseconds_in(const char *unit);

/* "s", unless the count is 1. */
const char *plural(int64_t count);

#endif
