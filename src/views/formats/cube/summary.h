/* What `show` adds for Cube profiles: the POP tree of one run, or a line for each of several. */
#ifndef SHARDPROF_VIEWS_FORMATS_CUBE_SUMMARY_H
#define SHARDPROF_VIEWS_FORMATS_CUBE_SUMMARY_H

#include "views/formats/hooks.h"

extern const struct format_hooks cube_hooks;

#endif
