/* Gives every name of an operator, call or kernel one value in the whole trace. */
#ifndef SHARDPROF_TRACE_FORMATS_PYTORCH_VALUES_H
#define SHARDPROF_TRACE_FORMATS_PYTORCH_VALUES_H

#include "base/string_set.h"
#include "parallel/team.h"
#include "trace/records/labels.h"

/* Collective. Numbers the names of all workers from 1, in the order of their bytes, and labels the
 * events with them. Returns the value of each of this worker's names, for the caller to free.
 */
uint32_t *values_agree(struct team *team, const struct string_set *own_names,
                       struct labels *labels) NEVER_NULL;

#endif
