/* The useful time, IPC and clock of each node. */
#ifndef SHARDPROF_TRACE_ANALYSES_HOSTS_H
#define SHARDPROF_TRACE_ANALYSES_HOSTS_H

#include "tables/code_tables.h"
#include "tables/trace_tables.h"

/* /hosts, in the order of each node's first rank. `threads` is a VECTOR_OF(struct thread_row), by
 * rank and thread, whose texts are borrowed.
 */
struct table hosts_of(const struct vector *threads, int64_t application);

#endif
