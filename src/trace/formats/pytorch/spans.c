#include "trace/formats/pytorch/spans.h"

#include "base/heap.h"
#include "base/integers.h"
#include "base/memory.h"

/* Batches do not depend on --memory, and so neither does the order of spans with equal times. */
enum {
    BATCH_LENGTH = 1 << 15,
    BUFFER_LENGTH = 1 << 7,
    BATCH_SIZE = BATCH_LENGTH * sizeof(struct timed_span),
};

struct open_batch {
    struct heap_key key; /* of the next span */
    struct timed_span *buffer;
    size_t next;
    size_t count;
    uint64_t offset; /* of what is still in the spool */
    uint64_t end;
};

static inline struct heap_key key_of(const struct timed_span *span)
{
    return (struct heap_key){span->start, UINT64_MAX - span->end};
}

static inline bool precedes(const struct timed_span *span, const struct timed_span *other)
{
    return heap_key_precedes(key_of(span), key_of(other));
}

/* Merges the sorted spans before `middle` with those from there to `end`. */
static void merge(struct timed_span *first, struct timed_span *middle, const struct timed_span *end,
                  struct timed_span *spare)
{
    if (!precedes(middle, middle - 1)) {
        return;
    }

    const struct timed_span *spare_end = spare + (middle - first);
    memcpy(spare, first, (size_t)(middle - first) * sizeof *first);
    while (spare < spare_end) {
        *first++ = middle < end && precedes(middle, spare) ? *middle++ : *spare++;
    }
}

/* Stable, since a caller stands before a callee with the same times, and almost free for the long
 * stretches that are in order already.
 */
static void sort_spans(struct timed_span *spans, size_t count, struct timed_span *spare)
{
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t first = 0; first + width < count; first += 2 * width) {
            merge(spans + first, spans + first + width, spans + smaller(first + 2 * width, count),
                  spare);
        }
    }
}

struct span_writer span_writer_make(struct spool *spool)
{
    return (struct span_writer){spool, VECTOR_OF(struct timed_span), VECTOR_OF(struct timed_span)};
}

void span_writer_free(struct span_writer *writer)
{
    vector_free(&writer->batch);
    vector_free(&writer->spare);
}

void span_writer_add(struct span_writer *writer, const struct timed_span *span)
{
    *(struct timed_span *)vector_extend(&writer->batch, 1) = *span;
    if (writer->batch.count == BATCH_LENGTH) {
        span_writer_flush(writer);
    }
}

void span_writer_flush(struct span_writer *writer)
{
    struct vector *batch = &writer->batch;

    if (batch->count > 0) {
        vector_reserve(&writer->spare, batch->count);
        sort_spans(batch->items, batch->count, writer->spare.items);
        spool_append(writer->spool, batch->items, batch->count * batch->item_size);
        batch->count = 0;
    }
}

/* Moves on to the batch's next span, if it has one. A spool that fails gives no more. */
static bool advance(struct spool *spool, struct open_batch *batch)
{
    if (++batch->next >= batch->count) {
        size_t size = smaller(batch->end - batch->offset, BUFFER_LENGTH * sizeof *batch->buffer);

        if (size == 0) {
            return false;
        }
        spool_read(spool, batch->offset, size, batch->buffer);
        if (spool_has_failed(spool)) {
            return false;
        }
        batch->offset += size;
        batch->count = size / sizeof *batch->buffer;
        batch->next = 0;
    }
    batch->key = key_of(&batch->buffer[batch->next]);
    return true;
}

struct span_reader span_reader_make(struct spool *spool, uint64_t begin, uint64_t end)
{
    size_t count = (end - begin + BATCH_SIZE - 1) / BATCH_SIZE;
    struct span_reader reader = {spool, VECTOR_OF(struct open_batch),
                                 allocate(count * BUFFER_LENGTH, sizeof *reader.buffers)};

    for (size_t i = 0; i < count; i++) {
        struct open_batch batch = {
            .buffer = reader.buffers + i * BUFFER_LENGTH,
            .offset = begin + i * BATCH_SIZE,
            .end = smaller(begin + (i + 1) * BATCH_SIZE, end),
        };
        if (advance(spool, &batch)) {
            heap_push(&reader.batches, &batch);
        }
    }
    return reader;
}

void span_reader_free(struct span_reader *reader)
{
    vector_free(&reader->batches);
    free(reader->buffers);
    reader->buffers = NULL;
}

bool span_reader_next(struct span_reader *reader, struct timed_span *span)
{
    if (reader->batches.count == 0) {
        return false;
    }

    struct open_batch *batch = reader->batches.items;
    *span = batch->buffer[batch->next];
    if (advance(reader->spool, batch)) {
        heap_settle_top(&reader->batches);
    } else {
        heap_pop(&reader->batches);
    }
    return true;
}
