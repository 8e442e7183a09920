/* Archives, and compressions other than gzip, which must be unpacked before they can be read. */
#ifndef SHARDPROF_INPUT_ARCHIVE_H
#define SHARDPROF_INPUT_ARCHIVE_H

#include <stddef.h>

#include "base/error.h"

/* Whether a file's first bytes, inflated if it is gzip, are those of one. 512 are enough. */
bool archive_begins(const char *head, size_t size);

/* Fails if the file is one, and says how to unpack it; otherwise `error` is left as it was. Ask
 * only about a file that no format for archives has claimed.
 */
bool archive_refuse(const char *path, struct error *error);

#endif
