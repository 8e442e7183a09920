#include "trace/analyses/code_totals.h"

#include "tables/code_tables.h"

struct tally {
    uint64_t count;
    uint64_t live_time;
};

struct work {
    uint64_t time;
    struct tally instructions;
    struct tally cycles;
};

struct code_total {
    struct code_key key;
    uint64_t number;
    struct work work;
    struct work slowest; /* of one thread */
    uint32_t slowest_rank;
    uint32_t slowest_thread;
    double min_ipc; /* both 0 until a rank has an IPC */
    double max_ipc;
    uint64_t min_ipc_rank;
};

struct counter_key {
    struct code_key code;
    uint64_t type;
};

struct counter_total {
    struct counter_key key;
    struct tally tally;

    /* Of the ranks' counts, each scaled to all of its time. */
    uint64_t scaled_sum;
    uint64_t scaled_min;
    struct rank_spread ranks;
};

struct code_totals code_totals_make(void)
{
    return (struct code_totals){
        .codes = MAP_OF(struct code_total, struct code_key),
        .counters = MAP_OF(struct counter_total, struct counter_key),
    };
}

void code_totals_free(struct code_totals *totals)
{
    map_free(&totals->codes);
    map_free(&totals->counters);
    totals->thread_count = 0;
}

static void add_tally(struct tally *tally, struct tally more)
{
    tally->count = saturating_add(tally->count, more.count);
    tally->live_time = saturating_add(tally->live_time, more.live_time);
}

static void add_code(struct code_totals *totals, const struct code_total *later)
{
    struct code_total *total = MAP_ENTER(&totals->codes, &later->key);

    total->number = later->number;
    total->work.time = saturating_add(total->work.time, later->work.time);
    add_tally(&total->work.instructions, later->work.instructions);
    add_tally(&total->work.cycles, later->work.cycles);
    if (later->slowest.time > total->slowest.time) {
        total->slowest = later->slowest;
        total->slowest_rank = later->slowest_rank;
        total->slowest_thread = later->slowest_thread;
    }
    if (later->min_ipc > 0 && (total->min_ipc == 0 || later->min_ipc < total->min_ipc)) {
        total->min_ipc = later->min_ipc;
        total->min_ipc_rank = later->min_ipc_rank;
    }
    total->max_ipc = fmax(total->max_ipc, later->max_ipc);
}

static void add_counter(struct code_totals *totals, const struct counter_total *later)
{
    struct counter_total *total = MAP_ENTER(&totals->counters, &later->key);

    add_tally(&total->tally, later->tally);
    if (later->ranks.count > 0) {
        total->scaled_sum = saturating_add(total->scaled_sum, later->scaled_sum);
        total->scaled_min = total->ranks.count > 0 ? smaller(total->scaled_min, later->scaled_min)
                                                   : later->scaled_min;
        rank_spread_add(&total->ranks, later->ranks);
    }
}

void code_totals_add_span(struct code_totals *rank, struct code_key key,
                          const struct span_counters *counters, size_t span,
                          const struct place *place)
{
    const struct meanings *meanings = &counters->trace->meanings;
    struct work work = {.time = ((const struct span_time *)counters->times.items)[span].total};

    if (work.time == 0) {
        return;
    }
    for (size_t i = 0; i < counters->by_type.entries.count; i++) {
        const struct span_counter *counter = vector_at(&counters->by_type.entries, i);
        const struct span_cell *cell = vector_at(&counter->cells, span);
        struct tally tally = {cell->count, cell->live_time};

        if (tally.count > 0 || tally.live_time > 0) {
            add_counter(rank, &(struct counter_total){.key = {key, counter->type}, .tally = tally});
        }
        if (counter->type == meanings->instructions) {
            work.instructions = tally;
        } else if (counter->type == meanings->cycles) {
            work.cycles = tally;
        }
    }
    add_code(rank, &(struct code_total){key, key.words[0], work, work, place->rank, place->thread,
                                        0, 0, 0});
}

static struct rates rates_of_work(struct work work)
{
    struct thread_row row = {
        .useful_ns = table_sum(work.time),
        .useful_instructions = table_sum(work.instructions.count),
        .useful_cycles = table_sum(work.cycles.count),
        .instructions_live_ns = table_sum(work.instructions.live_time),
        .cycles_live_ns = table_sum(work.cycles.live_time),
    };

    return rates_of(&row, 1);
}

/* Garbage stays garbage, since no counter is live for longer than `time`. */
static uint64_t scale_to(uint64_t time, struct tally tally)
{
    uint128 scaled = (uint128)tally.count * time / tally.live_time;

    return scaled < UINT64_MAX ? (uint64_t)scaled : UINT64_MAX;
}

void code_totals_add_rank(struct code_totals *trace, struct code_totals *rank, uint32_t number)
{
    for (size_t i = 0; i < rank->codes.entries.count; i++) {
        struct code_total *code = vector_at(&rank->codes.entries, i);
        double ipc = rates_of_work(code->work).ipc;

        code->min_ipc = isnan(ipc) ? 0 : ipc;
        code->max_ipc = code->min_ipc;
        code->min_ipc_rank = number;
        add_code(trace, code);
    }
    for (size_t i = 0; i < rank->counters.entries.count; i++) {
        struct counter_total *counter = vector_at(&rank->counters.entries, i);
        const struct code_total *code = MAP_FIND(&rank->codes, &counter->key.code);

        if (counter->tally.live_time > 0) {
            counter->scaled_sum = scale_to(code->work.time, counter->tally);
            counter->scaled_min = counter->scaled_sum;
            counter->ranks = (struct rank_spread){counter->scaled_sum, number, 1};
        }
        add_counter(trace, counter);
    }
    trace->thread_count += rank->thread_count;
    code_totals_free(rank);
}

void code_totals_pack(struct code_totals *totals, struct vector *bytes)
{
    pack_number(bytes, totals->thread_count);
    pack_number(bytes, totals->codes.entries.count);
    pack_items(bytes, &totals->codes.entries);
    pack_number(bytes, totals->counters.entries.count);
    pack_items(bytes, &totals->counters.entries);
    code_totals_free(totals);
}

void code_totals_merge(struct code_totals *totals, struct unpacker *bytes)
{
    totals->thread_count += unpack_number(bytes);
    for (uint64_t left = unpack_number(bytes); left > 0; left--) {
        struct code_total code;
        unpack_bytes(bytes, &code, sizeof code);
        add_code(totals, &code);
    }
    for (uint64_t left = unpack_number(bytes); left > 0; left--) {
        struct counter_total counter;
        unpack_bytes(bytes, &counter, sizeof counter);
        add_counter(totals, &counter);
    }
}

struct rates code_totals_rates(const struct code_totals *totals, struct code_key key)
{
    const struct code_total *code = map_find(&totals->codes, &key);

    return rates_of_work(code != NULL ? code->work : (struct work){0});
}

void code_totals_number(struct code_totals *trace, struct code_key key, uint64_t number)
{
    struct code_total *code = map_find(&trace->codes, &key);

    if (code != NULL) {
        code->number = number;
    }
}

static struct code_counter_row counter_row_of(const struct code_totals *trace,
                                              const struct counter_total *total,
                                              const struct labels *labels)
{
    const struct code_total *code = map_find(&trace->codes, &total->key.code);
    bool has_spread = total->ranks.count > 0 && total->scaled_sum <= INT64_MAX;

    return (struct code_counter_row){
        .code = code->number,
        .type = (int64_t)total->key.type,
        .name = labels_type(labels, (uint32_t)total->key.type),
        .count = table_sum(total->tally.count),
        .live_ns = table_sum(total->tally.live_time),
        .ranks = (int32_t)total->ranks.count,
        .min_rank_count = table_sum(total->scaled_min),
        .max_rank_count = table_sum(total->ranks.max),
        .max_rank = (int32_t)total->ranks.max_rank,
        .rank_balance =
            has_spread ? rank_spread_balance(&total->ranks, total->scaled_sum, total->ranks.count)
                       : NAN,
    };
}

static struct code_rate_row rate_row_of(const struct code_total *total, uint64_t thread_count)
{
    struct rates all = rates_of_work(total->work);
    struct rates slowest = rates_of_work(total->slowest);
    bool has_range = total->min_ipc > 0;

    return (struct code_rate_row){
        .code = total->number,
        .instructions = all.instructions,
        .cycles = all.cycles,
        .ipc = all.ipc,
        .frequency_ghz = all.gigahertz,
        .min_ipc = has_range ? total->min_ipc : NAN,
        .max_ipc = has_range ? total->max_ipc : NAN,
        .min_ipc_rank = has_range ? (int32_t)total->min_ipc_rank : -1,
        .slowest_rank = (int32_t)total->slowest_rank,
        .slowest_thread = (int32_t)total->slowest_thread,
        .slowest_instructions = slowest.instructions * (double)thread_count / all.instructions,
        .slowest_ipc = slowest.ipc / all.ipc,
        .slowest_frequency = slowest.gigahertz / all.gigahertz,
    };
}

static int compare_counter_rows(const void *left, const void *right)
{
    const struct code_counter_row *a = left;
    const struct code_counter_row *b = right;

    return a->code != b->code ? THREE_WAY(a->code, b->code) : THREE_WAY(a->type, b->type);
}

void code_totals_post(const struct code_totals *trace, const struct analysis_setup *setup,
                      const struct table_spec *counters_spec, const struct table_spec *rates_spec)
{
    struct table counters = table_make(counters_spec);
    struct table rates = table_make(rates_spec);

    for (size_t i = 0; i < trace->counters.entries.count; i++) {
        *(struct code_counter_row *)vector_push(&counters.rows) =
            counter_row_of(trace, vector_at(&trace->counters.entries, i), &setup->trace->labels);
    }
    for (size_t i = 0; i < trace->codes.entries.count; i++) {
        *(struct code_rate_row *)vector_push(&rates.rows) =
            rate_row_of(vector_at(&trace->codes.entries, i), trace->thread_count);
    }
    vector_sort(&counters.rows, compare_counter_rows);
    vector_sort(&rates.rows, compare_leading_words);
    output_post(setup->output, &counters, NULL);
    output_post(setup->output, &rates, NULL);
    table_free(&counters);
    table_free(&rates);
}
