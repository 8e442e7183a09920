#include "profile/formats/cube/archive.h"

#include "base/memory.h"
#include "profile/formats/cube/anchor_xml.h"

/* Each root, and then for every node of its tree, depth first, all of that node's children. */
static int32_t *order_by_parents(const struct vector *cnodes)
{
    const struct cnode *items = cnodes->items;
    int32_t *order = allocate(cnodes->count, sizeof *order);
    size_t *child_counts = allocate(cnodes->count, sizeof *child_counts);
    size_t *next_child = allocate(cnodes->count, sizeof *next_child);
    size_t reserved = 0;

    for (size_t i = 0; i < cnodes->count; i++) {
        if (items[i].parent != NO_CNODE) {
            child_counts[items[i].parent]++;
        }
    }
    for (size_t i = 0; i < cnodes->count; i++) {
        size_t position = items[i].parent == NO_CNODE ? reserved++ : next_child[items[i].parent]++;

        order[position] = (int32_t)i;
        next_child[i] = reserved;
        reserved += child_counts[i];
    }

    free(next_child);
    free(child_counts);
    return order;
}

bool cube_archive_open(struct cube_archive *archive, const char *path, struct error *error)
{
    *archive = (struct cube_archive){.anchor = anchor_make()};
    if (!tar_open(&archive->tar, path, error) ||
        !anchor_read(&archive->anchor, &archive->tar, error)) {
        return false;
    }
    archive->inclusive_order = order_by_parents(&archive->anchor.cnodes);
    return true;
}

void cube_archive_close(struct cube_archive *archive)
{
    free(archive->inclusive_order);
    anchor_free(&archive->anchor);
    tar_close(&archive->tar);
}
