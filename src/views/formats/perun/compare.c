/* The stats of Perun profiles that are numbers. */
#include <math.h>

#include "tables/perun_tables.h"
#include "views/formats/perun/perun.h"

#define REPEAT_KEY "collector_info:params:repeat"

/* One stat, over the chosen runs that have it. */
struct stat_sum {
    struct change_key key;
    const struct stat_row *first;
    double sum;
    double count;
};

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
    struct map sums = MAP_OF(struct stat_sum, struct change_key);
    bool ok = result_read(subset->profile->result, NO_RANK, &stats, error);

    for (size_t i = 0; ok && i < stats.rows.count; i++) {
        const struct stat_row *stat = vector_at(&stats.rows, i);
        const struct quantity quantity = quantity_of(stat);

        if (subset_has_run(subset, stat->run) && !isnan(stat->value)) {
            int32_t item = changes_item(changes, changes_section(changes, "stat"), stat->name);
            struct stat_sum *sum =
                map_enter(&sums, &changes_enter(changes, item, &quantity)->key, NULL);

            sum->first = sum->count++ == 0 ? stat : sum->first;
            sum->sum += stat->value;
        }
    }
    for (size_t i = 0; i < sums.entries.count; i++) {
        const struct stat_sum *sum = vector_at(&sums.entries, i);
        const struct quantity quantity = quantity_of(sum->first);

        change_add(changes_enter(changes, sum->key.item, &quantity), side, sum->sum / sum->count,
                   NAN);
    }
    map_free(&sums);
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

bool perun_compare_stats(struct comparison *comparison, const struct subset *subsets,
                         struct error *error)
{
    const char *repeats[SIDE_COUNT] = {0};
    bool is_divided = false;

    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        const struct profile *profile = subsets[side].profile;

        if (profile_has_format(profile, PERUN_FORMAT_NAME) &&
            !(add_stats(&comparison->changes, side, &subsets[side], error) &&
              find_repeat(&subsets[side], &comparison->arena, &repeats[side], error))) {
            return false;
        }
        is_divided |= result_text(profile->result, ATTRIBUTE_DIVIDE_BY) != NULL;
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
