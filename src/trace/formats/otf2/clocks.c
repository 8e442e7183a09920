#include "trace/formats/otf2/clocks.h"

#include "base/memory.h"
#include "trace/formats/otf2/callbacks.h"

enum {
    EVENTS_AT_ONCE = 1 << 16
};

struct search {
    const struct archive_communicators *communicators;
    uint64_t time;
};

static bool waits_for_all(OTF2_CollectiveOp operation)
{
    return operation == OTF2_COLLECTIVE_OP_BARRIER || operation == OTF2_COLLECTIVE_OP_ALLREDUCE ||
           operation == OTF2_COLLECTIVE_OP_ALLGATHER || operation == OTF2_COLLECTIVE_OP_ALLTOALL;
}

static OTF2_CallbackCode take_collective(EVENT_PARAMETERS, OTF2_CollectiveOp operation,
                                         OTF2_CommRef id, uint32_t root MAYBE_UNUSED,
                                         uint64_t sent MAYBE_UNUSED, uint64_t received MAYBE_UNUSED)
{
    struct search *search = context;
    const struct definitions *definitions = search->communicators->definitions;
    const struct archive_communicator *communicator = communicators_find(search->communicators, id);

    if (communicator == NULL || communicator->groups[0]->ranks.count != definitions->world.count ||
        !waits_for_all(operation)) {
        return OTF2_CALLBACK_SUCCESS;
    }
    search->time =
        definitions_nanoseconds(definitions, ticks - smaller(ticks, definitions->first_tick));
    return OTF2_CALLBACK_INTERRUPT;
}

bool clocks_find_common_moment(struct archive *archive,
                               const struct archive_communicators *communicators, uint64_t location,
                               uint64_t *time, struct error *error)
{
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    struct search search = {communicators, NO_COMMON_MOMENT};
    uint64_t read = EVENTS_AT_ONCE;

    if (callbacks == NULL) {
        out_of_memory();
    }
    OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(callbacks, take_collective);

    bool ok = archive_open_location(archive, location, callbacks, &search, error);
    while (ok && read == EVENTS_AT_ONCE && search.time == NO_COMMON_MOMENT) {
        ok = archive_read_events(archive, EVENTS_AT_ONCE, &read, error);
    }
    archive_close_location(archive);
    OTF2_EvtReaderCallbacks_Delete(callbacks);
    *time = search.time;
    return ok;
}

bool clocks_align(uint64_t *moments, size_t rank_count)
{
    uint64_t latest = 0;

    for (size_t rank = 0; rank < rank_count; rank++) {
        latest = larger(latest, moments[rank]);
    }
    for (size_t rank = 0; rank < rank_count; rank++) {
        moments[rank] = latest != NO_COMMON_MOMENT ? latest - moments[rank] : 0;
    }
    return latest != NO_COMMON_MOMENT;
}
