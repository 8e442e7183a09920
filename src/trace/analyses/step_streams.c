#include "trace/analyses/step_streams.h"

#include "base/memory.h"

enum {
    STEPS_DIVISOR = 8,
    PROBES_DIVISOR = 64,
};

struct step_streams step_streams_make(size_t memory, const char *scratch)
{
    struct storage *storage = allocate(1, sizeof *storage);

    storage->memory = memory;
    storage->scratch = scratch;
    return (struct step_streams){
        .storage = storage,
        .spool = storage_create_spool(storage, STEPS_DIVISOR),
        .streams = VECTOR_OF(struct step_stream),
        .dropped = notices_make(storage, sizeof(struct dropped_message)),
        .probes = paged_array_make(storage, PROBES_DIVISOR, sizeof(struct probe)),
        .unscoped_counts = VECTOR_OF(struct unscoped_count),
        .waits = waits_make(),
    };
}

void step_streams_release(struct step_streams *streams)
{
    storage_destroy_spool(streams->storage, streams->spool);
    streams->spool = NULL;
    vector_free(&streams->streams);
    notices_free(&streams->dropped);
    paged_array_free(&streams->probes);
    vector_free(&streams->unscoped_counts);
    waits_free(&streams->waits);
}

void step_streams_free(struct step_streams *streams)
{
    step_streams_release(streams);
    free(streams->storage);
    streams->storage = NULL;
}
