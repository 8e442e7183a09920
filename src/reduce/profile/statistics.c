#include "reduce/profile/analyses.h"

#include "profile/tree/batch.h"

/* The work on one range of one run's nodes after another. */
struct run_pass {
    const struct analysis *analysis;
    const struct united_metric *metrics;
    struct pieces *thread_values;
    const struct united_run *run;
    struct vector rows; /* of struct statistics_row, with every metric, selected or not */
    struct vector combined;
    struct batch batch;
};

static void add_row(struct run_pass *pass, struct over_threads *sums)
{
    struct statistics_row *row = vector_extend(&pass->rows, 1);

    *row = over_threads_finish(sums, &pass->run->shape, pass->metrics[sums->key.metric].rules);
}

/* One thread's cells are sorted and have no key twice, so they need no map. */
static void summarise_piece(struct run_pass *pass, const struct piece *piece)
{
    const struct cell *cells = pieces_read(pass->thread_values, piece);

    for (size_t i = 0; i < piece->count; i++) {
        struct over_threads sums = {.key = cells[i].key};
        over_threads_add(&sums, &pass->run->shape, piece->order, cells[i].value);
        add_row(pass, &sums);
    }
}

static void summarise_pieces(struct run_pass *pass, const struct piece *pieces, size_t count)
{
    struct map sums = MAP_OF(struct over_threads, struct cell_key);

    for (const struct piece *piece = pieces; piece < pieces + count; piece++) {
        const struct cell *cells = pieces_read(pass->thread_values, piece);
        for (size_t i = 0; i < piece->count; i++) {
            over_threads_add(MAP_ENTER(&sums, &cells[i].key), &pass->run->shape, piece->order,
                             cells[i].value);
        }
    }

    vector_sort(&sums.entries, cell_key_compare);
    for (size_t i = 0; i < sums.entries.count; i++) {
        add_row(pass, vector_at(&sums.entries, i));
    }
    map_free(&sums);
}

static struct statistics_row *find_metric(struct statistics_row *rows, size_t count, int32_t metric)
{
    for (size_t i = 0; i < count; i++) {
        if (rows[i].metric == metric) {
            return &rows[i];
        }
    }
    return NULL;
}

/* For a profile that holds only a summary of its ranks. */
static void take_imbalance(struct vector *list, const struct rule *rule)
{
    struct statistics_row *rows = list->items;

    for (size_t first = 0, end = 0; first < list->count; first = end) {
        while (end < list->count && rows[end].node == rows[first].node) {
            end++;
        }

        struct statistics_row *target = find_metric(rows + first, end - first, rule->target);
        const struct statistics_row *max = find_metric(rows + first, end - first, rule->source);
        const struct statistics_row *mean = find_metric(rows + first, end - first, rule->divisor);
        if (target != NULL && max != NULL && mean != NULL && mean->combined > 0) {
            target->rank_imbalance = max->combined / mean->combined;
        }
    }
}

/* Leaves the run's values of the selected metrics in `combined`. */
static void post_rows(struct run_pass *pass, int32_t run)
{
    const struct statistics_row *rows = pass->rows.items;

    pass->combined.count = 0;
    for (size_t i = 0; i < pass->rows.count; i++) {
        int32_t metric = pass->metrics[rows[i].metric].stored_number;
        if (metric == NO_METRIC) {
            continue;
        }

        struct statistics_row *row = batch_add(&pass->batch, NO_RANK);
        struct cell *cell = vector_extend(&pass->combined, 1);
        *row = rows[i];
        row->run = run;
        row->metric = metric;
        *cell = (struct cell){{rows[i].node, rows[i].metric}, rows[i].combined};
    }
}

static void analyse_range(struct run_pass *pass, const struct piece *pieces, size_t count,
                          struct pieces *run_values)
{
    const struct united *united = pass->analysis->united;
    const struct groups *groups = pass->analysis->groups;
    int32_t run = *(int32_t *)vector_at(&groups->group_runs, pieces->group);

    pass->run = vector_at(&united->runs, (size_t)run);
    pass->rows.count = 0;
    if (pieces[0].order == pieces[count - 1].order) {
        for (size_t i = 0; i < count; i++) {
            summarise_piece(pass, &pieces[i]);
        }
    } else {
        summarise_pieces(pass, pieces, count);
    }
    for (size_t i = 0; i < pass->run->rule_count; i++) {
        if (pass->run->rules[i].kind == RULE_IMBALANCE) {
            take_imbalance(&pass->rows, &pass->run->rules[i]);
        }
    }

    post_rows(pass, run);
    if (united->runs.count > 1) {
        pieces_add_by_node(run_values, groups->ensemble_ranges, united->parents.count,
                           (uint32_t)run, &pass->combined);
    }
}

void analyse_runs(const struct analysis *analysis, struct pieces *thread_values,
                  struct pieces *run_values)
{
    struct job *job = analysis->job;
    const struct vector *list = &thread_values->list;
    struct run_pass pass = {
        .analysis = analysis,
        .metrics = analysis->united->metrics.items,
        .thread_values = thread_values,
        .rows = VECTOR_OF(struct statistics_row),
        .combined = VECTOR_OF(struct cell),
        .batch = batch_make(&job->outbox, &statistics_table),
    };

    job->outbox.repetitive = &statistics_table;
    provenance_enter(&job->provenance, "statistics");
    progress_begin(&job->progress, "summarising", 0);
    for (size_t first = 0, end = 0; first < list->count; first = end) {
        end = pieces_group_end(thread_values, first);
        analyse_range(&pass, vector_at(list, first), end - first, run_values);
        progress_update(&job->progress, end, list->count);
    }

    batch_finish(&pass.batch);
    vector_free(&pass.rows);
    vector_free(&pass.combined);
}

static void post_ensemble_rows(const struct united *united, struct map *sums, struct batch *batch)
{
    const struct united_metric *metrics = united->metrics.items;

    vector_sort(&sums->entries, cell_key_compare);
    for (size_t i = 0; i < sums->entries.count; i++) {
        const struct over_runs *entry = vector_at(&sums->entries, i);
        struct ensemble_row *row = batch_add(batch, NO_RANK);

        *row = over_runs_finish(entry, metrics[entry->key.metric].rules);
        row->metric = metrics[entry->key.metric].stored_number;
    }
}

void analyse_ensemble(const struct analysis *analysis, struct pieces *run_values)
{
    struct batch batch = batch_make(&analysis->job->outbox, &ensemble_table);

    provenance_enter(&analysis->job->provenance, "statistics");
    for (size_t next = 0; next < run_values->list.count;) {
        struct map sums = MAP_OF(struct over_runs, struct cell_key);

        for (size_t end = pieces_group_end(run_values, next); next < end; next++) {
            const struct piece *piece = vector_at(&run_values->list, next);
            const struct cell *cells = pieces_read(run_values, piece);

            for (size_t i = 0; i < piece->count; i++) {
                struct over_runs *entry = MAP_ENTER(&sums, &cells[i].key);
                spread_add(&entry->spread, cells[i].value);
            }
        }
        post_ensemble_rows(analysis->united, &sums, &batch);
        map_free(&sums);
    }
    batch_finish(&batch);
}
