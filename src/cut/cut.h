/* Writes a part of a trace, of any format, as a Paraver trace. */
#ifndef SHARDPROF_CUT_CUT_H
#define SHARDPROF_CUT_CUT_H

#include "cut/options.h"
#include "parallel/team.h"

/* Collective, with checked options. The outcome and the error are the same on all workers. */
MUST_CHECK bool cut_trace(struct team *team, const struct cut_options *options,
                          struct error *error);

#endif
