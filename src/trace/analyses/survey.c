#include "trace/analyses/survey.h"

#include <inttypes.h>

#include "base/text.h"

enum {
    FULL_TABLE_SIZE = 1 << 19
};

void rank_spread_add(struct rank_spread *spread, struct rank_spread later)
{
    if (spread->count == 0 || later.max > spread->max) {
        spread->max = later.max;
        spread->max_rank = later.max_rank;
    }
    spread->count += later.count;
}

double rank_spread_balance(const struct rank_spread *spread, uint64_t sum,
                           const struct survey *survey)
{
    uint32_t ranks = header_application(survey->header, survey->application)->live_rank_count;

    return fraction_of((double)sum / ranks, (double)spread->max);
}

int first_difference(const int *orders, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (orders[i] != 0) {
            return orders[i];
        }
    }
    return 0;
}

int compare_leading_words(const void *left, const void *right)
{
    return THREE_WAY(*(const uint64_t *)left, *(const uint64_t *)right);
}

void survey_post(struct survey *survey, struct table *table)
{
    outbox_take(survey->outbox, table, table->spec->is_per_rank ? (int32_t)survey->rank : NO_RANK);
}

void survey_post_if_full(struct survey *survey, struct table *table)
{
    if (table->rows.count * table->rows.item_size >= FULL_TABLE_SIZE) {
        survey_post(survey, table);
    }
}

void survey_warn(struct survey *survey, const char *kind, const char *message, uint64_t count,
                 uint64_t time)
{
    if (count == 0) {
        return;
    }

    struct vector place = VECTOR_OF(char);
    uint64_t order = (uint64_t)survey->rank << 32 | survey->thread;

    text_printf(&place, "rank %" PRIu32 ", thread %" PRIu32, survey->rank, survey->thread);
    if (time != UINT64_MAX) {
        text_printf(&place, ", at %" PRIu64 " ns", time);
    }
    warnings_add(survey->warnings,
                 (struct warning){kind, message, text_string(&place), order, count});
    vector_free(&place);
}
