#include "reduce/profile/unite.h"

#include <limits.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "profile/tree/batch.h"

enum {
    MOST_CHILDREN = sizeof(int) * CHAR_BIT, /* of a worker in a binomial tree */
    MOST_METRICS_SAID = 12,
};

struct united united_make(void)
{
    return (struct united){
        .parents = VECTOR_OF(int32_t),
        .metrics = VECTOR_OF(struct united_metric),
        .threads = VECTOR_OF(struct thread_tally),
        .runs = VECTOR_OF(struct united_run),
        .run_threads = VECTOR_OF(struct run_thread),
        .rules = VECTOR_OF(struct rule),
    };
}

void united_free(struct united *united)
{
    vector_free(&united->parents);
    vector_free(&united->metrics);
    vector_free(&united->threads);
    vector_free(&united->runs);
    vector_free(&united->run_threads);
    vector_free(&united->rules);
}

static void number_from_zero(struct vector *numbers, size_t count)
{
    int32_t *items = vector_extend(numbers, count);

    for (size_t i = 0; i < count; i++) {
        items[i] = (int32_t)i;
    }
}

static void send_translated(struct team *team, int target, struct vector *numbers,
                            const struct vector *common)
{
    int32_t *items = numbers->items;

    for (size_t i = 0; i < numbers->count; i++) {
        items[i] = *(int32_t *)vector_at(common, (size_t)items[i]);
    }
    team_send(team, target, items, numbers->count * sizeof *items);
}

/* Collective. Trees go up a binomial tree, each worker absorbing those of the workers that follow
 * it, until worker 0 has them all. Their common numbers come down the same way.
 */
static void unite_trees(struct team *team, struct call_tree *tree, struct renumbering *common)
{
    int worker = team_worker(team);
    struct renumbering children[MOST_CHILDREN];
    struct vector bytes = VECTOR_OF(char);
    int count = 0;

    for (; (worker >> count & 1) == 0 && worker + (1 << count) < team_size(team); count++) {
        bytes.count = 0;
        team_receive(team, worker + (1 << count), &bytes);
        children[count] = renumbering_make();
        call_tree_absorb(tree, &bytes, &children[count]);
    }

    if (worker == 0) {
        number_from_zero(&common->nodes, tree->nodes.entries.count);
        number_from_zero(&common->metrics, tree->metrics.entries.count);
    } else {
        int parent = worker & (worker - 1);
        bytes.count = 0;
        call_tree_pack(tree, &bytes);
        team_send(team, parent, bytes.items, bytes.count);
        team_receive(team, parent, &common->nodes);
        team_receive(team, parent, &common->metrics);
    }

    while (count-- > 0) {
        send_translated(team, worker + (1 << count), &children[count].nodes, &common->nodes);
        send_translated(team, worker + (1 << count), &children[count].metrics, &common->metrics);
        renumbering_free(&children[count]);
    }
    vector_free(&bytes);
}

static bool fail_none_selected(const struct call_tree *tree, struct error *error)
{
    size_t count = tree->metrics.entries.count;
    struct vector names = VECTOR_OF(char);

    for (size_t i = 0; i < smaller(count, MOST_METRICS_SAID); i++) {
        text_printf(&names, "%s'%s'", i > 0 ? ", " : "", call_tree_metric(tree, (int32_t)i).name);
    }
    error_set_usage(error, "--select-metric matches none of the metrics: %s%s", text_string(&names),
                    count > MOST_METRICS_SAID ? ", ..." : "");
    vector_free(&names);
    return false;
}

/* On worker 0, whose tree is the whole one. */
static bool publish_tree(struct job *job, const struct call_tree *tree, struct united *united,
                         struct error *error)
{
    static const enum combine merges[] = {
        [MERGE_BY_SUM] = COMBINE_SUM, [MERGE_BY_MIN] = COMBINE_MIN, [MERGE_BY_MAX] = COMBINE_MAX};
    const struct profile_options *options = &job->options->profile;
    size_t metric_count = tree->metrics.entries.count;
    int32_t *stored_numbers = allocate(metric_count, sizeof *stored_numbers);
    int32_t selected = 0;

    for (size_t i = 0; i < metric_count; i++) {
        struct metric metric = call_tree_metric(tree, (int32_t)i);
        struct united_metric *entry = vector_push(&united->metrics);
        bool is_selected = patterns_select(&options->selected_metrics, metric.name);

        stored_numbers[i] = is_selected ? selected++ : NO_METRIC;
        entry->stored_number = stored_numbers[i];
        entry->rules.is_summable = metric.combine == COMBINE_SUM;
        entry->rules.combine =
            entry->rules.is_summable ? merges[options->shared.merge_by] : metric.combine;
    }
    for (size_t i = 0; i < tree->nodes.entries.count; i++) {
        int32_t parent = call_tree_parent(tree, (int32_t)i);
        vector_append(&united->parents, &parent, 1);
    }

    call_tree_post(tree, stored_numbers, &job->outbox);
    free(stored_numbers);
    return selected > 0 || metric_count == 0 || fail_none_selected(tree, error);
}

/* Orders structs whose first `count` members are 32-bit numbers by those. */
static int compare_fields(const int32_t *left, const int32_t *right, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (left[i] != right[i]) {
            return THREE_WAY(left[i], right[i]);
        }
    }
    return 0;
}

static int compare_threads(const void *left, const void *right)
{
    return compare_fields(left, right, sizeof(struct thread_id) / sizeof(int32_t));
}

static int compare_rules(const void *left, const void *right)
{
    return compare_fields(left, right, sizeof(struct rule) / sizeof(int32_t));
}

/* Collective. A run whose reader named no thread has thread 0 of rank 0. */
static void unite_threads(struct team *team, const struct local_profile *local, size_t run_count,
                          struct vector *threads)
{
    struct vector all = VECTOR_OF(struct thread_tally);
    size_t next = 0;

    vector_append(&all, local->threads.entries.items, local->threads.entries.count);
    team_gather(team, &all);
    if (team_leads(team)) {
        vector_sort(&all, compare_threads);
    }

    const struct thread_tally *tallies = all.items;
    for (int32_t run = 0; team_leads(team) && run < (int32_t)run_count; run++) {
        struct thread_tally *last = NULL;

        for (; next < all.count && tallies[next].id.run == run; next++) {
            if (last == NULL || compare_threads(last, &tallies[next]) != 0) {
                last = vector_push(threads);
                last->id = tallies[next].id;
            }
            last->cell_count += tallies[next].cell_count;
        }
        if (last == NULL) {
            last = vector_push(threads);
            last->id.run = run;
        }
    }
    team_broadcast(team, threads);
    vector_free(&all);
}

static int32_t translated(int32_t metric, const int32_t *metrics)
{
    return metric == NO_METRIC ? NO_METRIC : metrics[metric];
}

/* Collective. Leaves each rule once, by run. */
static void unite_rules(struct team *team, const struct local_profile *local,
                        const int32_t *metrics, struct vector *rules)
{
    for (size_t i = 0; i < local->rules.entries.count; i++) {
        struct rule rule = *(struct rule *)vector_at(&local->rules.entries, i);
        rule.target = translated(rule.target, metrics);
        rule.source = translated(rule.source, metrics);
        rule.divisor = translated(rule.divisor, metrics);
        vector_append(rules, &rule, 1);
    }
    team_gather_all(team, rules);
    vector_sort(rules, compare_rules);

    struct rule *items = rules->items;
    size_t kept = 0;
    for (size_t i = 0; i < rules->count; i++) {
        if (kept == 0 || compare_rules(&items[kept - 1], &items[i]) != 0) {
            items[kept++] = items[i];
        }
    }
    rules->count = kept;
}

static void describe_runs(struct united *united, size_t run_count)
{
    const struct thread_tally *tallies = united->threads.items;
    struct run_thread *threads = vector_extend(&united->run_threads, united->threads.count);

    vector_resize(&united->runs, run_count);
    for (uint32_t first = 0, end = 0; first < united->threads.count; first = end) {
        struct thread_id id = tallies[first].id;
        struct united_run *run = vector_at(&united->runs, (size_t)id.run);

        while (end < united->threads.count && tallies[end].id.run == id.run &&
               tallies[end].id.rank == id.rank) {
            run->cell_count += tallies[end++].cell_count;
        }
        for (uint32_t i = first; i < end; i++) {
            threads[i] = (struct run_thread){id.rank, tallies[i].id.thread, end - first};
        }
        if (run->shape.threads == NULL) {
            run->shape = (struct run_shape){.threads = &threads[first], .has_imbalance = true};
            run->first_thread = first;
        }
        run->shape.thread_count += end - first;
        run->shape.rank_count++;
    }

    for (size_t i = 0; i < united->rules.count; i++) {
        const struct rule *rule = vector_at(&united->rules, i);
        struct united_run *run = vector_at(&united->runs, (size_t)rule->run);

        run->rules = run->rule_count++ == 0 ? rule : run->rules;
        run->shape.has_imbalance = run->shape.has_imbalance && rule->kind != RULE_NO_IMBALANCE;
        if (rule->kind == RULE_SUMMARY) {
            run->summarised_ranks = rule->rank_count;
        }
    }
}

/* A file of one rank, whatever its number, is one process's and lacks nothing. */
static void warn_of_missing_ranks(struct job *job, const struct planned_run *planned,
                                  const struct run_shape *shape)
{
    uint32_t missing =
        (uint32_t)shape->threads[shape->thread_count - 1].rank + 1 - shape->rank_count;
    int32_t first = 0;

    if (missing == 0 || !shape->has_imbalance ||
        (shape->rank_count == 1 && formats[planned->format]->grouping == RUN_PER_FILE)) {
        return;
    }
    for (uint32_t i = 0; i < shape->thread_count && shape->threads[i].rank <= first; i++) {
        first = shape->threads[i].rank + 1;
    }

    char *place = format_text("%s, rank %d", planned->run.path, first);
    warnings_add(&job->warnings, (struct warning){"missing_rank", MISSING_RANK_MESSAGE, place,
                                                  (uint64_t)planned->run.number, missing});
    free(place);
}

static void post_runs(struct job *job, const struct profile_plan *plan, const struct united *united)
{
    struct batch runs = batch_make(&job->outbox, &runs_table);
    struct batch threads = batch_make(&job->outbox, &run_threads_table);

    for (size_t i = 0; i < plan->runs.count; i++) {
        const struct planned_run *planned = vector_at(&plan->runs, i);
        const struct united_run *run = vector_at(&united->runs, i);
        struct run_row *row = batch_add(&runs, NO_RANK);
        *row = (struct run_row){(int32_t)i,
                                planned->run.path,
                                formats[planned->format]->name,
                                (int32_t)run->shape.rank_count,
                                (int32_t)run->shape.thread_count,
                                run->summarised_ranks > 0};
        if (row->summarised) {
            row->ranks = run->summarised_ranks;
            row->threads = run->summarised_ranks;
        }
        warn_of_missing_ranks(job, planned, &run->shape);
        warnings_add(&job->warnings,
                     (struct warning){"no_values", "the profile holds no number other than zero",
                                      planned->run.path, i, run->cell_count == 0});
    }
    for (size_t i = 0; i < united->threads.count; i++) {
        const struct thread_id *id = vector_at(&united->threads, i);
        struct run_thread_row *row = batch_add(&threads, NO_RANK);
        *row = (struct run_thread_row){id->run, id->rank, id->thread};

        /* Only up to the first gap: one stray rank number must not make a billion groups. */
        job->rank_count += id->rank == job->rank_count;
    }
    batch_finish(&runs);
    batch_finish(&threads);
}

static void regroup_pieces(struct local_profile *local, const struct vector *threads, int worker)
{
    for (size_t i = 0; i < local->values.list.count; i++) {
        struct piece *piece = vector_at(&local->values.list, i);
        const struct thread_tally *found =
            bsearch(vector_at(&local->threads.entries, piece->group), threads->items,
                    threads->count, threads->item_size, compare_threads);

        piece->group = (uint32_t)(found - (const struct thread_tally *)threads->items);
        piece->order = (uint32_t)worker;
    }
}

bool profile_unite(struct job *job, const struct profile_plan *plan, struct local_profile *local,
                   struct united *united, struct error *error)
{
    struct team *team = job->team;
    struct renumbering common = renumbering_make();
    bool ok = true;

    provenance_enter(&job->provenance, "unite");
    unite_trees(team, &local->tree, &common);
    unite_threads(team, local, plan->runs.count, &united->threads);
    unite_rules(team, local, common.metrics.items, &united->rules);
    describe_runs(united, plan->runs.count);
    regroup_pieces(local, &united->threads, team_worker(team));

    if (team_leads(team)) {
        post_runs(job, plan, united);
        ok = publish_tree(job, &local->tree, united, error);
    } else {
        pieces_renumber(&local->values, common.nodes.items, common.metrics.items);
        local_profile_renumber_rows(&job->outbox, common.nodes.items);
    }
    call_tree_free(&local->tree);
    renumbering_free(&common);

    team_broadcast(team, &united->parents);
    team_broadcast(team, &united->metrics);
    return team_agree(team, ok, error);
}
