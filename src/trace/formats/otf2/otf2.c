#include "trace/formats/otf2/otf2.h"

#include <inttypes.h>

#include "base/memory.h"
#include "trace/formats/otf2/anchor.h"
#include "trace/formats/otf2/clocks.h"
#include "trace/formats/otf2/events.h"
#include "trace/formats/otf2/shares.h"
#include "trace/formats/otf2/stream_events.h"

enum {
    STORED_EVENT_SIZE = 10,   /* about what an event takes in its file */
    RECORDED_EVENT_SIZE = 32, /* and as records, by which a round is measured */
};

struct reader {
    struct trace_source source;
    char *anchor;
    struct archive archive;
    struct definitions definitions;
    struct vector threads;
    const struct trace_shares *shares;
    struct thread_share own;
    struct archive_meanings meanings;
    uint64_t *clock_shifts; /* of each rank */

    OTF2_EvtReaderCallbacks *callbacks;
    OTF2_EvtReaderCallbacks *stream_callbacks;
    struct thread_events events;
    size_t next_thread;     /* the open one, if there is one */
    uint64_t thread_events; /* read of that one */
    uint64_t finished_size;
    struct read_progress progress;
    struct error error;
};

static void *create(const struct trace_source *source)
{
    struct reader *reader = allocate(1, sizeof *reader);

    reader->source = *source;
    reader->definitions = definitions_make();
    reader->threads = VECTOR_OF(struct archive_thread);
    reader->callbacks = events_callbacks();
    reader->stream_callbacks = stream_events_callbacks();
    reader->progress.sequence = first_sequence_of(source->team);
    return reader;
}

static void destroy(void *state)
{
    struct reader *reader = state;

    events_free(&reader->events);
    OTF2_EvtReaderCallbacks_Delete(reader->callbacks);
    OTF2_EvtReaderCallbacks_Delete(reader->stream_callbacks);
    free(reader->clock_shifts);
    map_free(&reader->meanings.regions);
    counters_free(&reader->meanings.counters);
    communicators_free(&reader->meanings.communicators);
    vector_free(&reader->threads);
    definitions_free(&reader->definitions);
    archive_close(&reader->archive);
    free(reader->anchor);
    free(reader);
}

static const struct archive_thread *thread_at(const struct reader *reader, size_t index)
{
    return vector_at(&reader->threads, index);
}

static bool read_definitions(struct reader *reader, struct error *error)
{
    reader->anchor = anchor_find(reader->source.path, error);
    return reader->anchor != NULL && archive_open(&reader->archive, reader->anchor, error) &&
           definitions_read(&reader->definitions, &reader->archive, error) &&
           (threads_list(&reader->definitions, &reader->threads, error) ||
            FAIL(error, "%s: %s", archive_definitions_path(&reader->archive), error->text));
}

static bool select_own_threads(struct reader *reader, struct error *error)
{
    size_t count = reader->own.end - reader->own.first;
    uint64_t *locations = allocate(count, sizeof *locations);

    for (size_t i = 0; i < count; i++) {
        locations[i] = thread_at(reader, reader->own.first + i)->location;
    }
    reader->next_thread = reader->own.first;

    bool ok = archive_select(&reader->archive, locations, count, reader->own.has_local_definitions,
                             error);
    free(locations);
    return ok;
}

static bool plan(void *state, struct trace_shares *shares, struct error *error)
{
    struct reader *reader = state;
    struct team *team = reader->source.team;

    reader->shares = shares;
    return team_agree(team, read_definitions(reader, error), error) &&
           shares_deal(team, &reader->archive, &reader->threads, shares, &reader->own, error) &&
           team_agree(team, select_own_threads(reader, error), error);
}

static void warn(const struct reader *reader, const char *kind, const char *message, uint64_t count)
{
    if (team_leads(reader->source.team)) {
        warnings_add(reader->source.warnings,
                     (struct warning){kind, message, reader->anchor, 0, count});
    }
}

/* Collective. */
static bool align_clocks(struct reader *reader, size_t rank_count, struct error *error)
{
    bool ok = true;

    for (size_t i = reader->own.first; ok && i < reader->own.end; i++) {
        const struct archive_thread *thread = thread_at(reader, i);
        ok =
            thread->thread > 0 ||
            clocks_find_common_moment(&reader->archive, &reader->meanings.communicators,
                                      thread->location, &reader->clock_shifts[thread->rank], error);
    }
    if (!team_agree(reader->source.team, ok, error)) {
        return false;
    }
    team_combine(reader->source.team, TEAM_MAX, reader->clock_shifts, rank_count);
    if (clocks_align(reader->clock_shifts, rank_count)) {
        warn(reader, "clocks_aligned",
             "each rank has a clock of its own; they were aligned at the end of the first "
             "collective of all ranks",
             1);
    } else {
        warn(reader, "clocks_not_aligned",
             "each rank has a clock of its own, and no collective of all ranks aligns them, so the "
             "waits may be wrong",
             1);
    }
    return true;
}

static bool describe(void *state, struct trace *trace, struct error *error)
{
    struct reader *reader = state;
    const struct definitions *definitions = &reader->definitions;

    threads_describe(definitions, &reader->threads, trace);
    labels_name_states(&trace->labels);
    reader->meanings = (struct archive_meanings){
        .definitions = definitions,
        .regions = regions_interpret(definitions, trace->header.roles.count > 0, &trace->labels),
        .counters = counters_make(definitions, &trace->labels),
        .communicators = communicators_make(definitions),
    };

    size_t rank_count = trace->header.ranks.count;
    reader->clock_shifts = allocate(rank_count, sizeof *reader->clock_shifts);
    return !definitions->is_from_eztrace || rank_count == 1 ||
           align_clocks(reader, rank_count, error);
}

static uint64_t open_file_size(const struct reader *reader)
{
    const struct trace_range *range =
        vector_at(&reader->shares->ranges, reader->next_thread - reader->own.first);

    return range->bytes.end;
}

static bool open_thread(struct reader *reader, struct recorder *recorder)
{
    const struct archive_thread *thread = thread_at(reader, reader->next_thread);

    reader->thread_events = 0;
    events_begin_thread(&reader->events, &reader->meanings,
                        activity_make(recorder, thread->rank, thread->thread),
                        reader->clock_shifts[thread->rank], thread->is_stream);
    return archive_open_location(&reader->archive, thread->location,
                                 thread->is_stream ? reader->stream_callbacks : reader->callbacks,
                                 &reader->events, &reader->error);
}

static void close_thread(struct reader *reader)
{
    stream_events_end(&reader->events);
    events_end_thread(&reader->events, reader->archive.events_path, reader->source.warnings);
    archive_close_location(&reader->archive);
    reader->finished_size += open_file_size(reader);
    reader->next_thread++;
}

/* Reads on in the open thread or the next, and takes what it read off `*wanted`. */
static bool read_events(struct reader *reader, struct recorder *recorder, uint64_t *wanted)
{
    uint64_t read = 0;

    if ((reader->archive.events == NULL && !open_thread(reader, recorder)) ||
        !archive_read_events(&reader->archive, *wanted, &read, &reader->error)) {
        return false;
    }
    reader->thread_events += read;
    if (reader->events.fault != NULL) {
        return FAIL(&reader->error, "%s: at event %" PRIu64 ": %s", reader->archive.events_path,
                    reader->thread_events, reader->events.fault);
    }
    reader->progress.records += read;
    reader->progress.bytes =
        reader->finished_size +
        smaller(reader->thread_events * STORED_EVENT_SIZE, open_file_size(reader));
    if (read < *wanted) {
        close_thread(reader);
    }
    *wanted -= read;
    return true;
}

static struct read_progress read_round(void *state, struct recorder *recorder,
                                       struct round_limits limits)
{
    struct reader *reader = state;
    struct read_progress *progress = &reader->progress;
    uint64_t wanted = limits.size / RECORDED_EVENT_SIZE;

    progress->sequence += progress->status == READ_MORE;
    while (progress->status == READ_MORE && wanted > 0) {
        if (reader->next_thread == reader->own.end || progress->sequence > limits.last_wanted) {
            progress->status = READ_ENDED;
        } else if (!read_events(reader, recorder, &wanted)) {
            progress->status = READ_FAILED;
        }
    }
    return *progress;
}

static bool finish(void *state, struct trace *trace, struct error *error)
{
    struct reader *reader = state;
    struct archive_communicators *communicators = &reader->meanings.communicators;
    struct vector self_users = VECTOR_OF(uint32_t);

    *error = reader->error;
    error->order = reader->progress.sequence;
    if (!team_agree(reader->source.team, reader->progress.status != READ_FAILED, error)) {
        return false;
    }
    vector_append(&self_users, communicators->self_users.entries.items,
                  communicators->self_users.entries.count);
    team_gather(reader->source.team, &self_users);
    if (team_leads(reader->source.team)) {
        communicators_declare(communicators, &self_users, &trace->communicators);
    }
    vector_free(&self_users);
    return true;
}

const struct trace_format otf2_format = {
    .records_halves = true,
    .recognise = anchor_recognise,
    .create = create,
    .plan = plan,
    .describe = describe,
    .read_round = read_round,
    .finish = finish,
    .destroy = destroy,
};
