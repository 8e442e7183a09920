#include "trace/sort/blocks.h"

#include "base/integers.h"
#include "trace/sort/block_kernels.h"

static size_t word_count(const struct block_layout *layout)
{
    return layout->record_size / sizeof(uint32_t);
}

static size_t head_size(const struct block_layout *layout)
{
    return layout->record_size + word_count(layout);
}

static size_t block_size(const struct block_layout *layout, const uint8_t *widths, size_t count)
{
    size_t narrow_size = 0;

    for (size_t word = 0; word < BLOCK_WORDS; word++) {
        narrow_size += widths[word];
    }
    return head_size(layout) + (count - 1) * narrow_size;
}

static void pack_block(const struct block_layout *layout, const char *records, size_t count,
                       struct vector *bytes)
{
    const struct block_kernels *kernels = block_kernels_for_this_processor();
    uint32_t used_bits[BLOCK_WORDS];
    uint8_t widths[BLOCK_WORDS];

    kernels->measure(layout, records, count, used_bits);
    for (size_t word = 0; word < BLOCK_WORDS; word++) {
        uint32_t used = used_bits[word];
        widths[word] = (uint8_t)((used > 0) + (used > 0xff) + (used > 0xffff) + (used > 0xffffff));
    }

    char *block = vector_extend(bytes, block_size(layout, widths, count) + BLOCK_SLACK);
    memcpy(block, records, layout->record_size);
    memcpy(block + layout->record_size, widths, word_count(layout));
    kernels->narrow(layout, widths, records, count, block + head_size(layout));
    bytes->count -= BLOCK_SLACK;
}

void blocks_pack(const struct block_layout *layout, const void *records, size_t count,
                 struct vector *bytes)
{
    for (size_t done = 0; done < count; done += layout->block_count) {
        pack_block(layout, (const char *)records + done * layout->record_size,
                   smaller(count - done, layout->block_count), bytes);
    }
}

/* At least the first block, and about what `most` records take. Slack follows. */
static const char *view_blocks(const struct block_layout *layout, struct spool *spool,
                               const struct packed_records *unread, size_t most,
                               struct vector *buffer, size_t *size)
{
    const char *resident = spool_resident(spool, unread->offset, unread->size + BLOCK_SLACK);
    size_t largest_block = head_size(layout) + layout->block_count * layout->record_size;

    *size = unread->size;
    if (resident != NULL) {
        return resident;
    }
    *size = smaller(*size, larger(most * (unread->size / unread->count + 1), largest_block));
    vector_reserve(buffer, *size + BLOCK_SLACK);
    spool_read(spool, unread->offset, *size, buffer->items);
    memset(vector_at(buffer, *size), 0, BLOCK_SLACK);
    return buffer->items;
}

size_t blocks_unpack(const struct block_layout *layout, struct spool *spool,
                     struct packed_records *unread, size_t most, void *records,
                     struct vector *buffer)
{
    const struct block_kernels *kernels = block_kernels_for_this_processor();
    size_t size = 0;
    size_t done = 0;

    if (unread->count == 0) {
        return 0;
    }

    const char *block = view_blocks(layout, spool, unread, most, buffer, &size);
    while (unread->count > 0 && size >= head_size(layout)) {
        size_t count = smaller(unread->count, layout->block_count);
        char *first = (char *)records + done * layout->record_size;
        uint8_t widths[BLOCK_WORDS] = {0};

        memcpy(widths, block + layout->record_size, word_count(layout));
        size_t taken = block_size(layout, widths, count);
        if (taken > size || done + count > most) {
            break;
        }
        memcpy(first, block, layout->record_size);
        kernels->widen(layout, widths, block + head_size(layout), count, first);

        *unread = (struct packed_records){unread->offset + taken, unread->size - taken,
                                          unread->count - count};
        block += taken;
        size -= taken;
        done += count;
    }
    return done;
}
