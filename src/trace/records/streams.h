/* Tells the threads that are streams of a GPU, which only their names give away. */
#ifndef SHARDPROF_TRACE_RECORDS_STREAMS_H
#define SHARDPROF_TRACE_RECORDS_STREAMS_H

#include "trace/records/header.h"
#include "trace/records/labels.h"
#include "trace/records/names.h"

/* Sets the header's roles from the threads' names. */
void streams_mark(struct trace_header *header, const struct names *names);

/* Whether the labels are those of a program that calls CUDA or HIP, and so has streams. */
bool streams_are_expected(const struct labels *labels);

/* The same for any GPU's runtime. OpenACC alone marks only the host. */
bool runtime_is_labelled(const struct labels *labels);

#endif
