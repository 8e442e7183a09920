/* `shardprof show` for a profile: what it holds, what it shows, and its hot call tree. */
#include <inttypes.h>
#include <math.h>

#include "base/string_set.h"
#include "base/text.h"
#include "views/formats/registry.h"
#include "views/profile/findings.h"
#include "views/profile/formula.h"
#include "views/profile/sections/sections.h"
#include "views/writers/numbers.h"

enum {
    DEFAULT_TOP = 10,
    MOST_LISTED = 8, /* other metrics */
};

static bool check_format_flags(const struct profile *profile, const struct view_options *options,
                               struct error *error)
{
    for (const struct format_hooks *const *hooks = all_format_hooks; *hooks != NULL; hooks++) {
        if ((*hooks)->refuse_flags != NULL && !profile_has_format(profile, (*hooks)->format) &&
            !(*hooks)->refuse_flags(profile, options, error)) {
            return false;
        }
    }
    return true;
}

static bool print_format_sections(const struct profile_page *page, struct error *error)
{
    for (const struct format_hooks *const *hooks = all_format_hooks; *hooks != NULL; hooks++) {
        if ((*hooks)->print_sections != NULL &&
            subset_has_format(page->tree->subset, (*hooks)->format) &&
            !(*hooks)->print_sections(page, error)) {
            return false;
        }
    }
    return true;
}

static bool shows_tree(const struct profile_page *page)
{
    const struct view_options *options = page->options;

    for (const struct format_hooks *const *hooks = all_format_hooks; *hooks != NULL; hooks++) {
        if ((*hooks)->hides_call_tree && subset_is_all_of(page->tree->subset, (*hooks)->format)) {
            return options->metric != NULL || options->depth != NOT_GIVEN ||
                   options->min_percent != NOT_GIVEN;
        }
    }
    return true;
}

/* "8 ranks", or "8 to 512 ranks" where the runs differ. */
static void append_range(struct vector *line, const struct subset *subset, const char *column_name,
                         const char *noun)
{
    const struct column *column = table_column(&runs_table, column_name);
    double least = INFINITY;
    double most = 0;

    for (int32_t run = 0; table_has_row(&subset->profile->runs, run); run++) {
        if (subset_has_run(subset, run)) {
            least = fmin(least, column_number(column, profile_run(subset->profile, run)));
            most = fmax(most, column_number(column, profile_run(subset->profile, run)));
        }
    }
    if (least < most) {
        text_printf(line, "%s to ", human_real(least).text);
    }
    append_count(line, (size_t)most, noun);
}

static void append_formats(struct vector *line, const struct subset *subset)
{
    struct string_set formats = {0};

    for (int32_t run = 0; table_has_row(&subset->profile->runs, run); run++) {
        const char *format = profile_run(subset->profile, run)->format;
        if (subset_has_run(subset, run)) {
            string_set_intern(&formats, format, strlen(format));
        }
    }
    for (uint32_t i = 0; i < formats.count; i++) {
        text_printf(line, "%s%s", i > 0 ? ", " : "", string_set_text(&formats, i));
    }
    string_set_free(&formats);
}

static void print_shape(const struct profile_page *page)
{
    const struct subset *subset = page->tree->subset;
    const struct profile *profile = subset->profile;
    struct vector line = VECTOR_OF(char);

    text_printf(&line, "%s: ", result_path(profile->result));
    if ((size_t)subset->run_count < profile->runs.rows.count) {
        text_printf(&line, "%s of ", human_count(subset->run_count).text);
    }
    append_count(&line, profile->runs.rows.count, "run");
    text_append(&line, " (");
    append_formats(&line, subset);
    text_append(&line, "), ");
    append_range(&line, subset, "ranks", "rank");
    text_append(&line, ", ");
    append_range(&line, subset, "threads", "thread");
    text_append(&line, subset->run_count > 1 ? " in each, " : ", ");
    append_count(&line, profile_node_count(profile), "node");
    screen_paragraph(&page->screen, TONE_STRONG, "", text_string(&line));

    line.count = 0;
    if (subset->run_count == 1 && profile->runs.rows.count > 1) {
        text_printf(&line, "Run %" PRId32 " is %s. ", subset->first_run,
                    profile_run(profile, subset->first_run)->path);
    }
    if (subset->rank != NO_RANK) {
        text_printf(&line, "All figures are for rank %" PRId32 ".", subset->rank);
    } else if (subset->is_per_rank) {
        text_append(&line, "All figures are the mean of a run's ranks.");
    }
    if (line.count > 0) {
        screen_paragraph(&page->screen, TONE_PLAIN, "", text_trim(text_string(&line)));
    }
    vector_free(&line);
}

static void print_other_metrics(const struct profile_page *page)
{
    const struct hot_tree *tree = page->tree;
    struct vector measures = VECTOR_OF(struct measure);
    struct vector line = VECTOR_OF(char);
    size_t count = 0;

    measure_list(tree->profile, &measures);
    for (size_t i = 0; i < measures.count; i++) {
        const struct measure *measure = vector_at(&measures, i);
        bool is_namesake = strcmp(measure->name, tree->measure.name) == 0;

        if (!tree->has_values[measure_main_metric(measure)] ||
            (is_namesake && strcmp(measure->unit, tree->measure.unit) == 0) ||
            ++count > MOST_LISTED) {
            continue;
        }
        text_append(&line, count > 1 ? ", " : "");
        measure_append_name(&line, tree->profile, measure);
    }
    if (count > MOST_LISTED) {
        text_printf(&line, ", and %zu more in the metrics table", count - MOST_LISTED);
    }
    if (count > 0) {
        screen_heading(&page->screen, "Other metrics, for --metric");
        screen_paragraph(&page->screen, TONE_PLAIN, "  ", text_string(&line));
    }
    vector_free(&line);
    vector_free(&measures);
}

static void caution_of_formulas(const struct hot_tree *tree, struct vector *sentences,
                                struct arena *texts)
{
    for (int32_t metric = 0; table_has_row(&tree->profile->metrics, metric); metric++) {
        if (formula_of(tree->profile, metric) != NULL && !tree->has_values[metric]) {
            *(const char **)vector_push(sentences) =
                arena_format(texts,
                             "'%s' has no value, since no run has values of all its metrics or it "
                             "is 0 or undefined throughout.",
                             profile_metric(tree->profile, metric)->name);
        }
    }
}

static void print_findings(const struct profile_page *page)
{
    struct vector sentences = VECTOR_OF(const char *);
    struct arena texts = {0};

    profile_cautions(page->tree, &sentences, &texts);
    caution_of_formulas(page->tree, &sentences, &texts);
    size_t caution_count = sentences.count;
    if (shows_tree(page) &&
        (page->tree->subset->group_key == NULL || page->tree->measured_run_count == 0)) {
        profile_findings(page->tree, &sentences, &texts);
    }
    if (sentences.count > 0) {
        section_print_findings(&page->screen, &sentences, caution_count);
    }

    arena_free(&texts);
    vector_free(&sentences);
}

/* Groups are there to be compared, so the lists that add them up are left out. */
static bool print_sections(const struct profile_page *page, struct error *error)
{
    bool has_values = page->tree->measured_run_count > 0;

    if (page->tree->subset->group_key != NULL) {
        return !has_values || print_group_tree(page, error);
    }
    if (has_values && shows_tree(page)) {
        print_call_tree(page);
        if (!formula_is_ratio(page->tree->profile, page->tree->measure.self)) {
            print_function_list(page);
        }
        print_imbalance_list(page);
    }
    return print_format_sections(page, error);
}

static bool print_page(const struct profile_page *page, struct error *error)
{
    struct table warnings = table_make(&warnings_table);
    bool ok = result_read(page->tree->profile->result, NO_RANK, &warnings, error);

    if (ok) {
        print_shape(page);
        print_findings(page);
        ok = print_sections(page, error);
    }
    if (ok && page->options->derive.count > 0) {
        ok = print_derived_tree(page, error);
    }
    if (ok) {
        print_other_metrics(page);
        section_print_warnings(&page->screen, &warnings);
    }
    table_free(&warnings);
    return ok;
}

static bool print_summary(struct result *result, const struct view_options *options, FILE *stream,
                          struct error *error)
{
    struct subset_options chosen = subset_options_of(options);
    struct profile profile = {0};
    struct subset subset = {0};
    struct hot_tree tree = {0};
    const struct profile_page page = {
        .screen = screen_make(stream),
        .options = options,
        .tree = &tree,
        .top = options->top != NOT_GIVEN ? (size_t)options->top : DEFAULT_TOP,
    };
    bool ok = profile_load(&profile, result, error) &&
              check_format_flags(&profile, options, error) &&
              formulas_add(&profile, &options->derive, error);

    profile_demangle(&profile);
    ok = ok && subset_make(&subset, &profile, &chosen, error) &&
         hot_tree_load(&tree, &subset, options->metric, error) && print_page(&page, error);

    hot_tree_free(&tree);
    subset_free(&subset);
    profile_free(&profile);
    return ok;
}

const struct view profile_summary_view = {
    .name = "summary",
    .summary = "the hot call tree",
    .kinds = FOR_PROFILES,
    .flags = "top metric depth min-percent rank run where group-by per-rank derive aggregate "
             "models model",
    .write = print_summary,
};
