/* An open Cube profile: its members and its definitions. */
#ifndef SHARDPROF_PROFILE_FORMATS_CUBE_ARCHIVE_H
#define SHARDPROF_PROFILE_FORMATS_CUBE_ARCHIVE_H

#include "profile/formats/cube/anchor.h"
#include "profile/formats/cube/tar.h"

struct cube_archive {
    struct tar tar;
    struct anchor anchor;

    /* The cnodes in the order by which an inclusive metric's index counts them. That of an
     * exclusive metric is their own. Neither is the order of their ids.
     */
    int32_t *inclusive_order;
};

/* `path` is borrowed. Close the archive whether or not this succeeds. */
MUST_CHECK bool cube_archive_open(struct cube_archive *archive, const char *path,
                                  struct error *error);
void cube_archive_close(struct cube_archive *archive);

#endif
