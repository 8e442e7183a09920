/* The names of places in the code, without the labels that Extrae gives to unknown addresses. */
#ifndef SHARDPROF_VIEWS_TRACE_CODE_NAMES_H
#define SHARDPROF_VIEWS_TRACE_CODE_NAMES_H

#include "tables/trace_tables.h"

/* Empties such callers and lines in a table of /sites, and returns whether there were any. */
bool forget_unresolved_callers(struct table *sites);

/* The same for /functions, where the name becomes that of a region without a function. */
void rename_unresolved_functions(struct table *functions);

#endif
