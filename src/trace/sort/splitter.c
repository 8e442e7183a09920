#include "trace/sort/splitter.h"

#include "base/integers.h"
#include "base/memory.h"

/* A piece should fit the cache, yet give each thread a segment that is worth its overhead. */
enum {
    LEAST_PIECE_SIZE = 1 << 18,
    PIECE_SIZE_PER_THREAD = 1 << 12,
    UNPACKED_AT_ONCE = 1024,
};

struct splitter *splitter_create(struct spool *spool, uint32_t group_size, size_t budget)
{
    struct splitter *splitter = allocate(1, sizeof *splitter);
    size_t wanted = larger(LEAST_PIECE_SIZE, (size_t)group_size * PIECE_SIZE_PER_THREAD);

    *splitter = (struct splitter){
        .spool = spool,
        .group_size = group_size,
        .piece_size = smaller(wanted, budget),
        .segments = allocate((size_t)LANE_COUNT * group_size, sizeof(struct vector)),
        .tags = VECTOR_OF(uint16_t),
        .records = VECTOR_OF(char),
        .parted = VECTOR_OF(char),
        .ends = VECTOR_OF(size_t),
        .bytes = VECTOR_OF(char),
        .sorter = sorter_make(),
    };
    for (size_t i = 0; i < (size_t)LANE_COUNT * group_size; i++) {
        splitter->segments[i] = VECTOR_OF(struct segment);
    }
    return splitter;
}

void splitter_destroy(struct splitter *splitter)
{
    if (splitter == NULL) {
        return;
    }
    splitter_clear(splitter);
    free(splitter->segments);
    vector_free(&splitter->tags);
    vector_free(&splitter->records);
    vector_free(&splitter->parted);
    vector_free(&splitter->ends);
    vector_free(&splitter->bytes);
    sorter_free(&splitter->sorter);
    free(splitter);
}

void splitter_clear(struct splitter *splitter)
{
    for (size_t i = 0; i < (size_t)LANE_COUNT * splitter->group_size; i++) {
        vector_free(&splitter->segments[i]);
    }
    spool_clear(splitter->spool);
}

struct vector *splitter_segments(const struct splitter *splitter, enum lane lane, uint32_t tag)
{
    return &splitter->segments[(size_t)lane * splitter->group_size + tag];
}

/* A counting sort by tag, which keeps the order within each thread. */
static void part_by_thread(struct splitter *splitter, size_t size)
{
    const uint16_t *tags = splitter->tags.items;
    const char *records = splitter->records.items;
    size_t count = splitter->tags.count;

    splitter->ends.count = 0;
    vector_resize(&splitter->ends, splitter->group_size + 1);
    vector_reserve(&splitter->parted, count * size + BLOCK_SLACK);

    size_t *next = splitter->ends.items;
    char *parted = splitter->parted.items;
    for (size_t i = 0; i < count; i++) {
        next[tags[i] + 1] += size;
    }
    for (size_t tag = 0; tag < splitter->group_size; tag++) {
        next[tag + 1] += next[tag];
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(parted + next[tags[i]], records + i * size, size);
        next[tags[i]] += size;
    }
}

/* Turns the records that have been unpacked into one more segment of each thread. */
static void pack_piece(struct splitter *splitter, enum lane lane)
{
    size_t start = 0;

    part_by_thread(splitter, record_size(lane));
    splitter->bytes.count = 0;
    for (uint32_t tag = 0; tag < splitter->group_size; tag++) {
        struct vector *segments = splitter_segments(splitter, lane, tag);
        size_t end = *(const size_t *)vector_at(&splitter->ends, tag);
        struct segment segment = {
            .header = {.lane = lane,
                       .sequence = segments->count,
                       .count = (end - start) / record_size(lane)},
            .offset = spool_size(splitter->spool) + splitter->bytes.count,
        };

        if (end > start) {
            segment_pack(&splitter->sorter, &segment.header, vector_at(&splitter->parted, start),
                         &splitter->bytes);
            vector_append(segments, &segment, 1);
        }
        start = end;
    }
    spool_append(splitter->spool, splitter->bytes.items, splitter->bytes.count);
    splitter->tags.count = 0;
    splitter->records.count = 0;
}

static void take_segment(struct splitter *splitter, struct spool *source,
                         const struct segment *segment)
{
    struct block_layout layout = segment_layout(segment->header.lane);
    uint64_t tags_size = segment->header.count * sizeof(uint16_t);
    uint64_t tag_offset = segment->offset;
    struct packed_records unread = {segment->offset + tags_size, segment->header.size - tags_size,
                                    segment->header.count};
    struct vector *records = &splitter->records;

    while (unread.count > 0) {
        vector_reserve(records,
                       records->count + UNPACKED_AT_ONCE * layout.record_size + BLOCK_SLACK);

        size_t count = blocks_unpack(&layout, source, &unread, UNPACKED_AT_ONCE,
                                     vector_at(records, records->count), &splitter->bytes);
        records->count += count * layout.record_size;
        spool_read(source, tag_offset, count * sizeof(uint16_t),
                   vector_extend(&splitter->tags, count));
        tag_offset += count * sizeof(uint16_t);

        if (records->count >= splitter->piece_size) {
            pack_piece(splitter, segment->header.lane);
        }
    }
}

void splitter_split(struct splitter *splitter, struct spool *source, enum lane lane,
                    const struct vector *tagged)
{
    if (tagged->count == 0) {
        return;
    }
    for (size_t i = 0; i < tagged->count; i++) {
        take_segment(splitter, source, vector_at(tagged, i));
    }
    pack_piece(splitter, lane);
    for (uint32_t tag = 0; tag < splitter->group_size; tag++) {
        vector_sort(splitter_segments(splitter, lane, tag), segment_compare);
    }
}
