#include "profile/tree/pieces.h"

#include "base/integers.h"

enum {
    MOST_CELLS_OF_A_PIECE = 1 << 14
};

struct pieces pieces_make(struct spool *spool)
{
    return (struct pieces){spool, VECTOR_OF(struct piece), VECTOR_OF(struct cell)};
}

void pieces_free(struct pieces *pieces)
{
    vector_free(&pieces->list);
    vector_free(&pieces->buffer);
}

void pieces_add(struct pieces *pieces, uint32_t group, uint32_t order, const struct cell *cells,
                size_t count)
{
    for (size_t done = 0; done < count; done += MOST_CELLS_OF_A_PIECE) {
        struct piece piece = {group, order, smaller(count - done, MOST_CELLS_OF_A_PIECE),
                              spool_size(pieces->spool)};
        spool_append(pieces->spool, cells + done, piece.count * sizeof *cells);
        vector_append(&pieces->list, &piece, 1);
    }
}

void pieces_add_by_node(struct pieces *pieces, struct node_ranges ranges, size_t node_count,
                        uint32_t order, const struct vector *cells)
{
    const struct cell *items = cells->items;
    size_t width = (node_count + ranges.count - 1) / ranges.count;

    for (size_t first = 0; first < cells->count;) {
        size_t range = (size_t)items[first].key.node / width;
        size_t end = first;

        while (end < cells->count && (size_t)items[end].key.node < (range + 1) * width) {
            end++;
        }
        pieces_add(pieces, ranges.first_group + (uint32_t)range, order, items + first, end - first);
        first = end;
    }
}

static struct cell *load(struct pieces *pieces, const struct piece *piece)
{
    size_t size = piece->count * sizeof(struct cell);
    struct cell *cells = spool_resident(pieces->spool, piece->offset, size);

    if (cells == NULL) {
        pieces->buffer.count = 0;
        cells = vector_extend(&pieces->buffer, piece->count);
        spool_read(pieces->spool, piece->offset, size, cells);
    }
    return cells;
}

const struct cell *pieces_read(struct pieces *pieces, const struct piece *piece)
{
    return load(pieces, piece);
}

void pieces_renumber(struct pieces *pieces, const int32_t *nodes, const int32_t *metrics)
{
    for (size_t i = 0; i < pieces->list.count; i++) {
        const struct piece *piece = vector_at(&pieces->list, i);
        struct cell *cells = load(pieces, piece);

        for (size_t k = 0; k < piece->count; k++) {
            cells[k].key =
                (struct cell_key){nodes[cells[k].key.node], metrics[cells[k].key.metric]};
        }
        if (cells == pieces->buffer.items) {
            spool_overwrite(pieces->spool, piece->offset, piece->count * sizeof *cells, cells);
        }
    }
}

static int compare_pieces(const void *left, const void *right)
{
    const struct piece *a = left;
    const struct piece *b = right;

    if (a->group != b->group) {
        return THREE_WAY(a->group, b->group);
    }
    return a->order != b->order ? THREE_WAY(a->order, b->order) : THREE_WAY(a->offset, b->offset);
}

void pieces_sort(struct pieces *pieces)
{
    vector_sort(&pieces->list, compare_pieces);
}

size_t pieces_group_end(const struct pieces *pieces, size_t first)
{
    const struct piece *list = pieces->list.items;
    size_t end = first + 1;

    while (end < pieces->list.count && list[end].group == list[first].group) {
        end++;
    }
    return end;
}
