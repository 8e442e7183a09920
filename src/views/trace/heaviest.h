/* Puts a table's rows in order of interest. */
#ifndef SHARDPROF_VIEWS_TRACE_HEAVIEST_H
#define SHARDPROF_VIEWS_TRACE_HEAVIEST_H

#include "base/vector.h"

typedef double row_weight(const void *row);

/* Ties keep their order, and NaN comes last. */
void sort_heaviest_first(struct vector *rows, row_weight *weigh);

#endif
