#include "views/report/profile/spreads.h"

#include <math.h>

#include "base/memory.h"
#include "tables/swift_tables.h"
#include "views/profile/measure.h"

enum {
    MOST_BANDS = 128,
    MOST_NUMBERS = 200000,
    NUMBERS_OF_KEY = 3,       /* with the mean of all */
    NUMBERS_OF_WIDE_BAND = 3, /* its mean, least and greatest */
};

struct wanted_key {
    int32_t node;
    int32_t metric;
};

struct wanted {
    struct wanted_key key;
    struct metric_rules rules;

    /* The member that is being read. Its rows follow each other. */
    size_t member;
    struct spread threads;
};

struct reading {
    struct spreads *spreads;
    struct spread *cells; /* over members, by wanted and then band */
    int32_t rank;
    bool is_of_jobs;
};

static struct run_thread_row member_key(const struct spreads *spreads, int32_t run, int32_t rank,
                                        int32_t thread)
{
    return (struct run_thread_row){run, rank, spreads->is_by_thread ? thread : 0};
}

static bool add_members(void *context, const struct table *piece, struct error *error)
{
    struct spreads *spreads = context;
    const struct run_thread_row *rows = piece->rows.items;

    (void)error;
    for (size_t i = 0; i < piece->rows.count; i++) {
        struct run_thread_row key = member_key(spreads, rows[i].run, rows[i].rank, rows[i].thread);
        map_enter(&spreads->members, &key, NULL);
    }
    return true;
}

bool spreads_begin(struct spreads *spreads, const struct chapter *chapter,
                   const struct profile *profile, struct error *error)
{
    *spreads = (struct spreads){
        .profile = profile,
        .is_by_thread = profile->runs.rows.count == 1 && profile_run(profile, 0)->ranks == 1,
        .members = MAP_OF(struct run_thread_row, struct run_thread_row),
        .wanted = MAP_OF(struct wanted, struct wanted_key),
    };
    if (!result_scan(profile->result, &run_threads_table, NO_RANK, add_members, spreads, error)) {
        return false;
    }

    spreads->bands = bands_make(0, spreads->members.entries.count, MOST_BANDS);
    if (spreads->bands.items > 1) {
        size_t each = spreads->bands.count * (spreads->bands.width > 1 ? NUMBERS_OF_WIDE_BAND : 1);
        spreads->room = chapter_limit(chapter, MOST_NUMBERS) / (NUMBERS_OF_KEY + each);
    }
    return true;
}

void spreads_free(struct spreads *spreads)
{
    map_free(&spreads->members);
    map_free(&spreads->wanted);
}

void spreads_want(struct spreads *spreads, int32_t node, int32_t metric)
{
    if (metric != ABSENT_METRIC && spreads->room > 0) {
        struct wanted *wanted =
            map_enter(&spreads->wanted, &(struct wanted_key){node, metric}, NULL);
        wanted->rules = rules_of_metric(spreads->profile, metric);
        spreads->room--;
    }
}

/* As in /statistics, a rank's value is the sum of its threads' whatever --merge-by says. */
static double value_of_member(const struct wanted *wanted)
{
    if (wanted->rules.is_summable) {
        return wanted->threads.sum;
    }
    if (wanted->rules.combine == COMBINE_MIN) {
        return wanted->threads.min;
    }
    return wanted->rules.combine == COMBINE_MAX ? wanted->threads.max : wanted->threads.mean;
}

static struct spread *cells_of(const struct reading *reading, const struct wanted *wanted)
{
    const struct spreads *spreads = reading->spreads;

    return reading->cells + map_index_of(&spreads->wanted, wanted) * spreads->bands.count;
}

static void finish_member(const struct reading *reading, struct wanted *wanted)
{
    if (wanted->threads.count > 0) {
        size_t band = wanted->member / reading->spreads->bands.width;
        spread_add(&cells_of(reading, wanted)[band], value_of_member(wanted));
        wanted->threads = (struct spread){0};
    }
}

static bool add_values(void *context, const struct table *piece, struct error *error)
{
    const struct reading *reading = context;
    const struct spreads *spreads = reading->spreads;

    for (size_t i = 0; i < piece->rows.count; i++) {
        const struct value_row *row = vector_at(&piece->rows, i);
        struct wanted *wanted =
            map_find(&spreads->wanted, &(struct wanted_key){row->node, row->metric});
        if (wanted == NULL) {
            continue;
        }

        struct run_thread_row key = member_key(spreads, row->run, reading->rank, row->thread);
        const void *member = map_find(&spreads->members, &key);
        if (member == NULL) {
            return profile_fail_damaged(spreads->profile, &values_table, error);
        }
        if (map_index_of(&spreads->members, member) != wanted->member) {
            finish_member(reading, wanted);
            wanted->member = map_index_of(&spreads->members, member);
        }
        spread_add(&wanted->threads, row->value);
    }
    return true;
}

static size_t band_end(const struct bands *bands, size_t band)
{
    return band + 1 < bands->count ? (band + 1) * bands->width : bands->items;
}

/* The result leaves out zeros. But a value that cannot be summed is unknown instead, and a Swift
 * job that lacks a node may be of a kind that never has it.
 */
static struct spread band_spread(const struct reading *reading, const struct wanted *wanted,
                                 size_t band)
{
    const struct bands *bands = &reading->spreads->bands;
    struct spread cell = cells_of(reading, wanted)[band];
    size_t members = band_end(bands, band) - band * bands->width;

    if (wanted->rules.is_summable && !reading->is_of_jobs && cell.count < members) {
        spread_add(&cell, 0);
        cell.count = members;
    }
    return cell;
}

static void write_series(const struct reading *reading, const struct wanted *wanted,
                         struct json *json)
{
    const struct bands *bands = &reading->spreads->bands;
    double sum = 0;
    double count = 0;

    for (size_t band = 0; band < bands->count; band++) {
        struct spread cell = band_spread(reading, wanted, band);
        sum += cell.sum;
        count += (double)cell.count;
    }

    json_begin_array(json);
    json_integer(json, wanted->key.node);
    json_integer(json, wanted->key.metric);
    put_rounded(json, count > 0 ? sum / count : NAN);
    for (size_t band = 0; band < bands->count; band++) {
        struct spread cell = band_spread(reading, wanted, band);

        put_rounded(json, cell.count > 0 ? cell.sum / (double)cell.count : NAN);
        if (bands->width > 1) {
            put_rounded(json, cell.count > 0 ? cell.min : NAN);
            put_rounded(json, cell.count > 0 ? cell.max : NAN);
        }
    }
    json_end_array(json);
}

static void write_member(const struct spreads *spreads, size_t member, struct json *json)
{
    json_begin_object(json);
    json_members(json, &run_threads_table, vector_at(&spreads->members.entries, member));
    json_end_object(json);
}

static void write_spreads(const struct reading *reading, struct json *json)
{
    const struct spreads *spreads = reading->spreads;

    json_begin_object(json);
    json_boolean(json_key(json, "is_by_thread"), spreads->is_by_thread);
    bands_write(json_key(json, "bands"), &spreads->bands);

    json_begin_array(json_key(json, "ends"));
    for (size_t band = 0; band < spreads->bands.count; band++) {
        write_member(spreads, band * spreads->bands.width, json);
        write_member(spreads, band_end(&spreads->bands, band) - 1, json);
    }
    json_end_array(json);

    json_begin_array(json_key(json, "series"));
    for (size_t i = 0; i < spreads->wanted.entries.count; i++) {
        struct wanted *wanted = vector_at(&spreads->wanted.entries, i);
        finish_member(reading, wanted);
        write_series(reading, wanted, json);
    }
    json_end_array(json);
    json_end_object(json);
}

bool spreads_write(struct spreads *spreads, struct json *json, struct error *error)
{
    const struct result *result = spreads->profile->result;
    size_t cell_count = spreads->wanted.entries.count * spreads->bands.count;

    if (cell_count == 0) {
        return true;
    }

    struct reading reading = {spreads, allocate(cell_count, sizeof *reading.cells), 0,
                              profile_has_format(spreads->profile, SWIFT_FORMAT)};
    struct vector ranks = VECTOR_OF(int32_t);
    bool ok = result_ranks(result, &ranks, error);

    for (size_t i = 0; ok && i < ranks.count; i++) {
        reading.rank = *(const int32_t *)vector_at(&ranks, i);
        ok = result_scan(result, &values_table, reading.rank, add_values, &reading, error);
    }
    write_spreads(&reading, json_key(json, "spreads"));
    vector_free(&ranks);
    free(reading.cells);
    return ok;
}
