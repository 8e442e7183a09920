#include "trace/analyses/function_summary.h"

#include "trace/analyses/plausibility.h"

enum {
    FRACTION_BITS = 32
};

struct function_summary function_summary_make(const struct analysis_setup *setup)
{
    return (struct function_summary){
        .labels = &setup->trace->labels,
        .analysed_time = setup->windows->analysed,
        .rank_count = analysed_rank_count(setup),
        .output = setup->output,
        .totals = MAP_OF(struct function_total, uint64_t),
    };
}

void function_summary_free(struct function_summary *summary)
{
    map_free(&summary->totals);
}

void function_summary_add_rank(struct function_summary *summary, struct function_total total,
                               const struct place *place)
{
    total.mean_whole = total.useful / place->thread_count;
    total.mean_parts = (total.useful % place->thread_count << FRACTION_BITS) / place->thread_count;
    total.ranks = (struct rank_spread){total.time, place->rank, 1};
    function_summary_merge(summary, &total);
}

void function_summary_merge(struct function_summary *summary, const struct function_total *later)
{
    struct function_total *total = map_enter(&summary->totals, &later->function.value, NULL);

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

static struct function_row row_of(const struct function_summary *summary,
                                  const struct function_total *total)
{
    const struct region_function *function = &total->function;
    double mean = (double)total->mean_whole + ldexp((double)total->mean_parts, -FRACTION_BITS);
    double all_time = (double)summary->analysed_time * summary->rank_count;

    return (struct function_row){
        .function = function->value,
        .name = function->value != 0
                    ? labels_value(summary->labels, function->type, function->value)
                    : "(unknown)",
        .location = function->line != 0
                        ? labels_value(summary->labels, function->line_type, function->line)
                        : "",
        .instances = (int64_t)total->instances,
        .ranks = (int32_t)total->ranks.count,
        .max_rank = (int32_t)total->ranks.max_rank,
        .time_ns = table_sum(total->time),
        .useful_ns = table_sum(total->useful),
        .thread_balance = fraction_of(mean, (double)total->useful_max),
        .rank_balance = rank_spread_balance(&total->ranks, total->time, summary->rank_count),
        .efficiency = fraction_of(mean, (double)total->time),
        .imbalance_share = fraction_of((double)total->useful_max - mean, all_time),
        .lost_share = fraction_of((double)total->time - mean, all_time),
    };
}

static void check_shares(const struct function_summary *summary, struct function_row *row)
{
    double *shares[] = {&row->efficiency, &row->imbalance_share, &row->lost_share};
    struct warning warning = {
        .kind = "impossible_factor",
        .message = "an OpenMP function's efficiency or share of the run cannot be true, and is "
                   "left out: the states of a thread overlap",
        .place = row->name,
        .order = row->function,
    };

    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        warning.count += drop_impossible_share(shares[i]);
    }
    warnings_add(summary->output.warnings, warning);
}

void function_summary_post(struct function_summary *summary)
{
    struct table table = table_make(&functions_table);

    map_sort(&summary->totals, compare_leading_words);
    for (size_t i = 0; i < summary->totals.entries.count; i++) {
        struct function_row row = row_of(summary, vector_at(&summary->totals.entries, i));
        check_shares(summary, &row);
        vector_append(&table.rows, &row, 1);
    }
    output_post(summary->output, &table, NULL);
    table_free(&table);
}
