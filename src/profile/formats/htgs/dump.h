/* What HTGS prints to standard output, among the program's own lines: a line for each thread from
 * printProfiles(), or a block from printProfile(). Neither shows connectors, so there are no edges.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_HTGS_DUMP_H
#define SHARDPROF_PROFILE_FORMATS_HTGS_DUMP_H

#include "profile/formats/htgs/profile.h"

bool htgs_head_is_dump(const char *head);

/* Fills a new profile, which may be left without threads. */
MUST_CHECK bool htgs_read_dump(struct htgs_profile *profile, const struct reading *reading,
                               struct error *error);

#endif
