#include "views/study/timings.h"

#include <inttypes.h>
#include <math.h>

#include "base/integers.h"
#include "base/memory.h"
#include "views/profile/formula.h"
#include "views/study/growth.h"
#include "views/writers/numbers.h"

struct timing {
    struct cell_key key; /* an item, and the index of a size */
    struct spread runs;
};

struct item_value {
    int32_t item;
    struct spread nodes; /* that have its path of labels */
};

struct source {
    struct result *result;
    struct profile profile;
    struct subset subset;
    struct measure measure;
};

struct reading {
    struct timings *timings;
    const struct source *source;
    int32_t *items; /* by node */
    bool sums_self; /* the total is that of the self values, and otherwise that of the roots */
    bool per_thread;

    int32_t run;
    struct map values; /* struct item_value, of that run */
};

static int compare_sizes(const void *left, const void *right)
{
    return THREE_WAY(((const struct run_size *)left)->size, ((const struct run_size *)right)->size);
}

static struct run_size *find_size(const struct timings *timings, double size)
{
    for (size_t i = 0; i < timings->sizes.count; i++) {
        if (timings_size(timings, i)->size == size) {
            return vector_at(&timings->sizes, i);
        }
    }
    return NULL;
}

static bool add_sizes(struct timings *timings, struct source *source, struct error *error)
{
    const char *path = result_path(source->result);
    int64_t lacking = 0;

    if (subset_has_format(&source->subset, "swift")) {
        return FAIL(error, "%s: holds Swift jobs, which are not the ranks of one parallel run",
                    path);
    }
    for (int32_t run = 0; table_has_row(&source->profile.runs, run); run++) {
        if (!subset_has_run(&source->subset, run)) {
            continue;
        }

        const struct run_group *group = subset_group_of(&source->subset, run);
        if (group->lacks_key) {
            subset_drop_run(&source->subset, (size_t)run);
            lacking++;
        } else if (!(group->number > 0 && isfinite(group->number))) {
            return FAIL_USAGE(error, "%s: --by needs numbers above 0, but %s has %s", path,
                              profile_run(&source->profile, run)->path, group->name);
        } else if (find_size(timings, group->number) == NULL) {
            vector_append(&timings->sizes, &(struct run_size){group->number, 0}, 1);
        }
        if (timings->sizes.count > MOST_SIZES) {
            return FAIL_USAGE(error, "%s: %s has more than %d values; choose runs with --where",
                              path, timings->key, MOST_SIZES);
        }
    }
    if (lacking > 0) {
        *(const char **)vector_push(&timings->warnings) =
            arena_format(&timings->texts, "%s: leaving out %" PRId64 " run%s without %s", path,
                         lacking, plural(lacking), timings->key);
    }
    return true;
}

/* The first result decides what is measured, and the others must have the same. */
static bool choose_measure(struct timings *timings, struct source *source,
                           const struct timing_options *options, struct error *error)
{
    const struct measure *measure = &source->measure;
    const char *path = result_path(source->result);
    const char *name = options->metric;

    if (name == NULL && options->derive.count > 0) {
        name = ((const struct metric_row *)vector_last(&source->profile.metrics.rows))->name;
    }
    if (!measure_find(&source->profile, name, NULL, &source->measure, error)) {
        return false;
    }
    if (measure_main_metric(measure) == ABSENT_METRIC) {
        return FAIL(error, "%s: has no metric", path);
    }
    if (options->inclusive && measure->inclusive == ABSENT_METRIC) {
        return FAIL_USAGE(error, "%s: '%s' has no inclusive values", path, measure->name);
    }

    bool is_inclusive = options->inclusive || measure->self == ABSENT_METRIC;
    if (timings->name == NULL) {
        timings->name = arena_duplicate(&timings->texts, measure->name);
        timings->unit = arena_duplicate(&timings->texts, measure->unit);
        timings->is_inclusive = is_inclusive;
        timings->has_total = true;
        if (rules_of_metric(&source->profile, measure_main_metric(measure)).is_summable) {
            timings->per = "rank";
        }
        timings->is_ratio =
            timings->per == NULL && nanoseconds_in(measure->unit) == 0 &&
            strcmp(profile_metric(&source->profile, measure_main_metric(measure))->scope, "none") ==
                0;
    }
    timings->has_total &= measure_why_no_total(&source->profile, measure) == NULL &&
                          (measure->is_summable || measure->inclusive != ABSENT_METRIC);
    return (strcmp(timings->name, measure->name) == 0 &&
            strcmp(timings->unit, measure->unit) == 0 && timings->is_inclusive == is_inclusive) ||
           FAIL(error, "%s: measures '%s [%s]', unlike the first result with its '%s [%s]'", path,
                measure->name, measure->unit, timings->name, timings->unit);
}

static bool open_source(struct timings *timings, struct source *source, const char *path,
                        const struct timing_options *options, struct error *error)
{
    struct vector keys = VECTOR_OF(const char *);
    struct subset_options chosen = ALL_RUNS;

    vector_append(&keys, &timings->key, 1);
    chosen.group_by = &keys;
    chosen.where = &options->where;
    source->result = result_open(path, error);

    bool ok = source->result != NULL && profile_load(&source->profile, source->result, error) &&
              formulas_add(&source->profile, &options->derive, error) &&
              subset_make(&source->subset, &source->profile, &chosen, error) &&
              add_sizes(timings, source, error) && choose_measure(timings, source, options, error);
    vector_free(&keys);
    return ok;
}

/* Returns whether it is a rank's threads that grow, whose sum says nothing of how long a run takes.
 */
static bool compare_shapes(struct timings *timings, const struct source *sources, size_t count)
{
    const struct run_row *first = NULL;
    bool differ_in_ranks = false;
    bool differ_in_width = false;

    for (const struct source *source = sources; source < sources + count; source++) {
        for (int32_t number = 0; table_has_row(&source->profile.runs, number); number++) {
            const struct run_row *run = profile_run(&source->profile, number);

            if (subset_has_run(&source->subset, number)) {
                first = first != NULL ? first : run;
                differ_in_ranks |= run->ranks != first->ranks;
                differ_in_width |=
                    (int64_t)run->threads * first->ranks != (int64_t)first->threads * run->ranks;
            }
        }
    }
    timings->has_one_shape = !differ_in_ranks && !differ_in_width;
    return differ_in_width && (!differ_in_ranks || strcmp(timings->key, "threads") == 0);
}

static void finish_run(struct reading *reading)
{
    struct timings *timings = reading->timings;

    if (reading->values.entries.count == 0) {
        return;
    }

    const struct run_row *run = profile_run(&reading->source->profile, reading->run);
    struct run_size *size =
        find_size(timings, subset_group_of(&reading->source->subset, reading->run)->number);
    int32_t index = (int32_t)(size - timings_size(timings, 0));
    double divisor = reading->per_thread ? run->threads : run->ranks;

    size->run_count++;
    for (size_t i = 0; i < reading->values.entries.count; i++) {
        const struct item_value *value = vector_at(&reading->values.entries, i);
        struct timing *cell =
            map_enter(&timings->cells, &(struct cell_key){value->item, index}, NULL);
        double total = value->nodes.sum / (timings->per != NULL ? divisor : 1);

        spread_add(&cell->runs, timings->is_ratio ? value->nodes.mean : total);
    }
    map_free(&reading->values);
}

static void add_value(struct reading *reading, int32_t item, const struct statistics_row *row)
{
    struct item_value *value = MAP_ENTER(&reading->values, &item);

    /* The sum, whatever --merge-by made of it. */
    spread_add(&value->nodes, reading->timings->per != NULL ? row->sum : row->combined);
}

static void take_row(void *context, const struct statistics_row *row)
{
    struct reading *reading = context;
    const struct measure *measure = &reading->source->measure;
    bool is_root = profile_node(&reading->source->profile, row->node)->parent == NO_NODE;

    if (row->run != reading->run) {
        finish_run(reading);
        reading->run = row->run;
    }
    if (row->metric == (reading->timings->is_inclusive ? measure->inclusive : measure->self)) {
        add_value(reading, reading->items[row->node], row);
    }
    if (reading->sums_self ? row->metric == measure->self
                           : row->metric == measure->inclusive && is_root) {
        add_value(reading, WHOLE_RUN, row);
    }
}

static bool read_source(struct timings *timings, const struct source *source, bool per_thread,
                        struct error *error)
{
    const struct profile *profile = &source->profile;
    struct reading reading = {
        .timings = timings,
        .source = source,
        .items = allocate(profile_node_count(profile), sizeof *reading.items),
        .sums_self = source->measure.self != ABSENT_METRIC && source->measure.is_summable,
        .per_thread = per_thread,
        .values = MAP_OF(struct item_value, int32_t),
    };

    for (int32_t node = 0; table_has_row(&profile->nodes, node); node++) {
        const struct node_row *row = profile_node(profile, node);
        int32_t parent = row->parent != NO_NODE ? reading.items[row->parent] : WHOLE_RUN;

        reading.items[node] = label_tree_enter(&timings->items, parent, row->label);
    }

    bool ok = subset_scan_measure(&source->subset, &source->measure, take_row, &reading, error);
    finish_run(&reading);
    free(reading.items);
    return ok;
}

static bool check_values(const struct timings *timings, const char *path, struct error *error)
{
    for (size_t i = 0; i < timings->sizes.count; i++) {
        if (timings_size(timings, i)->run_count == 0) {
            return FAIL(
                error, "%s: no run with %s=%s has a value of '%s'; see --metric and --where", path,
                timings->key, exact_real(timings_size(timings, i)->size).text, timings->name);
        }
    }
    return true;
}

static void list_regions(struct timings *timings)
{
    bool *has_value = allocate(label_tree_count(&timings->items), sizeof *has_value);

    for (size_t i = 0; i < timings->cells.entries.count; i++) {
        has_value[((const struct timing *)vector_at(&timings->cells.entries, i))->key.node] = true;
    }
    for (int32_t item = WHOLE_RUN + 1; (size_t)item < label_tree_count(&timings->items); item++) {
        if (has_value[item]) {
            vector_append(&timings->regions, &item, 1);
        }
    }
    free(has_value);
}

bool timings_load(struct timings *timings, const struct vector *paths,
                  const struct timing_options *options, struct error *error)
{
    const char *const *names = paths->items;
    struct source *sources = allocate(paths->count, sizeof *sources);
    bool ok = true;

    *timings = (struct timings){
        .key = options->by != NULL ? options->by : "ranks",
        .sizes = VECTOR_OF(struct run_size),
        .items = label_tree_make(),
        .cells = MAP_OF(struct timing, struct cell_key),
        .regions = VECTOR_OF(int32_t),
        .warnings = VECTOR_OF(const char *),
    };
    label_tree_enter(&timings->items, NO_ITEM, "total");
    for (size_t i = 0; ok && i < paths->count; i++) {
        ok = open_source(timings, &sources[i], names[i], options, error);
    }
    vector_sort(&timings->sizes, compare_sizes);
    if (ok && timings->sizes.count < 2) {
        ok = FAIL(error,
                  "%s: scaling needs runs of two sizes or more, but %s does not vary; --by names "
                  "the metadata that does",
                  names[0], timings->key);
    }

    bool per_thread = ok && compare_shapes(timings, sources, paths->count) && timings->per != NULL;
    timings->per = per_thread ? "thread" : timings->per;
    for (size_t i = 0; ok && i < paths->count; i++) {
        ok = read_source(timings, &sources[i], per_thread, error);
    }
    list_regions(timings);

    for (size_t i = 0; i < paths->count; i++) {
        subset_free(&sources[i].subset);
        profile_free(&sources[i].profile);
        result_close(sources[i].result);
    }
    free(sources);
    return ok && check_values(timings, names[0], error);
}

void timings_free(struct timings *timings)
{
    vector_free(&timings->sizes);
    label_tree_free(&timings->items);
    map_free(&timings->cells);
    vector_free(&timings->regions);
    vector_free(&timings->warnings);
    arena_free(&timings->texts);
}

struct spread timings_at(const struct timings *timings, int32_t item, size_t size)
{
    const struct timing *cell = map_find(&timings->cells, &(struct cell_key){item, (int32_t)size});
    struct spread runs = cell != NULL ? cell->runs : (struct spread){0};

    if (item == WHOLE_RUN && !timings->has_total) {
        return (struct spread){0};
    }
    return spread_with_zeros(runs,
                             timings->per != NULL ? timings_size(timings, size)->run_count : 0);
}
