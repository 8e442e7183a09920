#include "trace/replay/rank_groups.h"

#include "base/memory.h"

struct declaration {
    uint32_t tag;
    uint32_t index; /* among the trace's communicators */
};

/* A group whose members are being added. */
struct forming_group {
    struct rank_groups *groups;
    uint32_t number;
    struct map ranks;
    struct map workers;
};

static const struct communicator *communicator_at(const struct rank_groups *groups, size_t index)
{
    return vector_at(&groups->trace->communicators.list, index);
}

/* Extrae may file a communicator under the wrong application, so the number only breaks ties. */
struct rank_groups rank_groups_make(const struct trace *trace, uint32_t application,
                                    const struct vector *unscoped_counts,
                                    struct placement placement)
{
    uint32_t declared_count = (uint32_t)trace->communicators.list.count;
    struct rank_groups groups = {
        .trace = trace,
        .application = header_application(&trace->header, application),
        .unscoped_counts = unscoped_counts,
        .placement = placement,
        .declared = MAP_OF(struct declaration, uint32_t),
        .all = allocate(FIRST_DECLARED_GROUP + declared_count, sizeof(struct group)),
        .count = FIRST_DECLARED_GROUP + declared_count,
        .memberships = MAP_OF(struct membership, struct membership_key),
    };

    for (uint32_t i = 0; i < declared_count; i++) {
        const struct communicator *communicator = communicator_at(&groups, i);
        uint32_t tag = communicator_tag(communicator->id);
        bool is_new = false;
        struct declaration *declaration = map_enter(&groups.declared, &tag, &is_new);

        if (is_new || (communicator_at(&groups, declaration->index)->application != application &&
                       communicator->application == application)) {
            declaration->index = i;
        }
    }
    return groups;
}

void rank_groups_move(struct rank_groups *groups, struct placement placement)
{
    for (uint32_t number = 0; number < groups->count; number++) {
        if (groups->all[number].is_made) {
            vector_free(&groups->all[number].delegates);
            groups->all[number] = (struct group){0};
        }
    }
    map_free(&groups->memberships);
    groups->latest = NULL;
    groups->placement = placement;
}

void rank_groups_free(struct rank_groups *groups)
{
    rank_groups_move(groups, (struct placement){0});
    map_free(&groups->declared);
    free(groups->all);
}

/* `task` is a rank within the application. One that the application lacks is passed over. */
static void add_member(struct forming_group *forming, uint64_t task)
{
    struct rank_groups *groups = forming->groups;
    struct group *group = &groups->all[forming->number];
    uint32_t rank = groups->application->first_rank + (uint32_t)task;
    bool is_new = false;

    if (task >= groups->application->rank_count ||
        header_rank(&groups->trace->header, rank)->thread_count == 0) {
        return;
    }
    map_enter(&forming->ranks, &rank, &is_new);
    if (!is_new) {
        return;
    }

    uint32_t worker = groups->placement.workers[rank];
    map_enter(&forming->workers, &worker, &is_new);
    if (is_new) {
        vector_append(&group->delegates, &rank, 1);
    }
    if (worker == groups->placement.worker) {
        struct membership_key key = {forming->number, rank};
        struct membership *membership = map_enter(&groups->memberships, &key, NULL);

        membership->place = group->size;
        group->own_delegate = is_new ? (uint32_t)group->delegates.count - 1 : group->own_delegate;
        group->own_size++;
    }
    group->size++;
}

static uint64_t member_at(const struct rank_groups *groups, const struct communicator *communicator,
                          size_t index)
{
    return *(const uint64_t *)vector_at(&groups->trace->communicators.members,
                                        communicator->first_member + index);
}

static void add_tasks(struct forming_group *forming, const struct communicator *communicator)
{
    for (size_t i = 0; !communicator->is_inter && i < communicator->member_count; i++) {
        add_member(forming, member_at(forming->groups, communicator, i));
    }
}

static void add_declared(struct forming_group *forming)
{
    const struct rank_groups *groups = forming->groups;
    const struct communicator *communicator =
        communicator_at(groups, forming->number - FIRST_DECLARED_GROUP);

    add_tasks(forming, communicator);
    for (size_t side = 0; communicator->is_inter && side < 2; side++) {
        uint32_t tag = communicator_tag(member_at(groups, communicator, side));
        const struct declaration *declaration = map_find(&groups->declared, &tag);
        if (declaration != NULL) {
            add_tasks(forming, communicator_at(groups, declaration->index));
        }
    }
}

bool rank_groups_are_counts_equal(const struct rank_groups *groups, uint32_t place)
{
    const struct unscoped_count *counts = groups->unscoped_counts->items;
    uint64_t common = 0;

    for (size_t i = 0; i < groups->unscoped_counts->count; i++) {
        if (counts[i].place == place) {
            if (common != 0 && counts[i].count != common) {
                return false;
            }
            common = counts[i].count;
        }
    }
    return true;
}

static void add_callers(struct forming_group *forming)
{
    const struct rank_groups *groups = forming->groups;
    const struct unscoped_count *counts = groups->unscoped_counts->items;
    uint32_t place = forming->number - FIRST_UNSCOPED_GROUP;

    if (!rank_groups_are_counts_equal(groups, place)) {
        return;
    }
    for (size_t i = 0; i < groups->unscoped_counts->count; i++) {
        if (counts[i].place == place) {
            add_member(forming, counts[i].rank - groups->application->first_rank);
        }
    }
}

void rank_groups_find_members(struct rank_groups *groups, uint32_t number)
{
    struct forming_group forming = {groups, number, MAP_OF(uint32_t, uint32_t),
                                    MAP_OF(uint32_t, uint32_t)};

    groups->latest = NULL; /* the memberships may move */
    groups->all[number] = (struct group){.is_made = true, .delegates = VECTOR_OF(uint32_t)};
    if (number >= FIRST_DECLARED_GROUP) {
        add_declared(&forming);
    } else if (group_is_unscoped(number)) {
        add_callers(&forming);
    } else {
        for (uint32_t task = 0; task < groups->application->rank_count; task++) {
            add_member(&forming, task);
        }
    }
    map_free(&forming.ranks);
    map_free(&forming.workers);
}

struct membership *rank_groups_find_membership(struct rank_groups *groups, uint32_t rank,
                                               const struct step *step)
{
    struct membership_key key = {GROUP_OF_NAMELESS, rank};

    /* A lone rank is the whole of any communicator, declared or not. */
    if (step->kind == STEP_INITIALISE || groups->application->rank_count == 1) {
        key.group = GROUP_OF_INIT;
    } else if (step->kind == STEP_UNSCOPED) {
        key.group = FIRST_UNSCOPED_GROUP + call_unscoped_place(step->call_value);
    } else if (step->flags & HAS_COMMUNICATOR) {
        const struct declaration *declaration = MAP_FIND(&groups->declared, &step->communicator);
        if (declaration == NULL) {
            return NULL;
        }
        key.group = FIRST_DECLARED_GROUP + declaration->index;
    }
    rank_groups_at(groups, key.group);

    struct membership *membership = MAP_FIND(&groups->memberships, &key);
    if (key.group >= FIRST_DECLARED_GROUP) {
        groups->latest = membership;
        groups->latest_communicator = step->communicator;
    }
    return membership;
}

void group_tell_others(const struct group *group, struct notices *notices, const void *item)
{
    for (uint32_t place = 0; place < group->delegates.count; place++) {
        if (place != group->own_delegate) {
            notices_post(notices, group_delegate(group, place), item);
        }
    }
}
