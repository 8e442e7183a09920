#include "trace/formats/otf2/communicators.h"

#include "base/string_set.h"

struct side_member {
    uint32_t communicator;
    uint32_t rank;
};

/* Under EZTrace each rank defines a communicator for itself, so those with equal members are one.
 */
static uint32_t number_for(struct archive_communicators *all, struct string_set *member_lists,
                           const struct group_definition *group)
{
    const struct definitions *definitions = all->definitions;

    if (!definitions->is_from_eztrace) {
        return ++all->count;
    }

    const char *members =
        group->ranks.count > 0 ? vector_at(&definitions->members, group->ranks.first) : "";
    uint32_t number =
        string_set_intern(member_lists, members, group->ranks.count * sizeof(uint64_t));
    all->count = member_lists->count;
    return number + 1;
}

static void add_first_side(struct archive_communicators *all,
                           const struct archive_communicator *communicator)
{
    struct member_list ranks = communicator->groups[0]->ranks;

    for (size_t i = 0; i < ranks.count; i++) {
        struct side_member member = {communicator->id,
                                     (uint32_t)definitions_member(all->definitions, ranks, i)};
        map_enter(&all->first_sides, &member, NULL);
    }
}

struct archive_communicators communicators_make(const struct definitions *definitions)
{
    const struct communicator_definition *defined = definitions->communicators.entries.items;
    struct string_set member_lists = {0};
    struct archive_communicators all = {
        .definitions = definitions,
        .by_id = MAP_OF(struct archive_communicator, uint32_t),
        .first_sides = MAP_OF(struct side_member, struct side_member),
        .self_users = MAP_OF(uint32_t, uint32_t),
    };

    for (size_t i = 0; i < definitions->communicators.entries.count; i++) {
        const struct group_definition *group =
            map_find(&definitions->groups, &defined[i].groups[0]);
        if (group == NULL) {
            continue;
        }

        struct archive_communicator *communicator = map_enter(&all.by_id, &defined[i].id, NULL);
        communicator->number = number_for(&all, &member_lists, group);
        communicator->groups[0] = group;
        communicator->groups[1] = map_find(&definitions->groups, &defined[i].groups[1]);
        if (communicator->groups[1] != NULL) {
            add_first_side(&all, communicator);
        }
    }
    string_set_free(&member_lists);
    return all;
}

void communicators_free(struct archive_communicators *all)
{
    map_free(&all->by_id);
    map_free(&all->first_sides);
    map_free(&all->self_users);
}

bool communicators_is_on_first_side(const struct archive_communicators *all,
                                    const struct archive_communicator *communicator, uint32_t rank)
{
    return map_find(&all->first_sides, &(struct side_member){communicator->id, rank}) != NULL;
}

static uint64_t self_id(const struct archive_communicators *all, uint32_t rank)
{
    return (uint64_t)all->count + 1 + rank;
}

uint64_t communicators_use(struct archive_communicators *all,
                           const struct archive_communicator *communicator, uint32_t rank)
{
    if (!communicator->groups[0]->is_self) {
        return communicator->number;
    }
    map_enter(&all->self_users, &rank, NULL);
    return self_id(all, rank);
}

static void add_members(const struct definitions *definitions, const struct group_definition *group,
                        struct vector *members)
{
    for (size_t i = 0; group != NULL && i < group->ranks.count; i++) {
        *(uint64_t *)vector_extend(members, 1) = definitions_member(definitions, group->ranks, i);
    }
}

/* The members added since `first_member` are its own. */
static void declare(struct communicators *declared, uint64_t id, size_t first_member)
{
    struct communicator communicator = {
        .id = id,
        .first_member = first_member,
        .member_count = declared->members.count - first_member,
    };

    vector_append(&declared->list, &communicator, 1);
}

void communicators_declare(const struct archive_communicators *all, const struct vector *self_users,
                           struct communicators *declared)
{
    const struct archive_communicator *communicators = all->by_id.entries.items;
    const uint32_t *ranks = self_users->items;
    uint32_t latest = 0;

    /* Numbers first appear in rising order. */
    for (size_t i = 0; i < all->by_id.entries.count; i++) {
        size_t first_member = declared->members.count;

        if (communicators[i].number > latest && !communicators[i].groups[0]->is_self) {
            latest = communicators[i].number;
            add_members(all->definitions, communicators[i].groups[0], &declared->members);
            add_members(all->definitions, communicators[i].groups[1], &declared->members);
            declare(declared, latest, first_member);
        }
    }
    /* The threads of one rank may have had several readers. */
    for (size_t i = 0; i < self_users->count; i++) {
        if (i == 0 || ranks[i] != ranks[i - 1]) {
            vector_append(&declared->members, &(uint64_t){ranks[i]}, 1);
            declare(declared, self_id(all, ranks[i]), declared->members.count - 1);
        }
    }
}
