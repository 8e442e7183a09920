/* The XML on the second line of a TAU profile. */
#ifndef SHARDPROF_PROFILE_FORMATS_TAU_METADATA_H
#define SHARDPROF_PROFILE_FORMATS_TAU_METADATA_H

#include "profile/tree/builder.h"

/* Adds the line's attributes as run metadata. Faulty XML costs no measurement, so it only warns. */
void tau_metadata_read(struct builder *builder, const char *line);

#endif
