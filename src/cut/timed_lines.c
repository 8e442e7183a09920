#include "cut/timed_lines.h"

#include "base/heap.h"
#include "base/integers.h"

struct batch {
    const char *next; /* the bytes at hand, which begin with a whole line */
    size_t size;
    uint64_t unread; /* in the spool, up to `end` */
    uint64_t end;
    struct vector buffer;
    line_source *source; /* in place of the spool, or NULL */
    void *context;
};

struct line_merge line_merge_make(struct spool *spool, size_t buffer_size)
{
    return (struct line_merge){spool, buffer_size, VECTOR_OF(struct batch),
                               VECTOR_OF(struct heap_key)};
}

void line_merge_free(struct line_merge *merge)
{
    for (size_t i = 0; i < merge->batches.count; i++) {
        vector_free(&((struct batch *)vector_at(&merge->batches, i))->buffer);
    }
    vector_free(&merge->batches);
    vector_free(&merge->heap);
}

static inline size_t first_line_size(const struct batch *batch)
{
    return sizeof(struct line_head) +
           (batch->size >= sizeof(struct line_head) ? line_head_at(batch->next).size : 0);
}

static bool read_on(const struct line_merge *merge, struct batch *batch)
{
    if (batch->source != NULL) {
        struct timed_lines lines = batch->source(batch->context);

        batch->next = lines.bytes;
        batch->size = lines.size;
        return lines.size > 0;
    }
    while (batch->size < first_line_size(batch)) {
        if (batch->unread == batch->end || spool_has_failed(merge->spool)) {
            return false;
        }

        uint64_t start = batch->unread - batch->size;
        batch->size =
            smaller(larger(merge->buffer_size, first_line_size(batch)), batch->end - start);
        batch->next = spool_view(merge->spool, start, batch->size, &batch->buffer);
        batch->unread = start + batch->size;
    }
    return true;
}

/* Returns whether the batch has another line, which is then at hand. */
static inline bool reach_line(const struct line_merge *merge, struct batch *batch)
{
    return batch->size >= first_line_size(batch) || read_on(merge, batch);
}

static void add_batch(struct line_merge *merge, struct batch batch)
{
    batch.buffer = VECTOR_OF(char);
    if (reach_line(merge, &batch)) {
        heap_push(&merge->heap,
                  &(struct heap_key){line_head_at(batch.next).time, merge->batches.count});
    }
    vector_append(&merge->batches, &batch, 1);
}

void line_merge_add_spooled(struct line_merge *merge, uint64_t begin, uint64_t end)
{
    add_batch(merge, (struct batch){.unread = begin, .end = end});
}

void line_merge_add(struct line_merge *merge, struct timed_lines lines)
{
    add_batch(merge, (struct batch){.next = lines.bytes, .size = lines.size});
}

void line_merge_add_source(struct line_merge *merge, line_source *source, void *context)
{
    add_batch(merge, (struct batch){.source = source, .context = context});
}

/* Copies each line from its byte `skipped` on. */
static void take(struct line_merge *merge, struct vector *bytes, size_t size, size_t skipped)
{
    while (bytes->count < size && line_merge_has_more(merge)) {
        struct heap_key *top = merge->heap.items;
        struct heap_key rival = heap_second_key(&merge->heap);
        struct batch *batch = vector_at(&merge->batches, top->minor);
        bool has_more = true;

        while (has_more && bytes->count < size && heap_key_precedes(*top, rival)) {
            size_t line_size = first_line_size(batch);

            memcpy(vector_extend(bytes, line_size - skipped), batch->next + skipped,
                   line_size - skipped);
            batch->next += line_size;
            batch->size -= line_size;
            has_more = reach_line(merge, batch);
            top->major = has_more ? line_head_at(batch->next).time : top->major;
        }
        if (has_more) {
            heap_settle_top(&merge->heap);
        } else {
            heap_pop(&merge->heap);
        }
    }
}

void line_merge_take_lines(struct line_merge *merge, struct vector *lines, size_t size)
{
    take(merge, lines, size, 0);
}

void line_merge_take_text(struct line_merge *merge, struct vector *text, size_t size)
{
    take(merge, text, size, sizeof(struct line_head));
}
