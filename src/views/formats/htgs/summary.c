/* What `show` says of HTGS task graphs: each run's tasks, and its bottleneck. */
#include "base/integers.h"
#include "views/formats/htgs/bottleneck.h"
#include "views/formats/htgs/htgs.h"
#include "views/writers/numbers.h"

enum {
    MOST_RUNS = 3,
    DEFAULT_TASKS = 40,
};

static int compare_tasks(const void *left, const void *right)
{
    const struct task_row *a = left;
    const struct task_row *b = right;

    return a->compute_us != b->compute_us ? THREE_WAY(b->compute_us, a->compute_us)
                                          : THREE_WAY(a->task, b->task);
}

static void add_figure(struct grid *grid, int64_t figure, const char *unit)
{
    if (figure == HTGS_HIDDEN) {
        grid_cell(grid, ABSENT_NUMBER);
    } else if (unit == NULL || figure == 0) {
        grid_cell(grid, human_count(figure).text);
    } else {
        grid_cell(grid, human_quantity((double)figure, unit).text);
    }
}

static void print_tasks(const struct profile_page *page, const struct task_graph *graph,
                        const char *title)
{
    static const struct heading headings[] = {
        {"compute", GRID_NUMBER},
        {"wait", GRID_NUMBER},
        {"memory wait", GRID_NUMBER},
        {"max queue", GRID_NUMBER},
        {"threads", GRID_NUMBER},
        {"task", GRID_NAME},
        {0},
    };
    const struct task_row *bottleneck = htgs_bottleneck(graph);
    size_t top = page->options->top != NOT_GIVEN ? page->top : DEFAULT_TASKS;
    struct grid grid = section_grid(headings);
    struct vector tasks = VECTOR_OF(struct task_row);

    vector_append(&tasks, graph->tasks, graph->task_count);
    vector_sort(&tasks, compare_tasks);
    for (size_t i = 0; i < smaller(tasks.count, top); i++) {
        const struct task_row *task = vector_at(&tasks, i);

        add_figure(&grid, task->compute_us, "us");
        add_figure(&grid, task->wait_us, "us");
        add_figure(&grid, task->memory_wait_us, "us");
        add_figure(&grid, task->max_queue, NULL);
        add_figure(&grid, task->threads, NULL);
        grid_printf(&grid, "%s%s%s", task->cluster, task->cluster[0] != '\0' ? "/" : "",
                    task->name);
        grid_tone(&grid,
                  bottleneck != NULL && task->task == bottleneck->task ? TONE_BAD : TONE_PLAIN);
    }
    section_finish(&page->screen, &grid, title, tasks.count);
    vector_free(&tasks);
}

static bool print_run(const struct profile_page *page, const struct htgs_result *tables,
                      int32_t run, struct error *error)
{
    struct vector findings = VECTOR_OF(struct profile_finding);
    struct vector sentences = VECTOR_OF(const char *);
    struct arena texts = {0};
    struct task_graph graph;

    if (!task_graph_of_run(&graph, tables, run, error)) {
        return false;
    }

    const char *title = "HTGS tasks, as means over their threads";
    if (tables->profile->runs.rows.count > 1) {
        title = arena_format(&texts, "%s: run %d, %s", title, run,
                             profile_run(tables->profile, run)->path);
    }
    print_tasks(page, &graph, title);
    htgs_findings(&graph, &findings, &texts);
    profile_finding_texts(&findings, &sentences);
    section_print_findings(&page->screen, &sentences, 0);

    vector_free(&findings);
    vector_free(&sentences);
    arena_free(&texts);
    return true;
}

bool htgs_print_sections(const struct profile_page *page, struct error *error)
{
    const struct subset *subset = page->tree->subset;
    struct htgs_result tables;
    bool ok = htgs_result_load(&tables, subset->profile, error);
    int64_t count = 0;

    for (int32_t run = 0; ok && table_has_row(&subset->profile->runs, run); run++) {
        if (subset_has_run(subset, run) &&
            strcmp(profile_run(subset->profile, run)->format, HTGS_FORMAT) == 0) {
            ok = ++count > MOST_RUNS || print_run(page, &tables, run, error);
        }
    }
    if (ok && count > MOST_RUNS) {
        screen_heading(&page->screen, "%s more task graph%s: choose one with --run",
                       human_count(count - MOST_RUNS).text, plural(count - MOST_RUNS));
    }
    htgs_result_free(&tables);
    return ok;
}
