/* The anchor file NAME.otf2, by which an archive is opened. It may be given by its directory. */
#ifndef SHARDPROF_TRACE_FORMATS_OTF2_ANCHOR_H
#define SHARDPROF_TRACE_FORMATS_OTF2_ANCHOR_H

#include "base/error.h"

#define ANCHOR_SUFFIX ".otf2"

bool anchor_recognise(const char *path);

/* The path of the anchor, for the caller to free. Fails if a directory holds several. */
char *anchor_find(const char *path, struct error *error);

#endif
