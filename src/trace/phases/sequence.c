#include "trace/phases/sequence.h"

#include "trace/records/mpi_values.h"

enum {
    ENOUGH_OCCURRENCES = 1024 /* for one read */
};

static void find_regions(struct sequence *sequence, const struct sequence_source *source)
{
    struct vector intervals = VECTOR_OF(struct interval);
    vector_append(&intervals, &(struct interval){0, source->trace->duration}, 1);

    struct windows whole = windows_make(intervals, source->trace->duration);
    struct cursor events = cursor_open(source->shard, LANE_REGIONS, source->buffer_budget);

    region_list_build(&sequence->regions, &events, &source->trace->meanings, &whole);
    cursor_close(&events);
    windows_free(&whole);
}

struct sequence sequence_open(const struct sequence_source *source)
{
    struct sequence sequence = {
        .occurrences = VECTOR_OF(struct occurrence),
        .symbols = MAP_OF(struct symbol, struct symbol),
        .mpi = {0, source->trace->duration},
        .trace = source->trace,
        .events = cursor_open(source->shard, LANE_EVENTS, source->buffer_budget),
        .tracker = call_tracker_make(),
        .callers = cursor_open(source->shard, LANE_OUTER_CALLERS, source->buffer_budget),
        .regions = region_list_make(source->region_spool),
    };

    find_regions(&sequence, source);
    sequence.waiting_callers = cursor_next(&sequence.callers);
    return sequence;
}

void sequence_close(struct sequence *sequence)
{
    vector_free(&sequence->occurrences);
    map_free(&sequence->symbols);
    transcript_free(&sequence->transcript);
    cursor_close(&sequence->events);
    call_tracker_free(&sequence->tracker);
    cursor_close(&sequence->callers);
    region_list_free(&sequence->regions);
}

static inline void add_occurrence(struct sequence *sequence, const struct symbol *symbol,
                                  struct interval span)
{
    const struct symbol *known = MAP_FIND(&sequence->symbols, symbol);

    if (UNLIKELY(known == NULL)) {
        if (sequence->symbols.entries.count == MOST_SYMBOLS) {
            sequence->has_dropped_symbols = true;
            return;
        }
        known = map_enter(&sequence->symbols, symbol, NULL);
    }

    /* A call may lie within a region, and the other way round. */
    struct interval region = sequence->region;
    uint64_t region_edge = region.end <= span.start ? region.end : region.start;

    *(struct occurrence *)vector_extend(&sequence->occurrences, 1) = (struct occurrence){
        .previous_end = smaller(larger(sequence->call_end, region_edge), span.start),
        .start = span.start,
        .end = span.end,
        .symbol = (uint32_t)(known - sequence_symbol(sequence, 0)),
    };
}

/* Adds the regions that start before `time`. Returns false if there were too many for one read. */
static inline bool add_regions_before(struct sequence *sequence, uint64_t time)
{
    while (sequence->next_region < sequence->regions.count) {
        const struct region *region = region_list_at(&sequence->regions, sequence->next_region);
        if (region->start >= time || sequence->occurrences.count >= ENOUGH_OCCURRENCES) {
            return region->start >= time;
        }

        const struct region_function *function =
            vector_at(&sequence->regions.functions.entries, region->function);
        struct interval span = {region->start, region->end};

        add_occurrence(sequence, &(struct symbol){.value = function->value, .type = function->type},
                       span);
        sequence->region = span;
        sequence->next_region++;
    }
    return true;
}

/* A call's caller levels may lie on several lines of the trace, whose records then add up. */
static inline void take_outer_callers(struct sequence *sequence, uint64_t time, uint32_t *lines)
{
    struct record_span *waiting = &sequence->waiting_callers;

    while (waiting->count > 0) {
        const struct outer_callers *callers = waiting->records;
        if (callers->time > time) {
            return;
        }
        for (size_t slot = 0; callers->time == time && slot < OUTER_CALLER_SLOTS; slot++) {
            lines[slot] += callers->lines[slot];
        }
        *waiting = waiting->count > 1 ? (struct record_span){callers + 1, waiting->count - 1}
                                      : cursor_next(&sequence->callers);
    }
}

static void note_mpi_bounds(struct sequence *sequence, const struct mpi_call *call)
{
    if (call->value == CALL_INIT && !sequence->has_init) {
        sequence->mpi.start = call->end;
        sequence->has_init = true;
    } else if (call->value == CALL_FINALIZE) {
        sequence->mpi.end = call->start;
        sequence->has_finalize = true;
    }
}

static inline void add_call(struct sequence *sequence, const struct mpi_call *call)
{
    const uint32_t *types = sequence->trace->meanings.types;

    if (call->kind != KIND_MPI_IO && !call->is_resumed) {
        struct symbol symbol = {
            .value = call->value,
            .line = call->details.caller_line,
            .type = types[call->kind],
            .line_type = types[KIND_CALLER_LINE],
        };
        take_outer_callers(sequence, call->start, symbol.outer_lines);
        add_occurrence(sequence, &symbol, (struct interval){call->start, call->end});
        if (UNLIKELY(call->kind == KIND_MPI_OTHER)) {
            note_mpi_bounds(sequence, call);
        }
    }
    sequence->call_end = call->end;
}

/* The tracker's latest call may still change, so it waits for the next events. */
static void find_more_calls(struct sequence *sequence)
{
    struct record_span events = cursor_next(&sequence->events);
    struct call_tracker *tracker = &sequence->tracker;

    call_tracker_take(tracker, events.records, events.count, sequence->trace->duration);
    sequence->has_all_calls = events.count == 0;
    sequence->next_call = 0;
    sequence->ready_calls =
        tracker->calls.count - (tracker->calls.count > 0 && !sequence->has_all_calls);
}

static bool find_occurrences(struct sequence *sequence)
{
    sequence->occurrences.count = 0;
    if (sequence->next_call == sequence->ready_calls) {
        if (sequence->has_all_calls) {
            return !add_regions_before(sequence, UINT64_MAX) || sequence->occurrences.count > 0;
        }
        find_more_calls(sequence);
    }

    const struct mpi_call *calls = sequence->tracker.calls.items;
    while (sequence->next_call < sequence->ready_calls &&
           add_regions_before(sequence, calls[sequence->next_call].start)) {
        add_call(sequence, &calls[sequence->next_call++]);
    }
    return true;
}

bool sequence_read(struct sequence *sequence)
{
    if (sequence->is_rewound) {
        return transcript_read(&sequence->transcript, &sequence->occurrences);
    }

    bool has_more = find_occurrences(sequence);
    if (sequence->transcript.spool != NULL) {
        transcript_add(&sequence->transcript, &sequence->occurrences);
    }
    return has_more;
}

void sequence_keep(struct sequence *sequence, struct spool *spool)
{
    sequence->transcript = transcript_make(spool);
}

void sequence_rewind(struct sequence *sequence)
{
    sequence->is_rewound = true;
    sequence->occurrences.count = 0;
}
