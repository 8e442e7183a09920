/* The MPI communicators of an archive. Events name a partner by its rank in one of them. */
#ifndef SHARDPROF_TRACE_FORMATS_OTF2_COMMUNICATORS_H
#define SHARDPROF_TRACE_FORMATS_OTF2_COMMUNICATORS_H

#include "trace/formats/otf2/definitions.h"
#include "trace/records/trace.h"

struct archive_communicator {
    uint32_t id;
    uint32_t number;                          /* from 1: its id in the trace */
    const struct group_definition *groups[2]; /* the second only for an intercommunicator */
};

struct archive_communicators {
    const struct definitions *definitions; /* borrowed */
    struct map by_id;
    uint32_t count;         /* of their numbers */
    struct map first_sides; /* the ranks in the first group of each intercommunicator */
    struct map self_users;  /* the ranks that have made a collective call on MPI_COMM_SELF */
};

enum {
    NO_PARTNER = -1
};

struct archive_communicators communicators_make(const struct definitions *definitions);
void communicators_free(struct archive_communicators *all);

/* NULL if it is not one of MPI's. */
static inline const struct archive_communicator *
communicators_find(const struct archive_communicators *all, uint32_t id)
{
    return find_by_id(&all->by_id, id);
}

/* Of an intercommunicator. */
bool communicators_is_on_first_side(const struct archive_communicators *all,
                                    const struct archive_communicator *communicator, uint32_t rank);

/* The rank in the world that `rank` means by `partner`, or NO_PARTNER. */
static inline int64_t communicators_partner(const struct archive_communicators *all,
                                            const struct archive_communicator *communicator,
                                            uint32_t rank, uint32_t partner)
{
    bool names_second = UNLIKELY(communicator->groups[1] != NULL) &&
                        communicators_is_on_first_side(all, communicator, rank);
    const struct group_definition *group = communicator->groups[names_second];
    uint64_t found = partner;

    if (group->is_self) {
        return partner == 0 ? (int64_t)rank : NO_PARTNER;
    }
    if (!group->has_world_ranks) {
        found = partner < group->ranks.count
                    ? definitions_member(all->definitions, group->ranks, partner)
                    : UINT64_MAX;
    }
    return found < all->definitions->world.count ? (int64_t)found : NO_PARTNER;
}

/* The id under which a collective of that rank is matched. MPI_COMM_SELF has one for each rank. */
uint64_t communicators_use(struct archive_communicators *all,
                           const struct archive_communicator *communicator, uint32_t rank);

/* Adds them to the trace. `self_users` is a VECTOR_OF(uint32_t), from all workers. */
void communicators_declare(const struct archive_communicators *all, const struct vector *self_users,
                           struct communicators *declared);

#endif
