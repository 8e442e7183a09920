/* The families of events that no analysis reads, so that a summary can say what it leaves out. */
#ifndef SHARDPROF_TRACE_RECORDS_OMISSIONS_H
#define SHARDPROF_TRACE_RECORDS_OMISSIONS_H

#include <stdint.h>

#include "base/vector.h"

/* For a type with no meaning here and no labelled values: the bit of its family, or 0 for a
 * tracer's bookkeeping. */
uint32_t omission_of(uint32_t type);

/* Appends the names of a union of such bits to a text, with commas between them. */
void omissions_describe(uint32_t omissions, struct vector *text);

#endif
