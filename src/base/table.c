#include "base/table.h"

#include <math.h>

struct table table_make(const struct table_spec *spec)
{
    return (struct table){.spec = spec, .rows = {.item_size = spec->row_size}};
}

void table_clear(struct table *table)
{
    table->rows.count = 0;
    arena_reset(&table->texts);
}

void table_free(struct table *table)
{
    vector_free(&table->rows);
    arena_free(&table->texts);
}

void table_own_texts(struct table *table, void *row)
{
    for (size_t i = 0; i < table->spec->column_count; i++) {
        const struct column *column = &table->spec->columns[i];
        if (column->type == COLUMN_TEXT) {
            const char *copy = arena_duplicate(&table->texts, column_text(column, row));
            memcpy((char *)row + column->offset, &copy, sizeof copy);
        }
    }
}

bool table_has_text(const struct table_spec *spec)
{
    for (size_t i = 0; i < spec->column_count; i++) {
        if (spec->columns[i].type == COLUMN_TEXT) {
            return true;
        }
    }
    return false;
}

const struct column *table_column(const struct table_spec *spec, const char *name)
{
    for (size_t i = 0; i < spec->column_count; i++) {
        if (strcmp(spec->columns[i].name, name) == 0) {
            return &spec->columns[i];
        }
    }
    return NULL;
}

size_t column_size(enum column_type type)
{
    static const size_t sizes[] = {
        [COLUMN_INT32] = sizeof(int32_t),     [COLUMN_INT64] = sizeof(int64_t),
        [COLUMN_UINT64] = sizeof(uint64_t),   [COLUMN_DOUBLE] = sizeof(double),
        [COLUMN_TEXT] = sizeof(const char *),
    };

    return sizes[type];
}

double column_number(const struct column *column, const void *row)
{
    const void *cell = (const char *)row + column->offset;

    switch (column->type) {
    case COLUMN_INT32:
        return *(const int32_t *)cell;
    case COLUMN_INT64:
        return (double)*(const int64_t *)cell;
    case COLUMN_UINT64:
        return (double)*(const uint64_t *)cell;
    case COLUMN_DOUBLE:
        return *(const double *)cell;
    default:
        return NAN;
    }
}

const char *column_text(const struct column *column, const void *row)
{
    const void *cell = (const char *)row + column->offset;
    const char *text = *(const char *const *)cell;

    return text != NULL ? text : "";
}
