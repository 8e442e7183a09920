#include "store/layout.h"

#include "base/memory.h"

void hdf5_prepare(void)
{
    /* After a failed write, the exit handler of HDF5 1.10 crashes on the half-closed file. */
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

bool hdf5_close(hid_t identifier)
{
    return identifier < 0 || H5Idec_ref(identifier) >= 0;
}

hid_t hdf5_text_type(size_t width)
{
    hid_t type = H5Tcopy(H5T_C_S1);

    H5Tset_size(type, width == VARIABLE_WIDTH ? H5T_VARIABLE : width);
    H5Tset_strpad(type, width == VARIABLE_WIDTH ? H5T_STR_NULLTERM : H5T_STR_NULLPAD);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}

#define RANK_NAME "%06d"

char *layout_rank_name(int32_t rank)
{
    return format_text(RANK_NAME, rank);
}

char *layout_path(const struct table_spec *spec, int32_t rank)
{
    return spec->is_per_rank ? format_text("/ranks/" RANK_NAME "/%s", rank, spec->name)
                             : format_text("/%s", spec->name);
}

static hid_t member_type(enum column_type type, size_t width)
{
    switch (type) {
    case COLUMN_INT32:
        return H5Tcopy(H5T_NATIVE_INT32);
    case COLUMN_INT64:
        return H5Tcopy(H5T_NATIVE_INT64);
    case COLUMN_UINT64:
        return H5Tcopy(H5T_NATIVE_UINT64);
    case COLUMN_DOUBLE:
        return H5Tcopy(H5T_NATIVE_DOUBLE);
    default:
        return hdf5_text_type(width);
    }
}

static bool is_fixed_text(const struct layout *layout, size_t column)
{
    return layout->spec->columns[column].type == COLUMN_TEXT &&
           layout->widths[column] != VARIABLE_WIDTH;
}

struct layout layout_make(const struct table_spec *spec, const size_t *widths)
{
    struct layout layout = {.spec = spec, .matches_struct = true};

    for (size_t i = 0; i < spec->column_count; i++) {
        const struct column *column = &spec->columns[i];
        layout.widths[i] = widths[i];
        if (widths[i] == NOT_STORED) {
            layout.matches_struct = false;
            continue;
        }
        layout.offsets[i] = layout.row_size;
        layout.row_size += is_fixed_text(&layout, i) ? widths[i] : column_size(column->type);
        layout.matches_struct &= column->type != COLUMN_TEXT && column->offset == layout.offsets[i];
    }
    layout.matches_struct &= layout.row_size == spec->row_size;

    layout.type = H5Tcreate(H5T_COMPOUND, layout.row_size);
    for (size_t i = 0; i < spec->column_count; i++) {
        if (widths[i] == NOT_STORED) {
            continue;
        }

        hid_t member = member_type(spec->columns[i].type, widths[i]);
        if (H5Tinsert(layout.type, spec->columns[i].name, layout.offsets[i], member) < 0) {
            hdf5_close(layout.type);
            layout.type = H5I_INVALID_HID;
        }
        hdf5_close(member);
    }
    return layout;
}

/* Two constant sizes, so that each copy is one move. */
static void copy_scalar(void *to, const void *from, enum column_type type)
{
    if (type == COLUMN_INT32) {
        memcpy(to, from, sizeof(int32_t));
    } else {
        memcpy(to, from, sizeof(int64_t));
    }
}

void layout_pack(const struct layout *layout, const void *rows, size_t count, void *stored)
{
    const struct table_spec *spec = layout->spec;
    const char *row = rows;
    char *packed = stored;

    for (; count > 0; count--, row += spec->row_size, packed += layout->row_size) {
        for (size_t i = 0; i < spec->column_count; i++) {
            const struct column *column = &spec->columns[i];
            if (is_fixed_text(layout, i)) {
                strncpy(packed + layout->offsets[i], column_text(column, row), layout->widths[i]);
            } else {
                copy_scalar(packed + layout->offsets[i], row + column->offset, column->type);
            }
        }
    }
}

static const char *unpack_text_cell(const char *cell, size_t width, struct arena *texts)
{
    if (width != VARIABLE_WIDTH) {
        return arena_copy(texts, cell, strnlen(cell, width));
    }

    char *allocated = NULL;
    memcpy(&allocated, cell, sizeof allocated);
    const char *text = arena_duplicate(texts, allocated != NULL ? allocated : "");
    H5free_memory(allocated);
    return text;
}

void layout_unpack(const struct layout *layout, const void *stored, size_t count,
                   struct table *table)
{
    const char *packed = stored;

    if (layout->matches_struct) {
        vector_append(&table->rows, stored, count);
        return;
    }
    for (; count > 0; count--, packed += layout->row_size) {
        char *row = vector_push(&table->rows);
        for (size_t i = 0; i < layout->spec->column_count; i++) {
            const struct column *column = &layout->spec->columns[i];
            const char *cell = packed + layout->offsets[i];
            if (layout->widths[i] == NOT_STORED) {
                memcpy(row + column->offset, (const char *)column->implied + column->offset,
                       column_size(column->type));
            } else if (column->type == COLUMN_TEXT) {
                const char *text = unpack_text_cell(cell, layout->widths[i], &table->texts);
                memcpy(row + column->offset, &text, sizeof text);
            } else {
                copy_scalar(row + column->offset, cell, column->type);
            }
        }
    }
}
