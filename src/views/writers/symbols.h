/* Compilers' names for functions, as people know them. */
#ifndef SHARDPROF_VIEWS_WRITERS_SYMBOLS_H
#define SHARDPROF_VIEWS_WRITERS_SYMBOLS_H

#include "base/arena.h"

/* A C++ symbol demangled, or a Fortran module's procedure as "module::procedure", in `texts`. Any
 * other name is returned as it is.
 */
const char *human_symbol(struct arena *texts, const char *name) NEVER_NULL;

#endif
