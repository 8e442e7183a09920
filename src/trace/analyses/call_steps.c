/* Turns the MPI calls and messages of a rank's first thread into steps for the replay, and
 * measures its waits for messages.
 *
 * A message's end belongs to the call whose span holds its time, and on a tie to the later call.
 * A completing call waits for the send. A blocking send of the eager limit or more waits for the
 * receive to be posted.
 */
#include "base/memory.h"
#include "trace/analyses/analysis.h"
#include "trace/records/mpi_values.h"

struct call_steps {
    const struct windows *windows;
    const struct meanings *meanings;
    uint64_t eager_limit;
    struct step_streams *streams; /* NULL without the replay */

    struct vector ends; /* of struct message_end: those whose call has not been given yet */
    uint32_t rank;
    struct step_stream stream;
    struct step block[BLOCK_STEPS];
    size_t block_count;
    struct vector packed;
    uint64_t mpi_time;
    uint64_t unended_collectives;
    uint64_t latest_state_end;
};

static void *create(const struct analysis_setup *setup)
{
    struct call_steps *steps = allocate(1, sizeof *steps);

    steps->windows = setup->windows;
    steps->meanings = &setup->trace->meanings;
    steps->eager_limit = setup->eager_limit;
    steps->streams = setup->steps;
    steps->ends = VECTOR_OF(struct message_end);
    steps->packed = VECTOR_OF(char);
    return steps;
}

static void destroy(void *state)
{
    struct call_steps *steps = state;

    vector_free(&steps->ends);
    vector_free(&steps->packed);
    free(steps);
}

static void begin_thread(void *state, const struct place *place)
{
    struct call_steps *steps = state;

    steps->rank = place->rank;
    steps->stream = (struct step_stream){0};
    steps->mpi_time = 0;
    steps->unended_collectives = 0;
    steps->latest_state_end = 0;
}

static void pack_block(struct call_steps *steps)
{
    steps->packed.count = 0;
    blocks_pack(&STEP_LAYOUT, steps->block, steps->block_count, &steps->packed);
    spool_append(steps->streams->spool, steps->packed.items, steps->packed.count);
    steps->stream.steps.size += steps->packed.count;
    steps->stream.steps.count += steps->block_count;
    steps->block_count = 0;
}

static inline void add_step(struct call_steps *steps, struct step step)
{
    if (UNLIKELY(steps->block_count == BLOCK_STEPS)) {
        pack_block(steps);
    }
    steps->block[steps->block_count++] = step;
}

static inline uint64_t compute_before(const struct call_steps *steps, uint64_t time)
{
    return windows_time_before(steps->windows, time) - steps->mpi_time;
}

static void drop_message(struct call_steps *steps, const struct message_end *end)
{
    struct step_streams *streams = steps->streams;

    if (streams->dropped.count <= streams->most_dropped) {
        *(uint64_t *)vector_extend(&streams->dropped, 1) = end->id;
    }
}

/* What the call really waited for: a small MPI_Ssend too, and MPI_Start never. */
static bool blocks_on(const struct call_steps *steps, const struct mpi_call *call,
                      const struct message_end *end)
{
    if (end->role != MESSAGE_SENT) {
        return end->role == MESSAGE_COMPLETED;
    }
    /* A send that returned before the receive was posted was buffered, whatever its size. */
    return end->partner_time <= call->end &&
           (call->value == CALL_SSEND ||
            (call_is_blocking_send(call->value) && end->size >= steps->eager_limit));
}

static void add_measured_wait(struct call_steps *steps, const struct mpi_call *call,
                              struct record_span span)
{
    const struct message_end *ends = span.records;
    const struct message_end *latest = NULL;

    for (const struct message_end *end = ends; end < ends + span.count; end++) {
        if (end->partner_time > call->start && blocks_on(steps, call, end) &&
            (latest == NULL || end->partner_time > latest->partner_time ||
             (end->partner_time == latest->partner_time && end->partner < latest->partner))) {
            latest = end;
        }
    }
    if (latest != NULL && latest->partner != steps->rank) {
        struct waiting_call waiting = {steps->rank, steps->meanings->types[call->kind],
                                       (uint32_t)smaller(call->value, UINT32_MAX)};
        uint64_t waited =
            windows_measure(steps->windows, call->start, smaller(latest->partner_time, call->end));
        waits_add(&steps->streams->message_waits, waiting, latest->partner, waited);
    }
}

/* 0 for the posting of a small message, which nothing waits for: its completion stands in. */
static inline unsigned flags_of_end(const struct call_steps *steps, const struct mpi_call *call,
                                    const struct message_end *end)
{
    bool is_large = end->size >= steps->eager_limit;

    if (end->role == MESSAGE_POSTED) {
        return is_large ? IS_READY : 0;
    }
    if (end->role == MESSAGE_COMPLETED) {
        return AWAITS | ENDS_SIDE | (is_large ? 0 : IS_READY);
    }

    bool blocks = call_is_blocking_send(call->value) || call->value == CALL_START ||
                  call->value == CALL_STARTALL;
    return IS_READY | ENDS_SIDE | (is_large && blocks ? AWAITS : 0);
}

/* A receive that is posted and completed in one call usually ends it, and takes one step. Returns
 * whether the call completes a receive.
 */
static bool add_message_steps(struct call_steps *steps, const struct mpi_call *call,
                              struct record_span span)
{
    const struct message_end *ends = span.records;
    const struct message_end *last = &ends[span.count - 1];
    unsigned allowed =
        windows_meet(steps->windows, call->start, call->end) ? ~0U : ~(unsigned)AWAITS;
    unsigned last_flags = 0;
    struct step step = {.compute = compute_before(steps, call->start), .start = call->start};
    bool has_steps = false;
    bool completes = false;

    for (const struct message_end *end = ends; end <= last; end++) {
        unsigned flags = flags_of_end(steps, call, end) | (end == last ? last_flags : 0);

        if (end->role == MESSAGE_POSTED && last->role == MESSAGE_COMPLETED && end->id == last->id) {
            last_flags = flags;
        } else if (flags != 0) {
            step.message = end->id;
            step.kind = end->role == MESSAGE_SENT ? STEP_SENDER : STEP_RECEIVER;
            step.flags = (uint8_t)(flags & allowed);
            add_step(steps, step);
            has_steps = true;
        }
        completes |= end->role == MESSAGE_COMPLETED;
    }
    if (has_steps) {
        steps->block[steps->block_count - 1].flags |= ENDS_CALL;
    }
    return completes;
}

static void add_collective_step(struct call_steps *steps, const struct mpi_call *call,
                                enum step_kind kind)
{
    unsigned flags = (call->details.is_root ? IS_ROOT : 0) |
                     (call->details.has_communicator ? HAS_COMMUNICATOR : 0) |
                     (windows_meet(steps->windows, call->start, call->end) ? IS_ANALYSED : 0);
    struct step step = {
        .compute = compute_before(steps, call->start),
        .start = call->start,
        .length = call->end - call->start,
        .communicator = communicator_tag(call->details.communicator),
        .kind = (uint8_t)kind,
        .flags = (uint8_t)flags,
        .call_value = (uint16_t)smaller(call->value, UINT16_MAX),
    };

    add_step(steps, step);
}

static void add_call_steps(struct call_steps *steps, const struct mpi_call *call,
                           struct record_span ends)
{
    bool completes = false;

    if (ends.count > 0) {
        completes = add_message_steps(steps, call, ends);
        add_measured_wait(steps, call, ends);
    }
    if (call->is_resumed) {
        return;
    }
    if (call->kind == KIND_MPI_COLLECTIVE && call_is_nonblocking_collective(call->value)) {
        add_collective_step(steps, call, STEP_BEGIN_COLLECTIVE);
        steps->unended_collectives++;
    } else if (call->kind == KIND_MPI_COLLECTIVE) {
        add_collective_step(steps, call, STEP_COLLECTIVE);
    } else if (call->kind == KIND_MPI_OTHER && call->value == CALL_INIT) {
        add_collective_step(steps, call, STEP_INITIALISE);
    } else if (call->kind == KIND_MPI_POINT_TO_POINT && call->value == CALL_WAIT && !completes &&
               steps->unended_collectives > 0) {
        add_collective_step(steps, call, STEP_END_COLLECTIVE);
        steps->unended_collectives--;
        steps->stream.ended_collectives++;
    }
}

/* Takes the waiting ends from `next` on that are not later than this call's. Returns the next. */
static size_t take_call(struct call_steps *steps, struct mpi_call call, uint64_t next_call_start,
                        size_t next)
{
    const struct message_end *ends = steps->ends.items;

    for (; next < steps->ends.count && ends[next].time < call.start; next++) {
        drop_message(steps, &ends[next]);
    }

    size_t first = next;
    while (next < steps->ends.count && ends[next].time <= call.end &&
           ends[next].time < next_call_start) {
        next++;
    }
    add_call_steps(steps, &call, (struct record_span){ends + first, next - first});
    steps->mpi_time += windows_measure(steps->windows, call.start, call.end);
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

    pack_block(steps);
    steps->stream.rank = steps->rank;
    steps->stream.steps.offset = spool_size(streams->spool) - steps->stream.steps.size;
    steps->stream.compute = compute_before(steps, end);
    vector_append(&streams->streams, &steps->stream, 1);
}

static void visit_first_thread(struct call_steps *steps, const struct slice *slice)
{
    const struct message_end *ends = slice->lanes[LANE_MESSAGES].records;
    struct record_span states = slice->lanes[LANE_STATES];
    size_t opened = slice->call_count + (slice->latest_call != NULL);
    size_t next = 0;

    vector_reserve(&steps->ends, steps->ends.count + slice->lanes[LANE_MESSAGES].count);
    for (size_t i = 0; i < slice->lanes[LANE_MESSAGES].count; i++) {
        if (ends[i].id != 0) {
            *(struct message_end *)vector_extend(&steps->ends, 1) = ends[i];
        }
    }
    for (size_t i = 0; i < slice->call_count; i++) {
        struct mpi_call call = slice->calls[i];
        call.end = call.is_open ? larger(call.start, slice->tracker->latest_event) : call.end;
        next =
            take_call(steps, call, i + 1 < opened ? slice->calls[i + 1].start : UINT64_MAX, next);
    }
    keep_undecided(steps, slice->latest_call, next);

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

static bool pack_trace(void *state, struct vector *bytes)
{
    struct call_steps *steps = state;

    if (steps->streams != NULL) {
        waits_pack(&steps->streams->message_waits, bytes);
    }
    return false;
}

static void merge_trace(void *state, struct unpacker *bytes)
{
    struct call_steps *steps = state;

    if (steps->streams != NULL) {
        waits_merge(&steps->streams->message_waits, bytes);
    }
}

const struct analysis call_steps_analysis = {
    .create = create,
    .destroy = destroy,
    .begin_thread = begin_thread,
    .visit = visit,
    .trace = {pack_trace, merge_trace},
};
