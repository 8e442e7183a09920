#include "profile/tree/local_profile.h"

struct local_profile local_profile_make(struct spool *spool)
{
    spool_clear(spool);
    return (struct local_profile){
        .tree = call_tree_make(),
        .threads = MAP_OF(struct thread_tally, struct thread_id),
        .rules = MAP_OF(struct rule, struct rule),
        .values = pieces_make(spool),
        .warnings = warnings_make(),
    };
}

void local_profile_free(struct local_profile *local)
{
    call_tree_free(&local->tree);
    map_free(&local->threads);
    map_free(&local->rules);
    pieces_free(&local->values);
    warnings_free(&local->warnings);
}

void local_profile_renumber_rows(struct outbox *outbox, const int32_t *nodes)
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
