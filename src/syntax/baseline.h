/* The CSV baseline of Swift's process-stats-dir.py: no header, and rows of
 *
 *     EPOCH <tab> "NAME" <tab> VALUE
 *
 * where EPOCH is the second at which the value last changed. Timers are in microseconds.
 */
#ifndef SHARDPROF_SYNTAX_BASELINE_H
#define SHARDPROF_SYNTAX_BASELINE_H

#include <stdio.h>

#include "base/error.h"
#include "base/string_set.h"
#include "base/vector.h"

struct baseline_entry {
    const char *name;
    int64_t epoch;
    double value;
};

/* A zeroed struct is an empty baseline. */
struct baseline {
    struct vector entries; /* of struct baseline_entry, in order of first appearance */
    struct string_set names;
};

/* Reads a plain or gzip file, which may have no rows. Of rows with one name, that with the latest
 * epoch counts, and then the last. Free the baseline whether or not this succeeds.
 */
MUST_CHECK bool baseline_load(struct baseline *baseline, const char *path, struct error *error);
void baseline_free(struct baseline *baseline);

/* The entry of that name, or NULL. */
const struct baseline_entry *baseline_find(const struct baseline *baseline, const char *name);

/* Writes one row. The value must be a whole number. */
void baseline_write_entry(FILE *stream, const struct baseline_entry *entry);

#endif
