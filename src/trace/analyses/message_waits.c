#include "trace/analyses/message_waits.h"

#include "trace/records/mpi_values.h"

void message_waits_begin_rank(struct message_waits *waits, uint32_t rank)
{
    waits->rank = rank;
    waits->first_open_probe = waits->probe_count;
}

static void add_wait(struct message_waits *waits, const struct mpi_call *call,
                     const struct message_end *late)
{
    struct rank_and_call waiting = {waits->rank, waits->meanings->types[call->kind],
                                    (uint32_t)smaller(call->value, UINT32_MAX)};

    waits_add(&waits->streams->waits, waiting, late->partner,
              windows_measure(waits->windows, call->start, smaller(late->partner_time, call->end)));
}

/* What the call really waited for: a small MPI_Ssend too. */
static bool blocks_on(const struct message_waits *waits, const struct mpi_call *call,
                      const struct message_end *end)
{
    if (end->role != MESSAGE_SENT) {
        return end->role == MESSAGE_COMPLETED;
    }
    /* A send that returned before the receive was posted was buffered, whatever its size. */
    return end->partner_time <= call->end &&
           (call->value == CALL_SSEND ||
            (call_is_blocking_send(call->value) && end->size >= waits->eager_limit));
}

/* `posted` is the message that the receive takes, or NULL. */
static void close_probes(struct message_waits *waits, const struct message_end *posted)
{
    for (uint64_t i = waits->first_open_probe; posted != NULL && i < waits->probe_count; i++) {
        struct probe *probe = paged_array_at(&waits->streams->probes, i);

        if (posted->partner_time > probe->start && posted->partner_time <= probe->end) {
            struct mpi_call call = {.start = probe->start,
                                    .end = probe->end,
                                    .value = probe->value,
                                    .kind = KIND_MPI_POINT_TO_POINT};
            probe->message = posted->id;
            add_wait(waits, &call, posted);
        }
    }
    waits->first_open_probe = waits->probe_count;
}

void message_waits_take_call(struct message_waits *waits, const struct mpi_call *call,
                             struct record_span ends)
{
    const struct message_end *latest = NULL;
    const struct message_end *posted = NULL;

    for (size_t i = 0; i < ends.count; i++) {
        const struct message_end *end = (const struct message_end *)ends.records + i;

        if (end->partner_time > call->start && blocks_on(waits, call, end) &&
            (latest == NULL || end->partner_time > latest->partner_time ||
             (end->partner_time == latest->partner_time && end->partner < latest->partner))) {
            latest = end;
        }
        posted = posted == NULL && end->role == MESSAGE_POSTED ? end : posted;
    }
    if (UNLIKELY(message_waits_has_open_probes(waits)) &&
        (posted != NULL ||
         (call->kind == KIND_MPI_POINT_TO_POINT && call_is_receive(call->value)))) {
        close_probes(waits, posted);
    }
    if (latest != NULL) {
        add_wait(waits, call, latest);
    }
}

uint64_t message_waits_take_probe(struct message_waits *waits, const struct mpi_call *call)
{
    *(struct probe *)paged_array_at(&waits->streams->probes, waits->probe_count) =
        (struct probe){.start = call->start, .end = call->end, .value = (uint32_t)call->value};
    return waits->probe_count++;
}
