/* Useful time of a rank's first thread, by the MPI call site that ends it: `bursts`, /sites,
 * and the sites' counters and burst lengths.
 *
 * A call gets the useful time between the start of the call before it and its own start. What
 * follows the last call is given to a site named "(end)", so that the sites add up to useful_ns.
 */
#include "base/memory.h"
#include "tables/code_tables.h"
#include "trace/analyses/code_totals.h"
#include "trace/analyses/site_counters.h"

/* Bin n begins at 2^n ns. The last, from 20 hours, has no end. */
enum {
    LENGTH_BINS = 47,
    RECENT_SITE_BITS = 9,
};

/* All zero for the end. */
struct site_key {
    uint64_t type;
    uint64_t value;
    uint64_t caller;
    uint64_t caller_line;
};

struct site {
    struct site_key key;
    uint64_t count;
    uint64_t useful;
    uint64_t longest_useful; /* before one call */
    uint64_t mpi_time;
    struct rank_spread ranks;
    size_t span; /* in the counters of its rank */
    uint64_t lengths[LENGTH_BINS];
};

/* Of the thread so far. */
struct running_sums {
    uint64_t useful;     /* of all bursts that have begun */
    uint64_t latest_end; /* of those */
    uint64_t useful_at_last_call;
    bool has_latest_call;
    uint64_t useful_before_latest_call;
};

struct bursts {
    const struct analysis_setup *setup;
    const struct windows *windows;
    const struct labels *labels;
    const struct meanings *meanings;
    uint32_t rank_count; /* of the analysed application */
    struct analysis_output output;

    struct map of_rank;
    uint32_t recent_sites[1 << RECENT_SITE_BITS]; /* places in it, which save most searches */
    struct map of_trace;
    struct synonyms callers;
    struct synonyms lines;
    struct running_sums sums;

    struct site_counters counters;
    struct vector call_spans;
    struct code_totals counts;
};

static void *create(const struct analysis_setup *setup)
{
    struct bursts *bursts = allocate(1, sizeof *bursts);

    bursts->setup = setup;
    bursts->windows = setup->windows;
    bursts->labels = &setup->trace->labels;
    bursts->meanings = &setup->trace->meanings;
    bursts->rank_count = analysed_rank_count(setup);
    bursts->output = setup->output;
    bursts->callers = labels_synonyms(bursts->labels, bursts->meanings->types[KIND_CALLER]);
    bursts->lines = labels_synonyms(bursts->labels, bursts->meanings->types[KIND_CALLER_LINE]);
    bursts->of_rank = MAP_OF(struct site, struct site_key);
    bursts->of_trace = bursts->of_rank;
    bursts->call_spans = VECTOR_OF(size_t);
    bursts->counts = code_totals_make();
    return bursts;
}

static void destroy(void *state)
{
    struct bursts *bursts = state;

    map_free(&bursts->of_rank);
    map_free(&bursts->of_trace);
    synonyms_free(&bursts->callers);
    synonyms_free(&bursts->lines);
    vector_free(&bursts->call_spans);
    code_totals_free(&bursts->counts);
    free(bursts);
}

static bool is_counted(const struct place *place)
{
    return place->thread == 0 && place->is_in_application && place->has_readings;
}

static void begin_thread(void *state, const struct place *place)
{
    struct bursts *bursts = state;

    if (is_counted(place)) {
        site_counters_begin(&bursts->counters, bursts->setup);
    }
}

/* Takes the bursts from `*next` on that begin before `time`, and returns the useful time since the
 * last call.
 */
static inline uint64_t useful_until(struct running_sums *sums, const struct windows *windows,
                                    const struct interval **next, const struct interval *end,
                                    uint64_t time)
{
    for (; *next < end && (*next)->start < time; ++*next) {
        sums->useful += windows_measure(windows, (*next)->start, (*next)->end);
        sums->latest_end = larger(sums->latest_end, (*next)->end);
    }

    uint64_t unspent =
        UNLIKELY(sums->latest_end > time) ? windows_measure(windows, time, sums->latest_end) : 0;
    return sums->useful - unspent - sums->useful_at_last_call;
}

static inline size_t length_bin(uint64_t length)
{
    return smaller((uint64_t)(63 - __builtin_clzll(length | 1)), LENGTH_BINS - 1);
}

NEVER_INLINE uint32_t enter_site(struct bursts *bursts, const struct site_key *key)
{
    struct site *site = map_enter(&bursts->of_rank, key, NULL);
    size_t place = map_index_of(&bursts->of_rank, site);

    site->span = FIRST_SITE_SPAN + place;
    return (uint32_t)place;
}

static inline struct site *site_of(struct bursts *bursts, const struct mpi_call *call)
{
    uint32_t type = call->value != 0 ? bursts->meanings->types[call->kind] : 0;
    uint64_t caller = call->details.caller;
    uint64_t line = call->details.caller_line;
    uint32_t *place =
        &bursts
             ->recent_sites[hash_to_bits((uint32_t)(call->value + (line << 8)), RECENT_SITE_BITS)];
    struct site *sites = bursts->of_rank.entries.items;

    if (UNLIKELY(*place >= bursts->of_rank.entries.count || sites[*place].key.type != type ||
                 sites[*place].key.value != call->value || sites[*place].key.caller != caller ||
                 sites[*place].key.caller_line != line)) {
        *place = enter_site(bursts, &(struct site_key){type, call->value, caller, line});
        sites = bursts->of_rank.entries.items;
    }
    return &sites[*place];
}

/* Returns the span of its site. */
ALWAYS_INLINE size_t add_call(struct bursts *bursts, const struct mpi_call *call, uint64_t useful)
{
    uint64_t mpi_time = windows_measure(bursts->windows, call->start, call->end);

    if (UNLIKELY(useful + mpi_time == 0) &&
        !windows_meet(bursts->windows, call->start, call->end)) {
        return SPAN_UNANALYSED;
    }

    struct site *site = site_of(bursts, call);

    /* A later piece is no new call, unless the window cut off those before it. */
    site->count += !call->is_resumed || site->count == 0;
    site->mpi_time += mpi_time;
    if (useful > 0) {
        site->useful += useful;
        site->longest_useful = larger(site->longest_useful, useful);
        site->lengths[length_bin(useful)]++;
    }
    return site->span;
}

/* A call is given only after the next has opened, perhaps slices later. So the useful time before
 * the latest call is settled in the slice in which it opens. Returns the useful time since then.
 */
static uint64_t add_calls(struct bursts *bursts, const struct slice *slice)
{
    const struct windows *windows = bursts->windows;
    const struct interval *next = slice->bursts;
    const struct interval *end = next + slice->burst_count;
    const struct mpi_call *calls = slice->calls;
    size_t count = slice->call_count;
    size_t opened = count + (slice->latest_call != NULL);
    size_t *spans = vector_extend(&bursts->call_spans, count);
    struct running_sums sums = bursts->sums;

    for (size_t i = 0; i < opened; i++) {
        if (i > 0 || !sums.has_latest_call) {
            sums.useful_before_latest_call =
                useful_until(&sums, windows, &next, end, calls[i].start);
            sums.useful_at_last_call += sums.useful_before_latest_call;
        }
        if (i < count) {
            spans[i] = add_call(bursts, &calls[i], sums.useful_before_latest_call);
        }
    }

    uint64_t rest = useful_until(&sums, windows, &next, end, UINT64_MAX);
    sums.has_latest_call = opened > 0;
    bursts->sums = sums;
    return rest;
}

static void visit(void *state, const struct slice *slice)
{
    struct bursts *bursts = state;

    if (slice->place.thread != 0) {
        return;
    }
    bursts->call_spans.count = 0;

    uint64_t rest = add_calls(bursts, slice);
    bool has_end = slice->is_last && bursts->sums.has_latest_call && rest > 0;
    size_t end_span = has_end ? add_call(bursts, &(struct mpi_call){0}, rest) : SPAN_AFTER_LATEST;

    if (is_counted(&slice->place)) {
        struct span_counters *counters = &bursts->counters.spans;

        span_counters_reserve(counters, FIRST_SITE_SPAN + bursts->of_rank.entries.count);
        site_counters_visit(&bursts->counters, slice, &bursts->call_spans);
        span_counters_move(counters, SPAN_AFTER_LATEST, end_span);
    }
}

static struct site *add_site(struct map *sites, const struct site *later)
{
    struct site *site = map_enter(sites, &later->key, NULL);

    site->span = site->count == 0 ? later->span : site->span;
    site->count += later->count;
    site->longest_useful = larger(site->longest_useful, later->longest_useful);
    site->useful = saturating_add(site->useful, later->useful);
    site->mpi_time = saturating_add(site->mpi_time, later->mpi_time);
    rank_spread_add(&site->ranks, later->ranks);
    for (size_t bin = 0; bin < LENGTH_BINS; bin++) {
        site->lengths[bin] += later->lengths[bin];
    }
    return site;
}

/* A site is what its labels say, so values with one label become one. */
static void unite_synonyms(struct bursts *bursts, const struct place *place)
{
    struct map united = MAP_OF(struct site, struct site_key);

    for (size_t i = 0; i < bursts->of_rank.entries.count; i++) {
        struct site site = *(const struct site *)vector_at(&bursts->of_rank.entries, i);

        site.key.caller = synonyms_first(&bursts->callers, site.key.caller);
        site.key.caller_line = synonyms_first(&bursts->lines, site.key.caller_line);

        size_t span = add_site(&united, &site)->span;
        if (is_counted(place)) {
            span_counters_move(&bursts->counters.spans, site.span, span);
        }
    }
    map_free(&bursts->of_rank);
    bursts->of_rank = united;
}

/* The most useful time first. */
static int compare_sites(const void *left, const void *right)
{
    const struct site *a = left;
    const struct site *b = right;
    int orders[] = {
        THREE_WAY(b->useful, a->useful),
        THREE_WAY(a->key.type, b->key.type),
        THREE_WAY(a->key.value, b->key.value),
        THREE_WAY(a->key.caller, b->key.caller),
        THREE_WAY(a->key.caller_line, b->key.caller_line),
    };

    return first_difference(orders, COUNT_OF(orders));
}

static struct burst_row row_of(const struct bursts *bursts, const struct site *site)
{
    const struct labels *labels = bursts->labels;
    const uint32_t *types = bursts->meanings->types;
    struct site_key key = site->key;

    return (struct burst_row){
        .call = key.type != 0 ? labels_value(labels, (uint32_t)key.type, key.value) : END_SITE,
        .caller = key.caller != 0 ? labels_value(labels, types[KIND_CALLER], key.caller) : "",
        .location = key.caller_line != 0
                        ? labels_value(labels, types[KIND_CALLER_LINE], key.caller_line)
                        : "",
        .count = (int64_t)site->count,
        .useful_ns = table_sum(site->useful),
        .max_ns = table_sum(site->longest_useful),
        .mpi_ns = table_sum(site->mpi_time),
    };
}

static struct code_key code_of(const struct site *site)
{
    return (struct code_key){
        {site->key.type, site->key.value, site->key.caller, site->key.caller_line}};
}

static void add_counters(struct bursts *bursts, const struct place *place)
{
    struct code_totals rank = code_totals_make();

    span_counters_finish(&bursts->counters.spans);
    for (size_t i = 0; i < bursts->of_rank.entries.count; i++) {
        const struct site *site = vector_at(&bursts->of_rank.entries, i);
        code_totals_add_span(&rank, code_of(site), &bursts->counters.spans, site->span, place);
    }
    rank.thread_count = 1;
    code_totals_add_rank(&bursts->counts, &rank, place->rank);
    span_counters_free(&bursts->counters.spans);
}

static void end_thread(void *state, const struct place *place, struct thread_summary *summary)
{
    struct bursts *bursts = state;
    struct table table = table_make(&bursts_table);

    (void)summary;
    unite_synonyms(bursts, place);
    if (is_counted(place)) {
        add_counters(bursts, place);
    }
    map_sort(&bursts->of_rank, compare_sites);
    for (size_t i = 0; i < bursts->of_rank.entries.count; i++) {
        struct site *site = vector_at(&bursts->of_rank.entries, i);
        struct burst_row row = row_of(bursts, site);

        vector_append(&table.rows, &row, 1);
        site->ranks = (struct rank_spread){site->useful, place->rank, 1};
        if (place->is_in_application) {
            add_site(&bursts->of_trace, site);
        }
    }
    output_post(bursts->output, &table, place);
    table_free(&table);
    map_free(&bursts->of_rank);
    bursts->sums = (struct running_sums){0};
}

static bool pack_trace(void *state, struct vector *bytes)
{
    struct bursts *bursts = state;

    code_totals_pack(&bursts->counts, bytes);
    pack_items(bytes, &bursts->of_trace.entries);
    return false;
}

static void merge_trace(void *state, struct unpacker *bytes)
{
    struct bursts *bursts = state;

    code_totals_merge(&bursts->counts, bytes);
    while (unpacker_has_more(bytes)) {
        struct site site;
        unpack_bytes(bytes, &site, sizeof site);
        add_site(&bursts->of_trace, &site);
    }
}

static void post_lengths(const struct bursts *bursts)
{
    struct table table = table_make(&burst_lengths_table);

    for (size_t i = 0; i < bursts->of_trace.entries.count; i++) {
        const struct site *site = vector_at(&bursts->of_trace.entries, i);

        for (size_t bin = 0; bin < LENGTH_BINS; bin++) {
            int64_t least = INT64_C(1) << bin;
            struct burst_length_row row = {i, least,
                                           bin + 1 < LENGTH_BINS ? 2 * least - 1 : INT64_MAX,
                                           (int64_t)site->lengths[bin]};
            vector_append(&table.rows, &row, row.count > 0 ? 1 : 0);
        }
    }
    output_post(bursts->output, &table, NULL);
    table_free(&table);
}

static void finish_trace(void *state)
{
    struct bursts *bursts = state;
    struct table table = table_make(&sites_table);

    map_sort(&bursts->of_trace, compare_sites);
    for (size_t i = 0; i < bursts->of_trace.entries.count; i++) {
        const struct site *site = vector_at(&bursts->of_trace.entries, i);
        struct burst_row sums = row_of(bursts, site);
        struct site_row row = {
            .call = sums.call,
            .caller = sums.caller,
            .location = sums.location,
            .count = sums.count,
            .useful_ns = sums.useful_ns,
            .max_rank_useful_ns = table_sum(site->ranks.max),
            .max_rank = (int32_t)site->ranks.max_rank,
            .ranks = (int32_t)site->ranks.count,
            .rank_balance = rank_spread_balance(&site->ranks, site->useful, bursts->rank_count),
            .mpi_ns = sums.mpi_ns,
            .site = (int64_t)i,
        };
        vector_append(&table.rows, &row, 1);
        code_totals_number(&bursts->counts, code_of(site), i);
    }
    output_post(bursts->output, &table, NULL);
    table_free(&table);
    post_lengths(bursts);
    code_totals_post(&bursts->counts, bursts->setup, &site_counters_table, &site_rates_table);
}

const struct analysis bursts_analysis = {
    .create = create,
    .destroy = destroy,
    .begin_thread = begin_thread,
    .visit = visit,
    .end_thread = end_thread,
    .trace = {pack_trace, merge_trace},
    .finish_trace = finish_trace,
};
