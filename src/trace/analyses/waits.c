#include "trace/analyses/waits.h"

#include "base/integers.h"
#include "trace/analyses/totals.h"

/* Any rank may be the last in some collective, and the table must not grow as ranks squared. */
enum {
    MOST_PARTNERS = 64,
    OTHER_PARTNERS = -1,
};

struct partner_count {
    struct waiting_call key;
    uint32_t count;
};

struct wait_key {
    struct waiting_call caller;
    int32_t late_rank;
};

struct wait {
    struct wait_key key;
    uint64_t count;
    uint64_t time;
    uint64_t longest;
};

struct rank_waits {
    uint64_t rank;
    uint64_t waited;
    uint64_t caused;
};

struct waits waits_make(void)
{
    return (struct waits){
        .by_partner = MAP_OF(struct wait, struct wait_key),
        .partner_counts = MAP_OF(struct partner_count, struct waiting_call),
        .by_rank = MAP_OF(struct rank_waits, uint64_t),
    };
}

void waits_free(struct waits *waits)
{
    map_free(&waits->by_partner);
    map_free(&waits->partner_counts);
    map_free(&waits->by_rank);
}

static void add_to_rank(struct waits *waits, struct rank_waits more)
{
    struct rank_waits *rank = map_enter(&waits->by_rank, &more.rank, NULL);

    rank->waited += more.waited;
    rank->caused = saturating_add(rank->caused, more.caused);
}

/* A partner that gets no row of its own is charged at once, and the others when they are posted. */
static struct wait *enter_partner(struct waits *waits, struct wait_key key, uint64_t time)
{
    struct partner_count *partners = map_enter(&waits->partner_counts, &key.caller, NULL);

    if (key.late_rank != OTHER_PARTNERS && partners->count == MOST_PARTNERS) {
        add_to_rank(waits, (struct rank_waits){.rank = (uint64_t)key.late_rank, .caused = time});
        key.late_rank = OTHER_PARTNERS;
    }
    partners->count += key.late_rank != OTHER_PARTNERS;
    return map_enter(&waits->by_partner, &key, NULL);
}

static inline void add_wait(struct waits *waits, struct wait more)
{
    struct wait *wait = MAP_FIND(&waits->by_partner, &more.key);

    if (UNLIKELY(wait == NULL)) {
        wait = enter_partner(waits, more.key, more.time);
    }
    wait->count += more.count;
    wait->time += more.time;
    wait->longest = larger(wait->longest, more.longest);
}

void waits_add(struct waits *waits, struct waiting_call call, uint32_t late_rank, uint64_t time)
{
    if (time > 0) {
        add_wait(waits, (struct wait){{call, (int32_t)late_rank}, 1, time, time});
    }
}

void waits_pack(const struct waits *waits, struct vector *bytes)
{
    pack_number(bytes, waits->by_partner.entries.count);
    pack_items(bytes, &waits->by_partner.entries);
    pack_items(bytes, &waits->by_rank.entries);
}

void waits_merge(struct waits *waits, struct unpacker *bytes)
{
    for (uint64_t count = unpack_number(bytes); count > 0; count--) {
        struct wait wait;
        unpack_bytes(bytes, &wait, sizeof wait);
        add_wait(waits, wait);
    }
    while (unpacker_has_more(bytes)) {
        struct rank_waits rank;
        unpack_bytes(bytes, &rank, sizeof rank);
        add_to_rank(waits, rank);
    }
}

/* By rank, and then the longest first. */
static int compare_waits(const void *left, const void *right)
{
    const struct wait *a = left;
    const struct wait *b = right;
    int orders[] = {
        THREE_WAY(a->key.caller.rank, b->key.caller.rank),
        THREE_WAY(b->time, a->time),
        THREE_WAY(a->key.caller.type, b->key.caller.type),
        THREE_WAY(a->key.caller.value, b->key.caller.value),
        THREE_WAY(a->key.late_rank, b->key.late_rank),
    };

    return first_difference(orders, COUNT_OF(orders));
}

static void post_late_ranks(struct waits *waits, struct outbox *outbox)
{
    struct table table = table_make(&late_ranks_table);

    for (size_t i = 0; i < waits->by_partner.entries.count; i++) {
        const struct wait *wait = vector_at(&waits->by_partner.entries, i);

        add_to_rank(waits,
                    (struct rank_waits){.rank = wait->key.caller.rank, .waited = wait->time});
        if (wait->key.late_rank != OTHER_PARTNERS) {
            add_to_rank(waits, (struct rank_waits){.rank = (uint64_t)wait->key.late_rank,
                                                   .caused = wait->time});
        }
    }
    map_sort(&waits->by_rank, compare_leading_words);
    for (size_t i = 0; i < waits->by_rank.entries.count; i++) {
        const struct rank_waits *rank = vector_at(&waits->by_rank.entries, i);
        struct late_rank_row row = {(int32_t)rank->rank, table_sum(rank->waited),
                                    table_sum(rank->caused)};
        vector_append(&table.rows, &row, 1);
    }
    outbox_take(outbox, &table, NO_RANK);
    table_free(&table);
}

void waits_post(struct waits *waits, const struct labels *labels, struct outbox *outbox)
{
    struct table table = table_make(&waits_table);
    const struct wait *sorted = waits->by_partner.entries.items;
    size_t count = waits->by_partner.entries.count;

    map_sort(&waits->by_partner, compare_waits);
    for (size_t i = 0; i < count; i++) {
        struct waiting_call caller = sorted[i].key.caller;
        struct wait_row row = {labels_value(labels, caller.type, caller.value),
                               sorted[i].key.late_rank, (int64_t)sorted[i].count,
                               table_sum(sorted[i].time), table_sum(sorted[i].longest)};

        vector_append(&table.rows, &row, 1);
        if (i + 1 == count || sorted[i + 1].key.caller.rank != caller.rank) {
            outbox_take(outbox, &table, (int32_t)caller.rank);
        }
    }
    table_free(&table);
    post_late_ranks(waits, outbox);
}
