/* The flags of what `shardprof show` adds for Perun profiles: resources, models and stats. */
#ifndef SHARDPROF_VIEWS_FORMATS_PERUN_SUMMARY_H
#define SHARDPROF_VIEWS_FORMATS_PERUN_SUMMARY_H

#include "base/flags.h"

/* --aggregate and --models, for a `struct view_options`. */
extern const struct flag perun_summary_flags[];

#endif
