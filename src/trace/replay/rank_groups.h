/* The sets of ranks that make collective calls together, and the workers that have them.
 *
 * A group has the same number on every worker. Its members are looked up when it is first used.
 */
#ifndef SHARDPROF_TRACE_REPLAY_RANK_GROUPS_H
#define SHARDPROF_TRACE_REPLAY_RANK_GROUPS_H

#include "trace/analyses/step_streams.h"
#include "trace/records/mpi_values.h"
#include "trace/records/trace.h"

enum {
    GROUP_OF_INIT,
    GROUP_OF_NAMELESS,    /* collectives that name no communicator: taken to be of all ranks */
    FIRST_UNSCOPED_GROUP, /* one for each such call: the ranks that make it, if equally often */
    FIRST_DECLARED_GROUP = FIRST_UNSCOPED_GROUP + UNSCOPED_CALL_COUNT,
};

/* Which worker has which rank. */
struct placement {
    const uint32_t *workers; /* by rank; borrowed */
    uint32_t worker;         /* this one */
};

struct group {
    bool is_made;
    uint32_t size;
    uint32_t own_size;       /* its members on this worker */
    struct vector delegates; /* of uint32_t: for each worker with members, one of them */
    uint32_t own_delegate;   /* this worker's place among those */
};

struct membership_key {
    uint32_t group;
    uint32_t rank;
};

/* Of a rank on this worker. */
struct membership {
    struct membership_key key;
    uint32_t place; /* within the communicator */
    uint64_t turns; /* for the caller to count the rank's calls */
};

struct rank_groups {
    const struct trace *trace;
    const struct application *application;
    const struct vector *unscoped_counts; /* of all ranks */
    struct placement placement;

    struct map declared; /* the numbers of the communicators, by tag */
    struct group *all;
    uint32_t count;
    struct map memberships;

    /* The latest that was found by its communicator, which is usually the next one too. */
    struct membership *latest;
    uint32_t latest_communicator;
};

/* All is borrowed. The trace has its communicators. */
struct rank_groups rank_groups_make(const struct trace *trace, uint32_t application,
                                    const struct vector *unscoped_counts,
                                    struct placement placement);
void rank_groups_free(struct rank_groups *groups);

/* Forgets the members, after ranks have moved to other workers. */
void rank_groups_move(struct rank_groups *groups, struct placement placement);

/* The slow path of rank_groups_at(). */
void rank_groups_find_members(struct rank_groups *groups, uint32_t number);

static inline const struct group *rank_groups_at(struct rank_groups *groups, uint32_t number)
{
    if (UNLIKELY(!groups->all[number].is_made)) {
        rank_groups_find_members(groups, number);
    }
    return &groups->all[number];
}

/* The slow path of rank_groups_membership(). */
struct membership *rank_groups_find_membership(struct rank_groups *groups, uint32_t rank,
                                               const struct step *step);

/* The rank's part in the group of a collective step, or NULL if it has none. Valid until another
 * group is first used.
 */
static inline struct membership *rank_groups_membership(struct rank_groups *groups, uint32_t rank,
                                                        const struct step *step)
{
    bool is_latest = groups->latest != NULL && groups->latest->key.rank == rank &&
                     step->kind == STEP_COLLECTIVE && (step->flags & HAS_COMMUNICATOR) &&
                     step->communicator == groups->latest_communicator;

    return is_latest ? groups->latest : rank_groups_find_membership(groups, rank, step);
}

/* Whether the ranks that make the unscoped call at this place make it equally often. */
bool rank_groups_are_counts_equal(const struct rank_groups *groups, uint32_t place);

static inline bool group_is_unscoped(uint32_t number)
{
    return number >= FIRST_UNSCOPED_GROUP && number < FIRST_DECLARED_GROUP;
}

/* The workers of a group take turns to be the *home* of an operation, where its parts meet. */
static inline uint32_t group_home(const struct group *group, uint64_t turn)
{
    return group->delegates.count > 1 ? (uint32_t)(turn % group->delegates.count) : 0;
}

static inline uint32_t group_delegate(const struct group *group, uint32_t place)
{
    return ((const uint32_t *)group->delegates.items)[place];
}

/* Posts the item to every other worker that has members. */
void group_tell_others(const struct group *group, struct notices *notices, const void *item);

#endif
