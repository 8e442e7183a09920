#include "profile/formats/cube/thread_times.h"

#include <math.h>

#include "base/memory.h"
#include "profile/formats/cube/activities.h"
#include "profile/formats/cube/matrix.h"
#include "tables/cube_tables.h"

#define NO_EFFICIENCIES "a Cube profile has no efficiencies, because "
#define NO_TIME NO_EFFICIENCIES "its threads have no metric 'time' in seconds"

/* A difference of sums of seconds may be this far below zero through rounding. */
#define ROUNDING_S 1e-6

/* Of one location. */
struct totals {
    double in[ACTIVITY_COUNT];
};

struct thread_sums {
    struct totals *time;
    struct totals *instructions; /* these two are NULL if they were not measured */
    struct totals *cycles;
};

static bool add_row(struct matrix *matrix, const struct matrix_row *row,
                    struct path_activities path, double *values, struct totals *totals,
                    struct error *error)
{
    bool is_read = false;

    for (enum activity_kind activity = 0; activity < ACTIVITY_COUNT; activity++) {
        int weight = activity_weight(path, activity, cube_metric_is_inclusive(matrix->metric));

        if (weight == 0) {
            continue;
        }
        if (!is_read && !matrix_read_row(matrix, row, values, error)) {
            return false;
        }
        is_read = true;
        for (size_t i = 0; i < matrix->archive->anchor.locations.count; i++) {
            totals[i].in[activity] += weight * values[i];
        }
    }
    return true;
}

/* Leaves `*totals` NULL if the profile has no values of the metric. The caller frees it. */
static bool sum_metric(const struct cube_archive *archive, const struct path_activities *paths,
                       const char *name, struct totals **totals, struct error *error)
{
    const struct cube_metric *metric = anchor_find_metric(&archive->anchor, name);
    size_t count = archive->anchor.locations.count;
    double *values = allocate(count, sizeof *values);
    struct matrix matrix = {0};
    bool ok = metric == NULL || matrix_open(&matrix, archive, metric, error);

    if (ok && matrix.rows.count > 0) {
        *totals = allocate(count, sizeof **totals);
    }
    for (size_t i = 0; ok && i < matrix.rows.count; i++) {
        const struct matrix_row *row = vector_at(&matrix.rows, i);
        ok = add_row(&matrix, row, paths[row->cnode], values, *totals, error);
    }
    matrix_close(&matrix);
    free(values);
    return ok;
}

static bool are_possible(const struct totals *time)
{
    for (enum activity_kind activity = 0; activity < ACTIVITY_COUNT; activity++) {
        double seconds = time->in[activity];
        if (!(seconds >= -ROUNDING_S && seconds <= time->in[ACTIVITY_ACTIVE] + ROUNDING_S &&
              seconds * 1e9 < (double)INT64_MAX)) {
            return false;
        }
    }
    return true;
}

/* The warning for a profile whose times would mislead, or NULL. */
static const char *find_obstacle(const struct anchor *anchor, const struct totals *time)
{
    const struct cube_location *locations = anchor->locations.items;
    bool has_time = false;

    if (anchor_find_metric(anchor, "execution") != NULL) {
        return NO_EFFICIENCIES "it was remapped, and its time includes that of idle threads; "
                               "reduce the profile.cubex that Score-P wrote";
    }
    if (anchor_find_metric(anchor, "num_threads") != NULL ||
        anchor_find_metric(anchor, "number of threads") != NULL) {
        return NO_EFFICIENCIES "its threads were aggregated by SCOREP_PROFILING_FORMAT";
    }
    for (size_t i = 0; i < anchor->locations.count; i++) {
        if (locations[i].is_cpu && !are_possible(&time[i])) {
            return NO_EFFICIENCIES "the times of a thread's call paths do not add up";
        }
        has_time |= locations[i].is_cpu && time[i].in[ACTIVITY_ACTIVE] > 0;
    }
    return has_time && strcmp(anchor_find_metric(anchor, "time")->unit, "sec") == 0 ? NULL
                                                                                    : NO_TIME;
}

static int64_t nanoseconds(const struct totals *time, enum activity_kind activity)
{
    return llround(fmax(time->in[activity], 0) * 1e9);
}

static int64_t useful_count(const struct totals *counts, int32_t column)
{
    double count = counts != NULL ? counts[column].in[ACTIVITY_USEFUL] : NAN;

    return count >= 0 && count < (double)INT64_MAX ? llround(count) : NO_COUNT;
}

static void add_threads(const struct anchor *anchor, const struct thread_sums *sums,
                        struct builder *builder)
{
    struct vector sorted = VECTOR_OF(struct cube_location);

    vector_append(&sorted, anchor->locations.items, anchor->locations.count);
    vector_sort(&sorted, locations_compare_threads);
    for (size_t i = 0; i < sorted.count; i++) {
        const struct cube_location *location = vector_at(&sorted, i);
        const struct totals *time = &sums->time[location->id];

        if (location->is_cpu) {
            struct thread_time_row row = {
                .rank = location->rank,
                .thread = location->thread,
                .active_ns = nanoseconds(time, ACTIVITY_ACTIVE),
                .useful_ns = nanoseconds(time, ACTIVITY_USEFUL),
                .omp_useful_ns = nanoseconds(time, ACTIVITY_OMP_USEFUL),
                .region_ns = nanoseconds(time, ACTIVITY_REGION),
                .mpi_ns = nanoseconds(time, ACTIVITY_MPI),
                .disabled_ns = nanoseconds(time, ACTIVITY_DISABLED),
                .useful_instructions = useful_count(sums->instructions, location->id),
                .useful_cycles = useful_count(sums->cycles, location->id),
            };
            builder_add_row(builder, &thread_times_table, &row);
        }
    }
    vector_free(&sorted);
}

bool thread_times_add(const struct cube_archive *archive, struct builder *builder,
                      struct error *error)
{
    struct path_activities *paths = activities_of_paths(&archive->anchor);
    struct thread_sums sums = {0};
    bool ok = sum_metric(archive, paths, "time", &sums.time, error) &&
              sum_metric(archive, paths, "PAPI_TOT_INS", &sums.instructions, error) &&
              sum_metric(archive, paths, "PAPI_TOT_CYC", &sums.cycles, error);

    if (ok) {
        const char *obstacle =
            sums.time != NULL ? find_obstacle(&archive->anchor, sums.time) : NO_TIME;
        if (obstacle != NULL) {
            builder_warn(builder, "no_thread_times", obstacle, 0);
        } else {
            add_threads(&archive->anchor, &sums, builder);
        }
    }
    free(sums.time);
    free(sums.instructions);
    free(sums.cycles);
    free(paths);
    return ok;
}
