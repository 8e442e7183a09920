#include "trace/sort/matcher.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"

#define NO_NODE UINT64_MAX

struct channel_key {
    uint64_t sender; /* wide, for a size that the map hashes quickly */
    uint32_t communicator;
    uint32_t tag;
};

/* A queue of sends or of receives, never of both. Mostly one waits alone, and any later ones are
 * linked by their offsets in the spool.
 */
struct channel {
    struct channel_key key;
    uint64_t second; /* or NO_NODE */
    uint64_t newest;
    struct message_half oldest;
};

struct node {
    uint64_t next;
    struct message_half half;
};

struct matcher matcher_make(struct shard *shard, uint32_t first, uint32_t end, struct spool *spool,
                            struct warnings *warnings, size_t buffer_budget)
{
    shard_rewind(shard);
    return (struct matcher){
        .shard = shard,
        .spool = spool,
        .warnings = warnings,
        .buffer_budget = buffer_budget,
        .next_thread = first,
        .end_thread = end,
        .channels = MAP_OF(struct channel, struct channel_key),
        .free_node = NO_NODE,
    };
}

void matcher_free(struct matcher *matcher)
{
    cursor_close(&matcher->halves);
    map_free(&matcher->channels);
}

static void warn(const struct matcher *matcher, const char *kind, const char *message)
{
    char place[sizeof "rank 4294967295"];

    snprintf(place, sizeof place, "rank %" PRIu32, matcher->receiver);
    warnings_add(matcher->warnings, (struct warning){kind, message, place, matcher->receiver, 1});
}

static void enqueue(struct matcher *matcher, struct channel *channel,
                    const struct message_half *half)
{
    struct node node = {NO_NODE, *half};
    uint64_t offset = matcher->free_node;

    if (offset == NO_NODE) {
        offset = spool_size(matcher->spool);
        spool_append(matcher->spool, &node, sizeof node);
    } else {
        spool_read(matcher->spool, offset, sizeof node.next, &matcher->free_node);
        spool_overwrite(matcher->spool, offset, sizeof node, &node);
    }

    if (channel->second == NO_NODE) {
        channel->second = offset;
    } else {
        spool_overwrite(matcher->spool, channel->newest, sizeof offset, &offset);
    }
    channel->newest = offset;
}

/* Removes a channel that becomes empty, or whose scratch file has failed. */
static void drop_oldest(struct matcher *matcher, uint32_t *slot)
{
    struct channel *channel = map_entry_at(&matcher->channels, slot);
    uint64_t offset = channel->second;
    struct node node;

    if (offset == NO_NODE) {
        map_remove_at(&matcher->channels, slot);
        return;
    }
    spool_read(matcher->spool, offset, sizeof node, &node);
    spool_overwrite(matcher->spool, offset, sizeof node.next, &matcher->free_node);
    matcher->free_node = offset;

    channel->oldest = node.half;
    channel->second = node.next;
    if (spool_has_failed(matcher->spool)) {
        map_remove_at(&matcher->channels, slot);
    }
}

static struct message message_of(const struct matcher *matcher, struct recorder *recorder,
                                 const struct message_half *send,
                                 const struct message_half *receive)
{
    return (struct message){
        .sender = recorder_locate(recorder, send->sender, send->thread, 0),
        .receiver = recorder_locate(recorder, matcher->receiver, receive->thread, 0),
        .logical_send = send->logical_time,
        .physical_send = send->physical_time,
        .logical_receive = receive->logical_time,
        .physical_receive = receive->physical_time,
        .size = send->size,
        .tag = send->tag,
    };
}

static void take_half(struct matcher *matcher, struct recorder *recorder,
                      const struct message_half *half)
{
    struct channel_key key = {half->sender, half->communicator, half->tag};
    uint32_t *slot = MAP_SLOT(&matcher->channels, &key);
    bool is_new = *slot == 0;
    struct channel *channel = map_entry_at(&matcher->channels, slot);

    if (is_new) {
        *channel = (struct channel){key, NO_NODE, NO_NODE, *half};
        return;
    }
    if (channel->oldest.is_receive == half->is_receive) {
        enqueue(matcher, channel, half);
        return;
    }

    const struct message_half *send = half->is_receive ? &channel->oldest : half;
    const struct message_half *receive = half->is_receive ? half : &channel->oldest;
    struct message message = message_of(matcher, recorder, send, receive);

    drop_oldest(matcher, slot);
    if (message.physical_receive < message.logical_send) {
        warn(matcher, "clock_violation",
             "a message arrives before it is sent, so the clocks of its ranks disagree");
    }
    recorder_add_message(recorder, &message);
}

static void give_up_one(struct matcher *matcher, struct recorder *recorder)
{
    const struct channel *channel = vector_last(&matcher->channels.entries);
    struct message_half half = channel->oldest;

    drop_oldest(matcher, MAP_SLOT(&matcher->channels, &channel->key));
    if (half.is_receive) {
        warn(matcher, "unmatched_receive", "a receive has no send in the trace, and is ignored");
        return;
    }
    if (recorder->settings.filter != NULL) {
        warn(matcher, "unmatched_send", "a send has no receive in the trace, and is left out");
        return;
    }

    struct message_half no_receive = {.logical_time = half.physical_time,
                                      .physical_time = half.physical_time};
    struct message message = message_of(matcher, recorder, &half, &no_receive);
    warn(matcher, "unmatched_send",
         "a send has no receive in the trace; it counts as a message, but nothing waits for it");
    *(struct message_end *)recorder_extend(recorder, &message.sender, LANE_MESSAGES) =
        (struct message_end){
            .time = half.logical_time,
            .partner_time = half.logical_time,
            .size = half.size,
            .partner = matcher->receiver,
            .role = MESSAGE_SENT,
        };
    recorder_add_link(recorder, &message);
}

/* Only a rank's first thread has halves. Returns false after the last. */
static bool open_next_receiver(struct matcher *matcher, const struct trace_header *header)
{
    if (matcher->next_thread == matcher->end_thread) {
        return false;
    }
    matcher->receiver = header_rank_of(header, matcher->next_thread);
    shard_select(matcher->shard, matcher->next_thread++);
    cursor_close(&matcher->halves);
    matcher->halves = cursor_open(matcher->shard, LANE_HALVES, matcher->buffer_budget);
    matcher->has_receiver = true;
    return true;
}

bool matcher_match(struct matcher *matcher, struct recorder *recorder, size_t count)
{
    for (size_t done = 0; done < count;) {
        if (matcher->has_receiver) {
            struct record_span span = cursor_next(&matcher->halves);

            for (size_t i = 0; i < span.count; i++) {
                take_half(matcher, recorder, (const struct message_half *)span.records + i);
            }
            matcher->has_receiver = span.count > 0;
            done += span.count;
        } else if (matcher->channels.entries.count > 0) {
            give_up_one(matcher, recorder);
            done++;
        } else if (!open_next_receiver(matcher, recorder->settings.header)) {
            return false;
        }
    }
    return true;
}
