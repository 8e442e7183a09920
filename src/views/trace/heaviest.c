#include "views/trace/heaviest.h"

#include <math.h>

#include "base/integers.h"

struct weighed_row {
    double weight;
    size_t place;
};

static int compare_weighed(const void *left_row, const void *right_row)
{
    const struct weighed_row *left = left_row;
    const struct weighed_row *right = right_row;
    int order = THREE_WAY(right->weight, left->weight);

    return order != 0 ? order : THREE_WAY(left->place, right->place);
}

void sort_heaviest_first(struct vector *rows, row_weight *weigh)
{
    struct vector order = VECTOR_OF(struct weighed_row);
    struct vector sorted = {.item_size = rows->item_size};

    for (size_t i = 0; i < rows->count; i++) {
        double weight = weigh(vector_at(rows, i));
        vector_append(&order, &(struct weighed_row){isnan(weight) ? -INFINITY : weight, i}, 1);
    }
    vector_sort(&order, compare_weighed);

    for (size_t i = 0; i < order.count; i++) {
        const struct weighed_row *next = vector_at(&order, i);
        vector_append(&sorted, vector_at(rows, next->place), 1);
    }
    vector_free(&order);
    vector_free(rows);
    *rows = sorted;
}
