/* A resource type's place in the call tree, and its values there. */
#ifndef SHARDPROF_PROFILE_FORMATS_PERUN_TREE_H
#define SHARDPROF_PROFILE_FORMATS_PERUN_TREE_H

#include "profile/formats/perun/profile.h"

int32_t perun_type_node(struct perun_profile *profile, const struct perun_type *type);
const char *perun_type_unit(struct perun_profile *profile, const struct perun_type *type);
void perun_measure_column(struct perun_profile *profile, const struct perun_type *type,
                          int32_t node, const char *column, double sum);
void perun_measure_properties(struct perun_profile *profile, const struct perun_type *type,
                              int32_t node);

#endif
