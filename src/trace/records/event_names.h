/* Finds the event that a user means. Types and values are numbers or labels:
 *
 *     50000002=10    "MPI Collective Comm=MPI_Allreduce"    MPI_Allreduce    "Time step"
 *
 * A label alone is that of a value, or else of a type, which then stands for any value but 0.
 */
#ifndef SHARDPROF_TRACE_RECORDS_EVENT_NAMES_H
#define SHARDPROF_TRACE_RECORDS_EVENT_NAMES_H

#include "base/error.h"
#include "trace/records/events.h"
#include "trace/records/labels.h"

/* Sets the choice's type and value. On failure the error goes on from the name: "is no label". */
MUST_CHECK bool event_name_look_up(const struct labels *labels, const char *name,
                                   struct event_choice *choice, struct error *error);

#endif
