/* A Perun profile while it is being turned into rows. */
#ifndef SHARDPROF_PROFILE_FORMATS_PERUN_PROFILE_H
#define SHARDPROF_PROFILE_FORMATS_PERUN_PROFILE_H

#include "profile/formats/perun/types.h"
#include "profile/tree/builder.h"

struct perun_profile {
    struct builder *builder;
    struct json_document *document;
    struct vector types; /* struct perun_type */
    struct arena texts;  /* for one row or one type at a time */

    bool has_stacks;
    bool has_exclusive_column; /* then amounts include those of callees */
};

#endif
