#include "reduce/profile/route.h"

#include "base/integers.h"
#include "base/memory.h"
#include "base/packing.h"
#include "reduce/profile/plan.h"

enum {
    ROUND_DIVISOR = 32,     /* of --memory */
    LARGEST_ROUND = 1 << 22 /* more would only touch more fresh memory */
};

/* A message is pieces, each followed by its cells. */
struct arrivals {
    struct pieces *pieces;
    struct vector message;
};

static void keep_message(struct arrivals *arrivals)
{
    for (struct unpacker packed = unpacker_of(&arrivals->message); unpacker_has_more(&packed);) {
        struct piece piece;

        unpack_bytes(&packed, &piece, sizeof piece);
        pieces_add(arrivals->pieces, piece.group, piece.order, (const void *)packed.next,
                   piece.count);
        packed.next += piece.count * sizeof(struct cell);
    }
    arrivals->message.count = 0;
}

static void *make_room(void *context, int source, size_t size)
{
    struct arrivals *arrivals = context;

    (void)source;
    keep_message(arrivals);
    return vector_extend(&arrivals->message, size);
}

static uint32_t *deal_groups(const struct vector *weights, int workers)
{
    const uint64_t *items = weights->items;
    uint32_t *owners = allocate(weights->count, sizeof *owners);
    uint64_t total = 0;
    uint64_t before = 0;

    for (size_t i = 0; i < weights->count; i++) {
        total += items[i];
    }
    for (size_t i = 0; i < weights->count; i++) {
        owners[i] = owner_by_weight(before, items[i], total, workers);
        before += items[i];
    }
    return owners;
}

/* Moves the pieces that other workers own from the list to `leaving`. */
static void set_aside(struct pieces *pieces, const uint32_t *owners, int worker,
                      struct vector *leaving)
{
    struct piece *list = pieces->list.items;
    size_t kept = 0;

    for (size_t i = 0; i < pieces->list.count; i++) {
        if (owners[list[i].group] == (uint32_t)worker) {
            list[kept++] = list[i];
        } else {
            vector_append(leaving, &list[i], 1);
        }
    }
    pieces->list.count = kept;
}

/* Packs pieces from number `next` on, which are in the order of their owners. Returns the number
 * of the first one left.
 */
static size_t pack_round(struct job *job, struct pieces *pieces, const struct vector *leaving,
                         size_t next, const uint32_t *owners, struct vector *bytes,
                         struct span *outgoing)
{
    size_t budget = smaller(job->options->memory / ROUND_DIVISOR, LARGEST_ROUND);
    int workers = team_size(job->team);

    bytes->count = 0;
    memset(outgoing, 0, (size_t)workers * sizeof *outgoing);
    for (; next < leaving->count && bytes->count < budget; next++) {
        const struct piece *piece = vector_at(leaving, next);
        size_t size = piece->count * sizeof(struct cell);

        vector_append(bytes, piece, sizeof *piece);
        vector_append(bytes, pieces_read(pieces, piece), size);
        outgoing[owners[piece->group]].size += sizeof *piece + size;
    }

    size_t offset = 0;
    for (int worker = 0; worker < workers && offset < bytes->count; worker++) {
        outgoing[worker].bytes = vector_at(bytes, offset);
        offset += outgoing[worker].size;
    }
    return next;
}

bool profile_route(struct job *job, struct pieces *pieces, const struct vector *weights,
                   struct error *error)
{
    struct team *team = job->team;
    uint32_t *owners = deal_groups(weights, team_size(team));
    struct span *outgoing = allocate((size_t)team_size(team), sizeof *outgoing);
    struct arrivals arrivals = {pieces, VECTOR_OF(char)};
    struct vector leaving = VECTOR_OF(struct piece);
    struct vector bytes = VECTOR_OF(char);

    provenance_enter(&job->provenance, "route");
    pieces_sort(pieces);
    set_aside(pieces, owners, team_worker(team), &leaving);
    for (size_t next = 0; team_combine_one(team, TEAM_MAX, next < leaving.count) > 0;) {
        next = pack_round(job, pieces, &leaving, next, owners, &bytes, outgoing);
        job->provenance.received_bytes += team_exchange(team, outgoing, make_room, &arrivals);
        keep_message(&arrivals);
    }
    pieces_sort(pieces);

    vector_free(&bytes);
    vector_free(&leaving);
    vector_free(&arrivals.message);
    free(outgoing);
    free(owners);
    return team_agree(team, spool_check(pieces->spool, error), error);
}
