/* Bytes that stay in memory up to a budget and continue in a scratch file.
 *
 * This is how every phase keeps to --memory. Memory is taken as it is needed, and the spool spills
 * early if the system has no more to give. The file has no name, so it vanishes however the
 * process ends. A failed read or write is remembered instead of returned, as with a FILE: later
 * reads give zeros, and spool_check() reports it at the end of the phase.
 */
#ifndef SHARDPROF_BASE_SPOOL_H
#define SHARDPROF_BASE_SPOOL_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/vector.h"

struct spool;

/* `directory` is borrowed, and touched only once the budget is passed. */
struct spool *spool_create(size_t budget, const char *directory) NEVER_NULL;
void spool_destroy(struct spool *spool);

uint64_t spool_size(const struct spool *spool);
uint64_t spool_spilled_size(const struct spool *spool);

/* Adds `size` bytes, which the caller fills in before its next call on the spool. */
void *spool_extend(struct spool *spool, size_t size) NEVER_NULL;
void spool_append(struct spool *spool, const void *bytes, size_t size);

void spool_read(struct spool *spool, uint64_t offset, size_t size, void *bytes);
void spool_overwrite(struct spool *spool, uint64_t offset, size_t size, const void *bytes);

/* The bytes themselves if they lie together in memory, where they never move; otherwise NULL. Those
 * of one call that adds bytes always do, unless they have spilled.
 */
void *spool_resident(const struct spool *spool, uint64_t offset, size_t size);

/* The resident bytes, or else a copy in `buffer`, a VECTOR_OF(char). */
void *spool_view(struct spool *spool, uint64_t offset, size_t size, struct vector *buffer);

/* Says that the bytes before `offset` will not be read again, so that their memory can go. */
void spool_release(struct spool *spool, uint64_t offset);

/* Empties the spool, and keeps some of its memory and its file for reuse. */
void spool_clear(struct spool *spool);

/* For a loop that follows what it reads, and would not end on zeros. */
bool spool_has_failed(const struct spool *spool);

MUST_CHECK bool spool_check(struct spool *spool, struct error *error);

/* Whether a scratch file can be made in `directory`. */
MUST_CHECK bool spool_check_directory(const char *directory, struct error *error);

#endif
