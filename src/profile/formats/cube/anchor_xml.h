/* Reads the member anchor.xml, which may be gzip data. */
#ifndef SHARDPROF_PROFILE_FORMATS_CUBE_ANCHOR_XML_H
#define SHARDPROF_PROFILE_FORMATS_CUBE_ANCHOR_XML_H

#include "profile/formats/cube/anchor.h"
#include "profile/formats/cube/tar.h"

/* Fills an empty anchor. */
MUST_CHECK bool anchor_read(struct anchor *anchor, const struct tar *tar, struct error *error);

#endif
