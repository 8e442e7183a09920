/* Folded stacks, the input of flame graphs: "main;solve;kernel 125" on each line. */
#ifndef SHARDPROF_PROFILE_FORMATS_FOLDED_FOLDED_H
#define SHARDPROF_PROFILE_FORMATS_FOLDED_FOLDED_H

#include "profile/formats/format.h"

/* Adds each line of the unit to an exclusive metric of the selected thread. */
MUST_CHECK bool folded_read_stacks(const struct reading *reading, int32_t metric,
                                   struct error *error);

#endif
