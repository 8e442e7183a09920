#include "profile/tree/harvest.h"

struct harvest harvest_make(struct spool *spool)
{
    spool_clear(spool);
    return (struct harvest){
        .tree = call_tree_make(),
        .threads = MAP_OF(struct thread_tally, struct thread_id),
        .rules = MAP_OF(struct rule, struct rule),
        .values = pieces_make(spool),
        .warnings = warnings_make(),
    };
}

void harvest_free(struct harvest *harvest)
{
    call_tree_free(&harvest->tree);
    map_free(&harvest->threads);
    map_free(&harvest->rules);
    pieces_free(&harvest->values);
    warnings_free(&harvest->warnings);
}

void harvest_renumber_rows(struct outbox *outbox, const int32_t *nodes)
{
    struct vector rows = VECTOR_OF(char);

    for (size_t i = 0; i < outbox->chunks.count; i++) {
        const struct row_chunk *chunk = vector_at(&outbox->chunks, i);
        const struct table_spec *spec = outbox_spec(outbox, chunk);
        const struct column *column = table_column(spec, "node");

        if (column == NULL || column->type != COLUMN_INT32) {
            continue;
        }
        vector_resize(&rows, chunk->row_count * spec->row_size);
        spool_read(outbox->spool, chunk->offset, rows.count, rows.items);
        for (size_t at = column->offset; at < rows.count; at += spec->row_size) {
            int32_t *node = vector_at(&rows, at);
            *node = *node == NO_NODE ? NO_NODE : nodes[*node];
        }
        spool_overwrite(outbox->spool, chunk->offset, rows.count, rows.items);
    }
    vector_free(&rows);
}
