#include "store/writer.h"

#include <errno.h>

#include "base/integers.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/staged_file.h"
#include "store/layout.h"

enum {
    LARGEST_COMPACT_SIZE = 1 << 14, /* such a table is stored in its header, which saves a seek */
    PACKING_SIZE = 1 << 20,
};

struct writer {
    struct staged_file staged;
    bool is_staged;
    bool has_failed;
    struct error failure;
    hid_t file;
    hid_t link_settings;
    struct map described; /* the specs whose descriptions are in the file */
    struct vector stored;
};

/* Takes any status or identifier from HDF5, which keeps the errno of the call that failed. */
static hid_t check(struct writer *writer, hid_t status)
{
    if (status < 0 && !writer->has_failed) {
        writer->has_failed = true;
        error_set(&writer->failure, "%s: cannot write: %s", writer->staged.path,
                  errno != 0 ? strerror(errno) : "HDF5 failed");
    }
    return status;
}

static void close_checked(struct writer *writer, hid_t identifier)
{
    check(writer, hdf5_close(identifier) ? 0 : -1);
}

static void create_file(struct writer *writer)
{
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    hid_t creation = H5Pcreate(H5P_FILE_CREATE);

    /* The 1.8 format makes many groups twice as fast as the oldest, and every reader knows it. */
#if H5_VERSION_GE(1, 10, 2)
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
#endif
    /* Nobody else knows the temporary name, and Lustre and NFS may have no locks. */
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && H5_VERS_MINOR == 10)
    H5Pset_file_locking(access, false, true);
#endif
    H5Pset_obj_track_times(creation, false);

    errno = 0;
    writer->file =
        check(writer, H5Fcreate(writer->staged.temporary, H5F_ACC_TRUNC, creation, access));
    hdf5_close(access);
    hdf5_close(creation);
}

struct writer *writer_create(const char *path)
{
    struct writer *writer = allocate(1, sizeof *writer);

    hdf5_prepare();
    writer->file = H5I_INVALID_HID;
    writer->link_settings = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(writer->link_settings, true);
    writer->described = MAP_OF(uintptr_t, uintptr_t);
    writer->stored = VECTOR_OF(char);

    writer->is_staged = staged_file_begin(&writer->staged, path, &writer->failure);
    writer->has_failed = !writer->is_staged;
    if (writer->is_staged) {
        create_file(writer);
    }
    return writer;
}

void writer_discard(struct writer *writer)
{
    hdf5_close(writer->file);
    hdf5_close(writer->link_settings);
    if (writer->is_staged) {
        staged_file_discard(&writer->staged);
    }
    map_free(&writer->described);
    vector_free(&writer->stored);
    free(writer);
}

/* A `count` of 0 makes a scalar. */
static void write_attribute(struct writer *writer, hid_t object, const char *name, hid_t type,
                            const void *values, hsize_t count)
{
    if (writer->has_failed) {
        return;
    }

    hid_t space = count > 0 ? H5Screate_simple(1, &count, NULL) : H5Screate(H5S_SCALAR);
    hid_t attribute =
        check(writer, H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    check(writer, H5Awrite(attribute, type, values));
    close_checked(writer, attribute);
    hdf5_close(space);
}

static void write_texts(struct writer *writer, hid_t object, const char *name,
                        const char *const *texts, hsize_t count)
{
    hid_t type = hdf5_text_type(VARIABLE_WIDTH);

    write_attribute(writer, object, name, type, texts, count);
    hdf5_close(type);
}

void writer_set_integer(struct writer *writer, const char *name, int64_t value)
{
    write_attribute(writer, writer->file, name, H5T_NATIVE_INT64, &value, 0);
}

void writer_set_text(struct writer *writer, const char *name, const char *value)
{
    write_texts(writer, writer->file, name, &value, 0);
}

void writer_list_tables(struct writer *writer, const char *names)
{
    hid_t group = check(
        writer, H5Gcreate2(writer->file, "provenance", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));

    write_texts(writer, group, "known_tables", &names, 0);
    close_checked(writer, group);
}

void writer_add_ranks(struct writer *writer, int32_t count)
{
    for (int32_t rank = 0; rank < count && !writer->has_failed; rank++) {
        char *path = layout_rank_path(rank);
        hid_t group =
            H5Gcreate2(writer->file, path, writer->link_settings, H5P_DEFAULT, H5P_DEFAULT);
        close_checked(writer, check(writer, group));
        free(path);
    }
}

/* Only the first dataset of each table is described: for many ranks, the attributes would take
 * more time and space than the rows.
 */
static void describe(struct writer *writer, hid_t handle, const struct table_spec *spec)
{
    const char *units[MOST_COLUMNS];
    const char *descriptions[MOST_COLUMNS];
    uintptr_t key = (uintptr_t)spec;
    bool is_first = false;

    map_enter(&writer->described, &key, &is_first);
    if (!is_first) {
        return;
    }
    for (size_t i = 0; i < spec->column_count; i++) {
        units[i] = spec->columns[i].unit;
        descriptions[i] = spec->columns[i].description;
    }
    write_texts(writer, handle, "description", &spec->description, 0);
    write_texts(writer, handle, "column_units", units, spec->column_count);
    write_texts(writer, handle, "column_descriptions", descriptions, spec->column_count);
}

static hid_t create_dataset(struct writer *writer, const char *path, const struct layout *layout,
                            hid_t space)
{
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);

    H5Pset_obj_track_times(creation, false);
    if ((size_t)H5Sget_simple_extent_npoints(space) * layout->row_size <= LARGEST_COMPACT_SIZE) {
        H5Pset_layout(creation, H5D_COMPACT);
    }

    hid_t handle = check(writer, H5Dcreate2(writer->file, path, layout->type, space,
                                            writer->link_settings, creation, H5P_DEFAULT));
    hdf5_close(creation);
    describe(writer, handle, layout->spec);
    return handle;
}

static struct layout layout_of(const struct dataset *dataset)
{
    size_t widths[MOST_COLUMNS];

    for (size_t i = 0; i < MOST_COLUMNS; i++) {
        size_t width = dataset->text_widths[i];
        widths[i] = width <= WIDEST_FIXED_TEXT ? larger(width, 1) : VARIABLE_WIDTH;
    }
    return layout_make(dataset->spec, widths);
}

static void write_rows(struct writer *writer, hid_t handle, hid_t space,
                       const struct layout *layout, hsize_t first, const void *rows, hsize_t count)
{
    hid_t memory_space = H5Screate_simple(1, &count, NULL);

    if (!layout->matches_struct) {
        writer->stored.count = 0;
        layout_pack(layout, rows, count, vector_extend(&writer->stored, count * layout->row_size));
        rows = writer->stored.items;
    }
    check(writer, H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, NULL, &count, NULL));
    check(writer, H5Dwrite(handle, layout->type, memory_space, space, H5P_DEFAULT, rows));
    hdf5_close(memory_space);
}

void writer_append(struct writer *writer, struct dataset *dataset, const void *rows, size_t count)
{
    if (writer->has_failed) {
        return;
    }

    char *path = layout_path(dataset->spec, dataset->rank);
    struct layout layout = layout_of(dataset);
    hsize_t row_count = dataset->row_count;
    hid_t space = H5Screate_simple(1, &row_count, NULL);
    hid_t handle = dataset->rows_written == 0
                       ? create_dataset(writer, path, &layout, space)
                       : check(writer, H5Dopen2(writer->file, path, H5P_DEFAULT));

    for (size_t done = 0; done < count && !writer->has_failed;) {
        size_t step = smaller(count - done, PACKING_SIZE / layout.row_size);
        write_rows(writer, handle, space, &layout, dataset->rows_written,
                   (const char *)rows + done * dataset->spec->row_size, step);
        dataset->rows_written += step;
        done += step;
    }

    close_checked(writer, handle);
    hdf5_close(space);
    hdf5_close(layout.type);
    free(path);
}

/* Whoever browses to a later rank finds no attributes there, and must be told where they are. */
static void describe_ranks(struct writer *writer)
{
    static const char *const description =
        "A group for each rank. The units and descriptions of a table are attributes of it in the "
        "lowest rank that has it";

    if (!writer->has_failed && H5Lexists(writer->file, "ranks", H5P_DEFAULT) > 0) {
        hid_t group = check(writer, H5Gopen2(writer->file, "ranks", H5P_DEFAULT));
        write_texts(writer, group, "description", &description, 0);
        close_checked(writer, group);
    }
}

bool writer_commit(struct writer *writer, struct error *error)
{
    bool ok = false;

    describe_ranks(writer);
    close_checked(writer, writer->file);
    writer->file = H5I_INVALID_HID;
    if (writer->has_failed) {
        *error = writer->failure;
    } else {
        writer->is_staged = false;
        ok = staged_file_commit(&writer->staged, error);
    }
    writer_discard(writer);
    return ok;
}
