/* What the main loops of the traces say about their scaling table. */
#ifndef SHARDPROF_VIEWS_SCALING_LOOP_WARNINGS_H
#define SHARDPROF_VIEWS_SCALING_LOOP_WARNINGS_H

#include "views/scaling/table.h"

/* Once the rows are there: warns if the loops do not match, and if they tell another story. */
void scaling_warn_of_loops(struct scaling *scaling);

#endif
