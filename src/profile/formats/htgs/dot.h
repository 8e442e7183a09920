/* The DOT files of HTGS's writeDotToFile(): averaged or with every thread, old or current. */
#ifndef SHARDPROF_PROFILE_FORMATS_HTGS_DOT_H
#define SHARDPROF_PROFILE_FORMATS_HTGS_DOT_H

#include "profile/formats/htgs/profile.h"

bool htgs_head_is_dot(const char *head);

/* Fills a new profile, which may be left without threads. */
MUST_CHECK bool htgs_read_dot(struct htgs_profile *profile, const char *path, struct error *error);

#endif
