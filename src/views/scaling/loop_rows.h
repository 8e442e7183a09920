/* The rows of the scaling table that are for the traces' main loops alone. */
#ifndef SHARDPROF_VIEWS_SCALING_LOOP_ROWS_H
#define SHARDPROF_VIEWS_SCALING_LOOP_ROWS_H

#include "views/scaling/table.h"

#define LOOP_PREFIX "loop_"

/* Whether a trace's main loop is analysed, and other time as well. */
bool scaling_wants_loop_rows(const struct scaling *scaling);

/* A table without rows, whose traces stand for the main loops. It borrows from `scaling`. */
struct scaling scaling_of_loops(const struct scaling *scaling);

/* Takes the main rows of that table, under names of their own, and frees it. */
void scaling_take_loop_rows(struct scaling *scaling, struct scaling *loops);

#endif
