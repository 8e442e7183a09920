/* Reads the attributes and tables of a result. shardprof(5) describes them. MPI need not be
 * started.
 *
 * A function that returns a handle returns NULL on failure, and shardprof_error() says why.
 */
#ifndef SHARDPROF_RESULT_H
#define SHARDPROF_RESULT_H

#include <stddef.h>
#include <stdint.h>

#include "shardprof/shardprof.h"

#ifdef __cplusplus
extern "C" {
#endif

struct shardprof_result;
struct shardprof_table;

/* Refuses a file that is not a result, or has a newer format version than the library. */
SHARDPROF_EXPORT struct shardprof_result *shardprof_result_open(const char *path);

/* Close its tables first. Ends the life of all that it has returned. Accepts NULL. */
SHARDPROF_EXPORT void shardprof_result_close(struct shardprof_result *result);

/* Root attributes, such as "duration_ns" and "kind". These fail, and leave `*value` alone, if the
 * result has no attribute of that name and type.
 */
SHARDPROF_EXPORT enum shardprof_status shardprof_result_integer(struct shardprof_result *result,
                                                                const char *name, int64_t *value);
SHARDPROF_EXPORT enum shardprof_status shardprof_result_text(struct shardprof_result *result,
                                                             const char *name, const char **value);

/* The ranks that have a group, or that the flat layout lists, in rising order. */
SHARDPROF_EXPORT const int32_t *shardprof_result_ranks(const struct shardprof_result *result,
                                                       size_t *count);

/* The names of all tables of this kind of result. Those that each rank has start with "ranks/". */
SHARDPROF_EXPORT const char *const *shardprof_result_tables(const struct shardprof_result *result,
                                                            size_t *count);

#define SHARDPROF_NO_RANK (-1)

/* Opens "threads" with SHARDPROF_NO_RANK, or "ranks/regions" with a rank. A table that the file
 * leaves out has its columns and no rows. An open table holds about a megabyte of rows at most.
 */
SHARDPROF_EXPORT struct shardprof_table *shardprof_table_open(struct shardprof_result *result,
                                                              const char *name, int32_t rank);

/* Ends the life of all that the table has returned. Accepts NULL. */
SHARDPROF_EXPORT void shardprof_table_close(struct shardprof_table *table);

SHARDPROF_EXPORT const char *shardprof_table_description(const struct shardprof_table *table);
SHARDPROF_EXPORT uint64_t shardprof_table_row_count(const struct shardprof_table *table);

/* Whether the release that wrote the file knew the table, and also the column unless that is NULL.
 * If it did not, the table has no rows or the column has a default value, and only a new reduction
 * gives the figures.
 */
SHARDPROF_EXPORT int shardprof_table_is_known(const struct shardprof_table *table,
                                              const char *column);

/* Each is read by the function of its name below. */
enum shardprof_type {
    SHARDPROF_INTEGER = 0,  /* int64_t */
    SHARDPROF_UNSIGNED = 1, /* uint64_t */
    SHARDPROF_REAL = 2,     /* double */
    SHARDPROF_TEXT = 3      /* UTF-8 */
};

/* The library owns these, and a later release may add members at the end. */
struct shardprof_column {
    const char *name;
    enum shardprof_type type;
    const char *unit; /* such as "ns" or "bytes", or "" */
    const char *description;
};

/* The columns, from index 0; NULL after the last. */
SHARDPROF_EXPORT const struct shardprof_column *
shardprof_table_column(const struct shardprof_table *table, size_t index);

/* These fill `values` with the named column of `count` rows from row `first` on. Rows past the end
 * and a column of another type are wrong usage, except that any number can be read as a real,
 * which rounds above 2^53. Each distinct text is kept until the table is closed.
 */
SHARDPROF_EXPORT enum shardprof_status shardprof_read_integer(struct shardprof_table *table,
                                                              const char *column, uint64_t first,
                                                              size_t count, int64_t *values);
SHARDPROF_EXPORT enum shardprof_status shardprof_read_unsigned(struct shardprof_table *table,
                                                               const char *column, uint64_t first,
                                                               size_t count, uint64_t *values);
SHARDPROF_EXPORT enum shardprof_status shardprof_read_real(struct shardprof_table *table,
                                                           const char *column, uint64_t first,
                                                           size_t count, double *values);
SHARDPROF_EXPORT enum shardprof_status shardprof_read_text(struct shardprof_table *table,
                                                           const char *column, uint64_t first,
                                                           size_t count, const char **values);

#ifdef __cplusplus
}
#endif

#endif
