/* Time in each state: /states, and the useful, disabled and active time of /threads. */
#include "base/memory.h"
#include "trace/analyses/analysis.h"

enum {
    COMMON_STATES = 64 /* Extrae's are all below this, and need no map */
};

struct state_total {
    uint64_t state;
    uint64_t count;
    uint64_t time;
};

struct states {
    const struct windows *windows;
    const struct labels *labels;
    struct analysis_output output;

    struct state_total common[COMMON_STATES];
    struct map others;
    uint64_t latest_end;
    uint64_t overlaps;
    struct table rows;
};

static void *create(const struct analysis_setup *setup)
{
    struct states *states = allocate(1, sizeof *states);

    states->windows = setup->windows;
    states->labels = &setup->trace->labels;
    states->output = setup->output;
    states->others = MAP_OF(struct state_total, uint64_t);
    states->rows = table_make(&states_table);
    return states;
}

static void destroy(void *state)
{
    struct states *states = state;

    map_free(&states->others);
    table_free(&states->rows);
    free(states);
}

static struct state_total *total_of_rare(struct states *states, uint64_t state)
{
    return map_enter(&states->others, &state, NULL);
}

static void visit(void *state, const struct slice *slice)
{
    struct states *states = state;
    const struct state *records = slice->lanes[LANE_STATES].records;
    const struct windows *windows = states->windows;
    uint64_t latest_end = states->latest_end;
    uint64_t overlaps = 0;

    for (size_t left = slice->lanes[LANE_STATES].count; left > 0; left--) {
        struct state record = *records++;
        bool counts = windows_meet(windows, record.begin, record.end);
        uint64_t time = windows_measure(windows, record.begin, record.end);
        struct state_total *total = UNLIKELY(record.state >= COMMON_STATES)
                                        ? total_of_rare(states, record.state)
                                        : &states->common[record.state];

        total->count += counts;
        total->time = saturating_add(total->time, time);
        if (UNLIKELY(record.begin < latest_end)) {
            overlaps += record.begin < record.end;
        }
        latest_end = larger(latest_end, record.end);
    }
    states->latest_end = latest_end;
    states->overlaps += overlaps;
}

/* Returns the part of its time that is active. */
static uint64_t add_row(struct states *states, const struct place *place, uint32_t state,
                        const struct state_total *total)
{
    if (total->count > 0) {
        struct state_row row = {
            .rank = (int32_t)place->rank,
            .thread = (int32_t)place->thread,
            .state = state,
            .name = labels_state(states->labels, state),
            .count = (int64_t)total->count,
            .total_ns = table_sum(total->time),
        };
        vector_append(&states->rows.rows, &row, 1);
    }
    return state == STATE_IDLE || state == STATE_TRACING_DISABLED ? 0 : total->time;
}

static void end_thread(void *state, const struct place *place, struct thread_summary *summary)
{
    struct states *states = state;
    uint64_t active = 0;

    for (uint32_t common = 0; common < COMMON_STATES; common++) {
        active = saturating_add(active, add_row(states, place, common, &states->common[common]));
    }
    map_sort(&states->others, compare_leading_words);
    for (size_t i = 0; i < states->others.entries.count; i++) {
        const struct state_total *total = vector_at(&states->others.entries, i);
        active = saturating_add(active, add_row(states, place, (uint32_t)total->state, total));
    }
    summary->row.useful_ns = table_sum(states->common[STATE_RUNNING].time);
    summary->row.disabled_ns = table_sum(states->common[STATE_TRACING_DISABLED].time);
    summary->row.active_ns = table_sum(active);
    output_warn(states->output, place, "overlapping_state",
                "a state begins before the one before it ends; both count in full",
                place->kind == THREAD_CPU ? states->overlaps : 0, UINT64_MAX);
    output_post_if_full(states->output, &states->rows, place);

    memset(states->common, 0, sizeof states->common);
    map_free(&states->others);
    states->latest_end = 0;
    states->overlaps = 0;
}

static void leave_trace(void *state)
{
    struct states *states = state;

    output_post(states->output, &states->rows, NULL);
}

const struct analysis states_analysis = {
    .create = create,
    .destroy = destroy,
    .visit = visit,
    .end_thread = end_thread,
    .leave_trace = leave_trace,
};
