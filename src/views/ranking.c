#include "views/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"

enum {
    LEAST_SLACK = 1024
};

struct entry {
    const void *row;
    uint64_t place;
    int32_t rank;
};

struct ranking ranking_make(struct row_order order)
{
    return (struct ranking){.order = order, .entries = VECTOR_OF(struct entry)};
}

void ranking_free(struct ranking *ranking)
{
    vector_free(&ranking->entries);
    arena_free(&ranking->copies);
}

static int compare_cells(const struct column *column, const void *left, const void *right)
{
    const void *left_cell = (const char *)left + column->offset;
    const void *right_cell = (const char *)right + column->offset;

    switch (column->type) {
    case COLUMN_TEXT: {
        int order = strcmp(column_text(column, left), column_text(column, right));
        return THREE_WAY(order, 0);
    }
    case COLUMN_INT64:
        return THREE_WAY(*(const int64_t *)left_cell, *(const int64_t *)right_cell);
    case COLUMN_UINT64:
        return THREE_WAY(*(const uint64_t *)left_cell, *(const uint64_t *)right_cell);
    default:
        return THREE_WAY(column_number(column, left), column_number(column, right));
    }
}

static bool is_missing(const struct column *column, const void *row)
{
    return column != NULL && column->type == COLUMN_DOUBLE && isnan(column_number(column, row));
}

static int compare_entries(const void *left_entry, const void *right_entry, void *ranking)
{
    const struct row_order *wanted = &((const struct ranking *)ranking)->order;
    const struct column *column = wanted->column;
    const struct entry *left = left_entry;
    const struct entry *right = right_entry;

    int order = is_missing(column, left->row) - is_missing(column, right->row);
    if (order == 0) {
        order = column != NULL ? compare_cells(column, left->row, right->row)
                               : THREE_WAY(left->rank, right->rank);
        order = wanted->is_descending ? -order : order;
    }
    return order != 0 ? order : THREE_WAY(left->place, right->place);
}

static const void *copy_row(struct arena *arena, const struct table_spec *spec, const void *row)
{
    char *copy = memcpy(arena_allocate(arena, spec->row_size), row, spec->row_size);

    for (size_t i = 0; i < spec->column_count; i++) {
        const struct column *column = &spec->columns[i];
        if (column->type == COLUMN_TEXT) {
            const char *text = arena_duplicate(arena, column_text(column, row));
            memcpy(copy + column->offset, &text, sizeof text);
        }
    }
    return copy;
}

static void keep_first(struct ranking *ranking)
{
    struct vector *entries = &ranking->entries;

    if (entries->count > 1) {
        qsort_r(entries->items, entries->count, entries->item_size, compare_entries, ranking);
    }
    entries->count = smaller(entries->count, ranking->order.top);
}

static void release_losers(struct ranking *ranking)
{
    struct entry *entries = ranking->entries.items;
    struct arena kept = {0};

    keep_first(ranking);
    for (size_t i = 0; i < ranking->entries.count; i++) {
        entries[i].row = copy_row(&kept, ranking->order.spec, entries[i].row);
    }
    arena_free(&ranking->copies);
    ranking->copies = kept;
    ranking->is_full = true;
}

void ranking_offer(struct ranking *ranking, int32_t rank, const void *row)
{
    uint64_t top = ranking->order.top;
    struct entry entry = {row, ranking->offered++, rank};

    if (top == 0 || (ranking->is_full &&
                     compare_entries(&entry, vector_at(&ranking->entries, top - 1), ranking) > 0)) {
        return;
    }

    entry.row = copy_row(&ranking->copies, ranking->order.spec, row);
    vector_append(&ranking->entries, &entry, 1);
    if (ranking->entries.count >= saturating_add(top, larger(top, LEAST_SLACK))) {
        release_losers(ranking);
    }
}

void ranking_visit(struct ranking *ranking, row_visitor *visit, void *context)
{
    const struct entry *entries = ranking->entries.items;

    keep_first(ranking);
    for (size_t i = 0; i < ranking->entries.count; i++) {
        visit(context, entries[i].rank, entries[i].row);
    }
}
