#include "cut/timed_lines.h"

#include "base/heap.h"
#include "base/integers.h"

struct run {
    const char *next; /* the bytes at hand, which begin with a whole line */
    size_t size;
    uint64_t unread; /* in the spool, up to `end` */
    uint64_t end;
    struct vector buffer;
};

struct line_merge line_merge_make(struct spool *spool, size_t buffer_size)
{
    return (struct line_merge){spool, buffer_size, VECTOR_OF(struct run),
                               VECTOR_OF(struct heap_key)};
}

void line_merge_free(struct line_merge *merge)
{
    for (size_t i = 0; i < merge->runs.count; i++) {
        vector_free(&((struct run *)vector_at(&merge->runs, i))->buffer);
    }
    vector_free(&merge->runs);
    vector_free(&merge->heap);
}

static inline size_t first_line_size(const struct run *run)
{
    return sizeof(struct line_head) +
           (run->size >= sizeof(struct line_head) ? line_head_at(run->next).size : 0);
}

/* Returns whether the run has another line, which is then at hand. */
static inline bool reach_line(const struct line_merge *merge, struct run *run)
{
    while (UNLIKELY(run->size < first_line_size(run))) {
        if (run->unread == run->end || spool_has_failed(merge->spool)) {
            return false;
        }

        uint64_t start = run->unread - run->size;
        run->size = smaller(larger(merge->buffer_size, first_line_size(run)), run->end - start);
        run->next = spool_view(merge->spool, start, run->size, &run->buffer);
        run->unread = start + run->size;
    }
    return true;
}

static void add_run(struct line_merge *merge, struct run run)
{
    run.buffer = VECTOR_OF(char);
    if (reach_line(merge, &run)) {
        heap_push(&merge->heap, &(struct heap_key){line_head_at(run.next).time, merge->runs.count});
    }
    vector_append(&merge->runs, &run, 1);
}

void line_merge_add_spooled(struct line_merge *merge, uint64_t begin, uint64_t end)
{
    add_run(merge, (struct run){.unread = begin, .end = end});
}

void line_merge_add(struct line_merge *merge, const char *lines, size_t size)
{
    add_run(merge, (struct run){.next = lines, .size = size});
}

/* Copies each line from its byte `skipped` on. */
static void take(struct line_merge *merge, struct vector *bytes, size_t size, size_t skipped)
{
    while (bytes->count < size && line_merge_has_more(merge)) {
        struct heap_key *top = merge->heap.items;
        struct heap_key rival = heap_second_key(&merge->heap);
        struct run *run = vector_at(&merge->runs, top->minor);
        bool has_more = true;

        while (has_more && bytes->count < size && heap_key_precedes(*top, rival)) {
            size_t line_size = first_line_size(run);

            memcpy(vector_extend(bytes, line_size - skipped), run->next + skipped,
                   line_size - skipped);
            run->next += line_size;
            run->size -= line_size;
            has_more = reach_line(merge, run);
            top->major = has_more ? line_head_at(run->next).time : top->major;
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
