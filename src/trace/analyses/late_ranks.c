#include "trace/analyses/late_ranks.h"

#include "base/integers.h"
#include "trace/analyses/totals.h"

struct late_ranks late_ranks_make(void)
{
    return (struct late_ranks){MAP_OF(struct lateness, struct rank_and_call)};
}

void late_ranks_free(struct late_ranks *ranks)
{
    map_free(&ranks->parts);
}

void late_ranks_add(struct late_ranks *ranks, const struct lateness *more)
{
    struct lateness *part = MAP_ENTER(&ranks->parts, &more->key);

    part->waited += more->waited;
    part->caused = saturating_add(part->caused, more->caused);
}

/* By rank, and then the call in which it causes most first. */
static int compare_parts(const void *left, const void *right)
{
    const struct lateness *a = left;
    const struct lateness *b = right;
    int orders[] = {
        THREE_WAY(a->key.rank, b->key.rank),
        THREE_WAY(b->caused, a->caused),
        THREE_WAY(a->key.type, b->key.type),
        THREE_WAY(a->key.value, b->key.value),
    };

    return first_difference(orders, COUNT_OF(orders));
}

void late_ranks_post(struct late_ranks *ranks, const struct labels *labels, struct outbox *outbox)
{
    struct table table = table_make(&late_ranks_table);
    const struct lateness *parts = ranks->parts.entries.items;
    size_t count = ranks->parts.entries.count;

    map_sort(&ranks->parts, compare_parts);
    for (size_t next = 0; next < count;) {
        const struct lateness *worst = &parts[next];
        uint64_t waited = 0;
        uint64_t caused = 0;

        for (; next < count && parts[next].key.rank == worst->key.rank; next++) {
            waited += parts[next].waited;
            caused = saturating_add(caused, parts[next].caused);
        }
        *(struct late_rank_row *)vector_push(&table.rows) = (struct late_rank_row){
            .rank = (int32_t)worst->key.rank,
            .waited_ns = table_sum(waited),
            .caused_ns = table_sum(caused),
            .call = caused > 0 ? labels_value(labels, worst->key.type, worst->key.value) : "",
            .call_caused_ns = table_sum(worst->caused),
        };
    }
    outbox_take(outbox, &table, NO_RANK);
    table_free(&table);
}
