#include "trace/analyses/waits.h"

#include "base/integers.h"
#include "trace/analyses/totals.h"

/* Any rank may be the last in some collective, and the table must not grow as ranks squared. */
enum {
    MOST_PARTNERS = 64,
    OTHER_PARTNERS = -1,
};

struct partner_count {
    struct rank_and_call key;
    uint32_t count;
};

struct wait_key {
    struct rank_and_call caller;
    int32_t late_rank;
};

struct wait {
    struct wait_key key;
    uint64_t count;
    uint64_t time;
    uint64_t longest;
};

struct waits waits_make(void)
{
    return (struct waits){
        .by_partner = MAP_OF(struct wait, struct wait_key),
        .partner_counts = MAP_OF(struct partner_count, struct rank_and_call),
        .rows = table_make(&waits_table),
        .late_ranks = late_ranks_make(),
    };
}

static void forget_rank(struct waits *waits)
{
    map_free(&waits->by_partner);
    map_free(&waits->partner_counts);
}

void waits_free(struct waits *waits)
{
    forget_rank(waits);
    table_free(&waits->rows);
    late_ranks_free(&waits->late_ranks);
}

static void charge(struct waits *waits, struct wait_key key, uint64_t time)
{
    struct rank_and_call late = {(uint32_t)key.late_rank, key.caller.type, key.caller.value};

    late_ranks_add(&waits->late_ranks, &(struct lateness){.key = late, .caused = time});
}

/* A partner that gets no row of its own is charged at once, and the others when they are posted. */
static struct wait *enter_partner(struct waits *waits, struct wait_key key, uint64_t time)
{
    struct partner_count *partners = MAP_ENTER(&waits->partner_counts, &key.caller);

    if (key.late_rank != OTHER_PARTNERS && partners->count == MOST_PARTNERS) {
        charge(waits, key, time);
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

void waits_add(struct waits *waits, struct rank_and_call call, uint32_t late_rank, uint64_t time)
{
    if (time > 0 && late_rank != call.rank) {
        add_wait(waits, (struct wait){{call, (int32_t)late_rank}, 1, time, time});
    }
}

struct saved_waits waits_save(struct waits *waits, struct spool *spool)
{
    struct saved_waits saved = {spool_size(spool), waits->by_partner.entries.count};

    spool_append(spool, waits->by_partner.entries.items, saved.count * sizeof(struct wait));
    forget_rank(waits);
    return saved;
}

void waits_restore(struct waits *waits, struct spool *spool, struct saved_waits saved)
{
    for (uint64_t i = 0; i < saved.count; i++) {
        struct wait wait;
        spool_read(spool, saved.offset + i * sizeof wait, sizeof wait, &wait);
        add_wait(waits, wait);
    }
}

/* The longest first. */
static int compare_waits(const void *left, const void *right)
{
    const struct wait *a = left;
    const struct wait *b = right;
    int orders[] = {
        THREE_WAY(b->time, a->time),
        THREE_WAY(a->key.caller.type, b->key.caller.type),
        THREE_WAY(a->key.caller.value, b->key.caller.value),
        THREE_WAY(a->key.late_rank, b->key.late_rank),
    };

    return first_difference(orders, COUNT_OF(orders));
}

void waits_post(struct waits *waits, const struct labels *labels, struct outbox *outbox)
{
    struct vector *entries = &waits->by_partner.entries;
    int32_t rank = NO_RANK;

    vector_sort(entries, compare_waits);
    for (size_t i = 0; i < entries->count; i++) {
        const struct wait *wait = vector_at(entries, i);
        struct rank_and_call caller = wait->key.caller;
        struct wait_row row = {labels_value(labels, caller.type, caller.value), wait->key.late_rank,
                               (int64_t)wait->count, table_sum(wait->time),
                               table_sum(wait->longest)};

        rank = (int32_t)caller.rank;
        vector_append(&waits->rows.rows, &row, 1);
        late_ranks_add(&waits->late_ranks, &(struct lateness){.key = caller, .waited = wait->time});
        if (wait->key.late_rank != OTHER_PARTNERS) {
            charge(waits, wait->key, wait->time);
        }
    }
    outbox_take(outbox, &waits->rows, rank);
    forget_rank(waits);
}
