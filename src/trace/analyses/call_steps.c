/* Turns the MPI calls and messages of a rank's first thread into steps.
 *
 * A message's end belongs to the call whose span holds its time, and on a tie to the later call.
 * A completing call waits for the send. A blocking send of the eager limit or more waits for the
 * receive to be posted.
 */
#include "base/memory.h"
#include "trace/analyses/analysis.h"
#include "trace/analyses/message_waits.h"
#include "trace/records/mpi_values.h"

struct call_steps {
    const struct windows *windows;
    uint64_t eager_limit;
    struct step_streams *streams; /* NULL without the replay */
    struct message_waits waits;
    struct step_writer writer;

    struct vector ends; /* of struct message_end: those whose call has not been given yet */
    struct step_stream stream;
    uint64_t mpi_time;
    uint64_t unended_collectives; /* at most: an MPI_Waitall may have ended some */
    uint64_t unscoped_counts[UNSCOPED_CALL_COUNT];
    uint64_t latest_state_end;
};

static void *create(const struct analysis_setup *setup)
{
    struct call_steps *steps = allocate(1, sizeof *steps);

    steps->windows = setup->windows;
    steps->eager_limit = setup->eager_limit;
    steps->streams = setup->steps;
    steps->waits = (struct message_waits){.windows = setup->windows,
                                          .meanings = &setup->trace->meanings,
                                          .streams = setup->steps,
                                          .eager_limit = setup->eager_limit};
    steps->writer = step_writer_make(setup->steps != NULL ? setup->steps->spool : NULL);
    steps->ends = VECTOR_OF(struct message_end);
    return steps;
}

static void destroy(void *state)
{
    struct call_steps *steps = state;

    vector_free(&steps->ends);
    step_writer_free(&steps->writer);
    free(steps);
}

static void begin_thread(void *state, const struct place *place)
{
    struct call_steps *steps = state;

    if (steps->streams == NULL || place->thread > 0) {
        return;
    }
    message_waits_begin_rank(&steps->waits, place->rank);
    step_writer_begin(&steps->writer);
    steps->stream = (struct step_stream){.rank = place->rank};
    steps->mpi_time = 0;
    steps->unended_collectives = 0;
    memset(steps->unscoped_counts, 0, sizeof steps->unscoped_counts);
    steps->latest_state_end = 0;
}

static inline uint64_t compute_before(const struct call_steps *steps, uint64_t time)
{
    return windows_time_before(steps->windows, time) - steps->mpi_time;
}

static void drop_message(struct call_steps *steps, const struct message_end *end)
{
    struct notices *dropped = &steps->streams->dropped;
    uint32_t rank = steps->stream.rank;

    notices_post(dropped, rank, &(struct dropped_message){end->id, rank <= end->partner});
    notices_post(dropped, end->partner, &(struct dropped_message){end->id, end->partner < rank});
}

/* What all the steps of one call share. */
struct call_times {
    uint64_t compute;
    uint64_t start;
    bool is_analysed;
};

static inline struct call_times times_of(const struct call_steps *steps,
                                         const struct mpi_call *call)
{
    return (struct call_times){compute_before(steps, call->start), call->start,
                               windows_meet(steps->windows, call->start, call->end)};
}

static inline struct step *add_step(struct call_steps *steps, struct call_times times,
                                    enum step_kind kind)
{
    struct step *step = step_writer_extend(&steps->writer);

    *step = (struct step){.compute = times.compute,
                          .start = times.start,
                          .kind = (uint8_t)kind,
                          .flags = times.is_analysed ? WAITS : 0};
    return step;
}

/* Nothing waits for the posting of a small message. */
static inline void add_signal(struct call_steps *steps, struct call_times times,
                              const struct message_end *end)
{
    bool is_send = end->role == MESSAGE_SENT;

    if (is_send || (end->role == MESSAGE_POSTED && end->size >= steps->eager_limit)) {
        struct step *step = add_step(steps, times, STEP_SIGNAL);

        step->id = is_send ? id_of_send(end->id) : id_of_posting(end->id);
        step->target = end->partner;
    }
}

/* The receiver cannot know whether a large send blocks, so any takes the signal of the posting. */
static inline void add_await(struct call_steps *steps, const struct mpi_call *call,
                             struct call_times times, const struct message_end *end)
{
    bool is_send = end->role == MESSAGE_SENT;

    if (end->role == MESSAGE_COMPLETED || (is_send && end->size >= steps->eager_limit)) {
        struct step *step = add_step(steps, times, STEP_AWAIT);
        uint64_t lead = times.start - smaller(end->partner_time, times.start);

        step->id = is_send ? id_of_posting(end->id) : id_of_send(end->id);
        step->lead = (uint32_t)smaller(lead, UINT32_MAX);
        if (is_send && !call_is_blocking_send(call->value)) {
            step->flags = 0;
        }
    }
}

/* Returns whether the call completes a receive. */
static bool add_message_steps(struct call_steps *steps, const struct mpi_call *call,
                              struct record_span span)
{
    const struct message_end *ends = span.records;
    struct call_times times = times_of(steps, call);
    bool completes = false;

    for (size_t i = 0; i < span.count; i++) {
        add_signal(steps, times, &ends[i]);
    }
    for (size_t i = 0; i < span.count; i++) {
        add_await(steps, call, times, &ends[i]);
        completes |= ends[i].role == MESSAGE_COMPLETED;
    }
    return completes;
}

static void add_collective_step(struct call_steps *steps, const struct mpi_call *call,
                                enum step_kind kind)
{
    const struct call_details *details = &call->details;
    struct step *step = add_step(steps, times_of(steps, call), kind);
    bool has_sizes_of_root = (details->sends && call_is_scatter(call->value)) ||
                             (details->receives && call_is_gather(call->value));

    step->length = call->end - call->start;
    step->communicator = communicator_tag(details->communicator);
    step->call_value = (uint16_t)smaller(call->value, UINT16_MAX);
    step->flags |= (uint8_t)((details->is_root ? IS_FLAGGED_ROOT : 0) |
                             (has_sizes_of_root ? HAS_SIZES_OF_ROOT : 0) |
                             (details->has_communicator ? HAS_COMMUNICATOR : 0));
    steps->stream.has_collectives = true;
}

static void add_point_to_point_step(struct call_steps *steps, const struct mpi_call *call,
                                    bool completes)
{
    if (UNLIKELY(call->value == CALL_PROBE || call->value == CALL_MPROBE)) {
        struct step *step = add_step(steps, times_of(steps, call), STEP_PROBE);
        step->id = message_waits_take_probe(&steps->waits, call);
    } else if (steps->unended_collectives > 0 && !completes &&
               (call->value == CALL_WAIT || call->value == CALL_WAITALL)) {
        add_collective_step(steps, call, STEP_WAIT);
        steps->unended_collectives -= call->value == CALL_WAIT;
    }
}

static void add_call_steps(struct call_steps *steps, const struct mpi_call *call,
                           struct record_span ends)
{
    bool completes = ends.count > 0 && add_message_steps(steps, call, ends);

    if (message_waits_concern(&steps->waits, call, ends)) {
        message_waits_take_call(&steps->waits, call, ends);
    }
    if (call->is_resumed) {
        return;
    }
    if (call->kind == KIND_MPI_POINT_TO_POINT) {
        add_point_to_point_step(steps, call, completes);
    } else if (call->kind == KIND_MPI_COLLECTIVE && call_is_nonblocking_collective(call->value)) {
        add_collective_step(steps, call, STEP_BEGIN_COLLECTIVE);
        steps->unended_collectives++;
    } else if (call->kind == KIND_MPI_COLLECTIVE) {
        add_collective_step(steps, call, STEP_COLLECTIVE);
    } else if (call->kind == KIND_MPI_OTHER && call->value == CALL_INIT) {
        add_collective_step(steps, call, STEP_INITIALISE);
    } else if (call->kind != KIND_MPI_OTHER &&
               call_unscoped_place(call->value) < UNSCOPED_CALL_COUNT) {
        add_collective_step(steps, call, STEP_UNSCOPED);
        steps->unscoped_counts[call_unscoped_place(call->value)]++;
    }
}

/* Takes the waiting ends from `next` on that are not later than this call's. Returns the next. */
static inline const struct message_end *take_call(struct call_steps *steps,
                                                  const struct mpi_call *call,
                                                  uint64_t next_call_start,
                                                  const struct message_end *next)
{
    uint64_t limit = smaller(call->end + 1, next_call_start);

    for (; UNLIKELY(next->time < call->start); next++) {
        drop_message(steps, next);
    }

    const struct message_end *first = next;
    while (next->time < limit) {
        next++;
    }
    add_call_steps(steps, call, (struct record_span){first, (size_t)(next - first)});
    steps->mpi_time += windows_measure(steps->windows, call->start, call->end);
    return next;
}

/* Keeps only the ends that may belong to the latest call. */
static void keep_undecided(struct call_steps *steps, const struct mpi_call *latest, size_t next)
{
    struct message_end *ends = steps->ends.items;
    size_t kept = 0;

    if (next == 0 && latest != NULL && latest->is_open && steps->ends.count > 0 &&
        ends[0].time >= latest->start) {
        return; /* all stay, and a long call must not make every slice pass over them */
    }
    for (; next < steps->ends.count; next++) {
        if (latest != NULL && ends[next].time >= latest->start && ends[next].time <= latest->end) {
            ends[kept++] = ends[next];
        } else {
            drop_message(steps, &ends[next]);
        }
    }
    steps->ends.count = kept;
}

static void end_stream(struct call_steps *steps, const struct slice *slice)
{
    struct step_streams *streams = steps->streams;
    uint64_t end =
        slice->tracker->has_events ? slice->tracker->latest_event : steps->latest_state_end;

    step_writer_flush(&steps->writer);
    steps->stream.steps = steps->writer.written;
    steps->stream.message_waits = waits_save(&streams->waits, streams->spool);
    steps->stream.compute = compute_before(steps, end);
    vector_append(&streams->streams, &steps->stream, 1);

    for (uint32_t place = 0; place < UNSCOPED_CALL_COUNT; place++) {
        struct unscoped_count count = {steps->stream.rank, place, steps->unscoped_counts[place]};
        if (count.count > 0) {
            vector_append(&streams->unscoped_counts, &count, 1);
        }
    }
}

/* After them lies one that no call reaches. */
static void keep_replayed_ends(struct call_steps *steps, struct record_span span)
{
    const struct message_end *end = span.records;
    struct message_end *kept = vector_extend(&steps->ends, span.count + 1);

    for (size_t left = span.count; left > 0; left--, end++) {
        *kept = *end;
        kept += end->id != 0;
    }
    kept->time = UINT64_MAX;
    steps->ends.count = (size_t)(kept - (struct message_end *)steps->ends.items);
}

/* Returns how many of the waiting ends they took. */
static size_t take_calls(struct call_steps *steps, const struct slice *slice)
{
    const struct message_end *next = steps->ends.items;
    const struct mpi_call *calls = slice->calls;
    size_t count = slice->call_count;
    size_t opened = count + (slice->latest_call != NULL);

    for (size_t i = 0; i < count; i++) {
        const struct mpi_call *call = &calls[i];
        struct mpi_call closed;

        if (UNLIKELY(call->is_open)) {
            closed = *call;
            closed.end = larger(call->start, slice->tracker->latest_event);
            call = &closed;
        }
        next = take_call(steps, call, i + 1 < opened ? calls[i + 1].start : UINT64_MAX, next);
    }
    return (size_t)(next - (const struct message_end *)steps->ends.items);
}

static void visit_first_thread(struct call_steps *steps, const struct slice *slice)
{
    struct record_span states = slice->lanes[LANE_STATES];
    size_t opened = slice->call_count + (slice->latest_call != NULL);

    keep_replayed_ends(steps, slice->lanes[LANE_MESSAGES]);
    keep_undecided(steps, slice->latest_call, take_calls(steps, slice));

    steps->streams->has_calls |= opened > 0;
    if (states.count > 0) {
        steps->latest_state_end = ((const struct state *)states.records)[states.count - 1].end;
    }
    if (slice->is_last) {
        end_stream(steps, slice);
    }
}

static void visit(void *state, const struct slice *slice)
{
    struct call_steps *steps = state;

    if (steps->streams == NULL || !slice->place.is_in_application) {
        return;
    }
    if (slice->place.thread == 0) {
        visit_first_thread(steps, slice);
        return;
    }
    for (size_t i = 0; i < slice->call_count; i++) {
        steps->streams->has_calls_on_other_threads |= slice->calls[i].kind != KIND_MPI_OTHER;
    }
}

const struct analysis call_steps_analysis = {
    .create = create,
    .destroy = destroy,
    .begin_thread = begin_thread,
    .visit = visit,
};
