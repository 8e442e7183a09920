#include "base/outbox.h"

#include <stdlib.h>

#include "base/integers.h"
#include "base/packing.h"
#include "base/repeats.h"
#include "base/text.h"

enum {
    CHUNK_SIZE = 1 << 20
};

struct outbox outbox_make(size_t budget, const char *scratch)
{
    return (struct outbox){
        .specs = VECTOR_OF(const struct table_spec *),
        .chunks = VECTOR_OF(struct row_chunk),
        .spool = spool_create(budget, scratch),
        .packing = VECTOR_OF(char),
    };
}

void outbox_free(struct outbox *outbox)
{
    vector_free(&outbox->specs);
    vector_free(&outbox->chunks);
    vector_free(&outbox->packing);
    spool_destroy(outbox->spool);
    outbox->spool = NULL;
}

void outbox_clear(struct outbox *outbox)
{
    outbox->chunks.count = 0;
    spool_clear(outbox->spool);
}

const struct table_spec *outbox_spec(const struct outbox *outbox, const struct row_chunk *chunk)
{
    const struct table_spec *const *specs = outbox->specs.items;

    return specs[chunk->table];
}

static uint32_t place_of(const struct outbox *outbox, const struct table_spec *spec)
{
    const struct table_spec *const *specs = outbox->specs.items;

    for (uint32_t place = 0; place < outbox->specs.count; place++) {
        if (specs[place] == spec) {
            return place;
        }
    }
    abort(); /* a table that was never declared is a bug that no input can cause */
}

static void pack_texts(struct outbox *outbox, const struct table_spec *spec, const void *row,
                       struct row_chunk *chunk)
{
    uint8_t *widest = chunk->text_widths;

    for (size_t i = 0; i < spec->column_count; i++) {
        if (spec->columns[i].type == COLUMN_TEXT) {
            size_t start = outbox->packing.count;
            outbox->repaired_texts +=
                text_append_utf8(&outbox->packing, column_text(&spec->columns[i], row));
            size_t width = smaller(outbox->packing.count - start, UINT8_MAX);
            *widest = (uint8_t)larger(*widest, width);
            widest++;
            vector_push(&outbox->packing);
        }
    }
}

/* Makes a chunk of as many of the rows as fit, and at least one. Returns their number. */
static size_t add_chunk(struct outbox *outbox, const struct table_spec *spec, int32_t rank,
                        const char *rows, size_t count)
{
    struct row_chunk chunk = {
        .table = place_of(outbox, spec),
        .rank = rank,
        .offset = spool_size(outbox->spool),
    };
    size_t taken = smaller(count, CHUNK_SIZE / spec->row_size);

    outbox->packing.count = 0;
    if (table_has_text(spec)) {
        size_t most = taken;
        for (taken = 0; taken < most && outbox->packing.count < CHUNK_SIZE; taken++) {
            pack_texts(outbox, spec, rows + taken * spec->row_size, &chunk);
        }
    } else if (spec == outbox->repetitive && repeats_can_drop(spec->row_size)) {
        chunk.lacks_repeats = true;
        repeats_drop(rows, taken, spec->row_size, &outbox->packing);
    }

    size_t plain_size = chunk.lacks_repeats ? 0 : taken * spec->row_size;

    /* The next chunk's rows are used where they lie, so they must stay aligned. */
    vector_resize(&outbox->packing,
                  outbox->packing.count + (8 - (plain_size + outbox->packing.count) % 8) % 8);

    spool_append(outbox->spool, rows, plain_size);
    spool_append(outbox->spool, outbox->packing.items, outbox->packing.count);
    chunk.row_count = (uint32_t)taken;
    chunk.size = spool_size(outbox->spool) - chunk.offset;
    vector_append(&outbox->chunks, &chunk, 1);
    return taken;
}

void outbox_add(struct outbox *outbox, const struct table_spec *spec, int32_t rank,
                const void *rows, size_t count)
{
    for (size_t done = 0; done < count;) {
        done +=
            add_chunk(outbox, spec, rank, (const char *)rows + done * spec->row_size, count - done);
    }
}

void outbox_take(struct outbox *outbox, struct table *table, int32_t rank)
{
    outbox_add(outbox, table->spec, rank, table->rows.items, table->rows.count);
    table_clear(table);
}

void row_chunk_widen(const struct row_chunk *chunk, const struct table_spec *spec, uint8_t *widths)
{
    const uint8_t *widest = chunk->text_widths;

    for (size_t i = 0; i < spec->column_count; i++) {
        if (spec->columns[i].type == COLUMN_TEXT) {
            widths[i] = (uint8_t)larger(widths[i], *widest++);
        }
    }
}

static void unpack_texts(const struct row_chunk *chunk, const struct table_spec *spec, void *bytes)
{
    char *rows = bytes;
    struct unpacker texts = {rows + chunk->row_count * spec->row_size, rows + chunk->size};

    for (size_t row = 0; row < chunk->row_count; row++) {
        for (size_t i = 0; i < spec->column_count; i++) {
            if (spec->columns[i].type == COLUMN_TEXT) {
                const char *text = unpack_text(&texts);
                memcpy(rows + row * spec->row_size + spec->columns[i].offset, &text, sizeof text);
            }
        }
    }
}

void *row_chunk_unpack(const struct row_chunk *chunk, const struct table_spec *spec, void *bytes,
                       struct vector *buffer)
{
    if (chunk->lacks_repeats) {
        buffer->count = 0;
        repeats_restore(bytes, chunk->row_count, spec->row_size,
                        vector_extend(buffer, chunk->row_count * spec->row_size));
        return buffer->items;
    }
    if (table_has_text(spec)) {
        unpack_texts(chunk, spec, bytes);
    }
    return bytes;
}
