#include "store/result.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/units.h"
#include "input/file.h"
#include "store/result_file.h"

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
    const char *layout = result_text(result, "layout");
    if (version == FLAT_FORMAT_VERSION && layout != NULL && strcmp(layout, "flat") == 0) {
        result->flat_readers = allocate(1, sizeof *result->flat_readers);
        *result->flat_readers = VECTOR_OF(struct flat_reader *);
    } else if (has_version && version > FORMAT_VERSION) {
        return FAIL(error,
                    "%s: has format version %" PRId64 ", but this shardprof reads version %d, "
                    "and version %d in the flat layout; use a newer release",
                    result->path, version, FORMAT_VERSION, FLAT_FORMAT_VERSION);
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

static void close_flat_readers(struct vector *readers)
{
    for (size_t i = 0; i < readers->count; i++) {
        flat_reader_close(*(struct flat_reader **)vector_at(readers, i));
    }
    vector_free(readers);
    free(readers);
}

bool result_exists(const char *path)
{
    struct stat status;
    int64_t version = 0;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    hdf5_prepare();

    struct result *result = allocate(1, sizeof *result);
    result->file = open_file(path);
    bool exists = result->file >= 0 && result_integer(result, "format_version", &version) &&
                  result_text(result, "kind") != NULL;
    result_close(result);
    return exists;
}

void result_close(struct result *result)
{
    if (result != NULL) {
        if (result->flat_readers != NULL) {
            close_flat_readers(result->flat_readers);
        }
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

static bool list_flat_ranks(const struct result *result, struct vector *ranks, struct error *error)
{
    struct table list = table_make(&rank_list_table);
    bool ok = stored_table_load(result->file, &list);
    const struct rank_list_row *rows = list.rows.items;

    for (size_t i = 0; ok && i < list.rows.count; i++) {
        ok = rows[i].rank > (i > 0 ? rows[i - 1].rank : NO_RANK);
        vector_append(ranks, &rows[i].rank, 1);
    }
    /* An index without the list would read as a result that has no ranks. */
    ok = ok && (list.rows.count > 0 || H5Lexists(result->file, "rank_index", H5P_DEFAULT) == 0);
    table_free(&list);
    return ok || FAIL(error, "%s: the table /%s is damaged", result->path, rank_list_table.name);
}

bool result_ranks(const struct result *result, struct vector *ranks, struct error *error)
{
    if (result->flat_readers != NULL) {
        return list_flat_ranks(result, ranks, error);
    }
    if (H5Lexists(result->file, "ranks", H5P_DEFAULT) != 0 &&
        H5Literate_by_name(result->file, "ranks", H5_INDEX_NAME, H5_ITER_NATIVE, NULL, add_rank,
                           ranks, H5P_DEFAULT) < 0) {
        return FAIL(error, "%s: the group /ranks is damaged", result->path);
    }
    vector_sort(ranks, compare_ranks);
    return true;
}
