#include "trace/formats/paraver/feed.h"

enum {
    READ_SIZE = 1 << 17, /* small enough to be parsed from the cache that it was read into */
};

/* A deal is empty, or else blocks of text between two margins, each block after one of these. */
struct dealt_block {
    uint64_t sequence;
    uint64_t size;
    uint32_t lacks_line_end;
    uint32_t is_too_long;
};

static void fail(struct feed *feed, enum feed_status status, uint64_t sequence)
{
    feed->status = status;
    feed->error.order = sequence;
}

/* The block is empty unless the status is still FEED_MORE. */
static void read_block(struct feed *feed, size_t size, uint64_t sequence, struct line_block *block)
{
    *block = (struct line_block){0};
    if (feed->status != FEED_MORE) {
        return;
    }
    if (lines_next(feed->lines, size, block, &feed->error)) {
        feed->status = block->size > 0 ? FEED_MORE : FEED_ENDED;
    } else if (feed->source->skips_bad_lines && source_was_cut(lines_source(feed->lines))) {
        warnings_add(feed->source->warnings,
                     (struct warning){
                         "cut_gzip",
                         "the gzip stream is cut short; the whole lines before the cut were read",
                         feed->source->path, 0, 1});
        feed->status = FEED_ENDED;
    } else {
        fail(feed, FEED_UNREADABLE, sequence);
    }
}

void feed_open(struct feed *feed, const struct trace_source *source, struct byte_range range,
               bool is_stream, struct parser *parser)
{
    size_t others = (size_t)team_size(source->team) - 1;

    /* A range has fewer stretches than bytes, so these numbers never reach the next range's. */
    *feed = (struct feed){
        .source = source,
        .range = range,
        .parser = parser,
        .parser_count = is_stream ? (int)smaller(others, MOST_PARSERS) : 0,
        .next_sequence = range.begin,
        .received = VECTOR_OF(char),
        .status = FEED_ENDED,
    };
    for (int other = 0; other < feed->parser_count; other++) {
        for (size_t i = 0; i < DEALS_UNDER_WAY; i++) {
            feed->deals[other][i].bytes = VECTOR_OF(char);
        }
    }
    if (range.begin == range.end) {
        return;
    }
    feed->lines = lines_open(source->path, range, &feed->error);
    feed->status = FEED_MORE;
    if (feed->lines == NULL) {
        fail(feed, FEED_UNREADABLE, feed->next_sequence);
    } else {
        lines_pass_long_lines(feed->lines);
    }
}

void feed_close(struct feed *feed)
{
    for (int other = 0; other < feed->parser_count; other++) {
        for (size_t i = 0; i < DEALS_UNDER_WAY; i++) {
            team_await(feed->deals[other][i].request);
            vector_free(&feed->deals[other][i].bytes);
        }
    }
    lines_close(feed->lines);
    vector_free(&feed->received);
}

/* Whether the stretch goes on, after `taken` bytes of it. Then the block is its next. */
static bool next_block(struct feed *feed, uint64_t sequence, size_t taken, struct line_block *block)
{
    if (taken >= feed->round_size) {
        return false;
    }
    for (int other = 0; other < feed->parser_count; other++) {
        team_is_sent(feed->deals[other][DEALS_UNDER_WAY - 1].request); /* so that it moves on */
    }
    read_block(feed, smaller(READ_SIZE, feed->round_size), sequence, block);
    return block->size > 0;
}

static void parse_block(struct feed *feed, const struct line_block *block)
{
    if (!parser_take(feed->parser, feed->recorder, block, &feed->error)) {
        fail(feed, FEED_BAD_LINE, feed->parser->place.sequence);
    }
}

static void read_stretch(struct feed *feed)
{
    uint64_t sequence = feed->next_sequence++;
    struct line_block block;

    parser_begin_stretch(feed->parser, sequence);
    for (size_t taken = 0; next_block(feed, sequence, taken, &block); taken += block.size) {
        parse_block(feed, &block);
    }
}

static void deal_stretch(struct feed *feed, int worker)
{
    struct deal *deals = feed->deals[worker - 1];
    struct vector bytes = deals[0].bytes;
    uint64_t sequence = feed->next_sequence++;
    struct line_block block;

    team_await(deals[0].request);
    deals[0].request = NULL;
    vector_resize(&bytes, LINES_MARGIN);
    for (size_t taken = 0; next_block(feed, sequence, taken, &block); taken += block.size) {
        struct dealt_block head = {sequence, block.size, block.lacks_line_end, block.is_too_long};
        vector_append(&bytes, &head, sizeof head);
        vector_append(&bytes, block.text, block.size);
    }
    vector_resize(&bytes, bytes.count + LINES_MARGIN);
    if (feed->status == FEED_UNREADABLE) {
        fail(feed, FEED_UNREADABLE, sequence + 1); /* a bad line in the deal comes first */
    }

    memmove(deals, deals + 1, (DEALS_UNDER_WAY - 1) * sizeof *deals);
    deals[DEALS_UNDER_WAY - 1] =
        (struct deal){bytes, team_start_send(feed->source->team, worker, bytes.items, bytes.count)};
}

static void deal_stretches(struct feed *feed)
{
    bool has_parsed = false;

    for (int worker = 1; worker <= feed->parser_count; worker++) {
        if (feed->status != FEED_MORE) {
            team_send(feed->source->team, worker, NULL, 0);
        } else if (has_parsed || team_is_sent(feed->deals[worker - 1][0].request)) {
            deal_stretch(feed, worker);
        } else {
            read_stretch(feed);
            has_parsed = true;
            team_send(feed->source->team, worker, NULL, 0);
        }
    }
}

/* A parser that has failed passes over what it is dealt, and keeps the place of its error. */
static void take_dealt_stretch(struct feed *feed)
{
    struct vector *deal = &feed->received;

    deal->count = 0;
    team_receive(feed->source->team, 0, deal);
    for (size_t next = LINES_MARGIN;
         next + LINES_MARGIN < deal->count && feed->status == FEED_ENDED;) {
        struct dealt_block head;

        memcpy(&head, vector_at(deal, next), sizeof head);
        if (next == LINES_MARGIN) {
            parser_begin_stretch(feed->parser, head.sequence);
        }
        parse_block(feed, &(struct line_block){vector_at(deal, next + sizeof head), head.size,
                                               head.lacks_line_end != 0, head.is_too_long != 0});
        next += sizeof head + head.size;
    }
}

void feed_round(struct feed *feed, struct recorder *recorder, struct round_limits limits)
{
    int worker = team_worker(feed->source->team);

    feed->recorder = recorder;
    feed->round_size = limits.size;
    if (feed->status == FEED_MORE && feed->next_sequence > limits.last_wanted) {
        feed->status = FEED_ENDED;
    }
    if (feed->parser_count > 0 && worker == 0) {
        deal_stretches(feed);
    } else if (feed->parser_count > 0 && worker <= feed->parser_count) {
        take_dealt_stretch(feed);
    } else if (feed->status == FEED_MORE) {
        read_stretch(feed);
    }
}

uint64_t feed_bytes_read(const struct feed *feed)
{
    if (feed->lines == NULL) {
        return 0;
    }
    return larger(source_position(lines_source(feed->lines)), feed->range.begin) -
           feed->range.begin;
}
