/* Every table that a result can hold. The build makes the table reference from it. */
#ifndef SHARDPROF_TABLES_CATALOG_H
#define SHARDPROF_TABLES_CATALOG_H

#include "base/table.h"

enum {
    FORMAT_VERSION = 1,

    /* So that the first release refuses a flat result, in which it would find no ranks. */
    FLAT_FORMAT_VERSION = 2,
};

/* How the tables of the ranks are stored: in a group for each rank, or as store/flat.h says. */
enum result_layout {
    LAYOUT_GROUPS,
    LAYOUT_FLAT,
};

enum result_kind {
    RESULT_TRACE,
    RESULT_PROFILE,
};

/* The value of the root attribute `kind`. */
const char *catalog_kind_name(enum result_kind kind);

/* Appends the tables of a kind of result to a VECTOR_OF(const struct table_spec *). */
void catalog_list(enum result_kind kind, struct vector *specs);

/* The value of the attribute `known_tables` of /provenance: the full names of a kind's tables, such
 * as "threads" and "ranks/regions", with a space between them. The caller frees it.
 */
char *catalog_names(enum result_kind kind);

/* The same for the first release, which did not write the attribute. */
const char *catalog_first_names(enum result_kind kind);

/* Whether such a list has the table. */
bool catalog_names_include(const char *names, const struct table_spec *spec);

/* The table that a user means, or NULL. "calls" is the root table if there is one, and otherwise
 * that of the ranks' groups; "ranks/calls" is always the latter. A leading slash is allowed.
 */
const struct table_spec *catalog_find(enum result_kind kind, const char *name);

#endif
