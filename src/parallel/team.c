#include "parallel/team.h"

#include <time.h>

#include "base/integers.h"
#include "base/memory.h"
#include "parallel/launch.h"

enum {
    PIECE_SIZE = 1 << 30,
    TAG_MESSAGE = 1,
    TAG_EXCHANGE = 2,
    NS_PER_S = 1000000000,
};

struct team {
    MPI_Comm communicator;
    int size;
    int worker;
    struct team_costs costs;
    uint64_t cpu_set_aside_ns; /* spent before the team was made, or in MPI's calls */
    uint64_t cpu_on_entry_ns;  /* this thread's, when it last entered MPI */
};

struct team_request {
    struct team *team;
    MPI_Request request;
};

static uint64_t read_clock_ns(clockid_t clock)
{
    struct timespec now = {0};

    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

/* These two go around every call of MPI that can wait. */
static void enter_mpi(struct team *team)
{
    team->cpu_on_entry_ns = read_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static void leave_mpi(struct team *team)
{
    team->cpu_set_aside_ns += read_clock_ns(CLOCK_THREAD_CPUTIME_ID) - team->cpu_on_entry_ns;
}

struct team *team_create(MPI_Comm communicator)
{
    struct team *team = allocate(1, sizeof *team);

    MPI_Comm_dup(communicator, &team->communicator);
    MPI_Comm_set_errhandler(team->communicator, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_size(team->communicator, &team->size);
    MPI_Comm_rank(team->communicator, &team->worker);
    team->cpu_set_aside_ns = read_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    return team;
}

void team_destroy(struct team *team)
{
    if (team != NULL) {
        MPI_Comm_free(&team->communicator);
        free(team);
    }
}

int team_size(const struct team *team)
{
    return team->size;
}

int team_worker(const struct team *team)
{
    return team->worker;
}

bool team_leads(const struct team *team)
{
    return team->worker == 0;
}

struct team *team_split(struct team *team, bool is_member)
{
    MPI_Comm members = MPI_COMM_NULL;

    team->costs.meetings++;
    enter_mpi(team);
    MPI_Comm_split(team->communicator, is_member ? 0 : MPI_UNDEFINED, 0, &members);
    leave_mpi(team);
    if (!is_member) {
        return NULL;
    }

    struct team *part = allocate(1, sizeof *part);
    part->communicator = members;
    MPI_Comm_size(members, &part->size);
    MPI_Comm_rank(members, &part->worker);
    return part;
}

void team_rejoin(struct team *team, struct team *part)
{
    if (part != NULL) {
        team->costs.bytes_sent += part->costs.bytes_sent;
        team->costs.messages_sent += part->costs.messages_sent;
        team->costs.meetings += part->costs.meetings;
        team->cpu_set_aside_ns += part->cpu_set_aside_ns;
        team_destroy(part);
    }
}

int team_count_on_node(struct team *team)
{
    MPI_Comm node = MPI_COMM_NULL;
    int count = 0;

    team->costs.meetings++;
    enter_mpi(team);
    MPI_Comm_split_type(team->communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &count);
    MPI_Comm_free(&node);
    leave_mpi(team);
    return count;
}

struct team_costs team_costs(const struct team *team)
{
    struct team_costs costs = team->costs;

    costs.cpu_ns = read_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - team->cpu_set_aside_ns;
    return costs;
}

/* How many of the bytes after `done` go into the next piece. */
static int next_piece(size_t size, size_t done)
{
    return done < size ? (int)smaller(size - done, PIECE_SIZE) : 0;
}

void team_combine(struct team *team, enum team_operation operation, uint64_t *values, size_t count)
{
    MPI_Op operations[] = {
        [TEAM_SUM] = MPI_SUM, [TEAM_MIN] = MPI_MIN, [TEAM_MAX] = MPI_MAX, [TEAM_OR] = MPI_BOR};

    /* Some MPI libraries compare unsigned integers as signed. Flipping the top bit maps the one
     * order onto the other, and then signed comparison is what is asked for.
     */
    bool compares = operation == TEAM_MIN || operation == TEAM_MAX;
    uint64_t flip = compares ? (uint64_t)1 << 63 : 0;
    MPI_Datatype type = compares ? MPI_INT64_T : MPI_UINT64_T;

    for (size_t i = 0; i < count; i++) {
        values[i] ^= flip;
    }
    team->costs.meetings++;
    enter_mpi(team);
    for (size_t done = 0; done < count; done += PIECE_SIZE) {
        MPI_Allreduce(MPI_IN_PLACE, values + done, next_piece(count, done), type,
                      operations[operation], team->communicator);
    }
    leave_mpi(team);
    for (size_t i = 0; i < count; i++) {
        values[i] ^= flip;
    }
}

uint64_t team_combine_one(struct team *team, enum team_operation operation, uint64_t value)
{
    team_combine(team, operation, &value, 1);
    return value;
}

static void broadcast_bytes(struct team *team, int source, void *bytes, size_t size)
{
    enter_mpi(team);
    for (size_t done = 0; done < size; done += PIECE_SIZE) {
        MPI_Bcast((char *)bytes + done, next_piece(size, done), MPI_BYTE, source,
                  team->communicator);
    }
    leave_mpi(team);
}

bool team_agree(struct team *team, bool ok, struct error *error)
{
    uint64_t order = ok ? UINT64_MAX : smaller(error->order, UINT64_MAX - 1);
    uint64_t earliest = team_combine_one(team, TEAM_MIN, order);

    if (earliest == UINT64_MAX) {
        return true;
    }

    int candidate = order == earliest ? team->worker : team->size;
    int reporter = (int)team_combine_one(team, TEAM_MIN, (uint64_t)candidate);
    broadcast_bytes(team, reporter, error, sizeof *error);
    return false;
}

void team_broadcast(struct team *team, struct vector *vector)
{
    uint64_t count = vector->count;

    team->costs.meetings++;
    broadcast_bytes(team, 0, &count, sizeof count);
    vector_reserve(vector, count);
    vector->count = count;
    broadcast_bytes(team, 0, vector->items, count * vector->item_size);
}

/* A message is a run of full pieces and one that is shorter, perhaps empty. */
void team_send(struct team *team, int target, const void *bytes, size_t size)
{
    enter_mpi(team);
    for (size_t done = 0; done <= size; done += PIECE_SIZE) {
        MPI_Send(size > 0 ? (const char *)bytes + done : NULL, next_piece(size, done), MPI_BYTE,
                 target, TAG_MESSAGE, team->communicator);
    }
    leave_mpi(team);
    team->costs.bytes_sent += size;
    team->costs.messages_sent++;
}

void team_receive(struct team *team, int source, struct vector *vector)
{
    size_t filled = vector->count * vector->item_size;
    int piece = PIECE_SIZE;

    enter_mpi(team);
    while (piece == PIECE_SIZE) {
        MPI_Status status;
        MPI_Probe(source, TAG_MESSAGE, team->communicator, &status);
        MPI_Get_count(&status, MPI_BYTE, &piece);
        vector_reserve(vector, (filled + (size_t)piece) / vector->item_size + 1);
        MPI_Recv((char *)vector->items + filled, piece, MPI_BYTE, source, TAG_MESSAGE,
                 team->communicator, MPI_STATUS_IGNORE);
        filled += (size_t)piece;
    }
    leave_mpi(team);
    vector->count = filled / vector->item_size;
}

struct team_request *team_start_send(struct team *team, int target, const void *bytes, size_t size)
{
    struct team_request *request = allocate(1, sizeof *request);

    request->team = team;
    enter_mpi(team);
    MPI_Isend(bytes, (int)size, MPI_BYTE, target, TAG_MESSAGE, team->communicator,
              &request->request);
    leave_mpi(team);
    team->costs.bytes_sent += size;
    team->costs.messages_sent++;
    return request;
}

bool team_is_sent(struct team_request *request)
{
    int has_left = 1;

    if (request != NULL) {
        enter_mpi(request->team);
        MPI_Test(&request->request, &has_left, MPI_STATUS_IGNORE);
        leave_mpi(request->team);
    }
    return has_left != 0;
}

void team_await(struct team_request *request)
{
    if (request != NULL) {
        int index = 0;

        enter_mpi(request->team);
        MPI_Waitany(1, &request->request, &index, MPI_STATUS_IGNORE);
        leave_mpi(request->team);
        free(request);
    }
}

/* Up a binomial tree, so that worker 0 hears from log2(size) others and not from all. */
void team_gather(struct team *team, struct vector *vector)
{
    size_t own_count = vector->count;

    team->costs.meetings++;
    for (int step = 1; step < team->size; step *= 2) {
        if (team->worker & step) {
            team_send(team, team->worker - step, vector->items, vector->count * vector->item_size);
            vector->count = own_count;
            return;
        }
        if (team->worker + step < team->size) {
            team_receive(team, team->worker + step, vector);
        }
    }
}

void team_gather_all(struct team *team, struct vector *vector)
{
    team_gather(team, vector);
    team_broadcast(team, vector);
}

static void swap_pieces(struct team *team, int target, struct span outgoing, int source, char *room,
                        size_t room_size)
{
    if (outgoing.size == 0 && room_size == 0) {
        return;
    }

    enter_mpi(team);
    for (size_t done = 0; done < outgoing.size || done < room_size; done += PIECE_SIZE) {
        int sent = next_piece(outgoing.size, done);
        int received = next_piece(room_size, done);
        MPI_Sendrecv(sent > 0 ? (const char *)outgoing.bytes + done : NULL, sent, MPI_BYTE,
                     sent > 0 ? target : MPI_PROC_NULL, TAG_EXCHANGE,
                     received > 0 ? room + done : NULL, received, MPI_BYTE,
                     received > 0 ? source : MPI_PROC_NULL, TAG_EXCHANGE, team->communicator,
                     MPI_STATUS_IGNORE);
    }
    leave_mpi(team);
    team->costs.bytes_sent += outgoing.size;
    team->costs.messages_sent += outgoing.size > 0;
}

uint64_t team_exchange(struct team *team, const struct span *outgoing, team_receiver *receive,
                       void *context)
{
    uint64_t *sizes = allocate((size_t)team->size, sizeof *sizes);
    struct span own = outgoing[team->worker];
    uint64_t received = 0;

    if (own.size > 0) {
        memcpy(receive(context, team->worker, own.size), own.bytes, own.size);
    }
    for (int worker = 0; worker < team->size; worker++) {
        sizes[worker] = outgoing[worker].size;
    }
    team->costs.meetings++;
    enter_mpi(team);
    MPI_Alltoall(MPI_IN_PLACE, 1, MPI_UINT64_T, sizes, 1, MPI_UINT64_T, team->communicator);
    leave_mpi(team);

    for (int step = 1; step < team->size; step++) {
        int target = (team->worker + step) % team->size;
        int source = (team->worker + team->size - step) % team->size;
        char *room = sizes[source] > 0 ? receive(context, source, sizes[source]) : NULL;
        swap_pieces(team, target, outgoing[target], source, room, sizes[source]);
        received += sizes[source];
    }
    free(sizes);
    return received;
}
