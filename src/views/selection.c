#include "views/selection.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/text.h"
#include "views/profile/subset.h"

#define RANK_PREFIX "ranks/"

/* The columns by which --rank picks the rows of a root table. */
static const char *const rank_columns[] = {"rank", "sender", "receiver"};

struct scan {
    const struct selection *selection;
    const struct column *filters[COUNT_OF(rank_columns)];
    size_t filter_count;
    const struct column *run; /* if only some runs are wanted */
    int32_t group;
    uint64_t taken;
    bool has_enough;
    struct ranking ranking;
    row_visitor *visit;
    void *context;
};

static bool fail_unknown_table(const struct result *result, const char *name, struct error *error)
{
    enum result_kind kind = result_kind(result);
    struct vector list = VECTOR_OF(const struct table_spec *);
    struct vector names = VECTOR_OF(char);

    catalog_list(kind, &list);
    const struct table_spec *const *specs = list.items;
    for (size_t i = 0; i < list.count; i++) {
        bool is_hidden = catalog_find(kind, specs[i]->name) != specs[i];
        text_printf(&names, "%s%s%s", i > 0 ? ", " : "", is_hidden ? RANK_PREFIX : "",
                    specs[i]->name);
    }
    if (name == NULL) {
        error_set_usage(error, "name a table with --table: %s", text_string(&names));
    } else {
        error_set_usage(error, "a %s has no table '%s'; it has %s", catalog_kind_name(kind), name,
                        text_string(&names));
    }
    vector_free(&names);
    vector_free(&list);
    return false;
}

static bool choose_sort(struct selection *selection, const struct view_options *options,
                        struct error *error)
{
    const struct table_spec *spec = selection->spec;

    if (options->sort == NULL) {
        return !options->reverse || FAIL_USAGE(error, "--reverse needs --sort");
    }

    selection->is_sorted = true;
    selection->sort = table_column(spec, options->sort);
    bool is_text = selection->sort != NULL && selection->sort->type == COLUMN_TEXT;
    selection->is_descending = is_text == options->reverse;
    if (selection->sort != NULL || (spec->is_per_rank && strcmp(options->sort, "rank") == 0)) {
        return true;
    }

    struct vector names = VECTOR_OF(char);
    text_append(&names, spec->is_per_rank ? "rank, " : "");
    for (size_t i = 0; i < spec->column_count; i++) {
        text_printf(&names, "%s%s", i > 0 ? ", " : "", spec->columns[i].name);
    }
    error_set_usage(error, "the table %s has no column '%s'; it has %s", spec->name, options->sort,
                    text_string(&names));
    vector_free(&names);
    return false;
}

static size_t find_filters(const struct table_spec *spec, const struct column **filters)
{
    size_t count = 0;

    for (size_t i = 0; i < COUNT_OF(rank_columns) && !spec->is_per_rank; i++) {
        const struct column *column = table_column(spec, rank_columns[i]);
        if (column != NULL) {
            filters[count++] = column;
        }
    }
    return count;
}

static bool check_rank(const struct result *result, int64_t rank, struct error *error)
{
    struct vector ranks = VECTOR_OF(int32_t);
    bool ok = result_ranks(result, &ranks, error);
    int32_t last = ranks.count > 0 ? *(const int32_t *)vector_last(&ranks) : 0;

    vector_free(&ranks);
    return ok &&
           (rank <= last || FAIL_USAGE(error, "%s: has no rank %" PRId64 "; its last is %" PRId32,
                                       result_path(result), rank, last));
}

/* A root table that is merged over the ranks gives way to its namesake in their groups. */
static bool choose_rank(struct selection *selection, int64_t rank, struct error *error)
{
    const struct table_spec *spec = selection->stored;
    const struct column *filters[COUNT_OF(rank_columns)];

    if (!spec->is_per_rank && find_filters(spec, filters) == 0) {
        char *name = format_text(RANK_PREFIX "%s", spec->name);
        selection->stored = catalog_find(result_kind(selection->result), name);
        free(name);
    }
    if (selection->stored == NULL) {
        return FAIL_USAGE(error, "--rank does not apply to the table %s", spec->name);
    }
    selection->rank = (int32_t)rank;
    return check_rank(selection->result, rank, error);
}

static bool choose_runs(struct selection *selection, struct result *result,
                        const struct view_options *options, struct error *error)
{
    struct subset_options chosen = subset_options_of(options);
    struct profile profile = {0};
    struct subset subset = {0};

    if (options->run == NOT_GIVEN && options->where.count == 0) {
        return true;
    }
    if (table_column(selection->stored, "run") == NULL) {
        return FAIL_USAGE(error, "--run and --where do not apply to the table %s",
                          selection->stored->name);
    }

    bool ok =
        profile_load(&profile, result, error) && subset_make(&subset, &profile, &chosen, error);
    for (int32_t run = 0; ok && table_has_row(&profile.runs, run); run++) {
        *(bool *)vector_push(&selection->wanted_runs) = subset_has_run(&subset, run);
    }
    subset_free(&subset);
    profile_free(&profile);
    return ok;
}

/* Refuses a table that the file predates, and warns of columns that it does. */
static bool check_age(const struct selection *selection, struct error *error)
{
    const struct result *result = selection->result;
    const struct table_spec *spec = selection->stored;
    struct vector names = VECTOR_OF(char);

    if (result_predates_table(result, spec)) {
        return FAIL(error, "%s: was written before there was a table %s; %s", result_path(result),
                    spec->name, result_remedy(result));
    }
    for (size_t i = 0; i < spec->column_count; i++) {
        const struct column *column = &spec->columns[i];
        if (column->implied != NULL && result_predates_column(result, spec, column->name)) {
            text_printf(&names, "%s%s", names.count > 0 ? ", " : "", column->name);
        }
    }
    if (names.count > 0) {
        char *notice = format_text("%s: was written before the table %s had %s, so every row has "
                                   "a default there; %s",
                                   result_path(result), spec->name, text_string(&names),
                                   result_remedy(result));
        text_print_notice(stderr, "warning: ", notice);
        free(notice);
    }
    vector_free(&names);
    return true;
}

static bool add_names(struct selection *selection, struct error *error)
{
    selection->names = row_names_load(selection->result, selection->stored, selection->rank, error);
    if (selection->names == NULL) {
        return false;
    }
    selection->spec = row_names_spec(selection->names);
    return true;
}

bool selection_make(struct selection *selection, struct result *result,
                    const struct view_options *options, struct error *error)
{
    *selection = (struct selection){
        .result = result,
        .stored = options->table != NULL ? catalog_find(result_kind(result), options->table) : NULL,
        .rank = NO_RANK,
        .top = options->top != NOT_GIVEN ? (uint64_t)options->top : UINT64_MAX,
        .wanted_runs = VECTOR_OF(bool),
    };
    if (selection->stored == NULL) {
        return fail_unknown_table(result, options->table, error);
    }

    bool ok = (options->rank == NOT_GIVEN || choose_rank(selection, options->rank, error)) &&
              add_names(selection, error) && choose_sort(selection, options, error) &&
              check_age(selection, error) && choose_runs(selection, result, options, error);
    if (!ok) {
        selection_free(selection);
    }
    return ok;
}

void selection_free(struct selection *selection)
{
    row_names_free(selection->names);
    vector_free(&selection->wanted_runs);
}

static bool is_of_wanted_run(const struct scan *scan, const void *row)
{
    const struct vector *wanted = &scan->selection->wanted_runs;
    double run = column_number(scan->run, row);

    return run >= 0 && run < (double)wanted->count && *(const bool *)vector_at(wanted, (size_t)run);
}

static bool is_wanted(const struct scan *scan, const void *row)
{
    for (size_t i = 0; i < scan->filter_count; i++) {
        if (column_number(scan->filters[i], row) == scan->selection->rank) {
            return true;
        }
    }
    return scan->filter_count == 0;
}

static bool take_piece(void *context, const struct table *piece, struct error *error)
{
    struct scan *scan = context;

    (void)error;
    for (size_t i = 0; i < piece->rows.count && !scan->has_enough; i++) {
        const void *row = vector_at(&piece->rows, i);
        if (!is_wanted(scan, row) || (scan->run != NULL && !is_of_wanted_run(scan, row))) {
            continue;
        }
        row = row_names_apply(scan->selection->names, row);
        if (scan->selection->is_sorted) {
            ranking_offer(&scan->ranking, scan->group, row);
        } else {
            scan->visit(scan->context, scan->group, row);
            scan->has_enough = ++scan->taken == scan->selection->top;
        }
    }
    return !scan->has_enough;
}

static bool list_groups(const struct selection *selection, struct vector *groups,
                        struct error *error)
{
    if (selection->spec->is_per_rank && selection->rank == NO_RANK) {
        return result_ranks(selection->result, groups, error);
    }
    *(int32_t *)vector_push(groups) = selection->spec->is_per_rank ? selection->rank : NO_RANK;
    return true;
}

bool selection_scan(const struct selection *selection, row_visitor *visit, void *context,
                    struct error *error)
{
    struct vector groups = VECTOR_OF(int32_t);
    struct scan scan = {
        .selection = selection,
        .run = selection->wanted_runs.count > 0 ? table_column(selection->spec, "run") : NULL,
        .has_enough = selection->top == 0,
        .ranking = ranking_make((struct row_order){selection->spec, selection->sort,
                                                   selection->is_descending, selection->top}),
        .visit = visit,
        .context = context,
    };
    bool ok = list_groups(selection, &groups, error);

    if (selection->rank != NO_RANK) {
        scan.filter_count = find_filters(selection->spec, scan.filters);
    }
    for (size_t i = 0; ok && i < groups.count && !scan.has_enough; i++) {
        scan.group = *(const int32_t *)vector_at(&groups, i);
        ok = result_scan(selection->result, selection->stored, scan.group, take_piece, &scan,
                         error) ||
             scan.has_enough;
    }
    if (ok) {
        ranking_visit(&scan.ranking, visit, context);
    }
    ranking_free(&scan.ranking);
    vector_free(&groups);
    return ok;
}
