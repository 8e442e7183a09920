/* A profile as `perun add` stores it: a zlib stream of "profile TYPE LENGTH", a NUL and the JSON.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_PERUN_OBJECT_H
#define SHARDPROF_PROFILE_FORMATS_PERUN_OBJECT_H

#include "base/error.h"
#include "base/vector.h"

/* Whether the path ends as ".perun/objects/XX/" and the other 38 digits of a SHA-1. */
bool perun_is_object_path(const char *path);

/* Whether these first bytes of a file inflate to the start of a profile. */
bool perun_object_begins(const char *bytes, size_t size);

/* Replaces `contents`, a VECTOR_OF(char) with the whole file, by the JSON in it. */
MUST_CHECK bool perun_object_unpack(const char *path, struct vector *contents, struct error *error);

#endif
