#include "trace/sort/cursor.h"

#include "base/heap.h"
#include "base/integers.h"
#include "base/memory.h"

enum {
    SMALL_SPAN = 64,   /* shorter pieces are collected, which costs less than visiting each */
    FEW_SEGMENTS = 16, /* that are merged without the heap */
    MERGED_SPAN = 256,
};

struct open_segment {
    struct heap_key key; /* the time of its next record, and its sequence */
    struct record_span ready;
    struct packed_records unread;
    char *buffer;
    size_t buffer_count;
};

struct cursor cursor_open(struct shard *shard, enum lane lane, size_t buffer_budget)
{
    struct thread_segments segments = shard_segments(shard, lane);
    struct cursor cursor = {
        .spool = segments.spool,
        .segments = VECTOR_OF(struct segment),
        .layout = segment_layout(lane),
        .buffer_budget = buffer_budget,
        .open = VECTOR_OF(struct open_segment),
        .merged = {.item_size = record_size(lane)},
        .spilled = VECTOR_OF(char),
    };

    vector_append(&cursor.segments, segments.list->items, segments.list->count);
    return cursor;
}

void cursor_close(struct cursor *cursor)
{
    for (size_t i = 0; i < cursor->open.count; i++) {
        free(((struct open_segment *)vector_at(&cursor->open, i))->buffer);
    }
    vector_free(&cursor->segments);
    vector_free(&cursor->open);
    vector_free(&cursor->merged);
    vector_free(&cursor->spilled);
}

size_t record_span_count_before(struct record_span span, size_t record_size, uint64_t limit)
{
    size_t low = 0;
    size_t high = span.count;

    if (high > 0 && record_time(span.records, record_size, high - 1) < limit) {
        return high;
    }
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (record_time(span.records, record_size, middle) < limit) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The more segments are open, the smaller the next one's buffer: together they grow only with
 * the logarithm of their number, down to one block.
 */
static void read_more(struct cursor *cursor, struct open_segment *segment)
{
    const struct block_layout *layout = &cursor->layout;

    if (segment->buffer == NULL) {
        size_t share = cursor->buffer_budget / (8 * (cursor->open.count + 1)) / layout->record_size;
        segment->buffer_count =
            smaller(clamp(share, layout->block_count, LARGEST_SPAN), segment->unread.count);
        segment->buffer =
            reallocate(NULL, segment->buffer_count * layout->record_size + BLOCK_SLACK, 1);
    }
    segment->ready.records = segment->buffer;
    segment->ready.count = blocks_unpack(layout, cursor->spool, &segment->unread,
                                         segment->buffer_count, segment->buffer, &cursor->spilled);
}

/* Put off until now, because the last span may have pointed into the top segment's buffer. */
static void settle_top(struct cursor *cursor)
{
    struct open_segment *top = cursor->open.items;

    if (top->ready.count == 0 && top->unread.count == 0) {
        free(top->buffer);
        heap_pop(&cursor->open);
        return;
    }
    if (top->ready.count == 0) {
        read_more(cursor, top);
    }
    top->key.major = record_time(top->ready.records, 0, 0);
    heap_settle_top(&cursor->open);
}

static struct heap_key next_unopened(const struct cursor *cursor)
{
    if (cursor->next_segment == cursor->segments.count) {
        return HEAP_LAST_KEY;
    }

    const struct segment *segment = vector_at(&cursor->segments, cursor->next_segment);
    return (struct heap_key){segment->header.first_time, segment->header.sequence};
}

/* The records that precede those of every other segment. */
static struct record_span take_piece(struct cursor *cursor)
{
    if (cursor->has_stale_top) {
        settle_top(cursor);
    }
    if (heap_key_precedes(next_unopened(cursor), heap_top_key(&cursor->open))) {
        const struct segment *segment = vector_at(&cursor->segments, cursor->next_segment);
        struct open_segment opened = {
            .key = next_unopened(cursor),
            .unread = {segment->offset, segment->header.size, segment->header.count},
        };
        read_more(cursor, &opened);
        heap_push(&cursor->open, &opened);
        cursor->next_segment++;
    }
    cursor->has_stale_top = cursor->open.count > 0;
    if (cursor->open.count == 0) {
        return (struct record_span){0};
    }

    struct open_segment *top = cursor->open.items;
    struct heap_key rival = heap_second_key(&cursor->open);
    if (heap_key_precedes(next_unopened(cursor), rival)) {
        rival = next_unopened(cursor);
    }

    /* At least one, so that the zeros of a failed scratch file cannot stall the merge. */
    uint64_t limit = saturating_add(rival.major, top->key.minor < rival.minor);
    struct record_span piece = top->ready;
    piece.count = larger(1, record_span_count_before(piece, cursor->layout.record_size, limit));
    top->ready.records = (const char *)piece.records + piece.count * cursor->layout.record_size;
    top->ready.count -= piece.count;
    return piece;
}

static int compare_open_segments(const void *left, const void *right)
{
    struct heap_key a = ((const struct open_segment *)left)->key;
    struct heap_key b = ((const struct open_segment *)right)->key;

    return heap_key_precedes(b, a) - heap_key_precedes(a, b);
}

/* The messages of a few partners take turns, so that a piece would be a single record. This merges
 * them until a segment must be opened or read on, and leaves the segments sorted, which is a heap.
 */
static void merge_record_by_record(struct cursor *cursor)
{
    settle_top(cursor);
    cursor->has_stale_top = false;

    struct open_segment *open = cursor->open.items;
    struct heap_key unopened = next_unopened(cursor);
    size_t size = cursor->layout.record_size;

    vector_reserve(&cursor->merged, MERGED_SPAN + BLOCK_SLACK / size + 1);

    const struct open_segment *open_end = open + cursor->open.count;
    char *merged = cursor->merged.items;
    size_t count = cursor->merged.count;

    for (; count < MERGED_SPAN; count++) {
        struct open_segment *first = open;

        for (struct open_segment *other = open + 1; other < open_end; other++) {
            first = heap_key_precedes(other->key, first->key) ? other : first;
        }
        if (first->ready.count <= 1 || !heap_key_precedes(first->key, unopened)) {
            break;
        }

        /* A fixed size needs no call. */
        _Static_assert(BLOCK_WORDS * sizeof(uint32_t) <= BLOCK_SLACK, "the slack holds a record");
        memcpy(merged + count * size, first->ready.records, BLOCK_SLACK);
        first->ready.records = (const char *)first->ready.records + size;
        first->ready.count--;
        first->key.major = record_time(first->ready.records, 0, 0);
    }
    cursor->merged.count = count;
    vector_sort(&cursor->open, compare_open_segments);
}

struct record_span cursor_next(struct cursor *cursor)
{
    struct record_span piece = take_piece(cursor);

    if (piece.count == 0 || piece.count >= SMALL_SPAN) {
        return piece;
    }
    cursor->merged.count = 0;
    for (;;) {
        vector_append(&cursor->merged, piece.records, piece.count);
        if (cursor->open.count > 1 && cursor->open.count <= FEW_SEGMENTS) {
            merge_record_by_record(cursor);
        }
        if (piece.count == 0 || cursor->merged.count >= SMALL_SPAN) {
            return (struct record_span){cursor->merged.items, cursor->merged.count};
        }
        piece = take_piece(cursor);
    }
}
