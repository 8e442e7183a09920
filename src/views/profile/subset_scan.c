/* The values of a subset: rows of /statistics, or the like of them for one rank. */
#include <math.h>

#include "base/map.h"
#include "base/memory.h"
#include "profile/tree/statistics.h"
#include "views/profile/derived.h"
#include "views/profile/subset.h"

struct scan {
    const struct subset *subset;
    statistics_visitor *visit;
    void *context;

    /* For one rank. */
    struct vector threads; /* struct run_thread: the rank's, in one chosen run after another */
    size_t *ends;          /* of each run's threads there */
    int32_t run;           /* whose values are being added */
    uint32_t place;        /* of the latest value's thread in that run */
    struct map sums;
};

static bool has_cell(const struct profile *profile, int32_t run, int32_t node, int32_t metric)
{
    return table_has_row(&profile->runs, run) && table_has_row(&profile->nodes, node) &&
           table_has_row(&profile->metrics, metric);
}

static void visit_per_rank(const struct scan *scan, struct statistics_row row)
{
    const struct profile *profile = scan->subset->profile;

    if (rules_of_metric(profile, row.metric).combine == COMBINE_SUM) {
        row.combined /= profile_run(profile, row.run)->ranks;
    }
    scan->visit(scan->context, &row);
}

static bool take_statistics(void *context, const struct table *piece, struct error *error)
{
    const struct scan *scan = context;
    const struct statistics_row *rows = piece->rows.items;

    for (const struct statistics_row *row = rows; row < rows + piece->rows.count; row++) {
        if (!has_cell(scan->subset->profile, row->run, row->node, row->metric)) {
            return profile_fail_damaged(scan->subset->profile, piece->spec, error);
        }
        if (!subset_has_run(scan->subset, row->run)) {
            continue;
        }
        if (scan->subset->is_per_rank) {
            visit_per_rank(scan, *row);
        } else {
            scan->visit(scan->context, row);
        }
    }
    return true;
}

static bool take_threads(void *context, const struct table *piece, struct error *error)
{
    struct scan *scan = context;
    const struct run_thread_row *rows = piece->rows.items;

    for (const struct run_thread_row *row = rows; row < rows + piece->rows.count; row++) {
        if (row->run < scan->run || !table_has_row(&scan->subset->profile->runs, row->run)) {
            return profile_fail_damaged(scan->subset->profile, piece->spec, error);
        }
        while (scan->run < row->run) {
            scan->ends[++scan->run] = scan->threads.count;
        }
        if (row->rank == scan->subset->rank && subset_has_run(scan->subset, row->run)) {
            vector_append(&scan->threads, &(struct run_thread){row->rank, row->thread, 0}, 1);
            scan->ends[row->run] = scan->threads.count;
        }
    }
    return true;
}

/* The rank in the run that is being added, as if it were a whole run. */
static struct run_shape shape_of_rank(const struct scan *scan)
{
    size_t first = scan->run > 0 ? scan->ends[scan->run - 1] : 0;

    return (struct run_shape){.threads = vector_at(&scan->threads, first),
                              .thread_count = (uint32_t)(scan->ends[scan->run] - first),
                              .rank_count = 1,
                              .has_imbalance = true};
}

static void count_threads(struct scan *scan)
{
    struct run_thread *threads = scan->threads.items;

    for (size_t run = 0, first = 0; first < scan->threads.count; first = scan->ends[run++]) {
        for (size_t i = first; i < scan->ends[run]; i++) {
            threads[i].rank_threads = (uint32_t)(scan->ends[run] - first);
        }
    }
}

static void finish_run(struct scan *scan)
{
    const struct profile *profile = scan->subset->profile;

    vector_sort(&scan->sums.entries, cell_key_compare);
    for (size_t i = 0; i < scan->sums.entries.count; i++) {
        struct over_threads *sums = vector_at(&scan->sums.entries, i);
        struct run_shape shape = shape_of_rank(scan);
        struct statistics_row row =
            over_threads_finish(sums, &shape, rules_of_metric(profile, sums->key.metric));

        row.run = scan->run;
        row.rank_imbalance = NAN;
        scan->visit(scan->context, &row);
    }
    map_free(&scan->sums);
    scan->place = 0;
}

static bool add_value(struct scan *scan, const struct value_row *row)
{
    if (row->run != scan->run) {
        finish_run(scan);
        scan->run = row->run;
    }

    struct run_shape shape = shape_of_rank(scan);
    while (scan->place < shape.thread_count && shape.threads[scan->place].thread != row->thread) {
        scan->place++;
    }
    if (scan->place >= shape.thread_count) {
        return false;
    }

    struct cell_key key = {row->node, row->metric};
    struct over_threads *sums = map_enter(&scan->sums, &key, NULL);
    over_threads_add(sums, &shape, scan->place, row->value);
    return true;
}

static bool take_values(void *context, const struct table *piece, struct error *error)
{
    struct scan *scan = context;
    const struct value_row *rows = piece->rows.items;

    for (const struct value_row *row = rows; row < rows + piece->rows.count; row++) {
        if (!has_cell(scan->subset->profile, row->run, row->node, row->metric) ||
            (subset_has_run(scan->subset, row->run) && !add_value(scan, row))) {
            return profile_fail_damaged(scan->subset->profile, piece->spec, error);
        }
    }
    return true;
}

static bool scan_rank(struct scan *scan, struct error *error)
{
    const struct profile *profile = scan->subset->profile;

    scan->threads = VECTOR_OF(struct run_thread);
    scan->ends = allocate(profile->runs.rows.count, sizeof *scan->ends);
    scan->sums = MAP_OF(struct over_threads, struct cell_key);

    bool ok = result_scan(profile->result, &run_threads_table, NO_RANK, take_threads, scan, error);
    if (ok) {
        count_threads(scan);
        ok = result_scan(profile->result, &values_table, scan->subset->rank, take_values, scan,
                         error);
    }
    if (ok) {
        finish_run(scan);
    }

    map_free(&scan->sums);
    free(scan->ends);
    vector_free(&scan->threads);
    return ok;
}

static bool scan_stored(const struct subset *subset, statistics_visitor *visit, void *context,
                        struct error *error)
{
    struct scan scan = {.subset = subset, .visit = visit, .context = context};

    if (subset->rank != NO_RANK) {
        return scan_rank(&scan, error);
    }
    return result_scan(subset->profile->result, &statistics_table, NO_RANK, take_statistics, &scan,
                       error);
}

bool subset_scan(const struct subset *subset, statistics_visitor *visit, void *context,
                 struct error *error)
{
    if (subset->profile->formulas.count == 0) {
        return scan_stored(subset, visit, context, error);
    }

    struct derived_scan scan = derived_scan_make(subset->profile, visit, context);
    bool ok = scan_stored(subset, derived_scan_take, &scan, error);

    derived_scan_finish(&scan);
    return ok;
}

struct fallback_scan {
    int32_t self;
    int32_t fallback;
    statistics_visitor *visit;
    void *context;

    int32_t run;
    bool has_self;      /* in that run */
    struct vector held; /* its rows of the fallback */
};

static void finish_fallback(struct fallback_scan *scan)
{
    for (size_t i = 0; i < scan->held.count && !scan->has_self; i++) {
        struct statistics_row *row = vector_at(&scan->held, i);
        row->metric = scan->self;
        scan->visit(scan->context, row);
    }
    scan->held.count = 0;
    scan->has_self = false;
}

static void fill_in(void *context, const struct statistics_row *row)
{
    struct fallback_scan *scan = context;

    if (row->run != scan->run) {
        finish_fallback(scan);
        scan->run = row->run;
    }
    scan->has_self |= row->metric == scan->self;
    if (row->metric == scan->fallback && !scan->has_self) {
        vector_append(&scan->held, row, 1);
    }
    scan->visit(scan->context, row);
}

bool subset_scan_measure(const struct subset *subset, const struct measure *measure,
                         statistics_visitor *visit, void *context, struct error *error)
{
    struct fallback_scan scan = {.self = measure->self,
                                 .fallback = measure_fallback(subset->profile, measure),
                                 .visit = visit,
                                 .context = context,
                                 .held = VECTOR_OF(struct statistics_row)};
    bool ok = subset_scan(subset, fill_in, &scan, error);

    finish_fallback(&scan);
    vector_free(&scan.held);
    return ok;
}
