/* OTF2 traces, as Score-P and EZTrace write them. Without libotf2 they are only recognised. */
#ifndef SHARDPROF_TRACE_FORMATS_OTF2_OTF2_H
#define SHARDPROF_TRACE_FORMATS_OTF2_OTF2_H

#include "trace/formats/format.h"

extern const struct trace_format otf2_format;

#endif
