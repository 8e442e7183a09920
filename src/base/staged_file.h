/* An output that appears whole or not at all: written under a temporary name beside its final
 * one, then renamed. A process stages at most three files at a time.
 */
#ifndef SHARDPROF_BASE_STAGED_FILE_H
#define SHARDPROF_BASE_STAGED_FILE_H

#include "base/error.h"

struct staged_file {
    const char *path; /* as the user gave it; borrowed */
    char *target;     /* the same, through any symbolic link */
    char *temporary;  /* write here */
    int descriptor;   /* of the same, for syncing it */
};

/* Creates the empty temporary file. Refuses a path that holds anything but a regular file that
 * the user may write. After success, call commit or discard.
 */
MUST_CHECK bool staged_file_begin(struct staged_file *file, const char *path, struct error *error);

/* Asks the system to begin storing what has been written so far, and does not wait for it. */
void staged_file_start_writeback(const struct staged_file *file);

/* Lets the page cache reuse what has reached the disk, so that a long file needs no fresh memory.
 */
void staged_file_release_cache(const struct staged_file *file);

/* Waits until it is stored, so that a crash cannot leave a part of it under the final name. */
MUST_CHECK bool staged_file_sync(const struct staged_file *file, struct error *error);

/* Syncs the temporary file, and gives it the final name. Releases `file`, also on failure. */
MUST_CHECK bool staged_file_commit(struct staged_file *file, struct error *error);

void staged_file_discard(struct staged_file *file);

/* The name of this process's first temporary file, or NULL. */
const char *staged_file_pending(void);

/* Makes another process's temporary file the pending one, so that whichever of them dies first
 * removes it: its owner may then be killed outright. The name is borrowed until a call with NULL.
 */
void staged_file_guard(const char *temporary);

#endif
