#include "store/writer.h"

#include <errno.h>

#include "base/integers.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/staged_file.h"
#include "store/layout.h"
#include "store/write_settings.h"

enum {
    LARGEST_COMPACT_SIZE = 1 << 14, /* such a table is stored in its header, which saves a seek */
    PACKING_SIZE = 1 << 20,
    WRITEBACK_SIZE = 1 << 22,
};

/* What all datasets of one table share, so that a rank's group costs few calls of HDF5. */
struct known_table {
    const struct table_spec *spec; /* the key */
    uint8_t text_widths[MOST_COLUMNS];
    struct layout layout; /* for those widths */
    bool is_described;
};

struct writer {
    struct staged_file staged;
    bool is_staged;
    bool has_failed;
    struct error failure;
    hid_t file;
    struct write_settings settings;

    hid_t ranks_group; /* negative until a rank has a group */
    hid_t open_group;
    int32_t open_rank;
    struct map ranks; /* of int32_t: those that have a group */

    struct map tables;
    struct vector stored;
    uint64_t size_since_writeback;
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
    const struct write_settings *settings = &writer->settings;

    errno = 0;
    writer->file = check(writer, H5Fcreate(writer->staged.temporary, H5F_ACC_TRUNC,
                                           settings->file_creation, settings->file_access));
}

struct writer *writer_create(const char *path)
{
    struct writer *writer = allocate(1, sizeof *writer);

    hdf5_prepare();
    writer->file = H5I_INVALID_HID;
    writer->settings = write_settings_make();
    writer->ranks_group = H5I_INVALID_HID;
    writer->open_group = H5I_INVALID_HID;
    writer->open_rank = NO_RANK;
    writer->ranks = MAP_OF(int32_t, int32_t);
    writer->tables = MAP_OF(struct known_table, const struct table_spec *);
    writer->stored = VECTOR_OF(char);

    writer->is_staged = staged_file_begin(&writer->staged, path, &writer->failure);
    writer->has_failed = !writer->is_staged;
    if (writer->is_staged) {
        create_file(writer);
    }
    return writer;
}

static void close_file(struct writer *writer)
{
    close_checked(writer, writer->open_group);
    close_checked(writer, writer->ranks_group);
    close_checked(writer, writer->file);
    writer->open_group = H5I_INVALID_HID;
    writer->ranks_group = H5I_INVALID_HID;
    writer->file = H5I_INVALID_HID;
}

void writer_discard(struct writer *writer)
{
    close_file(writer);
    write_settings_free(&writer->settings);
    if (writer->is_staged) {
        staged_file_discard(&writer->staged);
    }
    for (size_t i = 0; i < writer->tables.entries.count; i++) {
        const struct known_table *table = vector_at(&writer->tables.entries, i);
        hdf5_close(table->layout.type);
    }
    map_free(&writer->tables);
    map_free(&writer->ranks);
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

/* Whoever browses to a later rank finds no attributes there, and must be told where they are. */
static void create_ranks_group(struct writer *writer)
{
    static const char *const description =
        "A group for each rank. The units and descriptions of a table are attributes of it in the "
        "lowest rank that has it";

    writer->ranks_group =
        check(writer, H5Gcreate2(writer->file, "ranks", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    write_texts(writer, writer->ranks_group, "description", &description, 0);
}

/* Creates the group if need be. It stays open until another is wanted. */
static hid_t group_of_rank(struct writer *writer, int32_t rank)
{
    if (rank == writer->open_rank) {
        return writer->open_group;
    }
    if (writer->ranks_group < 0) {
        create_ranks_group(writer);
    }

    char *name = layout_rank_name(rank);
    bool is_new = false;

    map_enter(&writer->ranks, &rank, &is_new);
    close_checked(writer, writer->open_group);
    writer->open_rank = rank;
    writer->open_group = check(writer, is_new ? H5Gcreate2(writer->ranks_group, name, H5P_DEFAULT,
                                                           writer->settings.rank_group, H5P_DEFAULT)
                                              : H5Gopen2(writer->ranks_group, name, H5P_DEFAULT));
    free(name);
    return writer->open_group;
}

void writer_add_ranks(struct writer *writer, int32_t count)
{
    for (int32_t rank = 0; rank < count && !writer->has_failed; rank++) {
        if (map_find(&writer->ranks, &rank) == NULL) {
            group_of_rank(writer, rank);
        }
    }
}

static void describe(struct writer *writer, hid_t handle, const struct table_spec *spec)
{
    const char *units[MOST_COLUMNS];
    const char *descriptions[MOST_COLUMNS];

    for (size_t i = 0; i < spec->column_count; i++) {
        units[i] = spec->columns[i].unit;
        descriptions[i] = spec->columns[i].description;
    }
    write_texts(writer, handle, "description", &spec->description, 0);
    write_texts(writer, handle, "column_units", units, spec->column_count);
    write_texts(writer, handle, "column_descriptions", descriptions, spec->column_count);
}

/* The dataset's table, with a layout for its texts. Most often the last one still fits. */
static struct known_table *table_of(struct writer *writer, const struct dataset *dataset)
{
    bool is_new = false;
    struct known_table *table = map_enter(&writer->tables, &dataset->spec, &is_new);
    size_t widths[MOST_COLUMNS];

    if (!is_new && memcmp(table->text_widths, dataset->text_widths, MOST_COLUMNS) == 0) {
        return table;
    }
    for (size_t i = 0; i < MOST_COLUMNS; i++) {
        size_t width = dataset->text_widths[i];
        widths[i] = width <= WIDEST_FIXED_TEXT ? larger(width, 1) : VARIABLE_WIDTH;
    }
    if (!is_new) {
        hdf5_close(table->layout.type);
    }
    table->layout = layout_make(dataset->spec, widths);
    memcpy(table->text_widths, dataset->text_widths, MOST_COLUMNS);
    return table;
}

/* Creates it, unless it has rows already. */
static hid_t open_dataset(struct writer *writer, const struct dataset *dataset,
                          struct known_table *table, hid_t space)
{
    const struct table_spec *spec = dataset->spec;
    hid_t parent = spec->is_per_rank ? group_of_rank(writer, dataset->rank) : writer->file;

    if (dataset->rows_written > 0) {
        return check(writer, H5Dopen2(parent, spec->name, H5P_DEFAULT));
    }

    bool is_small = dataset->row_count * table->layout.row_size <= LARGEST_COMPACT_SIZE;
    hid_t links = strchr(spec->name, '/') != NULL ? writer->settings.nested_link : H5P_DEFAULT;
    hid_t settings =
        is_small ? writer->settings.compact_dataset : writer->settings.contiguous_dataset;
    hid_t handle = check(writer, H5Dcreate2(parent, spec->name, table->layout.type, space, links,
                                            settings, H5P_DEFAULT));

    /* Only the first: for many ranks, the attributes would take more time and space than rows. */
    if (!table->is_described) {
        describe(writer, handle, spec);
        table->is_described = true;
    }
    return handle;
}

static void write_rows(struct writer *writer, hid_t handle, hid_t space,
                       const struct layout *layout, hsize_t first, const void *rows, hsize_t count)
{
    if (!layout->matches_struct) {
        writer->stored.count = 0;
        layout_pack(layout, rows, count, vector_extend(&writer->stored, count * layout->row_size));
        rows = writer->stored.items;
    }
    if ((hssize_t)count == H5Sget_simple_extent_npoints(space)) {
        check(writer, H5Dwrite(handle, layout->type, H5S_ALL, H5S_ALL, H5P_DEFAULT, rows));
        return;
    }

    hid_t memory_space = H5Screate_simple(1, &count, NULL);
    check(writer, H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, NULL, &count, NULL));
    check(writer, H5Dwrite(handle, layout->type, memory_space, space, H5P_DEFAULT, rows));
    hdf5_close(memory_space);
}

/* Keeps the disk busy meanwhile, so that the sync at the end has little left to do. */
static void count_written(struct writer *writer, uint64_t size)
{
    writer->size_since_writeback += size;
    if (writer->size_since_writeback >= WRITEBACK_SIZE) {
        staged_file_start_writeback(&writer->staged);
        writer->size_since_writeback = 0;
    }
}

void writer_write_at(struct writer *writer, struct dataset *dataset, uint64_t first,
                     const void *rows, size_t count)
{
    if (writer->has_failed || count == 0) {
        return;
    }

    struct known_table *table = table_of(writer, dataset);
    const struct layout *layout = &table->layout;
    hsize_t row_count = dataset->row_count;
    hid_t space = H5Screate_simple(1, &row_count, NULL);
    hid_t handle = open_dataset(writer, dataset, table, space);

    for (size_t done = 0; done < count && !writer->has_failed;) {
        size_t step = smaller(count - done, PACKING_SIZE / layout->row_size);
        write_rows(writer, handle, space, layout, first + done,
                   (const char *)rows + done * dataset->spec->row_size, step);
        count_written(writer, step * layout->row_size);
        done += step;
    }
    dataset->rows_written += count;
    close_checked(writer, handle);
    hdf5_close(space);
}

void writer_append(struct writer *writer, struct dataset *dataset, const void *rows, size_t count)
{
    writer_write_at(writer, dataset, dataset->rows_written, rows, count);
}

bool writer_commit(struct writer *writer, struct error *error)
{
    bool ok = false;

    close_file(writer);
    if (writer->has_failed) {
        *error = writer->failure;
    } else {
        writer->is_staged = false;
        ok = staged_file_commit(&writer->staged, error);
    }
    writer_discard(writer);
    return ok;
}
