#include "trace/analyses/plausibility.h"

#include <math.h>

#include "base/text.h"
#include "trace/analyses/rates.h"

#define ROUNDING 1e-9

enum cause {
    CAUSE_OVERLAP,
    CAUSE_REPLAY,
    CAUSE_THREADS,
    CAUSE_RUNTIME,
    CAUSE_COUNT,
};

static bool share_is_impossible(double share)
{
    return share < -ROUNDING || share > 1 + ROUNDING;
}

bool drop_impossible_share(double *share)
{
    bool is_impossible = share_is_impossible(*share);

    *share = is_impossible ? NAN : *share;
    return is_impossible;
}

static bool is_bsc(const struct efficiency_row *row)
{
    return strcmp(row->model, "bsc") == 0;
}

bool factor_is_impossible(const struct efficiency_row *row)
{
    bool is_quotient = is_bsc(row) && text_starts_with(row->metric, "openmp_");

    return is_quotient ? row->value < -ROUNDING : share_is_impossible(row->value);
}

static bool has_overlapping_states(const struct efficiency_inputs *inputs)
{
    for (size_t i = 0; i < inputs->thread_count; i++) {
        if ((double)inputs->threads[i].active_ns > inputs->analysed_ns) {
            return true;
        }
    }
    return false;
}

static const char *const causes[] = {
    [CAUSE_OVERLAP] = "the states of a thread overlap",
    [CAUSE_REPLAY] = "the replay leaves out a rank's time after its last event, and useful time "
                     "within MPI calls",
    [CAUSE_THREADS] = "other threads than the first compute outside OpenMP regions",
    [CAUSE_RUNTIME] = "the runtime of PyPOP's models leaves out idle and disabled time, which "
                      "regions and the ideal time include",
};

static enum cause cause_of(const struct efficiency_inputs *inputs, const struct efficiency_row *row)
{
    static const char *const of_threads[] = {"thread_efficiency", "openmp_region_efficiency",
                                             "serial_region_efficiency", NULL};

    if (has_overlapping_states(inputs)) {
        return CAUSE_OVERLAP;
    }
    if (is_bsc(row)) {
        return CAUSE_REPLAY;
    }
    return row->value > 1 && text_is_one_of(row->metric, of_threads) ? CAUSE_THREADS
                                                                     : CAUSE_RUNTIME;
}

/* Without MPI no view shows these two, so their loss is not worth a warning. */
static bool applies(const struct efficiency_inputs *inputs, const struct efficiency_row *row)
{
    static const char *const of_replay[] = {"serialisation_efficiency", "transfer_efficiency",
                                            NULL};

    return inputs->has_mpi || !text_is_one_of(row->metric, of_replay);
}

/* One warning for all the factors that have this cause. */
static void check_factors(const struct efficiency_inputs *inputs, enum cause cause,
                          struct table *efficiency, struct vector *doubts, struct arena *texts)
{
    struct efficiency_row *rows = efficiency->rows.items;
    struct vector names = VECTOR_OF(char);

    for (size_t i = 0; i < efficiency->rows.count; i++) {
        if (!factor_is_impossible(&rows[i]) || cause_of(inputs, &rows[i]) != cause) {
            continue;
        }
        if (applies(inputs, &rows[i])) {
            text_printf(&names, "%s%s %s (%.2f%%)", names.count > 0 ? ", " : "", rows[i].model,
                        rows[i].metric, 100 * rows[i].value);
        }
        rows[i].value = NAN;
    }
    if (names.count > 0) {
        const char *message = arena_format(texts, "%s cannot be true, and is left out: %s",
                                           text_string(&names), causes[cause]);
        vector_append(doubts, &(struct doubt){"impossible_factor", message}, 1);
    }
    vector_free(&names);
}

static void check_rates(const struct efficiency_inputs *inputs, struct vector *doubts,
                        struct arena *texts)
{
    struct rates rates = rates_of(inputs->threads, inputs->thread_count);

    if (rates.has_garbage) {
        const char *message =
            rates.has_garbage_cycles
                ? "IPC and the average frequency are unknown: the cycles hold a garbage reading"
                : "IPC and instruction scalability are unknown: the instructions hold a garbage "
                  "reading";
        vector_append(doubts, &(struct doubt){"impossible_rate", message}, 1);
    }
    if (rates.impossible_gigahertz > 0) {
        const char *message = arena_format(
            texts,
            "the average frequency would be %.1f GHz and is left out: the cycles were counted over "
            "more than the useful time, or the header has the wrong time unit",
            rates.impossible_gigahertz);
        vector_append(doubts, &(struct doubt){"impossible_rate", message}, 1);
    }
}

void plausibility_check(const struct efficiency_inputs *inputs, struct table *efficiency,
                        struct vector *doubts, struct arena *texts)
{
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
        check_factors(inputs, cause, efficiency, doubts, texts);
    }
    check_rates(inputs, doubts, texts);
}
