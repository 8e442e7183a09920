/* Checked access to one file of an HPCToolkit version 4 database.
 *
 * These files are little-endian structures that point to one another by offset. Every read here is
 * checked against the bytes loaded. As with a FILE, the first failure is remembered and later
 * reads give zeros, so a caller reads a whole structure and asks db_check() once.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_HPCTOOLKIT_DB_FILE_H
#define SHARDPROF_PROFILE_FORMATS_HPCTOOLKIT_DB_FILE_H

#include "base/vector.h"
#include "input/file.h"

#define DB_SIGNATURE "HPCTOOLKIT"

struct db_file {
    struct input_file input;
    uint64_t base; /* the offset of the loaded bytes */
    struct vector loaded;
    bool has_failed;
    struct error failure;
};

struct db_array {
    uint64_t offset;
    uint64_t count;
    uint64_t stride;
};

/* Checks the signature, the version and the footer. `kind` is "meta" or "prof". Close the file
 * whether or not this succeeds.
 */
MUST_CHECK bool db_open(struct db_file *file, const char *path, const char *kind,
                        struct error *error);
void db_close(struct db_file *file);

MUST_CHECK bool db_check(const struct db_file *file, struct error *error);
void db_fail(struct db_file *file, uint64_t offset, const char *format, ...) PRINTF_LIKE(3, 4);

/* The array, if it lies within the file and its items have at least `item_size` bytes. Otherwise
 * a failure at `place`, where it was described, and an empty array.
 */
struct db_array db_array(struct db_file *file, uint64_t place, struct db_array array,
                         uint64_t item_size);

/* Replaces the loaded bytes. */
void db_load(struct db_file *file, uint64_t offset, uint64_t size);

/* An unsigned integer of 1 to 8 bytes. */
uint64_t db_number(struct db_file *file, uint64_t offset, size_t size);
uint64_t db_pointer(struct db_file *file, uint64_t offset);
double db_real(struct db_file *file, uint64_t offset);

/* The text that the pointer at `offset` leads to, or `fallback` if that is null. It lasts until the
 * next load.
 */
const char *db_text(struct db_file *file, uint64_t offset, const char *fallback);

static inline uint64_t db_item(struct db_array array, uint64_t index)
{
    return array.offset + index * array.stride;
}

#endif
