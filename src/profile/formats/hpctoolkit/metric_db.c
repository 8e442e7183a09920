/* HPCToolkit databases until release 2022.05: experiment.xml, and a metric-db file for each thread.
 *
 * A metric-db file is a header and then a big-endian matrix of doubles, with a row for each id in
 * the XML and a column for each metric. Without such files, the XML's own summaries are read.
 */
#include <endian.h>
#include <inttypes.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"
#include "profile/formats/hpctoolkit/experiment.h"
#include "profile/formats/registry.h"

static const char INDEX_NAME[] = "experiment.xml";
static const char MATRIX_ENDING[] = ".metric-db";
static const char SIGNATURE[] = "HPCPROF-metricdb__00.10b";

enum {
    MATRIX_HEADER_SIZE = 32,
    FIELDS_FROM_RANK = 5, /* of a file's name: rank, thread, host, process and generation */
};

struct matrix {
    struct input_file file;
    uint64_t rows;
    uint64_t columns;
};

/* macOS leaves a "._NAME" beside the files that it copies. */
static bool has_name(const struct candidate *candidate)
{
    return strcmp(candidate->name, INDEX_NAME) == 0 ||
           text_ends_with(candidate->name, MATRIX_ENDING);
}

static bool is_matrix(const struct run_file *file)
{
    return text_ends_with(file->name, MATRIX_ENDING);
}

/* With --format, the XML may have any name. */
static const struct run_file *find_index(const struct run *run)
{
    const struct run_file *index = run_find_file(run, INDEX_NAME);

    for (size_t i = 0; index == NULL && i < run->file_count; i++) {
        index = is_matrix(&run->files[i]) ? NULL : &run->files[i];
    }
    return index;
}

static bool read_header(struct matrix *matrix, struct error *error)
{
    const struct input_file *file = &matrix->file;
    struct {
        char signature[sizeof SIGNATURE - 1];
        uint32_t rows;
        uint32_t columns;
    } header;
    _Static_assert(sizeof header == MATRIX_HEADER_SIZE, "the header has no padding");

    if (file->size < sizeof header) {
        return FAIL(error, "%s: byte %" PRIu64 ": the header stops early; the file is cut short",
                    file->path, file->size);
    }
    if (!input_file_read(file, 0, sizeof header, &header, error)) {
        return false;
    }
    if (memcmp(header.signature, SIGNATURE, sizeof header.signature) != 0) {
        return FAIL(error, "%s: byte 0: expected '%s', as in an uncompressed metric-db file",
                    file->path, SIGNATURE);
    }

    matrix->rows = be32toh(header.rows);
    matrix->columns = be32toh(header.columns);
    if ((uint128)matrix->rows * matrix->columns * sizeof(double) != file->size - sizeof header) {
        return FAIL(error,
                    "%s: byte 24: %" PRIu64 " nodes and %" PRIu64
                    " metrics do not match the file's %" PRIu64 " bytes",
                    file->path, matrix->rows, matrix->columns, file->size);
    }
    return true;
}

/* Close the file only after success. */
static bool open_matrix(struct matrix *matrix, const char *path, struct error *error)
{
    if (!input_file_open(&matrix->file, path, error)) {
        return false;
    }
    if (!read_header(matrix, error)) {
        input_file_close(&matrix->file);
        return false;
    }
    return true;
}

/* From the right, since the program's name may hold dashes. */
static bool parse_thread(const char *name, struct unit *unit)
{
    const char *dash = name + strlen(name) - strlen(MATRIX_ENDING);
    uint64_t numbers[2] = {0};

    for (int i = 0; i < FIELDS_FROM_RANK; i++) {
        dash = memrchr(name, '-', (size_t)(dash - name));
        if (dash == NULL) {
            return false;
        }
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        dash++;
        if (!scan_unsigned(&dash, &numbers[i]) || *dash != '-' || numbers[i] > INT32_MAX) {
            return false;
        }
    }
    unit->rank = (int32_t)numbers[0];
    unit->thread = (int32_t)numbers[1];
    return true;
}

static bool plan_matrix(struct planning *planning, size_t index, struct error *error)
{
    const struct run_file *file = &planning->run->files[index];
    struct unit unit = {.file = index, .count = UINT64_MAX};
    struct matrix matrix;

    if (!parse_thread(file->name, &unit)) {
        return FAIL(error, "%s: the name does not end in -RANK-THREAD-HOST-PID-N%s", file->path,
                    MATRIX_ENDING);
    }
    if (file->size < 2 * (uint64_t)UNIT_SIZE) {
        plan_whole(planning, unit);
        return true;
    }

    if (!open_matrix(&matrix, file->path, error)) {
        return false;
    }
    input_file_close(&matrix.file);
    plan_records(planning, unit, MATRIX_HEADER_SIZE, larger(matrix.columns, 1) * sizeof(double));
    return true;
}

static bool plan(struct planning *planning, struct error *error)
{
    const struct run *run = planning->run;
    const struct run_file *index = find_index(run);
    bool has_matrix = false;

    if (index == NULL) {
        return FAIL(error, "%s: the metric-db files have no %s with them", run->path, INDEX_NAME);
    }
    for (size_t i = 0; i < run->file_count; i++) {
        if (is_matrix(&run->files[i]) && !plan_matrix(planning, i, error)) {
            planning->culprit = &run->files[i];
            return false;
        }
        has_matrix |= is_matrix(&run->files[i]);
    }
    if (!has_matrix) {
        plan_whole(planning, (struct unit){.file = (size_t)(index - run->files)});
    }
    return true;
}

static bool open_run(struct reading *reading, struct error *error)
{
    struct experiment *experiment = allocate(1, sizeof *experiment);

    *experiment = experiment_make();
    reading->shared = experiment;
    return !is_matrix(reading->file) || experiment_read(experiment, find_index(reading->run)->path,
                                                        false, reading->builder, error);
}

static void close_run(void *shared)
{
    experiment_free(shared);
    free(shared);
}

static bool check_shape(const struct matrix *matrix, const struct experiment *experiment,
                        struct error *error)
{
    const struct vector *metrics = &experiment->metrics.entries;
    bool has_all_columns = metrics->count == matrix->columns;

    for (size_t i = 0; i < metrics->count; i++) {
        const struct experiment_metric *metric = vector_at(metrics, i);
        has_all_columns &= metric->id < matrix->columns;
    }
    if (!has_all_columns) {
        return FAIL(error, "%s: byte 28: its %" PRIu64 " metrics are not the %zu that %s lists",
                    matrix->file.path, matrix->columns, metrics->count, INDEX_NAME);
    }
    if (matrix->rows < experiment->last_id) {
        return FAIL(error, "%s: byte 24: it has %" PRIu64 " nodes, but %s numbers them up to %u",
                    matrix->file.path, matrix->rows, INDEX_NAME, experiment->last_id);
    }
    return true;
}

static void add_row(const struct reading *reading, uint32_t id, const uint64_t *cells)
{
    const struct experiment *experiment = reading->shared;
    const struct experiment_metric *metrics = experiment->metrics.entries.items;
    const struct experiment_target *target = NULL;

    for (size_t i = 0; i < experiment->metrics.entries.count; i++) {
        uint64_t bits = be64toh(cells[metrics[i].id]);
        double value = 0;

        /* Most rows are all zero, and need no look-up. */
        if (bits == 0) {
            continue;
        }
        target = target != NULL ? target : map_find(&experiment->targets, &id);
        if (target == NULL) {
            return;
        }
        memcpy(&value, &bits, sizeof value);
        experiment_add_value(reading->builder, target, &metrics[i], value);
    }
}

static bool read_rows(const struct reading *reading, const struct matrix *matrix,
                      struct error *error)
{
    uint64_t first = smaller(reading->unit->first, matrix->rows);
    uint64_t count = matrix->columns > 0 ? smaller(reading->unit->count, matrix->rows - first) : 0;
    size_t row_size = matrix->columns * sizeof(uint64_t);
    uint64_t *cells = reallocate(NULL, count * matrix->columns, sizeof *cells);
    bool ok = input_file_read(&matrix->file, MATRIX_HEADER_SIZE + first * row_size,
                              count * row_size, cells, error);

    for (uint64_t i = 0; ok && i < count; i++) {
        add_row(reading, (uint32_t)(first + i + 1), cells + i * matrix->columns);
    }
    free(cells);
    return ok;
}

static bool read_summaries(struct reading *reading, struct error *error)
{
    struct experiment *experiment = reading->shared;
    bool ok = experiment_read(experiment, reading->path, true, reading->builder, error);

    reading->is_foreign = experiment->is_foreign;
    builder_deny_imbalance(reading->builder);
    builder_warn(reading->builder, "summary_only",
                 "there are no metric-db files; the sums over all threads stand as rank 0", 0);
    return ok;
}

static bool read_unit(struct reading *reading, struct error *error)
{
    struct matrix matrix;

    builder_select_thread(reading->builder, reading->unit->rank, reading->unit->thread);
    if (!is_matrix(reading->file)) {
        return read_summaries(reading, error);
    }

    if (!open_matrix(&matrix, reading->path, error)) {
        return false;
    }
    bool ok = check_shape(&matrix, reading->shared, error) && read_rows(reading, &matrix, error);
    input_file_close(&matrix.file);
    return ok;
}

const struct format hpctoolkit_format = {
    .name = "hpctoolkit",
    .has_name = has_name,
    .grouping = RUN_PER_DIRECTORY,
    .index_name = INDEX_NAME,
    .plan = plan,
    .open_run = open_run,
    .close_run = close_run,
    .read = read_unit,
};
