/* Lines of text that bear their time, and the merge of sorted batches of them.
 *
 * A line is a `struct line_head` and then its text, with the line end.
 */
#ifndef SHARDPROF_CUT_TIMED_LINES_H
#define SHARDPROF_CUT_TIMED_LINES_H

#include "base/spool.h"
#include "trace/records/records.h"

struct PACKED line_head {
    uint64_t time;
    uint32_t size; /* of the text */
};

static inline struct line_head line_head_at(const char *line)
{
    struct line_head head;

    memcpy(&head, line, sizeof head);
    return head;
}

/* Whole lines in memory. */
struct timed_lines {
    const char *bytes;
    size_t size;
};

/* Gives the next lines of a batch, which are valid until the next call, and none after the last. */
typedef struct timed_lines line_source(void *context);

struct line_merge {
    struct spool *spool;
    size_t buffer_size;
    struct vector batches;
    struct vector heap;
};

/* Each batch in the spool is read `buffer_size` bytes at a time, or a line if that is longer. The
 * spool is borrowed, and may be NULL if all batches are in memory.
 */
struct line_merge line_merge_make(struct spool *spool, size_t buffer_size);
void line_merge_free(struct line_merge *merge);

/* Of lines with equal times, those of an earlier batch come first. Bytes in memory are borrowed. */
void line_merge_add_spooled(struct line_merge *merge, uint64_t begin, uint64_t end);
void line_merge_add(struct line_merge *merge, struct timed_lines lines);
void line_merge_add_source(struct line_merge *merge, line_source *source, void *context);

static inline bool line_merge_has_more(const struct line_merge *merge)
{
    return merge->heap.count > 0;
}

/* These append the next lines to a VECTOR_OF(char), until it holds `size` bytes or none are left.
 */
void line_merge_take_lines(struct line_merge *merge, struct vector *lines, size_t size);
void line_merge_take_text(struct line_merge *merge, struct vector *text, size_t size);

#endif
