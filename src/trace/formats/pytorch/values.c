#include "trace/formats/pytorch/values.h"

#include "base/memory.h"
#include "base/packing.h"
#include "trace/records/gpu_recorder.h"

enum {
    NAME_BLOCK = 1
};

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static struct vector pack_sorted(const struct string_set *names)
{
    struct vector sorted = VECTOR_OF(const char *);
    struct vector packed = VECTOR_OF(char);

    for (uint32_t i = 0; i < names->count; i++) {
        *(const char **)vector_push(&sorted) = string_set_text(names, i);
    }
    vector_sort(&sorted, compare_texts);
    for (size_t i = 0; i < sorted.count; i++) {
        pack_text(&packed, *(const char **)vector_at(&sorted, i));
    }
    vector_free(&sorted);
    return packed;
}

/* Both are sorted and packed, and `names` becomes their union. */
static void unite(struct vector *names, const struct vector *more_names)
{
    struct vector united = VECTOR_OF(char);
    struct unpacker left = unpacker_of(names);
    struct unpacker right = unpacker_of(more_names);

    while (unpacker_has_more(&left) && unpacker_has_more(&right)) {
        int order = strcmp(left.next, right.next);

        if (order == 0) {
            unpack_text(&right);
        }
        pack_text(&united, unpack_text(order <= 0 ? &left : &right));
    }
    vector_append(&united, left.next, (size_t)(left.end - left.next));
    vector_append(&united, right.next, (size_t)(right.end - right.next));
    vector_free(names);
    *names = united;
}

/* Up a binomial tree. All ranks have much the same names, of which a kernel's may take kilobytes,
 * so a gather would bring worker 0 a copy for every worker.
 */
static void unite_on_leader(struct team *team, struct vector *names)
{
    int worker = team_worker(team);

    for (int step = 1; step < team_size(team); step *= 2) {
        if (worker & step) {
            team_send(team, worker - step, names->items, names->count);
            return;
        }
        if (worker + step < team_size(team)) {
            struct vector received = VECTOR_OF(char);

            team_receive(team, worker + step, &received);
            unite(names, &received);
            vector_free(&received);
        }
    }
}

uint32_t *values_agree(struct team *team, const struct string_set *own_names, struct labels *labels)
{
    static const uint32_t types[] = {EVENT_USER_FUNCTION, EVENT_CUDA_CALL, EVENT_KERNEL,
                                     EVENT_COPY};
    uint32_t *values = allocate(own_names->count, sizeof *values);
    struct vector names = pack_sorted(own_names);

    unite_on_leader(team, &names);
    team_broadcast(team, &names);

    struct unpacker packed = unpacker_of(&names);
    for (uint32_t value = 1; unpacker_has_more(&packed); value++) {
        const char *name = unpack_text(&packed);
        uint32_t own = 0;

        labels_set_value(labels, NAME_BLOCK, value, name);
        if (string_set_find(own_names, name, strlen(name), &own)) {
            values[own] = value;
        }
    }
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        labels_share_values(labels, types[i], NAME_BLOCK);
    }
    vector_free(&names);
    return values;
}
