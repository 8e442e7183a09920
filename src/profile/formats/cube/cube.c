/* Cube 4 profiles, which Score-P and Scalasca write as .cubex files.
 *
 * A small file is one unit of work. A large one has a unit for each block of rows, after one for
 * the threads' times. A unit's `first` and `count` number the rows as if every metric had one for
 * each cnode.
 */
#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "profile/formats/cube/thread_times.h"
#include "profile/formats/cube/values.h"
#include "profile/formats/registry.h"
#include "tables/cube_tables.h"

enum {
    LARGE_FILE_SIZE = 2 * UNIT_SIZE
};

struct cube_run {
    struct cube_archive archive;
    struct value_reader values;
};

static bool has_content(const struct candidate *candidate)
{
    static const char *const first_members[] = {ANCHOR_NAME, "remapping.spec", NULL};
    static const char *const marks[] = {"CUBEX.", "ZCUBEX."};

    if (!tar_begins(candidate->head, candidate->head_size)) {
        return false;
    }

    bool is_cube = text_is_one_of(candidate->head, first_members);
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        is_cube |= text_starts_with(candidate->head + TAR_BLOCK_SIZE, marks[i]);
    }
    return is_cube;
}

static void plan_blocks(struct planning *planning, const struct matrix *matrix, size_t metric)
{
    const struct anchor *anchor = &matrix->archive->anchor;
    const struct matrix_row *rows = matrix->rows.items;
    size_t step = rows_in_a_block(anchor);

    for (size_t first = 0; first < matrix->rows.count; first += step) {
        size_t count = smaller(step, matrix->rows.count - first);
        struct unit unit = {
            .range = rows[first].stored,
            .weight = count * anchor->locations.count * sizeof(double),
            .first = metric * anchor->cnodes.count + first,
            .count = count,
        };

        unit.range.end = larger(unit.range.end, rows[first + count - 1].stored.end);
        vector_append(planning->units, &unit, 1);
    }
}

static bool plan(struct planning *planning, struct error *error)
{
    const struct run_file *file = &planning->run->files[0];
    struct cube_archive archive;

    if (file->size < LARGE_FILE_SIZE) {
        plan_whole(planning, (struct unit){.count = UINT64_MAX});
        return true;
    }

    bool ok = cube_archive_open(&archive, file->path, error);
    if (ok) {
        struct unit times = {.range = *tar_find(&archive.tar, ANCHOR_NAME)};
        vector_append(planning->units, &times, 1);
    }
    for (size_t i = 0; ok && i < archive.anchor.metrics.entries.count; i++) {
        struct matrix matrix;

        ok = matrix_open(&matrix, &archive, vector_at(&archive.anchor.metrics.entries, i), error);
        if (ok) {
            plan_blocks(planning, &matrix, i);
        }
        matrix_close(&matrix);
    }
    cube_archive_close(&archive);
    planning->culprit = ok ? NULL : file;
    return ok;
}

static bool open_run(struct reading *reading, struct error *error)
{
    struct cube_run *run = allocate(1, sizeof *run);

    reading->shared = run;
    if (!cube_archive_open(&run->archive, reading->path, error)) {
        return false;
    }
    run->values = value_reader_make(&run->archive, reading->builder);
    return true;
}

static void close_run(void *shared)
{
    struct cube_run *run = shared;

    value_reader_free(&run->values);
    cube_archive_close(&run->archive);
    free(run);
}

/* A thread without a value still counts in every mean. */
static void declare_threads(const struct anchor *anchor, struct builder *builder)
{
    const struct cube_location *locations = anchor->locations.items;

    for (size_t i = 0; i < anchor->locations.count; i++) {
        if (locations[i].is_cpu) {
            builder_select_thread(builder, locations[i].rank, locations[i].thread);
        }
    }
}

static bool read_unit(struct reading *reading, struct error *error)
{
    struct cube_run *run = reading->shared;
    const struct anchor *anchor = &run->archive.anchor;
    uint64_t height = anchor->cnodes.count;
    uint64_t end = smaller(saturating_add(reading->unit->first, reading->unit->count),
                           height * anchor->metrics.entries.count);

    if (reading->is_first) {
        declare_threads(anchor, reading->builder);
        if (!thread_times_add(&run->archive, reading->builder, error)) {
            return false;
        }
    }
    for (uint64_t row = reading->unit->first; row < end; row += height - row % height) {
        uint64_t metric = row / height;

        if (!value_reader_add(&run->values, metric, row % height, end - metric * height, error)) {
            return false;
        }
    }
    return true;
}

const struct format cube_format = {
    .name = CUBE_FORMAT,
    .has_content = has_content,
    .extensions = (const char *const[]){".cubex", NULL},
    .is_archive = true,
    .grouping = RUN_PER_FILE,
    .plan = plan,
    .open_run = open_run,
    .close_run = close_run,
    .read = read_unit,
};
