#include "profile/formats/perun/stats.h"

#include <math.h>

#include "base/string_set.h"
#include "base/text.h"
#include "profile/formats/perun/numbers.h"
#include "profile/formats/perun/text.h"
#include "tables/perun_tables.h"

static const char *const DIRECTIONS[] = {"higher_is_better", "lower_is_better", "equality", NULL};

struct stat_values {
    struct vector numbers; /* double */
    double sum;
    struct string_set texts;
    struct vector counts; /* int64_t, for each of the texts */
    struct vector sequence;
};

static void add_value(struct stat_values *values, const cJSON *item, struct arena *arena)
{
    const char *text = perun_flat_text(item, arena);

    text_append(&values->sequence, values->texts.count > 0 ? "," : "");
    text_append(&values->sequence, text);

    uint32_t number = string_set_intern(&values->texts, text, strlen(text));
    vector_resize(&values->counts, values->texts.count);
    (*(int64_t *)vector_at(&values->counts, number))++;

    if (cJSON_IsNumber(item) && !isnan(item->valuedouble)) {
        vector_append(&values->numbers, &item->valuedouble, 1);
        values->sum += item->valuedouble;
    }
}

static void summarise_numbers(struct stat_row *row, struct stat_values *values)
{
    const struct {
        const char *name;
        double fraction;
        double *field;
    } quantiles[] = {
        {"min", 0, &row->min},         {"p10", 0.1, &row->p10},  {"p25", 0.25, &row->p25},
        {"median", 0.5, &row->median}, {"p75", 0.75, &row->p75}, {"p90", 0.9, &row->p90},
        {"max", 1, &row->max},
    };

    row->nunique = perun_sort_numbers(&values->numbers);
    row->mean = values->sum / (double)values->numbers.count;
    row->value =
        strcmp(row->aggregate_by, "mean") == 0 ? row->mean : perun_quantile(&values->numbers, 0.5);
    for (size_t i = 0; i < COUNT_OF(quantiles); i++) {
        *quantiles[i].field = perun_quantile(&values->numbers, quantiles[i].fraction);
        if (strcmp(row->aggregate_by, quantiles[i].name) == 0) {
            row->value = *quantiles[i].field;
        }
    }
}

/* The first of the texts that occur most often, for a sign of 1, or least often, for -1. */
static void pick_by_count(struct stat_row *row, const struct stat_values *values, int sign)
{
    const int64_t *counts = values->counts.items;
    uint32_t picked = 0;

    for (uint32_t i = 1; i < values->texts.count; i++) {
        picked = sign * counts[i] > sign * counts[picked] ? i : picked;
    }
    row->text = string_set_text(&values->texts, picked);
    row->value = (double)counts[picked];
}

static void summarise_texts(struct stat_row *row, const struct stat_values *values)
{
    static const char *const LISTINGS[] = {"sequence", "counts", NULL};
    const char *rule = row->aggregate_by;

    row->nunique = values->texts.count;
    if (row->count <= 1 || text_is_one_of(rule, LISTINGS)) {
        row->text = row->sequence;
    } else if (strcmp(rule, "min_count") == 0) {
        pick_by_count(row, values, -1);
    } else if (strcmp(rule, "max_count") == 0) {
        pick_by_count(row, values, 1);
    } else {
        row->value = (double)(strcmp(rule, "total") == 0 ? row->count : row->nunique);
    }
}

static void add_stat(struct perun_profile *profile, const cJSON *stat)
{
    const cJSON *given = json_member(stat, "value");
    const char *direction = json_text(stat, "cmp", "");
    struct stat_values values = {
        .numbers = VECTOR_OF(double), .counts = VECTOR_OF(int64_t), .sequence = VECTOR_OF(char)};
    struct stat_row row = {
        .name = json_text(stat, "name", ""),
        .unit = json_text(stat, "unit", "#"),
        .direction = text_is_one_of(direction, DIRECTIONS) ? direction : "auto",
        .aggregate_by = json_text(stat, "aggregate_by", ""),
        .description = json_text(stat, "description", ""),
    };

    row.value = row.min = row.p10 = row.p25 = row.median = NAN;
    row.p75 = row.p90 = row.max = row.mean = NAN;

    /* Early profiles have one value in place of the list. */
    bool is_list = given != NULL && cJSON_IsArray(given);
    for (const cJSON *item = is_list ? given->child : given; item != NULL;
         item = is_list ? item->next : NULL) {
        add_value(&values, item, &profile->texts);
        row.count++;
    }

    row.sequence = text_string(&values.sequence);
    if (row.count > 0 && values.numbers.count == (size_t)row.count) {
        summarise_numbers(&row, &values);
    } else {
        summarise_texts(&row, &values);
    }
    builder_add_row(profile->builder, &stats_table, &row);

    vector_free(&values.numbers);
    string_set_free(&values.texts);
    vector_free(&values.counts);
    vector_free(&values.sequence);
}

bool perun_add_stats(struct perun_profile *profile, struct error *error)
{
    const cJSON *list = json_member(profile->document->root, "stats");

    if (list == NULL) {
        return true;
    }

    /* Anything but a list is kept as metadata. */
    for (const cJSON *stat = cJSON_IsArray(list) ? list->child : NULL; stat != NULL;
         stat = stat->next) {
        if (!cJSON_IsObject(stat)) {
            return JSON_FAIL(profile->document, stat, error, "a stat is not an object");
        }
        arena_reset(&profile->texts);
        add_stat(profile, stat);
    }
    return true;
}
