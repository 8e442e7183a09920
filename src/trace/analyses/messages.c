/* The message matrix, /messages. It is sparse: only pairs that talk get a row.
 *
 * Tracers also draw arrows within a rank, from where a task is created to where it runs. No tag
 * tells them from what a rank sends to itself, but they start outside every MPI call.
 */
#include "base/memory.h"
#include "trace/analyses/analysis.h"

struct traffic {
    uint64_t receiver;
    uint64_t count;
    uint64_t size;
};

struct messages {
    const struct windows *windows;
    struct analysis_output output;

    struct map of_rank;
    uint64_t link_count; /* of the thread */
    uint64_t first_link_time;
    struct table rows;
};

static void *create(const struct analysis_setup *setup)
{
    struct messages *messages = allocate(1, sizeof *messages);

    messages->windows = setup->windows;
    messages->output = setup->output;
    messages->of_rank = MAP_OF(struct traffic, uint64_t);
    messages->rows = table_make(&messages_table);
    return messages;
}

static void destroy(void *state)
{
    struct messages *messages = state;

    map_free(&messages->of_rank);
    table_free(&messages->rows);
    free(messages);
}

static inline void add_traffic(struct messages *messages, struct traffic more)
{
    struct traffic *traffic = MAP_ENTER(&messages->of_rank, &more.receiver);

    traffic->count += more.count;
    traffic->size = saturating_add(traffic->size, more.size);
}

/* `*next` is the first of the slice's calls that may hold `time`, which must not fall. */
static bool is_in_call(const struct slice *slice, size_t *next, uint64_t time)
{
    while (*next < slice->call_count && slice->calls[*next].end < time) {
        ++*next;
    }

    const struct mpi_call *call =
        *next < slice->call_count ? &slice->calls[*next] : slice->latest_call;
    return call != NULL && call->start <= time && time <= call->end;
}

static void visit(void *state, const struct slice *slice)
{
    struct messages *messages = state;
    const struct message_end *ends = slice->lanes[LANE_MESSAGES].records;
    size_t next_call = 0;

    for (size_t i = 0; i < slice->lanes[LANE_MESSAGES].count; i++) {
        if (ends[i].role != MESSAGE_SENT || !windows_hold(messages->windows, ends[i].time)) {
            continue;
        }
        if (ends[i].partner != slice->place.rank || is_in_call(slice, &next_call, ends[i].time)) {
            add_traffic(messages, (struct traffic){ends[i].partner, 1, ends[i].size});
        } else if (messages->link_count++ == 0) {
            messages->first_link_time = ends[i].time;
        }
    }
}

static void end_thread(void *state, const struct place *place, struct thread_summary *summary)
{
    struct messages *messages = state;

    (void)summary;
    output_warn(messages->output, place, "task_link",
                "an arrow within a rank that starts in no MPI call, such as a task's, is not "
                "counted as a message",
                messages->link_count, messages->first_link_time);
    messages->link_count = 0;
}

static bool pack_rank(void *state, struct vector *bytes)
{
    pack_items(bytes, &((struct messages *)state)->of_rank.entries);
    return false;
}

static void merge_rank(void *state, struct unpacker *bytes)
{
    while (unpacker_has_more(bytes)) {
        struct traffic traffic;
        unpack_bytes(bytes, &traffic, sizeof traffic);
        add_traffic(state, traffic);
    }
}

static void finish_rank(void *state, const struct place *place)
{
    struct messages *messages = state;

    map_sort(&messages->of_rank, compare_leading_words);
    for (size_t i = 0; i < messages->of_rank.entries.count; i++) {
        const struct traffic *traffic = vector_at(&messages->of_rank.entries, i);
        struct message_row row = {(int32_t)place->rank, (int32_t)traffic->receiver,
                                  (int64_t)traffic->count, table_sum(traffic->size)};
        vector_append(&messages->rows.rows, &row, 1);
    }
    output_post_if_full(messages->output, &messages->rows, place);
    map_free(&messages->of_rank);
}

static void leave_trace(void *state)
{
    struct messages *messages = state;

    output_post(messages->output, &messages->rows, NULL);
}

const struct analysis messages_analysis = {
    .create = create,
    .destroy = destroy,
    .visit = visit,
    .end_thread = end_thread,
    .leave_trace = leave_trace,
    .rank = {pack_rank, merge_rank},
    .finish_rank = finish_rank,
};
