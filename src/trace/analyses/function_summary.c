#include "trace/analyses/function_summary.h"

enum {
    FRACTION_BITS = 32
};

void function_summary_add_rank(struct map *summary, struct function_total total,
                               const struct survey *survey)
{
    total.mean_whole = total.useful / survey->thread_count;
    total.mean_parts =
        (total.useful % survey->thread_count << FRACTION_BITS) / survey->thread_count;
    total.ranks = (struct rank_spread){total.time, survey->rank, 1};
    function_summary_merge(summary, &total);
}

void function_summary_merge(struct map *summary, const struct function_total *later)
{
    struct function_total *total = map_enter(summary, &later->function.value, NULL);

    if (total->function.line == 0) {
        total->function = later->function;
    }
    total->instances += later->instances;
    total->time = saturating_add(total->time, later->time);
    total->useful = saturating_add(total->useful, later->useful);
    total->useful_max = saturating_add(total->useful_max, later->useful_max);
    total->mean_whole = saturating_add(total->mean_whole, later->mean_whole);
    total->mean_parts += later->mean_parts;
    rank_spread_add(&total->ranks, later->ranks);
}

static struct function_row row_of(const struct function_total *total, struct survey *survey)
{
    const struct region_function *function = &total->function;
    double mean = (double)total->mean_whole + ldexp((double)total->mean_parts, -FRACTION_BITS);
    double run = (double)survey->windows->analysed *
                 header_application(survey->header, survey->application)->live_rank_count;

    return (struct function_row){
        .function = function->value,
        .name = function->value != 0 ? labels_value(survey->labels, function->type, function->value)
                                     : "(unknown)",
        .location = function->line != 0
                        ? labels_value(survey->labels, function->line_type, function->line)
                        : "",
        .instances = (int64_t)total->instances,
        .ranks = (int32_t)total->ranks.count,
        .max_rank = (int32_t)total->ranks.max_rank,
        .time_ns = table_sum(total->time),
        .useful_ns = table_sum(total->useful),
        .thread_balance = fraction_of(mean, (double)total->useful_max),
        .rank_balance = rank_spread_balance(&total->ranks, total->time, survey),
        .efficiency = fraction_of(mean, (double)total->time),
        .imbalance_share = fraction_of((double)total->useful_max - mean, run),
        .lost_share = fraction_of((double)total->time - mean, run),
    };
}

void function_summary_post(struct map *summary, struct survey *survey)
{
    struct table table = table_make(&functions_table);

    map_sort(summary, compare_leading_words);
    for (size_t i = 0; i < summary->entries.count; i++) {
        struct function_row row = row_of(vector_at(&summary->entries, i), survey);
        vector_append(&table.rows, &row, 1);
    }
    survey_post(survey, &table);
    table_free(&table);
}
