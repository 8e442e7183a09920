#include "reduce/trace/feed.h"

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
    } else if (feed->trace->options->skips_bad_lines && source_was_cut(lines_source(feed->lines))) {
        trace_warn(feed->trace, "cut_gzip",
                   "the gzip stream is cut short; the whole lines before the cut were read");
        feed->status = FEED_ENDED;
    } else {
        fail(feed, FEED_UNREADABLE, sequence);
    }
}

void feed_open(struct feed *feed, struct trace_job *trace, size_t round_size)
{
    struct team *team = trace->job->team;

    /* A range has fewer stretches than bytes, so these numbers never reach the next range's. */
    *feed = (struct feed){
        .trace = trace,
        .round_size = round_size,
        .parser_count =
            trace->is_stream ? (int)smaller((size_t)team_size(team) - 1, MOST_PARSERS) : 0,
        .next_sequence = trace->range.begin,
        .received = VECTOR_OF(char),
        .status = FEED_ENDED,
    };
    for (int parser = 0; parser < feed->parser_count; parser++) {
        for (size_t i = 0; i < DEALS_UNDER_WAY; i++) {
            feed->deals[parser][i].bytes = VECTOR_OF(char);
        }
    }
    if (trace->range.begin == trace->range.end) {
        return;
    }
    feed->lines = lines_open(trace->path, trace->range, &feed->error);
    feed->status = FEED_MORE;
    if (feed->lines == NULL) {
        fail(feed, FEED_UNREADABLE, feed->next_sequence);
    } else {
        lines_pass_long_lines(feed->lines);
    }
}

void feed_close(struct feed *feed)
{
    for (int parser = 0; parser < feed->parser_count; parser++) {
        for (size_t i = 0; i < DEALS_UNDER_WAY; i++) {
            team_await(feed->deals[parser][i].request);
            vector_free(&feed->deals[parser][i].bytes);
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
    for (int parser = 0; parser < feed->parser_count; parser++) {
        team_is_sent(feed->deals[parser][DEALS_UNDER_WAY - 1].request); /* so that it moves on */
    }
    read_block(feed, smaller(READ_SIZE, feed->round_size), sequence, block);
    return block->size > 0;
}

static void parse_block(struct feed *feed, struct parser *parser, const struct line_block *block)
{
    if (!parser_take(parser, block, &feed->error)) {
        fail(feed, FEED_BAD_LINE, parser->place.sequence);
    }
}

static void read_stretch(struct feed *feed, struct parser *parser)
{
    uint64_t sequence = feed->next_sequence++;
    struct line_block block;

    parser_begin_stretch(parser, sequence);
    for (size_t taken = 0; next_block(feed, sequence, taken, &block); taken += block.size) {
        parse_block(feed, parser, &block);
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
    deals[DEALS_UNDER_WAY - 1] = (struct deal){
        bytes, team_start_send(feed->trace->job->team, worker, bytes.items, bytes.count)};
}

static void deal_stretches(struct feed *feed, struct parser *parser)
{
    bool has_parsed = false;

    for (int worker = 1; worker <= feed->parser_count; worker++) {
        if (feed->status != FEED_MORE) {
            team_send(feed->trace->job->team, worker, NULL, 0);
        } else if (has_parsed || team_is_sent(feed->deals[worker - 1][0].request)) {
            deal_stretch(feed, worker);
        } else {
            read_stretch(feed, parser);
            has_parsed = true;
            team_send(feed->trace->job->team, worker, NULL, 0);
        }
    }
}

/* A parser that has failed passes over what it is dealt, and keeps the place of its error. */
static void take_dealt_stretch(struct feed *feed, struct parser *parser)
{
    struct vector *deal = &feed->received;

    deal->count = 0;
    team_receive(feed->trace->job->team, 0, deal);
    for (size_t next = LINES_MARGIN;
         next + LINES_MARGIN < deal->count && feed->status == FEED_ENDED;) {
        struct dealt_block head;

        memcpy(&head, vector_at(deal, next), sizeof head);
        if (next == LINES_MARGIN) {
            parser_begin_stretch(parser, head.sequence);
        }
        parse_block(feed, parser,
                    &(struct line_block){vector_at(deal, next + sizeof head), head.size,
                                         head.lacks_line_end != 0, head.is_too_long != 0});
        next += sizeof head + head.size;
    }
}

void feed_round(struct feed *feed, struct parser *parser, uint64_t last_wanted)
{
    int worker = team_worker(feed->trace->job->team);

    if (feed->status == FEED_MORE && feed->next_sequence > last_wanted) {
        feed->status = FEED_ENDED;
    }
    if (feed->parser_count > 0 && worker == 0) {
        deal_stretches(feed, parser);
    } else if (feed->parser_count > 0 && worker <= feed->parser_count) {
        take_dealt_stretch(feed, parser);
    } else if (feed->status == FEED_MORE) {
        read_stretch(feed, parser);
    }
}

uint64_t feed_bytes_read(const struct feed *feed)
{
    if (feed->lines == NULL) {
        return 0;
    }
    return larger(source_position(lines_source(feed->lines)), feed->trace->range.begin) -
           feed->trace->range.begin;
}
