#include "reduce/profile/analyses.h"

#include "base/integers.h"
#include "profile/tree/batch.h"
#include "profile/tree/derive.h"

enum {
    UNSUMMED_CELLS = 1 << 16 /* beyond the summed ones, before repeats are summed away */
};

/* A thread that has records: the pieces from `first` to before `end`. */
struct task {
    int32_t rank;
    size_t first;
    size_t end;
};

struct thread_pass {
    const struct analysis *analysis;
    struct pieces *records;
    struct pieces *thread_values;
    struct deriver deriver;
    struct batch rows;
    struct vector cells;
    struct vector spare;
};

static int compare_tasks(const void *left, const void *right)
{
    const struct task *a = left;
    const struct task *b = right;

    return a->rank != b->rank ? THREE_WAY(a->rank, b->rank) : THREE_WAY(a->first, b->first);
}

/* By rank, so that a rank's rows from many runs are written at once. */
static void list_tasks(const struct united *united, const struct pieces *records,
                       struct vector *tasks)
{
    for (size_t first = 0; first < records->list.count;) {
        const struct piece *piece = vector_at(&records->list, first);
        const struct thread_id *id = vector_at(&united->threads, piece->group);
        struct task task = {id->rank, first, pieces_group_end(records, first)};

        vector_append(tasks, &task, 1);
        first = task.end;
    }
    vector_sort(tasks, compare_tasks);
}

static void sum_records(struct thread_pass *pass, const struct task *task)
{
    size_t summed = 0;

    pass->cells.count = 0;
    for (size_t i = task->first; i < task->end; i++) {
        const struct piece *piece = vector_at(&pass->records->list, i);

        vector_append(&pass->cells, pieces_read(pass->records, piece), piece->count);
        if (i + 1 == task->end || pass->cells.count > 2 * summed + UNSUMMED_CELLS) {
            cells_sort_and_sum(&pass->cells, &pass->spare);
            summed = pass->cells.count;
        }
    }
}

static void derive_and_divide(struct thread_pass *pass, const struct united_run *run)
{
    double divisor = pass->analysis->job->options->profile.shared.divide_by;
    size_t measured = pass->cells.count;

    derive(&pass->deriver, run->rules, run->rule_count, &pass->cells);
    for (size_t i = 0; divisor != 1 && i < pass->cells.count; i++) {
        ((struct cell *)vector_at(&pass->cells, i))->value /= divisor;
    }
    if (pass->cells.count > measured) {
        cells_sort_and_sum(&pass->cells, &pass->spare);
    }
}

/* A sum of zero is the same as none. A minimum or a mean of zero is a reading, and must count. */
static void drop_zero_sums(struct thread_pass *pass)
{
    const struct united_metric *metrics = pass->analysis->united->metrics.items;
    struct cell *cells = pass->cells.items;
    size_t kept = 0;

    for (size_t i = 0; i < pass->cells.count; i++) {
        if (cells[i].value != 0 || !metrics[cells[i].key.metric].rules.is_summable) {
            cells[kept++] = cells[i];
        }
    }
    pass->cells.count = kept;
}

static void post_values(struct thread_pass *pass, struct thread_id id)
{
    const struct united_metric *metrics = pass->analysis->united->metrics.items;
    const struct cell *cells = pass->cells.items;

    for (size_t i = 0; i < pass->cells.count; i++) {
        int32_t metric = metrics[cells[i].key.metric].stored_number;
        if (metric != NO_METRIC && cells[i].value != 0) {
            struct value_row *row = batch_add(&pass->rows, id.rank);
            *row = (struct value_row){id.run, id.thread, cells[i].key.node, metric, cells[i].value};
        }
    }
}

static void analyse_thread(struct thread_pass *pass, const struct task *task)
{
    const struct united *united = pass->analysis->united;
    uint32_t thread = ((const struct piece *)vector_at(&pass->records->list, task->first))->group;
    const struct thread_id *id = vector_at(&united->threads, thread);
    const struct united_run *run = vector_at(&united->runs, (size_t)id->run);
    const struct node_ranges *ranges =
        vector_at(&pass->analysis->groups->run_ranges, (size_t)id->run);

    sum_records(pass, task);
    derive_and_divide(pass, run);
    drop_zero_sums(pass);
    post_values(pass, *id);
    pieces_add_by_node(pass->thread_values, *ranges, united->parents.count,
                       thread - run->first_thread, &pass->cells);
}

void analyse_threads(const struct analysis *analysis, struct pieces *records,
                     struct pieces *thread_values)
{
    const struct vector *parents = &analysis->united->parents;
    struct job *job = analysis->job;
    struct vector tasks = VECTOR_OF(struct task);
    struct thread_pass pass = {
        .analysis = analysis,
        .records = records,
        .thread_values = thread_values,
        .deriver = deriver_make(parents->items, parents->count, analysis->united->metrics.count),
        .rows = batch_make(&job->outbox, &values_table),
        .cells = VECTOR_OF(struct cell),
        .spare = VECTOR_OF(struct cell),
    };

    provenance_enter(&job->provenance, "values");
    progress_begin(&job->progress, "summing", 0);
    list_tasks(analysis->united, records, &tasks);
    for (size_t i = 0; i < tasks.count; i++) {
        analyse_thread(&pass, vector_at(&tasks, i));
        progress_update(&job->progress, i + 1, tasks.count);
    }

    batch_finish(&pass.rows);
    deriver_free(&pass.deriver);
    vector_free(&pass.cells);
    vector_free(&pass.spare);
    vector_free(&tasks);
}
