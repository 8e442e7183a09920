#include "trace/phases/loops.h"

#define FAMILY_SHARE 0.7
#define LEAST_CORE_SHARE (2.0 / 3)
#define VISITS_TOLERANCE 0.1

enum {
    MISSED_STEPS = 2 /* by a solver, which may converge at once */
};

/* Appends the repetitions that cover most of the first, which is the longest. */
static void find_family(const struct vector *repetitions, struct vector *family)
{
    const struct repetition *longest = repetitions->items;
    double wanted = FAMILY_SHARE * (double)(longest->last.time - longest->first.time);

    for (size_t i = 0; i < repetitions->count; i++) {
        const struct repetition *repetition = vector_at(repetitions, i);
        uint64_t start = larger(repetition->first.time, longest->first.time);
        uint64_t end = smaller(repetition->last.time, longest->last.time);
        uint64_t turn = repetition_length(repetition) / repetition->visits;

        if (start <= end && (double)(end - start + turn) >= wanted) {
            vector_append(family, &repetition, 1);
        }
    }
}

/* It is used several times a step, among other things that are no small part of the step. */
static bool is_helper(const struct repetition *repetition)
{
    return (double)(repetition->visits - 1) * repetition->core_size <
           LEAST_CORE_SHARE * (double)repetition->size_sum;
}

/* A solver's turn is rich where one step ends and the next begins, and that is at uneven spacings.
 * Output every Nth step is even, so there the step wins.
 */
static bool is_solver_within(const struct repetition *repetition, const struct repetition *step)
{
    uint64_t solves = repetition->rich_turns + 1;

    return repetition->rich_turns > 1 &&
           repetition->greatest_spacing > repetition->least_spacing + 1 &&
           (solves % step->visits == 0 ||
            (solves < step->visits && solves + MISSED_STEPS >= step->visits));
}

static bool is_inner(const struct repetition *repetition, const struct vector *family)
{
    const struct repetition *const *others = family->items;

    for (size_t i = 0; i < family->count; i++) {
        if (2 * others[i]->visits <= repetition->visits &&
            (is_helper(repetition) || is_solver_within(repetition, others[i]))) {
            return true;
        }
    }
    return false;
}

static int compare_visits(const void *left, const void *right)
{
    const struct repetition *const *a = left;
    const struct repetition *const *b = right;

    return (*a)->visits != (*b)->visits ? THREE_WAY((*b)->visits, (*a)->visits)
                                        : repetitions_compare(*a, *b);
}

/* Of the counts near the highest, the one that most repetitions share. A call that start-up makes
 * too can have a visit too many, so a tie goes to the lower.
 */
static uint64_t count_steps(struct vector *outer)
{
    vector_sort(outer, compare_visits);

    const struct repetition *const *repetitions = outer->items;
    double least = (1 - VISITS_TOLERANCE) * (double)repetitions[0]->visits - 1;
    uint64_t steps = 0;
    size_t most_shared = 0;
    size_t shared = 0;

    for (size_t i = 0; i < outer->count && (double)repetitions[i]->visits >= least; i++) {
        shared = i > 0 && repetitions[i]->visits == repetitions[i - 1]->visits ? shared + 1 : 1;
        if (shared >= most_shared) {
            most_shared = shared;
            steps = repetitions[i]->visits;
        }
    }
    return steps;
}

static struct loop mark_steps(const struct vector *outer, uint64_t steps)
{
    const struct repetition *const *repetitions = outer->items;
    struct loop loop = {.marker.first.index = UINT64_MAX};
    uint64_t closer_index = 0;

    for (size_t i = 0; i < outer->count; i++) {
        if (repetitions[i]->visits == steps &&
            repetitions[i]->first.index < loop.marker.first.index) {
            loop.marker = *repetitions[i];
        }
        if (repetitions[i]->visits == steps && repetitions[i]->last.index > closer_index) {
            loop.closer = repetitions[i]->symbol;
            closer_index = repetitions[i]->last.index;
        }
    }
    return loop;
}

/* The loop around the first repetition. The coarsest of a family is never inner. */
static struct loop find_loop(const struct vector *repetitions)
{
    struct vector family = VECTOR_OF(const struct repetition *);
    struct vector outer = VECTOR_OF(const struct repetition *);

    find_family(repetitions, &family);
    for (size_t i = 0; i < family.count; i++) {
        const struct repetition *const *repetition = vector_at(&family, i);
        if (!is_inner(*repetition, &family)) {
            vector_append(&outer, repetition, 1);
        }
    }

    struct loop loop = mark_steps(&outer, count_steps(&outer));
    vector_free(&family);
    vector_free(&outer);
    return loop;
}

/* The first and the last step reach past the marker's visits, with their inner loops. */
static bool lies_in(const struct repetition *repetition, const struct repetition *marker)
{
    if (repetition->first.index <= marker->last.index &&
        repetition->last.index >= marker->first.index) {
        return true;
    }
    return symbol_set_has(&marker->members, repetition->symbol) &&
           repetition->first.time + 2 * marker->longest_turn >= marker->first.time &&
           repetition->last.time <= marker->last.time + 2 * marker->longest_turn;
}

struct vector loops_choose(struct vector *repetitions, struct interval mpi)
{
    struct vector loops = VECTOR_OF(struct loop);
    uint64_t least_length = (mpi.end - smaller(mpi.start, mpi.end)) / MOST_LOOPS;
    struct repetition *left = repetitions->items;

    vector_sort(repetitions, repetitions_compare);
    while (repetitions->count > 0 && repetition_length(left) >= least_length &&
           loops.count < MOST_LOOPS) {
        struct loop loop = find_loop(repetitions);
        size_t kept = 0;

        for (size_t i = 1; i < repetitions->count; i++) {
            if (!lies_in(&left[i], &loop.marker)) {
                left[kept++] = left[i];
            }
        }
        repetitions->count = kept;
        vector_append(&loops, &loop, 1);
    }
    return loops;
}
