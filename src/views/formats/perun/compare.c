/* The stats of Perun profiles that are numbers. */
#include <math.h>

#include "tables/perun_tables.h"
#include "views/formats/perun/perun.h"

#define REPEAT_KEY "collector_info:params:repeat"

static struct quantity quantity_of(const struct stat_row *stat)
{
    static const char *const names[] = {[LOWER_IS_BETTER] = "lower_is_better",
                                        [HIGHER_IS_BETTER] = "higher_is_better",
                                        [EQUAL_IS_BETTER] = "equality"};
    struct quantity quantity = {stat->aggregate_by, stat->unit, .direction = NO_DIRECTION};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(stat->direction, names[i]) == 0) {
            quantity.direction = (enum direction)i;
        }
    }
    return quantity;
}

static bool add_stats(struct changes *changes, enum side side, const struct subset *subset,
                      struct error *error)
{
    struct table stats = table_make(&stats_table);
    bool ok = result_read(subset->profile->result, NO_RANK, &stats, error);

    for (size_t i = 0; ok && i < stats.rows.count; i++) {
        const struct stat_row *stat = vector_at(&stats.rows, i);
        struct quantity quantity = quantity_of(stat);

        if (subset_has_run(subset, stat->run)) {
            int32_t item = changes_item(changes, changes_section(changes, "stat"), stat->name);

            quantity.group = subset_group_of(subset, stat->run)->name;
            change_add_run(changes_enter(changes, item, &quantity), side, stat->value, NAN);
        }
    }
    table_free(&stats);
    return ok;
}

/* Sets `repeat` to how often the collector ran the program for the first run, if that says so. */
static bool find_repeat(const struct subset *subset, struct arena *texts, const char **repeat,
                        struct error *error)
{
    struct table metadata = table_make(&metadata_table);
    bool ok = result_read(subset->profile->result, NO_RANK, &metadata, error);

    for (size_t i = 0; ok && i < metadata.rows.count; i++) {
        const struct metadata_row *row = vector_at(&metadata.rows, i);

        if (row->run == subset->first_run && strcmp(row->key, REPEAT_KEY) == 0) {
            *repeat = arena_duplicate(texts, row->value);
        }
    }
    table_free(&metadata);
    return ok;
}

bool perun_compare_stats(struct comparison *comparison, const struct vector *subsets,
                         struct error *error)
{
    const char *repeats[SIDE_COUNT] = {0};
    bool is_divided = false;

    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < subsets[side].count; i++) {
            const struct subset *subset = vector_at(&subsets[side], i);

            if (profile_has_format(subset->profile, PERUN_FORMAT_NAME) &&
                !(add_stats(&comparison->changes, side, subset, error) &&
                  find_repeat(subset, &comparison->arena, &repeats[side], error))) {
                return false;
            }
            is_divided |= result_text(subset->profile->result, ATTRIBUTE_DIVIDE_BY) != NULL;
        }
    }

    if (!is_divided && repeats[SIDE_OLD] != NULL && repeats[SIDE_NEW] != NULL &&
        strcmp(repeats[SIDE_OLD], repeats[SIDE_NEW]) != 0) {
        comparison_warn(comparison,
                        "the profiles are sums over %s and %s repeats; 'reduce --divide-by' makes "
                        "them alike",
                        repeats[SIDE_OLD], repeats[SIDE_NEW]);
    }
    return true;
}
