#include "views/formats/perun/summary.h"

#include <inttypes.h>
#include <math.h>

#include "base/integers.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/text.h"
#include "tables/perun_tables.h"
#include "views/formats/perun/perun.h"
#include "views/writers/numbers.h"

enum model_choice {
    BEST_MODELS = 1 << 0,
    ALL_MODELS = 1 << 1,
    PARAMETRIC_MODELS = 1 << 2,
    NONPARAMETRIC_MODELS = 1 << 3,
};

/* The first is the default. Each is a column of /aggregates. */
static const char *const AGGREGATIONS[] = {"sum",    "min",   "max",    "mean",
                                           "median", "count", "nunique"};

/* Takes "best", "param", "best,param", and Perun's own spellings, such as "best-model". */
static bool parse_models(const struct flag *flag, const char *value, void *field,
                         struct error *error)
{
    static const struct {
        const char *word;
        unsigned choice;
    } WORDS[] = {
        {"best", BEST_MODELS},
        {"all", ALL_MODELS},
        {"param", PARAMETRIC_MODELS},
        {"nonparam", NONPARAMETRIC_MODELS},
        {"model", PARAMETRIC_MODELS | NONPARAMETRIC_MODELS},
    };
    unsigned *choices = field;
    unsigned found = 0;

    (void)flag;
    do {
        size_t length = strcspn(value, ",-");

        found = 0;
        for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
            if (strlen(WORDS[i].word) == length && text_starts_with(value, WORDS[i].word)) {
                found = WORDS[i].choice;
            }
        }
        *choices |= found;
        value += length;
    } while (found != 0 && *value++ != '\0');

    return (found != 0 && (*choices & (BEST_MODELS | ALL_MODELS)) != (BEST_MODELS | ALL_MODELS)) ||
           FAIL(error, "best or all, param or nonparam, or one of each as in best,param");
}

const struct flag perun_summary_flags[] = {
    {"aggregate", "sum|min|max|mean|median|count|nunique", flag_choice,
     offsetof(struct view_options, aggregate), "rank the resources by this (default sum)", 0},
    {"models", "best|all[,param|nonparam]", parse_models, offsetof(struct view_options, models),
     "list each uid's best model, or all, of either group or of one", 0},
    {0},
};

static const struct subset *subset_of(const struct profile_page *page)
{
    return page->tree->subset;
}

/* With several runs, a grid begins with a column for the run. `headings` has that first. */
static struct grid make_grid(const struct profile_page *page, const struct heading *headings)
{
    return section_grid(headings + (subset_of(page)->run_count > 1 ? 0 : 1));
}

static void begin_row(const struct profile_page *page, struct grid *grid, int32_t run)
{
    if (subset_of(page)->run_count > 1) {
        grid_printf(grid, "%" PRId32, run);
    }
}

/* Resources */

struct resource_key {
    int32_t run;
    int32_t resource;
};

struct resource {
    struct resource_key key;
    const char *unit;
    const struct aggregate_row *amounts; /* NULL if it has none */
    double size;
};

static int compare_resources(const void *left, const void *right)
{
    const struct resource *a = left;
    const struct resource *b = right;
    int order = strcmp(a->unit, b->unit);

    order = order != 0 ? order : THREE_WAY(b->size, a->size);
    order = order != 0 ? order : THREE_WAY(a->key.run, b->key.run);
    return order != 0 ? order : THREE_WAY(a->key.resource, b->key.resource);
}

static void rank_resources(const struct profile_page *page, const struct table *types,
                           const struct table *aggregates, struct vector *ranked)
{
    const struct column *by =
        table_column(&aggregates_table, AGGREGATIONS[page->options->aggregate]);
    struct map resources = MAP_OF(struct resource, struct resource_key);

    for (size_t i = 0; i < types->rows.count; i++) {
        const struct resource_type_row *type = vector_at(&types->rows, i);
        struct resource_key key = {type->run, type->resource};

        if (subset_has_run(subset_of(page), type->run)) {
            ((struct resource *)map_enter(&resources, &key, NULL))->unit = type->unit;
        }
    }
    for (size_t i = 0; i < aggregates->rows.count; i++) {
        const struct aggregate_row *row = vector_at(&aggregates->rows, i);
        struct resource *resource =
            map_find(&resources, &(struct resource_key){row->run, row->resource});

        if (resource != NULL && strcmp(row->column, "amount") == 0) {
            resource->amounts = row;
            resource->size = fmax(column_number(by, row), -INFINITY);
            vector_append(ranked, resource, 1);
        }
    }
    vector_sort(ranked, compare_resources);
    map_free(&resources);
}

/* These all have one unit. */
static void print_resource_list(const struct profile_page *page, const struct resource *resources,
                                size_t count)
{
    static const struct heading HEADINGS[] = {
        {"Run", GRID_NUMBER},   {"Sum", GRID_NUMBER},
        {"Min", GRID_NUMBER},   {"Median", GRID_NUMBER},
        {"Mean", GRID_NUMBER},  {"Max", GRID_NUMBER},
        {"Count", GRID_NUMBER}, {"Unique", GRID_NUMBER},
        {"Type", GRID_NAME},    {0},
    };
    const char *unit = resources[0].unit;
    struct grid grid = make_grid(page, HEADINGS);

    for (size_t i = 0; i < smaller(count, page->top); i++) {
        const struct aggregate_row *row = resources[i].amounts;
        const double values[] = {row->sum, row->min, row->median, row->mean, row->max};

        begin_row(page, &grid, row->run);
        for (size_t k = 0; k < COUNT_OF(values); k++) {
            grid_cell(&grid, human_quantity(values[k], unit).text);
        }
        grid_cell(&grid, human_count(row->count).text);
        grid_cell(&grid, human_count(row->nunique).text);
        grid_cell(&grid, row->type);
    }

    char *title =
        format_text("Largest resources%s%s, by the %s of their amounts",
                    unit[0] != '\0' ? " in " : "", unit, AGGREGATIONS[page->options->aggregate]);
    section_finish(&page->screen, &grid, title, count);
    free(title);
}

static void print_resources(const struct profile_page *page, const struct table *types,
                            const struct table *aggregates)
{
    struct vector ranked = VECTOR_OF(struct resource);

    rank_resources(page, types, aggregates, &ranked);
    const struct resource *resources = ranked.items;
    for (size_t first = 0, end = 0; first < ranked.count; first = end) {
        while (end < ranked.count && strcmp(resources[end].unit, resources[first].unit) == 0) {
            end++;
        }
        print_resource_list(page, resources + first, end - first);
    }
    vector_free(&ranked);
}

/* Models */

static bool is_chosen(const struct model_row *model, unsigned choices)
{
    unsigned groups = choices & (PARAMETRIC_MODELS | NONPARAMETRIC_MODELS);
    bool is_one_group = groups == PARAMETRIC_MODELS || groups == NONPARAMETRIC_MODELS;

    if (is_one_group &&
        strcmp(model->group, groups == PARAMETRIC_MODELS ? "param" : "nonparam") != 0) {
        return false;
    }
    return (choices & ALL_MODELS) != 0 || (is_one_group ? model->best_in_group : model->best) != 0;
}

static void add_model(struct grid *grid, const struct model_row *model)
{
    grid_cell(grid, model->model);
    grid_cell(grid, human_real(model->r_square).text);
    grid_cell(grid, human_real(model->x_start).text);
    grid_cell(grid, human_real(model->x_end).text);
    grid_cell(grid, human_real(model->b0).text);
    grid_cell(grid, human_real(model->b1).text);
    grid_cell(grid, human_real(model->b2).text);
    grid_cell(grid, model->uid);
}

/* Whoever asks for models gets them all, unless --top says otherwise. */
static void print_models(const struct profile_page *page, const struct table *models)
{
    static const struct heading HEADINGS[] = {
        {"Run", GRID_NUMBER},      {"Model", GRID_TEXT},
        {"R square", GRID_NUMBER}, {"From", GRID_NUMBER},
        {"To", GRID_NUMBER},       {"b0", GRID_NUMBER},
        {"b1", GRID_NUMBER},       {"b2", GRID_NUMBER},
        {"Uid", GRID_NAME},        {0},
    };
    unsigned choices = page->options->models;
    size_t top = choices != 0 && page->options->top == NOT_GIVEN ? SIZE_MAX : page->top;
    struct grid grid = make_grid(page, HEADINGS);
    size_t count = 0;

    for (size_t i = 0; i < models->rows.count; i++) {
        const struct model_row *model = vector_at(&models->rows, i);

        if (subset_has_run(subset_of(page), model->run) && is_chosen(model, choices) &&
            count++ < top) {
            begin_row(page, &grid, model->run);
            add_model(&grid, model);
        }
    }
    section_finish(&page->screen, &grid, (choices & ALL_MODELS) != 0 ? "Models" : "Best models",
                   count);
    if (count == 0 && choices != 0) {
        screen_heading(&page->screen, "No such models");
    }
}

static void print_stats(const struct profile_page *page, const struct table *stats)
{
    static const struct heading HEADINGS[] = {
        {"Run", GRID_NUMBER},   {"Name", GRID_NAME},
        {"Value", GRID_NUMBER}, {"Unit", GRID_TEXT},
        {"Count", GRID_NUMBER}, {"Direction", GRID_TEXT},
        {"Text", GRID_NAME},    {0},
    };
    struct grid grid = make_grid(page, HEADINGS);
    size_t count = 0;

    for (size_t i = 0; i < stats->rows.count; i++) {
        const struct stat_row *stat = vector_at(&stats->rows, i);

        if (subset_has_run(subset_of(page), stat->run) && count++ < page->top) {
            begin_row(page, &grid, stat->run);
            grid_cell(&grid, stat->name);
            grid_cell(&grid, human_real(stat->value).text);
            grid_cell(&grid, stat->unit);
            grid_cell(&grid, human_count(stat->count).text);
            grid_cell(&grid, stat->direction);
            grid_cell(&grid, stat->text);
        }
    }
    section_finish(&page->screen, &grid, "Stats", count);
}

bool perun_refuse_flags(const struct profile *profile, const struct view_options *options,
                        struct error *error)
{
    return (options->models == 0 && options->aggregate == 0) ||
           FAIL_USAGE(error, "%s: has no Perun profile, which --%s is for",
                      result_path(profile->result), options->models != 0 ? "models" : "aggregate");
}

bool perun_print_sections(const struct profile_page *page, struct error *error)
{
    const struct result *result = page->tree->profile->result;
    struct table types = table_make(&resource_types_table);
    struct table aggregates = table_make(&aggregates_table);
    struct table models = table_make(&models_table);
    struct table stats = table_make(&stats_table);
    bool ok = result_read(result, NO_RANK, &types, error) &&
              result_read(result, NO_RANK, &aggregates, error) &&
              result_read(result, NO_RANK, &models, error) &&
              result_read(result, NO_RANK, &stats, error);

    if (ok) {
        print_resources(page, &types, &aggregates);
        print_models(page, &models);
        print_stats(page, &stats);
    }
    table_free(&types);
    table_free(&aggregates);
    table_free(&models);
    table_free(&stats);
    return ok;
}
