#include "cut/collect.h"

#include "base/memory.h"
#include "base/packing.h"
#include "base/text.h"
#include "cut/deflater.h"

enum {
    COLLECT_DIVISOR = 16, /* of --memory: the lines of all workers in one round */
    LEAST_OFFER = 1 << 12,
    LARGEST_OFFER = 1 << 20,
};

struct collector {
    struct team *team;
    struct line_merge *lines;
    size_t offer_size;
    struct vector offered; /* this worker's next lines */
    struct vector gathered;
    struct vector *text; /* on worker 0: what has yet to be written */
    struct vector blocks;
};

/* The size of the first lines, up to the first that has this time or a later one. */
static size_t size_before(const struct vector *lines, uint64_t time, uint64_t *last_time)
{
    size_t size = 0;

    while (size < lines->count) {
        struct line_head head = line_head_at(vector_at(lines, size));
        if (head.time >= time) {
            break;
        }
        *last_time = head.time;
        size += sizeof head + head.size;
    }
    return size;
}

/* Collective. The size of the offered lines that precede all that have not been offered. */
static size_t find_due_size(const struct collector *collector, bool *is_last_round)
{
    uint64_t worker = (uint64_t)team_worker(collector->team);
    uint64_t last_time = UINT64_MAX;

    if (line_merge_has_more(collector->lines)) {
        size_before(&collector->offered, UINT64_MAX, &last_time);
    }

    uint64_t bound = team_combine_one(collector->team, TEAM_MIN, last_time);
    uint64_t bounding_worker =
        team_combine_one(collector->team, TEAM_MIN, last_time == bound ? worker : UINT64_MAX);

    *is_last_round = bound == UINT64_MAX;
    return size_before(&collector->offered, saturating_add(bound, worker <= bounding_worker),
                       &last_time);
}

static void merge_gathered(struct collector *collector)
{
    struct line_merge merge = line_merge_make(NULL, 0);

    for (struct unpacker batches = unpacker_of(&collector->gathered);
         unpacker_has_more(&batches);) {
        size_t size = unpack_number(&batches);
        line_merge_add(&merge, (struct timed_lines){batches.next, size});
        batches.next += size;
    }
    line_merge_take_text(&merge, collector->text, SIZE_MAX);
    line_merge_free(&merge);
}

/* Collective. Adds a round's lines to worker 0's text. Returns whether they are the last. */
static bool gather_round(struct collector *collector)
{
    bool is_last_round = false;

    if (team_size(collector->team) == 1) {
        line_merge_take_text(collector->lines, collector->text,
                             collector->text->count + collector->offer_size);
        return !line_merge_has_more(collector->lines);
    }
    line_merge_take_lines(collector->lines, &collector->offered, collector->offer_size);

    size_t size = find_due_size(collector, &is_last_round);
    collector->gathered.count = 0;
    pack_number(&collector->gathered, size);
    vector_append(&collector->gathered, collector->offered.items, size);
    vector_drop_front(&collector->offered, size);

    team_gather(collector->team, &collector->gathered);
    if (team_leads(collector->team)) {
        merge_gathered(collector);
    }
    return is_last_round;
}

static void *room_in_vector(void *bytes, int source, size_t size)
{
    (void)source;
    return vector_extend(bytes, size);
}

/* Collective. Worker 0 gets the blocks of its text. Less than a block waits for the next round. */
static void deflate_round(struct collector *collector, bool is_last_round)
{
    struct vector *text = collector->text;
    size_t workers = (size_t)team_size(collector->team);
    size_t size = is_last_round ? text->count : text->count - text->count % BGZF_TEXT_SIZE;
    size_t block_count = (size + BGZF_TEXT_SIZE - 1) / BGZF_TEXT_SIZE;
    struct span *shares = allocate(workers, sizeof *shares);

    for (size_t worker = 0; size > 0 && worker < workers; worker++) {
        size_t begin = share_start(block_count, worker, workers) * BGZF_TEXT_SIZE;
        size_t end = share_start(block_count, worker + 1, workers) * BGZF_TEXT_SIZE;
        shares[worker] = (struct span){vector_at(text, begin), smaller(end, size) - begin};
    }
    collector->gathered.count = 0;
    team_exchange(collector->team, shares, room_in_vector, &collector->gathered);
    free(shares);
    vector_drop_front(text, size);

    bgzf_deflate(collector->gathered.items, collector->gathered.count, &collector->blocks);
    team_gather(collector->team, &collector->blocks);
    if (is_last_round) {
        bgzf_end(&collector->blocks);
    }
}

bool collect_lines(struct job *job, struct line_merge *lines, struct vector *text,
                   struct outputs *outputs, struct error *error)
{
    struct team *team = job->team;
    bool is_compressed = text_ends_with(job->options->output, ".gz");
    struct collector collector = {
        .team = team,
        .lines = lines,
        .offer_size = clamp(job->options->memory / COLLECT_DIVISOR / (size_t)team_size(team),
                            LEAST_OFFER, LARGEST_OFFER),
        .offered = VECTOR_OF(char),
        .gathered = VECTOR_OF(char),
        .text = text,
        .blocks = VECTOR_OF(char),
    };
    struct vector *ready = is_compressed ? &collector.blocks : text;
    bool ok = true;

    for (bool is_last_round = false; ok && !is_last_round;) {
        is_last_round = gather_round(&collector);
        if (is_compressed) {
            deflate_round(&collector, is_last_round);
        }
        ok = spool_check(lines->spool, error) &&
             (!team_leads(team) || outputs_append(outputs, ready->items, ready->count, error));
        ok = team_agree(team, ok, error);
        ready->count = 0;
    }
    vector_free(&collector.offered);
    vector_free(&collector.gathered);
    vector_free(&collector.blocks);
    return ok;
}
