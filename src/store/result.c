#include "store/result.h"

#include <inttypes.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/units.h"
#include "input/file.h"
#include "store/layout.h"

enum {
    PIECE_SIZE = 1 << 20,
    WIDEST_READABLE_TEXT = 1 << 20,
};

struct result {
    const char *path;
    hid_t file;
    enum result_kind kind;
    const char *known_tables; /* as catalog_names() lists them */
    struct arena texts;
};

/* An open table. Its handle is negative if the file has none. */
struct stored_table {
    hid_t handle;
    hid_t space;
    uint64_t row_count;
};

/* An attribute that holds one value, or a negative number. */
static hid_t open_scalar(const struct result *result, const char *group, const char *name)
{
    hid_t attribute = H5Aopen_by_name(result->file, group, name, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Aget_space(attribute);
    bool is_scalar = H5Sget_simple_extent_npoints(space) == 1;

    hdf5_close(space);
    if (!is_scalar) {
        hdf5_close(attribute);
        return H5I_INVALID_HID;
    }
    return attribute;
}

bool result_integer(const struct result *result, const char *name, int64_t *value)
{
    hid_t attribute = open_scalar(result, "/", name);
    bool found = H5Aread(attribute, H5T_NATIVE_INT64, value) >= 0;

    hdf5_close(attribute);
    return found;
}

static const char *read_text(struct result *result, const char *group, const char *name)
{
    hid_t attribute = open_scalar(result, group, name);
    hid_t type = hdf5_text_type(VARIABLE_WIDTH);
    char *allocated = NULL;
    const char *text = NULL;

    if (H5Aread(attribute, type, &allocated) >= 0) {
        text = arena_duplicate(&result->texts, allocated != NULL ? allocated : "");
        H5free_memory(allocated);
    }
    hdf5_close(type);
    hdf5_close(attribute);
    return text;
}

const char *result_text(struct result *result, const char *name)
{
    return read_text(result, "/", name);
}

static hid_t open_file(const char *path)
{
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);

    /* A result is never changed in place, so it needs no lock, which Lustre may not give. */
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && H5_VERS_MINOR == 10)
    H5Pset_file_locking(access, false, true);
#endif
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, access);
    hdf5_close(access);
    return file;
}

static bool check_identity(struct result *result, struct error *error)
{
    int64_t version = 0;

    if (result->file < 0) {
        return H5Fis_hdf5(result->path) > 0
                   ? FAIL(error, "%s: the HDF5 file is damaged or cut short", result->path)
                   : FAIL(error, "%s: not a shardprof result; 'shardprof reduce' makes one",
                          result->path);
    }

    bool has_version = result_integer(result, "format_version", &version) && version >= 1;
    if (has_version && version > FORMAT_VERSION) {
        return FAIL(error,
                    "%s: has format version %" PRId64 ", but this shardprof reads up to version "
                    "%d; use a newer release",
                    result->path, version, FORMAT_VERSION);
    }

    const char *kind = result_text(result, "kind");
    bool is_trace = kind != NULL && strcmp(kind, catalog_kind_name(RESULT_TRACE)) == 0;
    bool is_profile = kind != NULL && strcmp(kind, catalog_kind_name(RESULT_PROFILE)) == 0;
    result->kind = is_trace ? RESULT_TRACE : RESULT_PROFILE;
    return (has_version && (is_trace || is_profile)) ||
           FAIL(error, "%s: an HDF5 file, but not a shardprof result", result->path);
}

struct result *result_open(const char *path, struct error *error)
{
    struct input_file readable;

    if (!input_file_open(&readable, path, error)) {
        return NULL;
    }
    input_file_close(&readable);
    hdf5_prepare();

    struct result *result = allocate(1, sizeof *result);
    result->path = arena_duplicate(&result->texts, path);
    result->file = open_file(path);
    if (!check_identity(result, error)) {
        result_close(result);
        return NULL;
    }

    const char *known_tables = read_text(result, "/provenance", "known_tables");
    result->known_tables = known_tables != NULL ? known_tables : catalog_first_names(result->kind);
    return result;
}

void result_close(struct result *result)
{
    if (result != NULL) {
        hdf5_close(result->file);
        arena_free(&result->texts);
        free(result);
    }
}

const char *result_path(const struct result *result)
{
    return result->path;
}

enum result_kind result_kind(const struct result *result)
{
    return result->kind;
}

static herr_t add_rank(hid_t group, const char *name, const H5L_info_t *link, void *ranks)
{
    uint64_t rank = 0;

    (void)group;
    (void)link;
    if (parse_unsigned(name, &rank) && rank <= INT32_MAX) {
        *(int32_t *)vector_push(ranks) = (int32_t)rank;
    }
    return 0;
}

static int compare_ranks(const void *left, const void *right)
{
    return THREE_WAY(*(const int32_t *)left, *(const int32_t *)right);
}

bool result_ranks(const struct result *result, struct vector *ranks, struct error *error)
{
    if (H5Lexists(result->file, "ranks", H5P_DEFAULT) != 0 &&
        H5Literate_by_name(result->file, "ranks", H5_INDEX_NAME, H5_ITER_NATIVE, NULL, add_rank,
                           ranks, H5P_DEFAULT) < 0) {
        return FAIL(error, "%s: the group /ranks is damaged", result->path);
    }
    vector_sort(ranks, compare_ranks);
    return true;
}

static bool fail_damaged(const struct result *result, const struct table_spec *spec, int32_t rank,
                         struct error *error)
{
    char *path = layout_path(spec, rank);

    error_set(error, "%s: the table %s is damaged", result->path, path);
    free(path);
    return false;
}

/* 1, 0, or negative for a damaged file. HDF5 answers only for a link whose parents exist. */
static htri_t path_exists(hid_t file, char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        htri_t exists = H5Lexists(file, path, H5P_DEFAULT);
        *slash = '/';
        if (exists <= 0) {
            return exists;
        }
    }
    return H5Lexists(file, path, H5P_DEFAULT);
}

/* Close the table whatever this returns. */
static bool open_table(const struct result *result, const struct table_spec *spec, int32_t rank,
                       struct stored_table *table)
{
    char *path = layout_path(spec, rank);
    bool is_absent = path_exists(result->file, path) == 0;

    *table = (struct stored_table){H5I_INVALID_HID, H5I_INVALID_HID, 0};
    if (!is_absent) {
        table->handle = H5Dopen2(result->file, path, H5P_DEFAULT);
        table->space = H5Dget_space(table->handle);
        table->row_count = (uint64_t)H5Sget_simple_extent_npoints(table->space);
    }
    free(path);

    /* A table with rows but no storage would read as any number of zeros. */
    return is_absent || (H5Sget_simple_extent_ndims(table->space) == 1 &&
                         (table->row_count == 0 || H5Dget_storage_size(table->handle) > 0));
}

static void close_table(const struct stored_table *table)
{
    hdf5_close(table->space);
    hdf5_close(table->handle);
}

bool result_count(const struct result *result, const struct table_spec *spec, int32_t rank,
                  uint64_t *row_count, struct error *error)
{
    struct stored_table table;
    bool ok = open_table(result, spec, rank, &table);

    *row_count = table.row_count;
    close_table(&table);
    return ok || fail_damaged(result, spec, rank, error);
}

/* Opens the table of the lowest rank that has it, or the root table. Close it. */
static struct stored_table open_any_table(const struct result *result,
                                          const struct table_spec *spec)
{
    struct stored_table table = {H5I_INVALID_HID, H5I_INVALID_HID, 0};
    struct vector ranks = VECTOR_OF(int32_t);
    struct error reported_by_reading;

    if (!spec->is_per_rank) {
        open_table(result, spec, NO_RANK, &table);
    } else if (result_ranks(result, &ranks, &reported_by_reading)) {
        for (size_t i = 0; i < ranks.count && table.handle < 0; i++) {
            open_table(result, spec, *(const int32_t *)vector_at(&ranks, i), &table);
        }
    }
    vector_free(&ranks);
    return table;
}

bool result_predates_table(const struct result *result, const struct table_spec *spec)
{
    if (catalog_names_include(result->known_tables, spec)) {
        return false;
    }

    /* Another program may have added it, or copied the tables without the list. */
    struct stored_table table = open_any_table(result, spec);
    close_table(&table);
    return table.handle < 0;
}

bool result_predates_column(const struct result *result, const struct table_spec *spec,
                            const char *column)
{
    struct stored_table table = open_any_table(result, spec);

    if (table.handle < 0) {
        return !catalog_names_include(result->known_tables, spec);
    }

    hid_t type = H5Dget_type(table.handle);
    bool is_missing = H5Tget_member_index(type, column) < 0;
    hdf5_close(type);
    close_table(&table);
    return is_missing;
}

const char *result_remedy(const struct result *result)
{
    return result->kind == RESULT_TRACE ? "reduce the trace again to get this"
                                        : "reduce the profiles again to get this";
}

/* Takes the widths of the texts from the file. False unless it has every required column. */
static bool find_widths(const struct stored_table *table, const struct table_spec *spec,
                        size_t *widths)
{
    hid_t type = H5Dget_type(table->handle);
    bool ok = true;

    for (size_t i = 0; ok && i < spec->column_count; i++) {
        int index = H5Tget_member_index(type, spec->columns[i].name);
        if (index < 0) {
            widths[i] = NOT_STORED;
            ok = spec->columns[i].implied != NULL;
        } else if (spec->columns[i].type == COLUMN_TEXT) {
            hid_t member = H5Tget_member_type(type, (unsigned)index);
            widths[i] = H5Tis_variable_str(member) > 0 ? VARIABLE_WIDTH : H5Tget_size(member);
            ok = widths[i] <= WIDEST_READABLE_TEXT;
            hdf5_close(member);
        }
    }
    hdf5_close(type);
    return ok;
}

static uint64_t rows_in_piece(const struct layout *layout)
{
    return PIECE_SIZE / layout->row_size + 1;
}

/* Appends rows from `*next` on, as many as make a piece, and advances `*next`. */
static bool read_piece(const struct stored_table *stored, const struct layout *layout,
                       hsize_t *next, struct table *table)
{
    hsize_t count = smaller(stored->row_count - *next, rows_in_piece(layout));
    hid_t memory_space = H5Screate_simple(1, &count, NULL);
    void *rows = allocate(count, layout->row_size);
    bool ok =
        H5Sselect_hyperslab(stored->space, H5S_SELECT_SET, next, NULL, &count, NULL) >= 0 &&
        H5Dread(stored->handle, layout->type, memory_space, stored->space, H5P_DEFAULT, rows) >= 0;

    if (ok) {
        layout_unpack(layout, rows, count, table);
    }
    *next += count;
    free(rows);
    hdf5_close(memory_space);
    return ok;
}

/* Without a visitor, the rows collect in the table. */
static bool read_table(const struct result *result, int32_t rank, struct table *table,
                       result_visitor *visit, void *context, struct error *error)
{
    struct stored_table stored;
    size_t widths[MOST_COLUMNS] = {0};
    bool ok = (open_table(result, table->spec, rank, &stored) &&
               (stored.row_count == 0 || find_widths(&stored, table->spec, widths))) ||
              fail_damaged(result, table->spec, rank, error);

    if (ok && stored.row_count > 0) {
        struct layout layout = layout_make(table->spec, widths);
        for (hsize_t next = 0; ok && next < stored.row_count;) {
            ok = read_piece(&stored, &layout, &next, table) ||
                 fail_damaged(result, table->spec, rank, error);
            if (ok && visit != NULL) {
                ok = visit(context, table, error);
                table_clear(table);
            }
        }
        hdf5_close(layout.type);
    }
    close_table(&stored);
    return ok;
}

bool result_read(const struct result *result, int32_t rank, struct table *table,
                 struct error *error)
{
    return read_table(result, rank, table, NULL, NULL, error);
}

bool result_read_around(const struct result *result, int32_t rank, uint64_t row,
                        struct table *piece, uint64_t *start, struct error *error)
{
    struct stored_table stored;
    size_t widths[MOST_COLUMNS] = {0};
    bool ok = open_table(result, piece->spec, rank, &stored) && row < stored.row_count &&
              find_widths(&stored, piece->spec, widths);

    table_clear(piece);
    if (ok) {
        struct layout layout = layout_make(piece->spec, widths);
        hsize_t next = row - row % rows_in_piece(&layout);

        *start = next;
        ok = read_piece(&stored, &layout, &next, piece);
        hdf5_close(layout.type);
    }
    close_table(&stored);
    return ok || fail_damaged(result, piece->spec, rank, error);
}

bool result_scan(const struct result *result, const struct table_spec *spec, int32_t rank,
                 result_visitor *visit, void *context, struct error *error)
{
    struct table piece = table_make(spec);
    bool ok = read_table(result, rank, &piece, visit, context, error);

    table_free(&piece);
    return ok;
}
