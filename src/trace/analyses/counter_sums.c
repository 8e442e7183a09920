#include "trace/analyses/counter_sums.h"

#include "base/memory.h"

struct counter_sums counter_sums_make(const struct trace *trace)
{
    return (struct counter_sums){.trace = trace, .by_type = MAP_OF(struct counter_sum, uint64_t)};
}

void counter_sums_free(struct counter_sums *sums)
{
    map_free(&sums->by_type);
}

void counter_sums_take(struct counter_sums *sums, const struct burst_pieces *pieces, uint32_t type,
                       struct counted reading, struct span_counts *by_span)
{
    struct counter_sum *sum = counter_sums_of(sums, type);
    bool is_first = sum->mark.next_time == 0;
    struct interval since = {is_first ? reading.time : sum->mark.next_time - 1, reading.time};
    uint64_t total = windows_share(pieces->windows, reading.value, since);
    uint64_t useful = reading.time >= sum->mark.next_time
                          ? burst_pieces_take_reading(pieces, &sum->mark, reading, by_span)
                          : 0;

    sum->total = saturating_add(sum->total, total);
    sum->useful = saturating_add(sum->useful, useful);

    /* A first reading may hold all that came before it, also what a cut left out. So may one that
     * is not useful, such as the second at one time that a call of no length gives.
     */
    uint64_t longest = is_first || useful == 0
                           ? saturating_add(sums->trace->cut_offset, sums->trace->duration)
                           : since.end - since.start;
    if ((total > 0 || useful > 0) && count_is_garbage(reading.value, longest)) {
        sum->first_garbage_time = sum->garbage_count > 0 ? sum->first_garbage_time : reading.time;
        sum->garbage_count++;
        sum->useful_garbage_count += useful > 0;
    }
}

/* The zero that opens a counter bears the time of the change, and so is no reading after it. */
static void end_period(struct counter_sums *sums, const struct burst_pieces *pieces, uint64_t time)
{
    uint64_t useful = burst_pieces_time_before(pieces, time);

    for (size_t i = 0; i < sums->by_type.entries.count; i++) {
        struct counter_sum *sum = vector_at(&sums->by_type.entries, i);
        if (sum->mark.next_time > sums->change_time + 1) {
            sum->live_time += useful - sums->useful_before_change;
        }
    }
    sums->change_time = time;
    sums->useful_before_change = useful;
}

void counter_sums_change_set(struct counter_sums *sums, const struct burst_pieces *pieces,
                             uint64_t time, uint32_t set)
{
    if (set != sums->set) {
        end_period(sums, pieces, time);
        sums->set = set;
        sums->change_count++;
    }
}

void counter_sums_finish(struct counter_sums *sums, const struct burst_pieces *pieces,
                         struct thread_row *thread, struct vector *rows)
{
    /* A thread that names its sets and never reads a counter has it in none of them. */
    thread->instructions_live_ns = sums->change_count == 0 ? thread->useful_ns : 0;
    thread->cycles_live_ns = thread->instructions_live_ns;

    end_period(sums, pieces, sums->trace->duration);
    map_sort(&sums->by_type, compare_leading_words);
    for (size_t i = 0; i < sums->by_type.entries.count; i++) {
        const struct counter_sum *sum = vector_at(&sums->by_type.entries, i);
        struct counter_row row = {
            .thread = thread->thread,
            .type = (int64_t)sum->type,
            .name = labels_type(&sums->trace->labels, (uint32_t)sum->type),
            .total = table_sum(sum->total),
            .useful = table_sum(sum->useful),
            .live_ns = sums->change_count > 1 ? table_sum(sum->live_time) : thread->useful_ns,
            .garbage_readings = (int64_t)sum->useful_garbage_count,
        };

        vector_append(rows, &row, 1);
        if (sum->type == sums->trace->meanings.instructions) {
            thread->useful_instructions = row.useful;
            thread->instructions_live_ns = row.live_ns;
            thread->garbage_instruction_readings = row.garbage_readings;
        } else if (sum->type == sums->trace->meanings.cycles) {
            thread->useful_cycles = row.useful;
            thread->cycles_live_ns = row.live_ns;
            thread->garbage_cycle_readings = row.garbage_readings;
        }
    }
}

void counter_sums_warn(const struct counter_sums *sums, struct analysis_output output,
                       const struct place *place)
{
    for (size_t i = 0; i < sums->by_type.entries.count; i++) {
        const struct counter_sum *sum = vector_at(&sums->by_type.entries, i);
        const char *name = labels_type(&sums->trace->labels, (uint32_t)sum->type);

        if (larger(sum->total, sum->useful) > INT64_MAX) {
            char *message = format_text("the readings of the counter %s are garbage: their sum "
                                        "passes 2^63, and is given as -1",
                                        name);
            output_warn(output, place, "counter_overflow", message, 1, UINT64_MAX);
            free(message);
        }
        if (sum->garbage_count > 0) {
            char *message = format_text("the counter %s has a garbage reading, of more than %d a "
                                        "nanosecond, and gives no rate where that is useful time",
                                        name, MOST_COUNTS_A_NANOSECOND);
            output_warn(output, place, "garbage_reading", message, sum->garbage_count,
                        sum->first_garbage_time);
            free(message);
        }
    }
}
