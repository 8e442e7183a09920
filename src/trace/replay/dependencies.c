#include "trace/replay/dependencies.h"

#include <inttypes.h>

#include "trace/replay/ids.h"

enum {
    BEGUN_DIVISOR = 32
};

/* A rank's part in an operation. */
struct participation {
    uint64_t turn;
    struct arrival awaited; /* under MPI's own rules */
    uint64_t last_entry;    /* of all members */
    uint32_t group;
    bool is_trusted;
};

struct settler {
    struct dependency_inputs in;
    struct script *script;
    struct unmatched_calls *unmatched;
    uint64_t ordered_count;

    uint32_t rank;
    uint64_t stretch_start; /* as measured: no rank has left the stretch before until then */

    /* Non-blocking collectives that have not ended, the oldest first. */
    struct paged_array begun;
    uint64_t first_begun;
    uint64_t begun_end;
};

/* `cause` is the call's step from the analysis. */
static inline void add_step(struct settler *settler, const struct step *cause, struct step step)
{
    *step_writer_extend(&settler->script->writer) = (struct step){
        .compute = cause->compute,
        .start = cause->start,
        .id = step.id,
        .target = step.target,
        .kind = step.kind,
        .flags = step.flags,
    };
}

static inline bool is_dropped(const struct settler *settler, uint64_t message)
{
    return settler->in.dropped->count > 0 && flights_slot_of(settler->in.dropped, message)->id != 0;
}

/* A signal from an earlier stretch delays nothing, and to wait for it would chain the stretches. */
static inline void settle_message(struct settler *settler, const struct step *step)
{
    if (is_dropped(settler, message_of_id(step->id))) {
        return;
    }

    struct step *settled = step_writer_extend(&settler->script->writer);
    *settled = *step;
    if (step->kind == STEP_AWAIT) {
        bool is_past = step->lead > 0 && step->start - step->lead < settler->stretch_start;
        settled->flags = is_past ? 0 : step->flags;
        settled->count = 1;
    }
}

/* The probe takes the signal of the send, and puts one back for the receive. */
static void settle_probe(struct settler *settler, const struct step *step)
{
    const struct probe *probe = paged_array_at(&settler->in.streams->probes, step->id);
    uint64_t id = id_of_send(probe->message);

    if (probe->message != 0 && (step->flags & WAITS) && !is_dropped(settler, probe->message)) {
        add_step(settler, step,
                 (struct step){.kind = STEP_AWAIT, .id = id, .count = 1, .flags = WAITS});
        add_step(settler, step,
                 (struct step){.kind = STEP_SIGNAL, .id = id, .target = settler->rank});
    }
}

static enum event_kind kind_of_call(const struct step *step)
{
    switch (step->kind) {
    case STEP_WAIT:
        return KIND_MPI_POINT_TO_POINT;
    case STEP_INITIALISE:
        return KIND_MPI_OTHER;
    case STEP_UNSCOPED:
        return step->call_value == CALL_WIN_FENCE ? KIND_MPI_ONE_SIDED : KIND_MPI_IO;
    default:
        return KIND_MPI_COLLECTIVE;
    }
}

static void add_wait(struct settler *settler, const struct step *step, struct arrival late)
{
    if (late.is_known && late.time > step->start) {
        struct rank_and_call call = {
            settler->rank, settler->in.trace->meanings.types[kind_of_call(step)], step->call_value};
        uint64_t end = smaller(late.time, step->start + step->length);

        waits_add(&settler->in.streams->waits, call, late.rank,
                  windows_measure(settler->in.windows, step->start, end));
    }
}

/* `operation` is NULL if the rank is no member. */
static void note_fault(struct settler *settler, const struct step *step, uint32_t group,
                       const struct operation *operation)
{
    struct error *fault = &settler->unmatched->fault;
    uint32_t size = settler->in.collectives->groups->all[group].size;

    if (settler->unmatched->has_fault && fault->order <= step->start) {
        return;
    }
    if (operation == NULL) {
        error_set(fault,
                  "rank %" PRIu32 " uses communicator %" PRIu32
                  ", but the trace does not list it as a member",
                  settler->rank, step->communicator);
    } else if (group == GROUP_OF_NAMELESS) {
        error_set(fault,
                  "the collective of rank %" PRIu32 " at %" PRIu64
                  " ns names no communicator, and is not one of all ranks",
                  settler->rank, step->start);
    } else if (operation->call_value != step->call_value) {
        error_set(fault,
                  "ranks %" PRIu32 " and %" PRIu32 " make different collective calls at the same "
                  "turn on communicator %" PRIu32 ", as when a cut splits one",
                  settler->rank, operation->latest.rank, step->communicator);
    } else if (operation->entered < size) {
        error_set(fault,
                  "%" PRIu32 " of %" PRIu32 " ranks never enter the collective that rank %" PRIu32
                  " enters at %" PRIu64 " ns, as when a cut splits one",
                  size - operation->entered, size, settler->rank, step->start);
    } else {
        return; /* the member whose call differs says so */
    }
    settler->unmatched->has_fault = true;
    fault->order = step->start;
}

static void add_signal(struct settler *settler, const struct step *step, struct signal_address to)
{
    if (to.id != 0) {
        add_step(settler, step,
                 (struct step){.kind = STEP_SIGNAL, .id = to.id, .target = (uint32_t)to.rank});
    }
}

static void add_link_of_chain(struct settler *settler, const struct step *step,
                              const struct ordered_answer *answer)
{
    add_signal(settler, step, answer->told_of_entry);
    if (answer->awaited_signals > 0) {
        add_step(settler, step,
                 (struct step){.kind = STEP_AWAIT,
                               .id = answer->id,
                               .count = (uint32_t)answer->awaited_signals,
                               .flags = WAITS});
    }
    add_signal(settler, step, answer->told_of_end);
}

ALWAYS_INLINE struct participation enter_operation(struct settler *settler, const struct step *step,
                                                   uint32_t group, uint64_t turn)
{
    struct collectives *collectives = settler->in.collectives;
    const struct operation *operation = collectives_operation(collectives, group, turn);
    const struct ordered_answer *answer =
        step_is_ordered(step) ? paged_array_at(&collectives->answers, settler->ordered_count++)
                              : NULL;
    bool is_blocking = step->kind != STEP_BEGIN_COLLECTIVE;
    struct participation participation = {
        .turn = turn,
        .awaited = answer != NULL
                       ? answer->late
                       : operation_awaited(operation, settler->rank, step->flags & IS_FLAGGED_ROOT),
        .last_entry = operation->latest.time,
        .group = group,
        .is_trusted = turn < collectives->series[group].trusted_turns,
    };

    if (!participation.is_trusted && !collectives_is_sound(collectives, group, operation)) {
        note_fault(settler, step, group, operation);
    }
    if (answer != NULL && step->kind == STEP_UNSCOPED && !operation_overlaps(operation)) {
        add_link_of_chain(settler, step, answer);
    } else {
        uint8_t flags = (is_blocking ? LEAVES : 0) | (step_waits_at_entry(step) ? WAITS : 0);
        add_step(
            settler, step,
            (struct step){.kind = STEP_ENTER, .id = id_of_operation(group, turn), .flags = flags});
    }
    if (operation->ends_stretch) {
        script_end_stretch(settler->script, step);
        settler->stretch_start = operation->earliest_end;
    }
    return participation;
}

static void settle_collective(struct settler *settler, const struct step *step)
{
    struct membership *member =
        rank_groups_membership(settler->in.collectives->groups, settler->rank, step);
    struct participation participation = {0};

    if (member != NULL) {
        participation = enter_operation(settler, step, member->key.group, member->turns++);
    } else if (step->kind == STEP_UNSCOPED) {
        return; /* the ranks make it unequally often */
    } else {
        note_fault(settler, step, GROUP_OF_INIT, NULL);
    }

    settler->unmatched->count += !participation.is_trusted;
    if (step->kind == STEP_BEGIN_COLLECTIVE) {
        *(struct participation *)paged_array_at(&settler->begun, settler->begun_end++) =
            participation;
    } else if (participation.is_trusted) {
        add_wait(settler, step, participation.awaited);
    }
}

/* The trace does not say which call completes a non-blocking collective. MPI_Wait takes the oldest,
 * and MPI_Waitall as many as could have ended by then.
 */
static void settle_wait(struct settler *settler, const struct step *step)
{
    struct arrival late = {0};

    for (bool takes_more = true; takes_more && settler->first_begun < settler->begun_end;) {
        const struct participation *oldest = paged_array_at(&settler->begun, settler->first_begun);

        takes_more = step->call_value == CALL_WAITALL;
        if (takes_more && oldest->last_entry > step->start + step->length) {
            break;
        }
        if (oldest->is_trusted && oldest->awaited.is_known) {
            late = later_arrival(late, oldest->awaited);
        }
        add_step(settler, step,
                 (struct step){.kind = STEP_LEAVE,
                               .id = id_of_operation(oldest->group, oldest->turn),
                               .flags = step->flags & WAITS});
        settler->first_begun++;
    }
    if (settler->first_begun == settler->begun_end) {
        settler->first_begun = settler->begun_end = 0;
    }
    add_wait(settler, step, late);
}

static void settle_stream(struct settler *settler, struct step_reader *reader)
{
    for (size_t count = step_reader_next(reader); count > 0; count = step_reader_next(reader)) {
        for (const struct step *step = reader->steps; step < reader->steps + count; step++) {
            if (step->kind == STEP_SIGNAL || step->kind == STEP_AWAIT) {
                settle_message(settler, step);
            } else if (step_enters_operation(step)) {
                settle_collective(settler, step);
            } else if (step->kind == STEP_WAIT) {
                settle_wait(settler, step);
            } else if (step->kind == STEP_PROBE) {
                settle_probe(settler, step);
            }
        }
    }
}

void dependencies_settle(const struct dependency_inputs *inputs, struct outbox *outbox,
                         struct script *script, struct unmatched_calls *unmatched)
{
    struct step_streams *streams = inputs->streams;
    struct step_reader *reader = step_reader_create(streams->spool);
    struct settler settler = {
        .in = *inputs,
        .script = script,
        .unmatched = unmatched,
        .begun = paged_array_make(streams->storage, BEGUN_DIVISOR, sizeof(struct participation)),
    };

    for (size_t i = 0; i < streams->streams.count; i++) {
        const struct step_stream *stream = vector_at(&streams->streams, i);

        settler.rank = stream->rank;
        settler.stretch_start = 0;
        settler.first_begun = settler.begun_end = 0;
        reader->unread = stream->steps;

        waits_restore(&streams->waits, streams->spool, stream->message_waits);
        script_begin_rank(script, stream->rank);
        settle_stream(&settler, reader);
        script_end_rank(script, stream->compute);
        waits_post(&streams->waits, &inputs->trace->labels, outbox);
    }
    paged_array_free(&settler.begun);
    step_reader_destroy(reader);
}
