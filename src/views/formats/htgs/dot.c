#include "views/formats/htgs/dot.h"

#include "views/formats/htgs/colours.h"
#include "views/formats/htgs/drawing.h"

const struct flag htgs_dot_flags[] = {
    {"color-by", HTGS_FIGURE_CHOICES, flag_choice, offsetof(struct view_options, color_by),
     "colour each task by this figure, in HTGS's scale", 0},
    {"all-threads", NULL, flag_switch, offsetof(struct view_options, all_threads),
     "draw each thread and the connectors, and not each task's means", 0},
    {0},
};

static bool has_figure(const struct task_graph *graph, enum htgs_figure figure)
{
    for (size_t i = 0; i < graph->task_count; i++) {
        if (htgs_task_figure(&graph->tasks[i], figure) != HTGS_HIDDEN) {
            return true;
        }
    }
    return false;
}

static bool check_options(const struct task_graph *graph, const struct view_options *options,
                          const char *input, struct error *error)
{
    if (options->all_threads && graph->thread_count == 0) {
        return FAIL_USAGE(error,
                          "%s was averaged already; for --all-threads, write it with "
                          "DOTGEN_FLAG_SHOW_ALL_THREADING",
                          input);
    }
    return options->color_by == NOT_GIVEN ||
           has_figure(graph, (enum htgs_figure)options->color_by) ||
           FAIL_USAGE(error, "%s hides the figure that --color-by names", input);
}

static bool draw_run(const struct subset *subset, const struct view_options *options, FILE *stream,
                     struct error *error)
{
    const struct profile *profile = subset->profile;
    struct htgs_result tables;
    struct task_graph graph;

    if (subset->run_count > 1) {
        return FAIL_USAGE(error, "%s: holds several task graphs; choose one with --run",
                          result_path(profile->result));
    }

    bool ok = htgs_result_load(&tables, profile, error) &&
              task_graph_of_run(&graph, &tables, subset->first_run, error) &&
              check_options(&graph, options, profile_run(profile, subset->first_run)->path, error);
    if (ok) {
        htgs_draw(&graph, options, stream);
    }
    htgs_result_free(&tables);
    return ok;
}

static bool asks_for_tree(const struct view_options *options)
{
    return options->metric != NULL || options->derive.count > 0 || options->group_by.count > 0 ||
           options->depth != NOT_GIVEN || options->min_percent != NOT_GIVEN ||
           options->rank != NOT_GIVEN || options->per_rank;
}

bool htgs_offer_dot(struct result *result, const struct view_options *options, FILE *stream,
                    bool *is_drawn, struct error *error)
{
    struct subset_options chosen = subset_options_of(options);
    struct profile profile = {0};
    struct subset subset = {0};
    bool ok =
        profile_load(&profile, result, error) && subset_make(&subset, &profile, &chosen, error);

    *is_drawn = ok && subset_is_all_of(&subset, HTGS_FORMAT) && !asks_for_tree(options);
    if (*is_drawn) {
        ok = draw_run(&subset, options, stream, error);
    } else if (ok && (options->color_by != NOT_GIVEN || options->all_threads)) {
        ok = FAIL_USAGE(error, "--%s is for an HTGS task graph, and not for a call tree",
                        options->all_threads ? "all-threads" : "color-by");
    }
    subset_free(&subset);
    profile_free(&profile);
    return ok;
}
