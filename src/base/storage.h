/* The spools of a phase that makes many, and what became of them. */
#ifndef SHARDPROF_BASE_STORAGE_H
#define SHARDPROF_BASE_STORAGE_H

#include "base/spool.h"

struct storage {
    size_t memory;       /* of which each user takes a share */
    const char *scratch; /* borrowed */

    /* Of the spools that have been destroyed. */
    uint64_t spilled_bytes;
    bool has_failed;
    struct error failure;
};

/* A spool for a `divisor`th of the memory. */
struct spool *storage_create_spool(const struct storage *storage, size_t divisor) NEVER_NULL;

/* Accepts NULL. */
void storage_destroy_spool(struct storage *storage, struct spool *spool);

#endif
