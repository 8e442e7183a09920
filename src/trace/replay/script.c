#include "trace/replay/script.h"

enum {
    SCRIPT_DIVISOR = 4
};

struct script script_make(struct storage *storage)
{
    struct spool *spool = storage_create_spool(storage, SCRIPT_DIVISOR);

    return (struct script){
        .storage = storage,
        .spool = spool,
        .parts = VECTOR_OF(struct part),
        .wholes = VECTOR_OF(struct part),
        .writer = step_writer_make(spool),
    };
}

void script_free(struct script *script)
{
    storage_destroy_spool(script->storage, script->spool);
    vector_free(&script->parts);
    vector_free(&script->wholes);
    step_writer_free(&script->writer);
}

/* Only one group's operations are sure to come in the same order on all ranks. */
static uint32_t busiest_group_of_all(const struct collectives *collectives)
{
    const struct rank_groups *groups = collectives->groups;
    uint32_t busiest = GROUP_OF_INIT;

    for (uint32_t group = 0; group < groups->count; group++) {
        if (groups->all[group].size == groups->application->live_rank_count &&
            collectives->series[group].turns > collectives->series[busiest].turns) {
            busiest = group;
        }
    }
    return busiest;
}

void script_choose_stretches(struct collectives *collectives, uint64_t most)
{
    uint32_t group = busiest_group_of_all(collectives);
    uint64_t turns = collectives->series[group].trusted_turns;
    uint64_t spacing = turns / most + 1;

    for (uint64_t turn = spacing - 1; turn < turns;) {
        struct operation *operation = collectives_operation(collectives, group, turn);

        operation->ends_stretch =
            !operation->is_passed && (!group_is_unscoped(group) || operation_overlaps(operation));
        turn += operation->ends_stretch ? spacing : 1;
    }
}

/* Until the rank ends, a part's `blocks` are those before it. */
static void begin_part(struct script *script, struct part part)
{
    if (script->writer.block_count == BLOCK_STEPS) {
        step_writer_flush(&script->writer);
    }
    script->part = part;
    script->part.blocks = script->writer.written;
    script->part.skipped = script->writer.block_count;
}

static void end_part(struct script *script, uint64_t compute)
{
    struct part *part = &script->part;

    part->count = script->writer.written.count + script->writer.block_count - part->blocks.count -
                  part->skipped;
    part->last_compute = compute;
    vector_append(&script->parts, part, 1);
}

void script_begin_rank(struct script *script, uint32_t rank)
{
    script->first_part = script->parts.count;
    step_writer_begin(&script->writer);
    begin_part(script, (struct part){.rank = rank});
}

void script_end_stretch(struct script *script, const struct step *last)
{
    end_part(script, last->compute);
    begin_part(script, (struct part){.rank = script->part.rank,
                                     .stretch = script->part.stretch + 1,
                                     .start = last->start,
                                     .first_compute = last->compute});
}

void script_end_rank(struct script *script, uint64_t compute)
{
    end_part(script, compute);
    step_writer_flush(&script->writer);

    struct packed_records all = script->writer.written;
    struct part whole = {
        .rank = script->part.rank, .blocks = all, .count = all.count, .last_compute = compute};
    vector_append(&script->wholes, &whole, 1);

    for (size_t i = script->first_part; i < script->parts.count; i++) {
        struct packed_records *blocks = &((struct part *)vector_at(&script->parts, i))->blocks;
        *blocks = (struct packed_records){all.offset + blocks->size, all.size - blocks->size,
                                          all.count - blocks->count};
    }
}
