#include "views/trace/pace.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/text.h"
#include "views/writers/numbers.h"

#define SLOW_FACTOR 1.5
#define LEAST_SLOW_SHARE 0.01 /* of the loop, for a sentence */
#define DRIFT_FACTOR 1.1

enum {
    MOST_SAMPLES = 1 << 16,
    LEAST_THIRD = 3, /* iterations, to tell a drift by */
    LEAST_PERIODIC = 3,
};

struct sampling {
    const struct run_phase_row *loop;
    uint64_t stride;
    struct vector lengths; /* of double, in the order of time */
};

struct quartiles {
    double lower;
    double median;
    double upper;
};

/* One of each stride, at a changing place, so that no period of the program is in step with it. */
static bool take_samples(void *context, const struct table *piece, struct error *error)
{
    struct sampling *sampling = context;

    (void)error;
    for (size_t i = 0; i < piece->rows.count; i++) {
        const struct iteration_row *row = vector_at(&piece->rows, i);
        uint64_t number = (uint64_t)row->iteration;

        if (row->phase == sampling->loop->phase &&
            number % sampling->stride == hash_mix(number / sampling->stride) % sampling->stride) {
            *(double *)vector_push(&sampling->lengths) = iteration_length_ns(row);
        }
    }
    return true;
}

static int compare_lengths(const void *left, const void *right)
{
    return THREE_WAY(*(const double *)left, *(const double *)right);
}

/* Sorts them. There must be at least one. */
static struct quartiles find_quartiles(double *lengths, size_t count)
{
    qsort(lengths, count, sizeof *lengths, compare_lengths);
    return (struct quartiles){
        .lower = lengths[count / 4],
        .median = (lengths[(count - 1) / 2] + lengths[count / 2]) / 2,
        .upper = lengths[count - 1 - count / 4],
    };
}

static bool is_clearly_longer(struct quartiles longer, struct quartiles shorter)
{
    return longer.median > DRIFT_FACTOR * shorter.median && longer.lower > shorter.upper;
}

static void find_medians(struct pace *pace, double *lengths, size_t count)
{
    size_t third = count / 3;

    if (third >= LEAST_THIRD) {
        struct quartiles early = find_quartiles(lengths, third);
        struct quartiles late = find_quartiles(lengths + count - third, third);

        pace->drifts = is_clearly_longer(late, early) || is_clearly_longer(early, late);
        pace->early_ns = early.median;
        pace->late_ns = late.median;
    }
    pace->median_ns = count > 0 ? find_quartiles(lengths, count).median : NAN;
}

static void note_slow(struct pace *pace, const struct iteration_row *row)
{
    int64_t spacing = (int64_t)((uint64_t)row->iteration - (uint64_t)pace->latest_slow);
    size_t place = smaller((uint64_t)pace->slow_count, NAMED_SLOW_ITERATIONS);

    for (; place > 0 && iteration_length_ns(&pace->slowest[place - 1]) < iteration_length_ns(row);
         place--) {
        if (place < NAMED_SLOW_ITERATIONS) {
            pace->slowest[place] = pace->slowest[place - 1];
        }
    }
    if (place < NAMED_SLOW_ITERATIONS) {
        pace->slowest[place] = *row;
    }

    pace->slow_period = pace->slow_count == 1 || spacing == pace->slow_period ? spacing : 0;
    pace->latest_slow = row->iteration;
    pace->slow_count++;
    pace->slow_excess_ns += iteration_length_ns(row) - pace->median_ns;
}

static bool find_slow(void *context, const struct table *piece, struct error *error)
{
    struct pace *pace = context;

    (void)error;
    for (size_t i = 0; i < piece->rows.count; i++) {
        const struct iteration_row *row = vector_at(&piece->rows, i);
        if (row->phase == pace->loop->phase &&
            iteration_length_ns(row) > SLOW_FACTOR * pace->median_ns) {
            note_slow(pace, row);
        }
    }
    return true;
}

bool pace_measure(struct pace *pace, const struct result *result, const struct run_phase_row *loop,
                  struct error *error)
{
    struct sampling sampling = {loop, 1 + (uint64_t)loop->iterations / MOST_SAMPLES,
                                VECTOR_OF(double)};
    bool ok = result_scan(result, &iterations_table, NO_RANK, take_samples, &sampling, error);

    *pace = (struct pace){.loop = loop};
    find_medians(pace, sampling.lengths.items, sampling.lengths.count);
    vector_free(&sampling.lengths);
    return ok && result_scan(result, &iterations_table, NO_RANK, find_slow, pace, error);
}

static const char *describe_slow(const struct pace *pace, struct arena *texts)
{
    struct vector text = VECTOR_OF(char);
    bool is_one = pace->slow_count == 1;

    text_printf(&text, "%s iteration%s", human_count(pace->slow_count).text,
                plural(pace->slow_count));
    if (pace->slow_count >= LEAST_PERIODIC && pace->slow_period > 1) {
        text_printf(&text, ", one in every %s,", human_count(pace->slow_period).text);
    }
    text_printf(&text, " take%s over %g times the median of %s, which costs %s of the loop:",
                is_one ? "s" : "", SLOW_FACTOR, human_duration(pace->median_ns).text,
                human_percent(pace->slow_excess_ns / phase_length_ns(pace->loop)).text);
    for (int64_t i = 0; i < pace->slow_count && i < NAMED_SLOW_ITERATIONS; i++) {
        const struct iteration_row *row = &pace->slowest[i];
        text_printf(&text, "%s %s (%s)", i > 0 ? "," : " number", human_count(row->iteration).text,
                    human_duration(iteration_length_ns(row)).text);
    }
    text_append(&text, pace->slow_count > NAMED_SLOW_ITERATIONS ? " and others." : ".");

    const char *sentence = arena_duplicate(texts, text_string(&text));
    vector_free(&text);
    return sentence;
}

void pace_describe(const struct pace *pace, struct vector *sentences, struct arena *texts)
{
    if (pace->slow_count > 0 &&
        pace->slow_excess_ns >= LEAST_SLOW_SHARE * phase_length_ns(pace->loop)) {
        *(const char **)vector_push(sentences) = describe_slow(pace, texts);
    }
    if (pace->drifts) {
        *(const char **)vector_push(sentences) = arena_format(
            texts,
            "The iterations %s as the run goes on: their median is %s in the loop's first third, "
            "and %s in its last.",
            pace->late_ns > pace->early_ns ? "slow down" : "speed up",
            human_duration(pace->early_ns).text, human_duration(pace->late_ns).text);
    }
}
