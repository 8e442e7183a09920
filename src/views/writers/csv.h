/* Writes CSV as it goes: quoted as in RFC 4180, in UTF-8, with LF line ends.
 *
 * Begin with `struct csv csv = {.stream = stream}`; there is nothing to free.
 */
#ifndef SHARDPROF_VIEWS_WRITERS_CSV_H
#define SHARDPROF_VIEWS_WRITERS_CSV_H

#include <stdio.h>

#include "base/table.h"

struct csv {
    FILE *stream;
    bool is_within_row;
};

/* A text that a spreadsheet would run as a formula gets an apostrophe before it; one that is a
 * plain number does not. Control characters but tabs and line ends are spelt \xNN.
 */
void csv_text(struct csv *csv, const char *text);

void csv_integer(struct csv *csv, int64_t value);
void csv_unsigned(struct csv *csv, uint64_t value);

/* Reads back as the same double. NaN is an empty cell. */
void csv_real(struct csv *csv, double value);

/* One cell of a table's row, by its type. */
void csv_cell(struct csv *csv, const struct column *column, const void *row);

void csv_end_row(struct csv *csv);

/* A whole row of texts, from a list that ends with NULL. */
void csv_header(struct csv *csv, const char *const *titles);

#endif
