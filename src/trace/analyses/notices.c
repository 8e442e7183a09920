#include "trace/analyses/notices.h"

#include "base/integers.h"

enum {
    NOTICES_DIVISOR = 64,
    MOST_TAKEN_SIZE = 1 << 21,
};

struct envelope {
    uint64_t rank_plus_one; /* 0 after a failed read of the scratch file */
    char item[];
};

struct notices notices_make(struct storage *storage, size_t item_size)
{
    return (struct notices){storage, storage_create_spool(storage, NOTICES_DIVISOR), item_size, 0};
}

void notices_free(struct notices *notices)
{
    storage_destroy_spool(notices->storage, notices->spool);
    notices->spool = NULL;
}

void notices_post(struct notices *notices, uint32_t rank, const void *item)
{
    struct envelope *envelope = spool_extend(notices->spool, sizeof *envelope + notices->item_size);

    envelope->rank_plus_one = (uint64_t)rank + 1;
    memcpy(envelope->item, item, notices->item_size);
}

void notices_take(struct notices *notices, const uint32_t *workers, struct vector *outgoing)
{
    size_t stride = sizeof(struct envelope) + notices->item_size;
    size_t most = clamp(notices->storage->memory / NOTICES_DIVISOR, stride, MOST_TAKEN_SIZE);
    size_t size = smaller(spool_size(notices->spool) - notices->taken, most - most % stride);
    struct vector buffer = VECTOR_OF(char);

    if (size == 0) {
        return;
    }

    const char *bytes = spool_view(notices->spool, notices->taken, size, &buffer);
    for (size_t offset = 0; offset < size; offset += stride) {
        const struct envelope *envelope = (const void *)(bytes + offset);
        if (envelope->rank_plus_one > 0) {
            vector_append(&outgoing[workers[envelope->rank_plus_one - 1]], envelope->item,
                          notices->item_size);
        }
    }
    vector_free(&buffer);

    notices->taken += size;
    if (!notices_are_waiting(notices)) {
        notices->storage->spilled_bytes += spool_spilled_size(notices->spool);
        spool_clear(notices->spool);
        notices->taken = 0;
    }
}
