#include "trace/records/phases.h"

#include "base/memory.h"

enum {
    PIECE_SIZE = 1 << 16
};

/* In packed phases, stands for an iteration's end where a loop's start and marker follow. */
#define LOOP_FOLLOWS UINT64_MAX

struct phases phases_make(size_t budget, const char *scratch)
{
    struct storage *storage = allocate(1, sizeof *storage);

    storage->memory = budget;
    storage->scratch = scratch;
    return (struct phases){
        .list = VECTOR_OF(struct phase),
        .tiles = tiling_make(storage),
        .storage = storage,
    };
}

uint64_t phases_free(struct phases *phases)
{
    vector_free(&phases->list);
    tiling_free(&phases->tiles);
    arena_free(&phases->texts);

    uint64_t spilled_bytes = phases->storage->spilled_bytes;
    free(phases->storage);
    return spilled_bytes;
}

bool phases_check(const struct phases *phases, struct error *error)
{
    struct spool *file = phases->tiles.tiles.file;

    if (phases->storage->has_failed) {
        *error = phases->storage->failure;
        return false;
    }
    return file == NULL || spool_check(file, error);
}

static void begin_phase(struct phases *phases, const char *marker)
{
    *(struct phase *)vector_push(&phases->list) = (struct phase){
        .span = {phases->tiles.end, phases->tiles.end},
        .first_tile = phases->tiles.count,
        .marker = arena_duplicate(&phases->texts, marker),
    };
}

static struct phase *extend_phase(struct phases *phases, uint64_t end)
{
    struct phase *phase = vector_last(&phases->list);

    tiling_add(&phases->tiles, end);
    phase->span.end = phases->tiles.end;
    return phase;
}

void phases_begin_loop(struct phases *phases, uint64_t start, const char *marker)
{
    if (start > phases->tiles.end) {
        begin_phase(phases, "");
        extend_phase(phases, start);
    }
    begin_phase(phases, marker);
}

void phases_end_iteration(struct phases *phases, uint64_t end)
{
    extend_phase(phases, end)->iterations++;
}

void phases_finish(struct phases *phases, uint64_t duration)
{
    if (duration > phases->tiles.end || phases->list.count == 0) {
        begin_phase(phases, "");
        extend_phase(phases, duration);
    }
}

const struct phase *phases_main_loop(const struct phases *phases)
{
    const struct phase *longest = NULL;
    uint64_t length = 0;

    for (size_t i = 0; i < phases->list.count; i++) {
        const struct phase *phase = vector_at(&phases->list, i);
        if (phase->iterations > 0 &&
            (longest == NULL || phase->span.end - phase->span.start > length)) {
            longest = phase;
            length = phase->span.end - phase->span.start;
        }
    }
    return longest;
}

void phases_pack(struct phases *phases, uint64_t *next_tile, struct vector *bytes)
{
    for (size_t i = 0; i < phases->list.count; i++) {
        const struct phase *loop = vector_at(&phases->list, i);

        for (uint64_t tile = larger(*next_tile, loop->first_tile);
             tile < loop->first_tile + loop->iterations && bytes->count < PIECE_SIZE; tile++) {
            if (tile == loop->first_tile) {
                pack_number(bytes, LOOP_FOLLOWS);
                pack_number(bytes, loop->span.start);
                pack_text(bytes, loop->marker);
            }
            pack_number(bytes, tiling_at(&phases->tiles, tile)->end);
            *next_tile = tile + 1;
        }
    }
}

void phases_add_packed(struct phases *phases, const struct vector *bytes)
{
    for (struct unpacker packed = unpacker_of(bytes); unpacker_has_more(&packed);) {
        uint64_t end = unpack_number(&packed);

        if (end == LOOP_FOLLOWS) {
            uint64_t start = unpack_number(&packed);
            phases_begin_loop(phases, start, unpack_text(&packed));
        } else {
            phases_end_iteration(phases, end);
        }
    }
}
