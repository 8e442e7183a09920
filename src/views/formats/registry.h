/* The profile formats that add to the views. */
#ifndef SHARDPROF_VIEWS_FORMATS_REGISTRY_H
#define SHARDPROF_VIEWS_FORMATS_REGISTRY_H

#include "views/formats/hooks.h"

/* In the order of their sections. The list ends in NULL. */
extern const struct format_hooks *const all_format_hooks[];

#endif
