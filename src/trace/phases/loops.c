#include "trace/phases/loops.h"

#define FAMILY_SHARE 0.7
#define LEAST_CORE_SHARE (2.0 / 3)
#define VISITS_TOLERANCE 0.1

enum {
    MISSED_STEPS = 2 /* by a solver, which may converge at once */
};

/* Appends the runs that cover most of the first, which is the longest. */
static void find_family(const struct vector *runs, struct vector *family)
{
    const struct turn_run *longest = runs->items;
    double wanted = FAMILY_SHARE * (double)(longest->last.time - longest->first.time);

    for (size_t i = 0; i < runs->count; i++) {
        const struct turn_run *run = vector_at(runs, i);
        uint64_t start = larger(run->first.time, longest->first.time);
        uint64_t end = smaller(run->last.time, longest->last.time);
        uint64_t turn = run_length(run) / run->visits;

        if (start <= end && (double)(end - start + turn) >= wanted) {
            vector_append(family, &run, 1);
        }
    }
}

/* It is used several times a step, among other things that are no small part of the step. */
static bool is_helper(const struct turn_run *run)
{
    return (double)(run->visits - 1) * run->core_size < LEAST_CORE_SHARE * (double)run->size_sum;
}

/* A solver's turn is rich where one step ends and the next begins, and that is at uneven spacings.
 * Output every Nth step is even, so there the step wins.
 */
static bool is_solver_within(const struct turn_run *run, const struct turn_run *step)
{
    uint64_t solves = run->rich_turns + 1;

    return run->rich_turns > 1 && run->greatest_spacing > run->least_spacing + 1 &&
           (solves % step->visits == 0 ||
            (solves < step->visits && solves + MISSED_STEPS >= step->visits));
}

static bool is_inner(const struct turn_run *run, const struct vector *family)
{
    const struct turn_run *const *others = family->items;

    for (size_t i = 0; i < family->count; i++) {
        if (2 * others[i]->visits <= run->visits &&
            (is_helper(run) || is_solver_within(run, others[i]))) {
            return true;
        }
    }
    return false;
}

static int compare_visits(const void *left, const void *right)
{
    const struct turn_run *const *a = left;
    const struct turn_run *const *b = right;

    return (*a)->visits != (*b)->visits ? THREE_WAY((*b)->visits, (*a)->visits)
                                        : runs_compare(*a, *b);
}

/* Of the counts near the highest, the one that most runs share. A call that start-up makes too can
 * have a visit too many, so a tie goes to the lower.
 */
static uint64_t count_steps(struct vector *outer)
{
    vector_sort(outer, compare_visits);

    const struct turn_run *const *runs = outer->items;
    double least = (1 - VISITS_TOLERANCE) * (double)runs[0]->visits - 1;
    uint64_t steps = 0;
    size_t most_shared = 0;
    size_t shared = 0;

    for (size_t i = 0; i < outer->count && (double)runs[i]->visits >= least; i++) {
        shared = i > 0 && runs[i]->visits == runs[i - 1]->visits ? shared + 1 : 1;
        if (shared >= most_shared) {
            most_shared = shared;
            steps = runs[i]->visits;
        }
    }
    return steps;
}

static struct loop mark_steps(const struct vector *outer, uint64_t steps)
{
    const struct turn_run *const *runs = outer->items;
    struct loop loop = {.marker.first.index = UINT64_MAX};
    uint64_t closer_index = 0;

    for (size_t i = 0; i < outer->count; i++) {
        if (runs[i]->visits == steps && runs[i]->first.index < loop.marker.first.index) {
            loop.marker = *runs[i];
        }
        if (runs[i]->visits == steps && runs[i]->last.index > closer_index) {
            loop.closer = runs[i]->symbol;
            closer_index = runs[i]->last.index;
        }
    }
    return loop;
}

/* The loop around the first run. The coarsest of a family is never inner. */
static struct loop find_loop(const struct vector *runs)
{
    struct vector family = VECTOR_OF(const struct turn_run *);
    struct vector outer = VECTOR_OF(const struct turn_run *);

    find_family(runs, &family);
    for (size_t i = 0; i < family.count; i++) {
        const struct turn_run *const *run = vector_at(&family, i);
        if (!is_inner(*run, &family)) {
            vector_append(&outer, run, 1);
        }
    }

    struct loop loop = mark_steps(&outer, count_steps(&outer));
    vector_free(&family);
    vector_free(&outer);
    return loop;
}

/* The first and the last step reach past the marker's visits, with their inner loops. */
static bool lies_in(const struct turn_run *run, const struct turn_run *marker)
{
    if (run->first.index <= marker->last.index && run->last.index >= marker->first.index) {
        return true;
    }
    return symbol_set_has(&marker->members, run->symbol) &&
           run->first.time + 2 * marker->longest_turn >= marker->first.time &&
           run->last.time <= marker->last.time + 2 * marker->longest_turn;
}

struct vector loops_choose(struct vector *runs, struct interval mpi)
{
    struct vector loops = VECTOR_OF(struct loop);
    uint64_t least_length = (mpi.end - smaller(mpi.start, mpi.end)) / MOST_LOOPS;
    struct turn_run *left = runs->items;

    vector_sort(runs, runs_compare);
    while (runs->count > 0 && run_length(left) >= least_length && loops.count < MOST_LOOPS) {
        struct loop loop = find_loop(runs);
        size_t kept = 0;

        for (size_t i = 1; i < runs->count; i++) {
            if (!lies_in(&left[i], &loop.marker)) {
                left[kept++] = left[i];
            }
        }
        runs->count = kept;
        vector_append(&loops, &loop, 1);
    }
    return loops;
}
