#include "views/compare/costs.h"

#include <ctype.h>

#include "base/memory.h"
#include "base/text.h"
#include "views/writers/numbers.h"

static bool has_word(const char *name, const char *const *words)
{
    while (*name != '\0') {
        size_t length = 0;

        while (isalpha((unsigned char)name[length])) {
            length++;
        }
        for (const char *const *word = words; *word != NULL; word++) {
            if (strlen(*word) == length && strncasecmp(name, *word, length) == 0) {
                return true;
            }
        }
        name += length > 0 ? length : 1;
    }
    return false;
}

static bool is_ratio(const struct metric_row *metric)
{
    static const char *const words[] = {"ratio", "iratio",    "fraction", "efficiency", "topdown",
                                        "ipc",   "imbalance", "variance", "stddev",     NULL};

    return has_word(metric->quantity, words) || text_ends_with(metric->quantity, "/s") ||
           text_ends_with(metric->unit, "/s") || strcmp(metric->unit, "fraction") == 0;
}

static bool is_percentage(const struct metric_row *metric)
{
    return strcmp(metric->unit, "%") == 0 || strchr(metric->quantity, '%') != NULL ||
           strstr(metric->quantity, "percent_total#") != NULL;
}

/* Any time or size is one, and so is what adds up along a call tree, with its least, greatest and
 * mean value. A number that is averaged only because it cannot be summed is none.
 */
static bool is_amount(const struct metric_row *metric)
{
    static const char *const averages[] = {"avg", "mean", NULL};

    if (nanoseconds_in(metric->unit) > 0 || strcmp(metric->unit, "bytes") == 0) {
        return true;
    }
    return strcmp(metric->scope, "none") != 0 &&
           (strcmp(metric->combine, "mean") != 0 || has_word(metric->name, averages));
}

/* One node's percentage rises when another gets faster, so it stands in for a cost only where there
 * is nothing else, as in gprof2dot's graphs.
 */
bool *find_costs(const struct profile *profile)
{
    const struct metric_row *metrics = profile->metrics.rows.items;
    size_t count = profile->metrics.rows.count;
    bool *is_cost = allocate(count, sizeof *is_cost);
    bool has_absolute_cost = false;

    for (size_t i = 0; i < count; i++) {
        is_cost[i] = is_amount(&metrics[i]) && !is_ratio(&metrics[i]);
        has_absolute_cost |= is_cost[i] && !is_percentage(&metrics[i]);
    }
    for (size_t i = 0; has_absolute_cost && i < count; i++) {
        is_cost[i] &= !is_percentage(&metrics[i]);
    }
    return is_cost;
}
