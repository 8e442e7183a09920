#include "views/trace/speeds.h"

#include <math.h>
#include <stdlib.h>

#include "base/integers.h"
#include "trace/analyses/totals.h"
#include "views/writers/numbers.h"

/* A thread that takes less than this many times the mean is not slow. */
#define LEAST_SLOWNESS 1.02

/* Nor is a node that reaches this share of the others' instructions in a second. */
#define USUAL_HOST_SPEED 0.9

const struct code_rate_row *find_rates(const struct table *rates, uint64_t code)
{
    return rates->rows.count > 0 ? bsearch(&code, rates->rows.items, rates->rows.count,
                                           rates->rows.item_size, compare_leading_words)
                                 : NULL;
}

enum slowness slowness_of(const struct code_rate_row *rates)
{
    if (rates == NULL) {
        return SLOW_FOR_NO_KNOWN_CAUSE;
    }

    double by_work = rates->slowest_instructions;
    double by_ipc = 1 / rates->slowest_ipc;
    double by_clock = 1 / rates->slowest_frequency;
    double by_all = by_work * by_ipc * by_clock;

    if (!isfinite(by_all) || by_all < LEAST_SLOWNESS) {
        return SLOW_FOR_NO_KNOWN_CAUSE;
    }
    if (by_work >= by_ipc * by_clock) {
        return SLOW_BY_WORK;
    }
    return by_ipc >= by_clock ? SLOW_BY_IPC : SLOW_BY_CLOCK;
}

const char *describe_slowness(struct arena *texts, const struct code_rate_row *rates)
{
    switch (slowness_of(rates)) {
    case SLOW_BY_WORK:
        return arena_format(texts, "work %+.0f%%", 100 * (rates->slowest_instructions - 1));
    case SLOW_BY_IPC:
        return arena_format(texts, "IPC %+.0f%%", 100 * (rates->slowest_ipc - 1));
    case SLOW_BY_CLOCK:
        return arena_format(texts, "clock %+.0f%%", 100 * (rates->slowest_frequency - 1));
    default:
        return ABSENT_NUMBER;
    }
}

const char *explain_slowness(struct arena *texts, const struct code_rate_row *rates,
                             const char *who)
{
    enum slowness cause = slowness_of(rates);

    if (cause == SLOW_FOR_NO_KNOWN_CAUSE) {
        return "";
    }
    return arena_format(texts,
                        " It is an imbalance of %s: %s runs %.2f times the mean's instructions, at "
                        "%.2f times the IPC and %.2f times the clock.",
                        cause == SLOW_BY_WORK ? "work" : "speed", who, rates->slowest_instructions,
                        rates->slowest_ipc, rates->slowest_frequency);
}

static int compare_reals(const void *left, const void *right)
{
    return THREE_WAY(*(const double *)left, *(const double *)right);
}

static double speed_of(const struct host_row *host)
{
    return host->ipc * host->frequency_ghz;
}

/* Of a column, over the nodes that have a speed, but for one. NaN if there are none. */
static double median_of_others(const struct table *hosts, const struct host_row *left_out,
                               const char *name)
{
    const struct column *column = table_column(hosts->spec, name);
    struct vector values = VECTOR_OF(double);

    for (size_t i = 0; i < hosts->rows.count; i++) {
        const struct host_row *host = vector_at(&hosts->rows, i);
        if (host != left_out && speed_of(host) > 0) {
            *(double *)vector_push(&values) = column_number(column, host);
        }
    }
    vector_sort(&values, compare_reals);

    const double *sorted = values.items;
    size_t count = values.count;
    double median = count > 0 ? (sorted[(count - 1) / 2] + sorted[count / 2]) / 2 : NAN;
    vector_free(&values);
    return median;
}

/* Only the node with the most useful time holds the others up. */
struct slow_host find_slow_host(const struct table *hosts)
{
    const struct host_row *busiest = hosts->rows.items;

    if (hosts->rows.count < 2) {
        return (struct slow_host){0};
    }
    for (size_t i = 1; i < hosts->rows.count; i++) {
        const struct host_row *host = vector_at(&hosts->rows, i);
        busiest = host->useful_mean_ns > busiest->useful_mean_ns ? host : busiest;
    }

    double ipc = median_of_others(hosts, busiest, "ipc");
    double frequency_ghz = median_of_others(hosts, busiest, "frequency_ghz");
    double excess_ns = busiest->useful_mean_ns - median_of_others(hosts, busiest, "useful_mean_ns");
    double speed = speed_of(busiest) / (ipc * frequency_ghz);

    if (!(speed < USUAL_HOST_SPEED)) {
        return (struct slow_host){0};
    }
    return (struct slow_host){busiest, ipc, frequency_ghz,
                              fmin(excess_ns, busiest->useful_mean_ns * (1 - speed))};
}
