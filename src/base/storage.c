#include "base/storage.h"

struct spool *storage_create_spool(const struct storage *storage, size_t divisor)
{
    return spool_create(storage->memory / divisor, storage->scratch);
}

void storage_destroy_spool(struct storage *storage, struct spool *spool)
{
    if (spool != NULL) {
        storage->has_failed = storage->has_failed || !spool_check(spool, &storage->failure);
        storage->spilled_bytes += spool_spilled_size(spool);
        spool_destroy(spool);
    }
}
