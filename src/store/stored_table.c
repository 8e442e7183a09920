#include "store/stored_table.h"

#include "base/integers.h"
#include "base/memory.h"

enum {
    PIECE_SIZE = 1 << 20,
    WIDEST_READABLE_TEXT = 1 << 20,
};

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

/* Takes the widths of the texts from the file. False unless it has every required column. */
static bool find_layout(struct stored_table *stored, const struct table_spec *spec)
{
    hid_t type = H5Dget_type(stored->handle);
    size_t widths[MOST_COLUMNS] = {0};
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
    if (ok) {
        stored->layout = layout_make(spec, widths);
    }
    hdf5_close(type);
    return ok;
}

bool stored_table_open(struct stored_table *stored, hid_t file, const struct table_spec *spec,
                       int32_t rank)
{
    char *path = layout_path(spec, rank);
    bool is_absent = path_exists(file, path) == 0;

    *stored = (struct stored_table){
        .handle = H5I_INVALID_HID, .space = H5I_INVALID_HID, .layout.type = H5I_INVALID_HID};
    if (!is_absent) {
        stored->handle = H5Dopen2(file, path, H5P_DEFAULT);
        stored->space = H5Dget_space(stored->handle);
        stored->row_count = (uint64_t)H5Sget_simple_extent_npoints(stored->space);
    }
    free(path);

    if (is_absent) {
        return true;
    }
    if (H5Sget_simple_extent_ndims(stored->space) != 1) {
        return false;
    }
    /* A table with rows but no storage would read as any number of zeros. */
    return stored->row_count == 0 ||
           (H5Dget_storage_size(stored->handle) > 0 && find_layout(stored, spec));
}

void stored_table_close(const struct stored_table *stored)
{
    hdf5_close(stored->layout.type);
    hdf5_close(stored->space);
    hdf5_close(stored->handle);
}

bool stored_table_has_column(const struct stored_table *stored, const char *name)
{
    hid_t type = H5Dget_type(stored->handle);
    bool is_found = H5Tget_member_index(type, name) >= 0;

    hdf5_close(type);
    return is_found;
}

uint64_t stored_table_piece_length(const struct stored_table *stored)
{
    return PIECE_SIZE / larger(stored->layout.row_size, 1) + 1;
}

static bool read_piece(const struct stored_table *stored, hsize_t first, hsize_t count,
                       struct table *table)
{
    const struct layout *layout = &stored->layout;
    hid_t memory_space = H5Screate_simple(1, &count, NULL);
    void *rows = allocate(count, layout->row_size);
    bool ok =
        H5Sselect_hyperslab(stored->space, H5S_SELECT_SET, &first, NULL, &count, NULL) >= 0 &&
        H5Dread(stored->handle, layout->type, memory_space, stored->space, H5P_DEFAULT, rows) >= 0;

    if (ok) {
        layout_unpack(layout, rows, count, table);
    }
    free(rows);
    hdf5_close(memory_space);
    return ok;
}

bool stored_table_read(const struct stored_table *stored, uint64_t first, uint64_t count,
                       struct table *table)
{
    bool ok = true;

    for (uint64_t done = 0; ok && done < count;) {
        uint64_t step = smaller(count - done, stored_table_piece_length(stored));
        ok = read_piece(stored, first + done, step, table);
        done += step;
    }
    return ok;
}

bool stored_table_load(hid_t file, struct table *table)
{
    struct stored_table stored;
    bool ok = stored_table_open(&stored, file, table->spec, NO_RANK) &&
              stored_table_read(&stored, 0, stored.row_count, table);

    stored_table_close(&stored);
    return ok;
}
