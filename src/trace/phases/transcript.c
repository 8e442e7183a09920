#include "trace/phases/transcript.h"

enum {
    BLOCK_OCCURRENCES = 128,
    READ_OCCURRENCES = 4 * BLOCK_OCCURRENCES,
};

static const struct block_layout layout = {
    .record_size = sizeof(struct occurrence),
    .block_count = BLOCK_OCCURRENCES,
    .rising = RISING(struct occurrence, previous_end) | RISING(struct occurrence, start) |
              RISING(struct occurrence, end),
};

struct transcript transcript_make(struct spool *spool)
{
    spool_clear(spool);
    return (struct transcript){.spool = spool, .bytes = VECTOR_OF(char)};
}

void transcript_free(struct transcript *transcript)
{
    vector_free(&transcript->bytes);
}

/* A piece is its struct packed_records, and then its blocks. */
void transcript_add(struct transcript *transcript, const struct vector *occurrences)
{
    struct vector *bytes = &transcript->bytes;

    if (occurrences->count == 0) {
        return;
    }
    bytes->count = 0;
    blocks_pack(&layout, occurrences->items, occurrences->count, bytes);

    struct packed_records piece = {spool_size(transcript->spool) + sizeof piece, bytes->count,
                                   occurrences->count};
    spool_append(transcript->spool, &piece, sizeof piece);
    spool_append(transcript->spool, bytes->items, bytes->count);
}

bool transcript_read(struct transcript *transcript, struct vector *occurrences)
{
    struct spool *spool = transcript->spool;
    struct packed_records *unread = &transcript->unread;

    if (unread->count == 0 && unread->offset < spool_size(spool) && !spool_has_failed(spool)) {
        spool_read(spool, unread->offset, sizeof *unread, unread);
    }
    vector_reserve(occurrences, READ_OCCURRENCES + BLOCK_SLACK / sizeof(struct occurrence));
    occurrences->count = blocks_unpack(&layout, spool, unread, READ_OCCURRENCES, occurrences->items,
                                       &transcript->bytes);
    return occurrences->count > 0;
}
