#include "trace/replay/collectives.h"

#include "base/integers.h"
#include "base/memory.h"
#include "trace/replay/ids.h"

enum {
    OPERATIONS_DIVISOR = 8,
    ORDERED_DIVISOR = 16,
};

struct summary {
    uint64_t group;
    uint64_t turn;
    struct operation operation;
};

struct collectives collectives_make(struct rank_groups *groups, struct storage *storage)
{
    return (struct collectives){
        .groups = groups,
        .series = allocate(groups->count, sizeof(struct series)),
        .operations = paged_array_make(storage, OPERATIONS_DIVISOR, sizeof(struct operation)),
        .entries = paged_array_make(storage, ORDERED_DIVISOR, sizeof(struct ordered_entry)),
        .answers = paged_array_make(storage, ORDERED_DIVISOR, sizeof(struct ordered_answer)),
        .outgoing_summaries = notices_make(storage, sizeof(struct summary)),
        .outgoing_entries = notices_make(storage, sizeof(struct ordered_entry)),
        .outgoing_answers = notices_make(storage, sizeof(struct ordered_answer)),
    };
}

void collectives_free(struct collectives *collectives)
{
    for (uint32_t group = 0; group < collectives->groups->count; group++) {
        vector_free(&collectives->series[group].extents);
    }
    free(collectives->series);
    paged_array_free(&collectives->operations);
    paged_array_free(&collectives->entries);
    paged_array_free(&collectives->answers);
    notices_free(&collectives->outgoing_summaries);
    notices_free(&collectives->outgoing_entries);
    notices_free(&collectives->outgoing_answers);
}

static void extend_series(struct collectives *collectives, uint32_t group, uint64_t turn)
{
    struct series *series = &collectives->series[group];

    if (series->turns == 0) {
        rank_groups_at(collectives->groups, group);
        series->extents = VECTOR_OF(uint64_t);
    }
    series->turns = turn + 1;
    while (series->turns >> series->extents.count > 0) {
        uint64_t size = (uint64_t)1 << series->extents.count;

        vector_append(&series->extents, &collectives->operation_count, 1);
        collectives->operation_count += size;
    }
}

struct operation *collectives_operation(struct collectives *collectives, uint32_t group,
                                        uint64_t turn)
{
    const struct series *series = &collectives->series[group];
    int extent = 63 - __builtin_clzll(turn + 1);

    if (turn >= series->turns) {
        extend_series(collectives, group, turn);
    }

    uint64_t first = ((const uint64_t *)series->extents.items)[extent];
    return paged_array_at(&collectives->operations, first + turn + 1 - ((uint64_t)1 << extent));
}

/* `ordered_count` counts the worker's ordered calls. */
static void sum_up_stream(struct collectives *collectives, uint32_t rank,
                          struct step_reader *reader, uint64_t *ordered_count)
{
    uint64_t first_ordered = *ordered_count;

    for (size_t count = step_reader_next(reader); count > 0; count = step_reader_next(reader)) {
        for (const struct step *step = reader->steps; step < reader->steps + count; step++) {
            struct membership *member =
                step_enters_operation(step)
                    ? rank_groups_membership(collectives->groups, rank, step)
                    : NULL;
            if (member == NULL) {
                continue;
            }

            uint32_t number = member->key.group;
            uint64_t turn = member->turns++;
            operation_add_call(collectives_operation(collectives, number, turn), rank, step);
            if (UNLIKELY(step_is_ordered(step))) {
                const struct group *group = rank_groups_at(collectives->groups, number);
                struct ordered_entry entry = {
                    .start = step->start,
                    .end = step->start + step->length,
                    .number = *ordered_count,
                    .id = id_of_ordered_call(rank, *ordered_count - first_ordered),
                    .turn = turn,
                    .group = number,
                    .rank = rank,
                    .place = member->place,
                    .waits = step->flags & WAITS,
                };
                notices_post(&collectives->outgoing_entries,
                             group_delegate(group, group_home(group, turn)), &entry);
                ++*ordered_count;
            }
        }
    }
}

static void post_parts(struct collectives *collectives, uint32_t number)
{
    const struct group *group = &collectives->groups->all[number];

    for (uint64_t turn = 0; turn < collectives->series[number].turns; turn++) {
        uint32_t home = group_home(group, turn);
        if (home != group->own_delegate) {
            struct summary part = {number, turn, *collectives_operation(collectives, number, turn)};
            notices_post(&collectives->outgoing_summaries, group_delegate(group, home), &part);
        }
    }
}

void collectives_sum_up(struct collectives *collectives, const struct step_streams *streams)
{
    struct step_reader *reader = step_reader_create(streams->spool);
    const struct vector *memberships = &collectives->groups->memberships.entries;
    uint64_t ordered_count = 0;

    for (size_t i = 0; i < streams->streams.count; i++) {
        const struct step_stream *stream = vector_at(&streams->streams, i);
        if (stream->has_collectives) {
            reader->unread = stream->steps;
            sum_up_stream(collectives, stream->rank, reader, &ordered_count);
        }
    }
    step_reader_destroy(reader);

    for (uint32_t group = 0; group < collectives->groups->count; group++) {
        post_parts(collectives, group);
    }
    for (size_t i = 0; i < memberships->count; i++) {
        ((struct membership *)vector_at(memberships, i))->turns = 0;
    }
}

void collectives_take_part(void *context, const void *notice)
{
    const struct summary *part = notice;

    operation_merge(collectives_operation(context, (uint32_t)part->group, part->turn),
                    &part->operation);
}

/* The parts come first: the first of them would overwrite the list. */
void collectives_take_entry(void *context, const void *notice)
{
    struct collectives *collectives = context;
    struct ordered_entry entry = *(const struct ordered_entry *)notice;
    struct operation *operation = collectives_operation(collectives, entry.group, entry.turn);

    entry.previous = operation->last_entry;
    operation->last_entry = ++collectives->entry_count;
    *(struct ordered_entry *)paged_array_at(&collectives->entries, operation->last_entry) = entry;
}

static void answer_entries(struct collectives *collectives, const struct operation *operation)
{
    struct vector entries = VECTOR_OF(struct ordered_entry);

    for (uint64_t next = operation->last_entry; next != 0;) {
        const struct ordered_entry *entry = paged_array_at(&collectives->entries, next);
        vector_append(&entries, entry, 1);
        next = entry->previous;
    }
    if (call_is_scan(operation->call_value)) {
        ordered_answer_scan(&entries, &collectives->outgoing_answers);
    } else {
        ordered_answer_unscoped(&entries, &collectives->outgoing_answers);
    }
    vector_free(&entries);
}

void collectives_conclude(struct collectives *collectives)
{
    for (uint32_t number = 0; number < collectives->groups->count; number++) {
        const struct group *group = &collectives->groups->all[number];

        for (uint64_t turn = group->own_delegate; turn < collectives->series[number].turns;
             turn += group->delegates.count) {
            struct summary whole = {number, turn,
                                    *collectives_operation(collectives, number, turn)};

            group_tell_others(group, &collectives->outgoing_summaries, &whole);
            if (whole.operation.last_entry != 0) {
                answer_entries(collectives, &whole.operation);
            }
        }
    }
    paged_array_free(&collectives->entries);
}

void collectives_take_whole(void *context, const void *notice)
{
    const struct summary *whole = notice;

    *collectives_operation(context, (uint32_t)whole->group, whole->turn) = whole->operation;
}

void collectives_take_answer(void *context, const void *notice)
{
    struct collectives *collectives = context;
    const struct ordered_answer *answer = notice;

    *(struct ordered_answer *)paged_array_at(&collectives->answers, answer->number) = *answer;
}

/* Calls of different turns cannot overlap if they synchronise. So such an operation that does
 * overlap bears out all the turns up to it, and one that does not ends the trust.
 */
static uint64_t count_trusted_turns(struct collectives *collectives, uint32_t group,
                                    bool may_lack_calls)
{
    uint64_t turns = collectives->series[group].turns;
    uint64_t borne_out = 0;
    bool has_slipped = false;

    for (uint64_t turn = 0; turn < turns; turn++) {
        const struct operation *operation = collectives_operation(collectives, group, turn);

        if (!collectives_is_sound(collectives, group, operation)) {
            return borne_out;
        }
        if (call_synchronises(operation->call_value)) {
            has_slipped |= !operation_overlaps(operation);
            borne_out = has_slipped ? borne_out : turn + 1;
        }
    }
    return may_lack_calls ? borne_out : turns;
}

void collectives_judge(struct collectives *collectives, bool may_lack_calls)
{
    for (uint32_t group = 0; group < collectives->groups->count; group++) {
        collectives->series[group].trusted_turns =
            count_trusted_turns(collectives, group, may_lack_calls);
    }
}
