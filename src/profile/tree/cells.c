#include "profile/tree/cells.h"

#include <stdbool.h>

#include "base/integers.h"

int cell_key_compare(const void *left, const void *right)
{
    return THREE_WAY(cell_order(*(const struct cell_key *)left),
                     cell_order(*(const struct cell_key *)right));
}

static size_t end_of_ascent(const struct cell *cells, size_t first, size_t count)
{
    size_t end = smaller(first + 1, count);

    while (end < count && cell_order(cells[end - 1].key) <= cell_order(cells[end].key)) {
        end++;
    }
    return end;
}

static void merge(const struct cell *from, size_t first, size_t middle, size_t end, struct cell *to)
{
    size_t left = first;
    size_t right = middle;

    to += first;
    while (left < middle && right < end) {
        bool takes_right = cell_order(from[right].key) < cell_order(from[left].key);
        *to++ = from[takes_right ? right : left];
        right += takes_right;
        left += !takes_right;
    }
    memcpy(to, from + left, (middle - left) * sizeof *to);
    memcpy(to + (middle - left), from + right, (end - right) * sizeof *to);
}

/* A natural merge sort: stable, and nearly free for the nearly sorted cells of most readers. */
static void sort(struct vector *cells, struct vector *spare)
{
    size_t count = cells->count;

    while (end_of_ascent(cells->items, 0, count) < count) {
        spare->count = 0;
        vector_extend(spare, count);
        for (size_t first = 0; first < count;) {
            size_t middle = end_of_ascent(cells->items, first, count);
            size_t end = end_of_ascent(cells->items, middle, count);
            merge(cells->items, first, middle, end, spare->items);
            first = end;
        }

        struct vector merged = *spare;
        *spare = *cells;
        *cells = merged;
    }
}

void cells_sort_and_sum(struct vector *cells, struct vector *spare)
{
    sort(cells, spare);

    struct cell *items = cells->items;
    size_t kept = 0;

    for (size_t next = 0; next < cells->count;) {
        struct cell sum = items[next++];
        while (next < cells->count && cell_order(items[next].key) == cell_order(sum.key)) {
            sum.value += items[next++].value;
        }
        items[kept++] = sum;
    }
    cells->count = kept;
}
