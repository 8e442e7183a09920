#include "trace/replay/collectives.h"

#include <inttypes.h>

#include "base/integers.h"
#include "base/memory.h"
#include "trace/records/mpi_values.h"

/* The key of the group for MPI_Init, above any communicator's tag. */
#define GROUP_OF_ALL ((uint64_t)1 << 32)

struct declaration {
    uint64_t tag;
    const struct communicator *communicator;
};

/* Its operations that not all members have entered form a list, the oldest first. */
struct group {
    uint64_t key;
    uint32_t size;
    uint64_t completed; /* operations */
    struct operation *oldest;
};

struct membership_key {
    uint64_t group;
    uint64_t rank;
};

struct membership {
    struct membership_key key;
    uint32_t group; /* its place in `groups` */
    uint32_t place;
    uint64_t entered;       /* operations, so far */
    struct operation *last; /* of those; valid only while it is incomplete */
};

/* Extrae may file a communicator under the wrong application, so the number only breaks ties. */
struct collectives collectives_make(const struct trace *trace, uint32_t application)
{
    struct collectives collectives = {
        .header = &trace->header,
        .communicators = &trace->communicators,
        .application = application,
        .declared = MAP_OF(struct declaration, uint64_t),
        .groups = MAP_OF(struct group, uint64_t),
        .memberships = MAP_OF(struct membership, struct membership_key),
    };

    for (size_t i = 0; i < trace->communicators.list.count; i++) {
        const struct communicator *communicator = vector_at(&trace->communicators.list, i);
        uint64_t tag = communicator_tag(communicator->id);
        struct declaration *declaration = map_enter(&collectives.declared, &tag, NULL);
        if (declaration->communicator == NULL ||
            (declaration->communicator->application != application &&
             communicator->application == application)) {
            declaration->communicator = communicator;
        }
    }
    return collectives;
}

static void release(struct collectives *collectives, struct operation *operation)
{
    if (--operation->holders == 0) {
        vector_free(&operation->waiters);
        vector_free(&operation->ranked);
        free(operation);
        collectives->operation_count--;
    }
}

static void release_oldest(struct collectives *collectives, struct group *group)
{
    struct operation *oldest = group->oldest;

    group->oldest = oldest->next;
    group->completed++;
    release(collectives, oldest);
}

void collectives_free(struct collectives *collectives)
{
    for (size_t i = 0; i < collectives->groups.entries.count; i++) {
        struct group *group = vector_at(&collectives->groups.entries, i);
        while (group->oldest != NULL) {
            release_oldest(collectives, group);
        }
    }
    map_free(&collectives->declared);
    map_free(&collectives->groups);
    map_free(&collectives->memberships);
}

/* `task` is a rank within the application. One that the application lacks is passed over. */
static void add_member(struct collectives *collectives, struct group *group, uint64_t task)
{
    const struct application *application =
        header_application(collectives->header, collectives->application);
    struct membership_key key = {group->key, application->first_rank + task};
    bool is_new = false;

    if (task >= application->rank_count ||
        header_rank(collectives->header, (uint32_t)key.rank)->thread_count == 0) {
        return;
    }

    struct membership *membership = map_enter(&collectives->memberships, &key, &is_new);
    if (is_new) {
        membership->group = (uint32_t)map_index_of(&collectives->groups, group);
        membership->place = group->size++;
    }
}

static const struct communicator *find_declared(const struct collectives *collectives, uint64_t id)
{
    const struct declaration *declaration =
        map_find(&collectives->declared, &(uint64_t){communicator_tag(id)});

    return declaration != NULL ? declaration->communicator : NULL;
}

static uint64_t member_at(const struct collectives *collectives,
                          const struct communicator *communicator, size_t index)
{
    return *(const uint64_t *)vector_at(&collectives->communicators->members,
                                        communicator->first_member + index);
}

static void add_tasks(struct collectives *collectives, struct group *group,
                      const struct communicator *communicator)
{
    for (size_t i = 0;
         communicator != NULL && !communicator->is_inter && i < communicator->member_count; i++) {
        add_member(collectives, group, member_at(collectives, communicator, i));
    }
}

static void make_group(struct collectives *collectives, uint64_t key)
{
    bool is_new = false;
    struct group *group = map_enter(&collectives->groups, &key, &is_new);
    uint32_t tasks = header_application(collectives->header, collectives->application)->rank_count;

    if (!is_new) {
        return;
    }
    if (key == GROUP_OF_ALL || tasks == 1) {
        for (uint32_t task = 0; task < tasks; task++) {
            add_member(collectives, group, task);
        }
        return;
    }

    const struct communicator *communicator = find_declared(collectives, key);
    add_tasks(collectives, group, communicator);
    for (size_t side = 0; communicator != NULL && communicator->is_inter && side < 2; side++) {
        add_tasks(collectives, group,
                  find_declared(collectives, member_at(collectives, communicator, side)));
    }
}

static struct membership *find_membership(struct collectives *collectives, uint32_t rank,
                                          const struct step *step, struct error *error)
{
    bool is_of_all = step->kind == STEP_INITIALISE;
    struct membership_key key = {is_of_all ? GROUP_OF_ALL : step->communicator, rank};
    struct membership *membership = MAP_FIND(&collectives->memberships, &key);

    if (membership == NULL) {
        make_group(collectives, key.group);
        membership = map_find(&collectives->memberships, &key);
    }
    if (membership == NULL && (step->flags & HAS_COMMUNICATOR) == 0) {
        error_set(error, "a collective of rank %" PRIu32 " names no communicator", rank);
    } else if (membership == NULL) {
        error_set(error,
                  "rank %" PRIu32 " uses communicator %" PRIu32
                  ", but the trace does not list it as a member",
                  rank, step->communicator);
    }
    return membership;
}

static bool is_scan(uint32_t value)
{
    return value == CALL_SCAN || value == CALL_ISCAN || value == CALL_EXSCAN ||
           value == CALL_IEXSCAN;
}

static struct operation *next_operation(struct collectives *collectives, struct group *group,
                                        const struct membership *membership, uint32_t call_value)
{
    struct operation **link =
        membership->entered > group->completed ? &membership->last->next : &group->oldest;

    if (*link == NULL) {
        *link = reallocate(NULL, 1, sizeof **link);
        **link = (struct operation){
            .call_value = call_value,
            .missing = group->size,
            .holders = 1,
            .waiters = VECTOR_OF(uint32_t),
            .ranked = VECTOR_OF(struct arrival),
        };
        vector_resize(&(*link)->ranked, is_scan(call_value) ? group->size : 0);
        collectives->operation_count++;
    }
    return *link;
}

static struct arrival later_of(struct arrival one, struct arrival other)
{
    bool other_wins =
        !one.is_known || other.time > one.time || (other.time == one.time && other.rank < one.rank);

    return other_wins ? other : one;
}

/* Turns each member's own arrival into the latest of the members before it. */
static void rank_arrivals(struct vector *ranked)
{
    struct arrival latest = {0};

    for (size_t i = 0; i < ranked->count; i++) {
        struct arrival *member = vector_at(ranked, i);
        struct arrival own = *member;
        *member = latest;
        latest = later_of(latest, own);
    }
}

bool collectives_enter(struct collectives *collectives, uint32_t rank, const struct step *step,
                       uint64_t ideal_time, struct participation *participation,
                       struct error *error)
{
    struct membership *membership = find_membership(collectives, rank, step, error);

    if (membership == NULL) {
        return false;
    }

    struct group *group = vector_at(&collectives->groups.entries, membership->group);
    struct operation *operation = next_operation(collectives, group, membership, step->call_value);
    struct arrival arrival = {step->start, rank, true};
    bool is_root = (step->flags & IS_ROOT) != 0;
    if (operation->call_value != step->call_value) {
        return FAIL(error,
                    "ranks %" PRIu32 " and %" PRIu32 " make different collective calls at the same "
                    "turn on communicator %" PRIu32 ", as when a cut splits one",
                    operation->latest.rank, rank, step->communicator);
    }

    membership->entered++;
    membership->last = operation;
    operation->holders++;
    operation->ideal_time = larger(operation->ideal_time, ideal_time);
    operation->latest = later_of(operation->latest, arrival);
    operation->root = is_root ? arrival : operation->root;
    if (operation->ranked.count > 0) {
        *(struct arrival *)vector_at(&operation->ranked, membership->place) = arrival;
    }
    *participation = (struct participation){operation, membership->place, is_root};

    if (--operation->missing == 0) {
        rank_arrivals(&operation->ranked);
        release_oldest(collectives, group);
    }
    return true;
}

void collectives_leave(struct collectives *collectives, const struct participation *participation)
{
    release(collectives, participation->operation);
}

struct arrival collectives_awaited(const struct participation *participation)
{
    const struct operation *operation = participation->operation;
    const struct arrival nobody = {0};

    switch (operation->call_value) {
    case CALL_BCAST:
    case CALL_IBCAST:
    case CALL_SCATTER:
    case CALL_ISCATTER:
    case CALL_SCATTERV:
    case CALL_ISCATTERV:
        return operation->root;
    case CALL_REDUCE:
    case CALL_IREDUCE:
    case CALL_GATHER:
    case CALL_IGATHER:
    case CALL_GATHERV:
    case CALL_IGATHERV:
        return participation->is_root ? operation->latest : nobody;
    default:
        break;
    }
    if (operation->ranked.count > 0) {
        return *(const struct arrival *)vector_at(&operation->ranked, participation->place);
    }
    /* The trace does not say who a rank's neighbours are. */
    return call_is_neighbourhood(operation->call_value) ? nobody : operation->latest;
}

bool collectives_check_complete(const struct collectives *collectives, struct error *error)
{
    for (size_t i = 0; i < collectives->groups.entries.count; i++) {
        const struct group *group = vector_at(&collectives->groups.entries, i);
        if (group->oldest != NULL) {
            return FAIL(error,
                        "%" PRIu32 " of %" PRIu32
                        " ranks never enter the collective that rank %" PRIu32 " enters at %" PRIu64
                        " ns, as when a cut splits one",
                        group->oldest->missing, group->size, group->oldest->latest.rank,
                        group->oldest->latest.time);
        }
    }
    return true;
}
