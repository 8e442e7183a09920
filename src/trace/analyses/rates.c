#include "trace/analyses/rates.h"

#include "trace/analyses/totals.h"

struct useful_count {
    double count;
    double live_ns;
    bool has_garbage;
};

/* A result from before the live times has -1 for them. */
static void add_count(struct useful_count *sum, const struct thread_row *thread, int64_t count,
                      int64_t live_ns, int64_t garbage_readings)
{
    sum->count += (double)count;
    sum->live_ns += (double)(live_ns >= 0 ? live_ns : thread->useful_ns);
    sum->has_garbage |= count == SUM_OVERFLOWED || garbage_readings > 0;
}

/* The counter's rate while it was live, times all useful time. */
static double estimate(struct useful_count sum, double useful_ns)
{
    return sum.count > 0 && sum.live_ns > 0 && !sum.has_garbage
               ? sum.count * (useful_ns / sum.live_ns)
               : NAN;
}

struct rates rates_of(const struct thread_row *threads, size_t count)
{
    struct useful_count instructions = {0};
    struct useful_count cycles = {0};
    double useful_ns = 0;

    for (size_t i = 0; i < count; i++) {
        const struct thread_row *thread = &threads[i];

        add_count(&instructions, thread, thread->useful_instructions, thread->instructions_live_ns,
                  thread->garbage_instruction_readings);
        add_count(&cycles, thread, thread->useful_cycles, thread->cycles_live_ns,
                  thread->garbage_cycle_readings);
        useful_ns += (double)thread->useful_ns;
    }

    struct rates rates = {
        .instructions = estimate(instructions, useful_ns),
        .cycles = estimate(cycles, useful_ns),
        .has_garbage = instructions.has_garbage || cycles.has_garbage,
        .has_garbage_cycles = cycles.has_garbage,
    };
    rates.ipc = rates.instructions / rates.cycles;
    rates.gigahertz = fraction_of(rates.cycles, useful_ns);
    if (rates.gigahertz > MOST_GIGAHERTZ) {
        rates.impossible_gigahertz = rates.gigahertz;
        rates.gigahertz = NAN;
    }
    return rates;
}
