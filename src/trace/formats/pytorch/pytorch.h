/* The traces of PyTorch's profiler, Kineto: one file of JSON for each rank. */
#ifndef SHARDPROF_TRACE_FORMATS_PYTORCH_PYTORCH_H
#define SHARDPROF_TRACE_FORMATS_PYTORCH_PYTORCH_H

#include "trace/formats/format.h"

extern const struct trace_format pytorch_format;

#endif
