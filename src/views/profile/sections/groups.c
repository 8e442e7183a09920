/* The hot call tree with the groups of --group-by side by side. */
#include <math.h>

#include "base/integers.h"
#include "base/memory.h"
#include "views/profile/pivot.h"
#include "views/profile/sections/drawing.h"
#include "views/writers/numbers.h"

enum {
    MOST_GROUPS = 12
};

/* The inclusive metric, unless --metric names the other as "time (self)" does. */
static int32_t metric_for_groups(const struct profile_page *page)
{
    const struct measure *measure = &page->tree->measure;
    const char *asked = page->options->metric;

    if (asked != NULL && measure->self != ABSENT_METRIC && strcmp(asked, measure->name) != 0 &&
        strcmp(asked, profile_metric(page->tree->profile, measure->self)->name) == 0) {
        return measure->self;
    }
    return measure_main_metric(measure);
}

static bool load_groups(const struct drawing *drawing, int32_t metric, struct pivot *pivot,
                        struct error *error)
{
    const struct profile *profile = drawing->tree->profile;
    bool *wants_node = drawing_mark_nodes(drawing);
    bool *wants_metric = allocate(profile->metrics.rows.count, sizeof(bool));
    struct subset shown = *drawing->tree->subset;

    wants_metric[metric] = true;

    shown.group_of_run = allocate(profile->runs.rows.count, sizeof(int32_t));
    for (size_t run = 0; run < profile->runs.rows.count; run++) {
        int32_t group = drawing->tree->subset->group_of_run[run];
        shown.group_of_run[run] = group < MOST_GROUPS ? group : NO_GROUP;
    }

    bool ok =
        pivot_load(pivot, &shown,
                   (struct pivot_choice){wants_node, wants_metric, &drawing->tree->measure}, error);
    pivot->subset = drawing->tree->subset;
    free(shown.group_of_run);
    free(wants_metric);
    free(wants_node);
    return ok;
}

/* A column for each group, and a first row with their sizes. */
static struct grid make_group_grid(const struct subset *subset, size_t group_count)
{
    const struct run_group *groups = subset->groups.items;
    struct grid grid = section_grid((const struct heading[]){{0}});

    for (size_t i = 0; i < group_count; i++) {
        grid_column(&grid, groups[i].value, GRID_NUMBER);
    }
    grid_column(&grid, subset->group_key, GRID_NAME);

    for (size_t i = 0; i < group_count; i++) {
        grid_printf(&grid, "%s run%s", human_count(groups[i].run_count).text,
                    plural(groups[i].run_count));
        grid_tone(&grid, TONE_FAINT);
    }
    grid_cell(&grid, "");
    return grid;
}

static const char *describe_ranks(const struct profile_page *page)
{
    const struct subset *subset = page->tree->subset;
    bool is_summed =
        hot_tree_is_summed(page->tree) && !subset->is_per_rank && subset->rank == NO_RANK;

    for (int32_t run = 0; is_summed && table_has_row(&subset->profile->runs, run); run++) {
        if (subset_has_run(subset, run) && profile_run(subset->profile, run)->ranks > 1) {
            return ", summed over its ranks (see --per-rank)";
        }
    }
    return "";
}

static void print_groups(const struct profile_page *page, struct drawing *drawing,
                         const struct pivot *pivot, int32_t metric)
{
    const struct subset *subset = pivot->subset;
    size_t group_count = smaller(subset->groups.count, MOST_GROUPS);
    struct grid grid = make_group_grid(subset, group_count);
    char *title =
        format_text("'%s' of the mean run%s, by %s", profile_metric(subset->profile, metric)->name,
                    describe_ranks(page), subset->group_key);

    for (size_t i = 0; i < drawing->branches.count; i++) {
        const struct branch *branch = vector_at(&drawing->branches, i);

        for (size_t group = 0; group < group_count; group++) {
            const struct pivot_column *column = pivot_column(pivot, metric, (int32_t)group);
            double value = pivot_value(pivot, branch->node, column);
            grid_cell(&grid, measure_spell(&page->tree->measure, value != 0 ? value : NAN).text);
        }
        drawing_add_name(drawing, branch, &grid);
    }
    drawing_print(page, drawing, &grid, title);
    free(title);

    if (group_count < subset->groups.count) {
        char *note = format_text("These are %zu of %s groups. --where picks others, and "
                                 "'export --to csv' writes them all.",
                                 group_count, human_count((int64_t)subset->groups.count).text);
        screen_paragraph(&page->screen, TONE_WEAK, "  ! ", note);
        free(note);
    }
}

bool print_group_tree(const struct profile_page *page, struct error *error)
{
    struct drawing drawing = drawing_make(page);
    int32_t metric = metric_for_groups(page);
    struct pivot pivot = {0};
    bool ok = load_groups(&drawing, metric, &pivot, error);

    if (ok) {
        print_groups(page, &drawing, &pivot, metric);
    }
    pivot_free(&pivot);
    drawing_free(&drawing);
    return ok;
}
