#include "trace/analyses/span_counters.h"

#include "trace/analyses/counter_sums.h"

/* The log is also as long as the spans are many, which pays for each pass over all of them. */
enum {
    SHORTEST_FULL_LOG = 256
};

struct span_counters span_counters_make(const struct trace *trace, const struct windows *windows,
                                        span_finder *find_span, void *context)
{
    return (struct span_counters){
        .trace = trace,
        .find_span = find_span,
        .context = context,
        .by_type = MAP_OF(struct span_counter, uint64_t),
        .unread.cells = VECTOR_OF(struct span_cell),
        .times = VECTOR_OF(struct span_time),
        .pieces = burst_pieces_make(windows),
        .log = VECTOR_OF(size_t),
        .steps = VECTOR_OF(struct span_step),
        .spans_in_step = VECTOR_OF(size_t),
    };
}

/* Those that have been read, and then `unread`. NULL after it. */
static struct span_counter *counter_at(struct span_counters *counters, size_t index)
{
    if (index < counters->by_type.entries.count) {
        return vector_at(&counters->by_type.entries, index);
    }
    return index == counters->by_type.entries.count ? &counters->unread : NULL;
}

void span_counters_free(struct span_counters *counters)
{
    for (size_t i = 0; counter_at(counters, i) != NULL; i++) {
        vector_free(&counter_at(counters, i)->cells);
    }
    map_free(&counters->by_type);
    vector_free(&counters->times);
    vector_free(&counters->log);
    vector_free(&counters->steps);
    vector_free(&counters->spans_in_step);
    burst_pieces_free(&counters->pieces);
}

void span_counters_reserve(struct span_counters *counters, size_t span_count)
{
    if (span_count > counters->times.count) {
        vector_resize(&counters->times, span_count);
        vector_resize(&counters->steps, span_count);
        for (size_t i = 0; counter_at(counters, i) != NULL; i++) {
            vector_resize(&counter_at(counters, i)->cells, span_count);
        }
    }
}

static inline void add_count(struct span_counter *counter, size_t span, uint64_t count)
{
    struct span_cell *cell = (struct span_cell *)counter->cells.items + span;

    cell->count = saturating_add(cell->count, count);
}

static inline void add_to_step(struct span_counters *counters, size_t span,
                               const struct counter_reading *reading)
{
    struct span_step *step = (struct span_step *)counters->steps.items + span;

    if (UNLIKELY(!step->is_listed)) {
        vector_append(&counters->spans_in_step, &span, 1);
        step->is_listed = true;
    }
    reading_add_to(reading, step->sums);
}

static void flush_step(struct span_counters *counters)
{
    const size_t *spans = counters->spans_in_step.items;

    for (size_t i = 0; i < counters->spans_in_step.count; i++) {
        struct span_step *step = vector_at(&counters->steps, spans[i]);

        for (size_t slot = 0; slot < counters->set->slot_count; slot++) {
            add_count(counters->slots[slot], spans[i], step->sums[slot]);
        }
        *step = (struct span_step){0};
    }
    counters->spans_in_step.count = 0;
}

/* Gives each counter of the set its own mark again. */
static void leave_step(struct span_counters *counters)
{
    flush_step(counters);
    for (size_t slot = 0; counters->is_in_step && slot < counters->set->slot_count; slot++) {
        counters->slots[slot]->mark = counters->mark;
    }
    counters->is_in_step = false;
}

/* The place in the log of the first burst that ended after a counter's latest reading. */
static size_t first_unread(const struct span_counters *counters, const struct span_counter *counter)
{
    return counters->log.count -
           smaller(counters->pieces.whole_count - counter->mark.whole_count, counters->log.count);
}

static void empty_log(struct span_counters *counters)
{
    const size_t *spans = counters->log.items;

    leave_step(counters);
    for (size_t i = 0; counter_at(counters, i) != NULL; i++) {
        struct span_counter *counter = counter_at(counters, i);
        struct span_cell *cells = counter->cells.items;

        for (size_t next = first_unread(counters, counter); next < counters->log.count; next++) {
            cells[spans[next]].waiting++;
        }
    }
    counters->log.count = 0;
}

static inline void empty_log_if_full(struct span_counters *counters)
{
    if (UNLIKELY(counters->log.count >= SHORTEST_FULL_LOG + counters->times.count)) {
        empty_log(counters);
    }
}

static inline void give_time(struct span_counters *counters, size_t span, uint64_t useful_so_far)
{
    ((struct span_time *)counters->times.items)[span].since_change +=
        useful_so_far - counters->timed;
    counters->timed = useful_so_far;
}

static inline void end_burst(struct span_counters *counters)
{
    size_t span = counters->find_span(counters->context, counters->pieces.burst.end);

    empty_log_if_full(counters);
    if (burst_pieces_end_burst(&counters->pieces, (int64_t)span) == BURST_WHOLE) {
        *(size_t *)vector_extend(&counters->log, 1) = span;
    }
    give_time(counters, span, counters->pieces.analysed_time);
}

void span_counters_pass(struct span_counters *counters, uint64_t time)
{
    if (counters->pieces.is_in_burst && counters->pieces.burst.end <= time) {
        end_burst(counters);
    }
}

/* Running states that overlap are one burst. */
static inline void begin_burst(struct span_counters *counters, struct interval burst)
{
    struct burst_pieces *pieces = &counters->pieces;

    span_counters_pass(counters, burst.start);
    if (pieces->is_in_burst) {
        pieces->burst.end = larger(pieces->burst.end, burst.end);
    } else {
        pieces->burst = burst;
        pieces->is_in_burst = true;
    }
}

/* For what is left of a burst after the counter's previous reading. */
static void add_share(const struct span_counters *counters, struct span_counter *counter,
                      struct edge_burst burst, uint64_t value)
{
    uint64_t previous = counter->mark.next_time > 0 ? counter->mark.next_time - 1 : 0;
    struct interval piece = {larger(burst.time.start, previous), burst.time.end};
    uint64_t share = windows_share(counters->pieces.windows, value, piece);

    add_count(counter, (size_t)burst.span, share > 0 && value == UINT64_MAX ? value : share);
}

static void take_value(struct span_counters *counters, struct span_counter *counter,
                       struct counted reading)
{
    const struct burst_pieces *pieces = &counters->pieces;
    const struct edge_burst *edge_bursts = pieces->edge_bursts.items;
    const size_t *spans = counters->log.items;
    uint64_t longest = counter->mark.next_time > 0
                           ? reading.time - counter->mark.next_time + 1
                           : saturating_add(counters->trace->cut_offset, counters->trace->duration);
    uint64_t value = count_is_garbage(reading.value, longest) ? UINT64_MAX : reading.value;

    if (pieces->whole_count - counter->mark.whole_count > counters->log.count) {
        for (size_t span = 0; span < counter->cells.count; span++) {
            struct span_cell *cell = vector_at(&counter->cells, span);
            add_count(counter, span, saturating_multiply(value, cell->waiting));
            cell->waiting = 0;
        }
    }
    for (size_t i = first_unread(counters, counter); i < counters->log.count; i++) {
        add_count(counter, spans[i], value);
    }
    for (size_t i = counter->mark.edge_count; i < pieces->edge_bursts.count; i++) {
        add_share(counters, counter, edge_bursts[i], value);
    }
    if (pieces->is_in_burst) {
        add_share(counters, counter,
                  (struct edge_burst){{pieces->burst.start, reading.time}, reading.span}, value);
    }
    counter->mark = burst_pieces_mark(pieces, reading.time);
}

static struct span_counter *enter_counter(struct span_counters *counters, uint64_t type)
{
    struct span_counter *counter = MAP_ENTER(&counters->by_type, &type);

    if (counter->cells.item_size == 0) {
        counter->cells = VECTOR_OF(struct span_cell);
        vector_append(&counter->cells, counters->unread.cells.items, counters->unread.cells.count);
    }
    return counter;
}

/* counter_sums.h says when a counter is live. */
static void end_period(struct span_counters *counters, uint64_t time)
{
    struct span_time *times = counters->times.items;

    for (size_t i = 0; i < counters->by_type.entries.count; i++) {
        const struct span_counter *counter = counter_at(counters, i);
        struct span_cell *cells = counter->cells.items;
        bool is_live = counter->mark.next_time > counters->change_time + 1;

        for (size_t span = 0; is_live && span < counters->times.count; span++) {
            cells[span].live_time += times[span].since_change;
        }
    }
    for (size_t span = 0; span < counters->times.count; span++) {
        times[span].total += times[span].since_change;
        times[span].since_change = 0;
    }
    counters->change_time = time;
}

static void take_values(struct span_counters *counters, const struct counter_reading *reading,
                        size_t open_span)
{
    const struct counter_set *set = counter_sets_find(&counters->trace->counter_sets, reading->set);
    size_t known = counters->by_type.entries.count;

    for (size_t slot = 0; set != NULL && slot < set->slot_count; slot++) {
        struct span_counter *counter = enter_counter(counters, set->types.slots[slot]);
        struct counted counted = {reading->time, reading->slots[slot], (int64_t)open_span};

        counters->slots[slot] = counter;
        if (slot + 1 < set->slot_count && set->types.slots[slot + 1] == SLOT_HIGH_HALF) {
            counted.value |= (uint64_t)reading->slots[++slot] << 32;
        }
        if (reading->time >= counter->mark.next_time) {
            take_value(counters, counter, counted);
        }
    }
    counters->set = set;
    counters->mark = burst_pieces_mark(&counters->pieces, reading->time);

    /* A new counter may have moved the others. */
    counters->is_in_step = set != NULL && set->is_plain && counters->by_type.entries.count == known;
}

/* A reading inside a burst ends a piece. Returns its span. */
static inline size_t cut_burst(struct span_counters *counters, uint64_t time)
{
    size_t span = counters->find_span(counters->context, time);

    give_time(counters, span, burst_pieces_time_before(&counters->pieces, time));
    return span;
}

static void take_any_reading(struct span_counters *counters, const struct counter_reading *reading)
{
    size_t open_span = counters->pieces.is_in_burst ? cut_burst(counters, reading->time) : 0;

    leave_step(counters);
    if (reading->set != SET_CHANGE) {
        take_values(counters, reading, open_span);
    } else if (reading->slots[0] != counters->tracer_set) {
        end_period(counters, reading->time);
        counters->tracer_set = reading->slots[0];
        counters->change_count++;
    }
}

/* The same as take_any_reading(), if it ends at most one piece. Returns false otherwise. */
static inline bool take_in_step(struct span_counters *counters,
                                const struct counter_reading *reading)
{
    const struct burst_pieces *pieces = &counters->pieces;
    struct piece_mark mark = counters->mark;
    uint64_t piece_count = pieces->whole_count - mark.whole_count + pieces->is_in_burst;
    uint64_t time = reading->time;

    if (!counters->is_in_step || counters->set->number != reading->set || piece_count > 1 ||
        pieces->edge_bursts.count != mark.edge_count) {
        return false;
    }
    if (piece_count == 1 && time >= mark.next_time) {
        struct interval open = pieces->burst;

        if (reading_may_be_garbage(reading, time - mark.next_time) ||
            (pieces->is_in_burst &&
             windows_measure(pieces->windows, open.start, time) < time - open.start)) {
            return false;
        }

        size_t span = pieces->is_in_burst ? cut_burst(counters, time)
                                          : *(const size_t *)vector_last(&counters->log);
        add_to_step(counters, span, reading);
    }
    counters->mark = burst_pieces_mark(pieces, time);
    return true;
}

/* The same for a whole stretch, after its anchor. */
static bool take_stretch(struct span_counters *counters, const struct plain_stretch *stretch)
{
    if (!counters->is_in_step ||
        !burst_pieces_take_stretch(&counters->pieces, &counters->mark, stretch)) {
        return false;
    }

    size_t *spans = vector_extend(&counters->log, stretch->burst_count);
    struct span_time *times = counters->times.items;

    for (size_t i = 0; i < stretch->burst_count; i++) {
        spans[i] = counters->find_span(counters->context, stretch->bursts[i].end);
        times[spans[i]].since_change += stretch->bursts[i].end - stretch->bursts[i].start;
        add_to_step(counters, spans[i], stretch->closers[i]);
    }
    counters->timed = counters->pieces.analysed_time;
    empty_log_if_full(counters);
    return true;
}

void span_counters_visit(struct span_counters *counters, const struct slice *slice)
{
    const struct counter_reading *readings = slice->lanes[LANE_READINGS].records;
    const struct plain_stretch *stretch = slice->plain_stretches;
    size_t burst = 0;

    for (size_t i = 0; i < slice->lanes[LANE_READINGS].count; i++) {
        for (; burst < slice->burst_count && slice->bursts[burst].start < readings[i].time;
             burst++) {
            begin_burst(counters, slice->bursts[burst]);
        }
        span_counters_pass(counters, readings[i].time);
        if (!take_in_step(counters, &readings[i])) {
            take_any_reading(counters, &readings[i]);
        }
        if (i == stretch->anchor) {
            if (take_stretch(counters, stretch)) {
                i += stretch->reading_count;
                burst += stretch->burst_count;
            }
            stretch++;
        }
    }
    for (; burst < slice->burst_count; burst++) {
        begin_burst(counters, slice->bursts[burst]);
    }
    if (slice->is_last) {
        span_counters_pass(counters, UINT64_MAX);
    }
    flush_step(counters);
}

void span_counters_move(struct span_counters *counters, size_t from, size_t to)
{
    struct span_time *times = counters->times.items;
    struct edge_burst *edge_bursts = counters->pieces.edge_bursts.items;
    size_t *spans = counters->log.items;

    if (from == to) {
        return;
    }
    times[to].total += times[from].total;
    times[to].since_change += times[from].since_change;
    times[from] = (struct span_time){0};

    for (size_t i = 0; counter_at(counters, i) != NULL; i++) {
        struct span_cell *cells = counter_at(counters, i)->cells.items;

        cells[to].count = saturating_add(cells[to].count, cells[from].count);
        cells[to].live_time += cells[from].live_time;
        cells[to].waiting += cells[from].waiting;
        cells[from] = (struct span_cell){0};
    }
    for (size_t i = 0; i < counters->log.count; i++) {
        spans[i] = spans[i] == from ? to : spans[i];
    }
    for (size_t i = 0; i < counters->pieces.edge_bursts.count; i++) {
        if (edge_bursts[i].span == (int64_t)from) {
            edge_bursts[i].span = (int64_t)to;
        }
    }
}

void span_counters_finish(struct span_counters *counters)
{
    const struct span_time *times = counters->times.items;

    leave_step(counters);
    end_period(counters, counters->trace->duration);
    counters->log.count = 0;
    counters->pieces.edge_bursts.count = 0;

    for (size_t i = 0; counters->change_count <= 1 && i < counters->by_type.entries.count; i++) {
        struct span_cell *cells = counter_at(counters, i)->cells.items;

        for (size_t span = 0; span < counters->times.count; span++) {
            cells[span].live_time = times[span].total;
        }
    }
}
