#include "views/trace/verdict.h"

#include <inttypes.h>
#include <math.h>

#include "trace/records/events.h"
#include "views/writers/numbers.h"

enum {
    NO_STATE = STATE_RUNNING /* which holds no lost time */
};

struct remedy {
    const char *advice;
    const char *section;
    const char *meaning; /* of the losses that narrow_loss() gives */
};

static const struct remedy remedies[] = {
    [LOSS_UNEVEN_WORK] = {"Share the work out more evenly.", .section = "load"},
    [LOSS_UNEVEN_RANKS] = {"Share the work out more evenly between the ranks.", "load",
                           "uneven work between ranks"},
    [LOSS_UNEVEN_THREADS] = {"Share the work out more evenly between the threads.", "load",
                             "uneven work between threads"},
    [LOSS_STALLS] = {"Look at what the busiest thread waits for.", .section = "timeline"},
    [LOSS_MPI] = {"Start with the costliest MPI calls.", "mpi",
                  "time that even the busiest rank spends in MPI"},
    [LOSS_DEPENDENCIES] = {"Synchronise less often, or even out each step.", .section = "waits"},
    [LOSS_NETWORK] = {"Send less, or overlap it with computation.", .section = "mpi"},
    [LOSS_THREAD_RUNTIME] = {"Synchronise the threads less often.", .section = "timeline"},
    [LOSS_REGIONS] = {"Start with the functions that lose most time.", .section = "openmp"},
    [LOSS_SERIAL_CODE] = {"Parallelise the code between the regions.", "openmp",
                          "serial code, which leaves the other threads idle"},
    [LOSS_OFFLOAD] = {"If the devices are busy meanwhile, only the host's cores are lost.",
                      .section = "devices"},
};

const char *advice_on_state(size_t state)
{
    switch (state) {
    case STATE_IDLE:
        return "Give the idle threads work, or run fewer of them.";
    case STATE_NOT_CREATED:
        return "No change to the program mends this: leave the launch out with 'reduce --focus'.";
    case STATE_SYNCHRONISATION:
        return "Look for contended locks, barriers and joins.";
    case STATE_FORK_JOIN:
        return "Fork less often, and check that each thread has a core of its own.";
    case STATE_IO:
        return "Do less I/O, or overlap it. If it is Extrae's own flushing, enlarge its buffer.";
    case STATE_TRACING_DISABLED:
        return "Leave that time out with 'reduce --roi'.";
    default:
        return "Look at what the program does in that state.";
    }
}

const char *describe_lost_tail(const struct trace_summary *summary, struct arena *texts)
{
    const struct window_row *first = summary->windows.rows.items;
    int64_t start_ns = summary->windows.rows.count > 0 ? first->start_ns : 0;
    const char *cure = "No record lies in the analysed time.";

    if (start_ns < summary->records_end_ns) {
        cure = arena_format(texts,
                            "'reduce --window %" PRId64 "ns:%" PRId64 "ns' scores what is there.",
                            start_ns, summary->records_end_ns);
    }
    return arena_format(texts,
                        "The trace is incomplete: its records stop at %s of the header's %s, so "
                        "every efficiency and share of the run comes out too low. %s",
                        human_duration((double)summary->records_end_ns).text,
                        human_duration((double)summary->duration_ns).text, cure);
}

static double value_of(const struct trace_summary *summary, enum pop_model model,
                       const struct pop_factor *factor)
{
    return pop_applies(factor, summary->traits) ? trace_efficiency(summary, model, factor->metric)
                                                : NAN;
}

static const struct pop_factor *after_parts(const struct pop_factor *factor)
{
    const struct pop_factor *next = factor + 1;

    while (next->depth > factor->depth) {
        next++;
    }
    return next;
}

/* A part says nothing if another that applies is unknown. */
static bool is_split(const struct trace_summary *summary, enum pop_model model,
                     const struct pop_factor *factor)
{
    bool has_parts = false;

    for (const struct pop_factor *part = factor + 1; part->depth > factor->depth;
         part = after_parts(part)) {
        if (pop_applies(part, summary->traits) && isnan(value_of(summary, model, part))) {
            return false;
        }
        has_parts |= pop_applies(part, summary->traits);
    }
    return has_parts;
}

/* The lowest factor that the trace cannot split further, or NULL. */
static const struct pop_factor *find_largest_loss(const struct trace_summary *summary,
                                                  enum pop_model model)
{
    const struct pop_factor *worst = NULL;
    double lowest = 1 - LEAST_COST;

    for (const struct pop_factor *factor = pop_tree(model, summary->traits) + 1;
         factor->depth > 0;) {
        if (is_split(summary, model, factor)) {
            factor++;
            continue;
        }
        if (value_of(summary, model, factor) < lowest) {
            lowest = value_of(summary, model, factor);
            worst = factor;
        }
        factor = after_parts(factor);
    }
    return worst;
}

/* Whether a part of a product of efficiencies loses at least as much as the rest of it. */
static bool explains_most(double part, double product)
{
    return part * part <= product;
}

/* The longest state of the critical thread, if its stalls explain most of the factor. PyPOP's
 * models count what happens within regions elsewhere, and idle and disabled time nowhere.
 */
static size_t find_stall(const struct trace_summary *summary, enum pop_model model, double factor)
{
    const struct thread_times *thread = &summary->states.critical;
    size_t longest = NO_STATE;
    double stalled_ns = 0;

    for (size_t state = 0; state < STATE_SLOTS; state++) {
        if (model != POP_BSC && (state == STATE_IDLE || state == STATE_TRACING_DISABLED ||
                                 (trace_has_regions(summary) && state_is_of_openmp(state)))) {
            continue;
        }
        stalled_ns += thread->state_ns[state];
        longest = thread->state_ns[state] > thread->state_ns[longest] ? state : longest;
    }
    return explains_most(1 - stalled_ns / thread->outside_mpi_ns, factor) ? longest : NO_STATE;
}

/* What keeps the mean thread from working as long as the busiest, for half of the difference or
 * more. Waiting is the effect of uneven work, and cannot be its cause.
 */
static size_t find_hindrance(const struct state_times *times)
{
    static const size_t hindrances[] = {STATE_NOT_CREATED, STATE_IO, STATE_TRACING_DISABLED};
    double imbalance_ns = times->busiest.useful_ns - times->mean.useful_ns;

    for (size_t i = 0; i < COUNT_OF(hindrances); i++) {
        size_t state = hindrances[i];
        double gap_ns = times->mean.state_ns[state] - times->busiest.state_ns[state];

        if (gap_ns > 0 && 2 * gap_ns >= imbalance_ns) {
            return state;
        }
    }
    return NO_STATE;
}

/* The state that holds the time which a factor loses, if that is not what its name says. */
static size_t find_state(const struct trace_summary *summary, enum pop_model model,
                         const struct pop_factor *factor)
{
    if (factor->loss == LOSS_UNEVEN_WORK || factor->loss == LOSS_UNEVEN_RANKS ||
        factor->loss == LOSS_UNEVEN_THREADS) {
        return find_hindrance(&summary->states);
    }
    return factor->has_stalls ? find_stall(summary, model, value_of(summary, model, factor))
                              : NO_STATE;
}

static const char *describe_time_in(const struct trace_summary *summary, size_t state,
                                    struct arena *texts)
{
    if (state == STATE_NOT_CREATED) {
        return "the ranks' late start";
    }
    return arena_format(texts, "time %s%s%s", summary->traits & POP_MPI ? "outside MPI, " : "",
                        state == STATE_IDLE ? "spent " : "",
                        describe_state(&summary->states, state, texts));
}

/* A factor covers several losses, of which the program may have only one. */
static enum pop_loss narrow_loss(const struct trace_summary *summary, enum pop_loss loss)
{
    const struct state_times *times = &summary->states;
    double imbalance_ns = times->busiest.useful_ns - times->mean.useful_ns;
    double serial_idle_ns = summary->totals.serial_idle_ns / (double)summary->threads.rows.count;

    if ((loss == LOSS_UNEVEN_WORK || loss == LOSS_UNEVEN_THREADS) && trace_has_regions(summary) &&
        2 * serial_idle_ns >= imbalance_ns) {
        return LOSS_SERIAL_CODE;
    }
    if (loss == LOSS_UNEVEN_WORK && summary->ranks.count == 1) {
        return LOSS_UNEVEN_THREADS;
    }
    if (loss == LOSS_UNEVEN_WORK && summary->ranks.count == summary->threads.rows.count) {
        return LOSS_UNEVEN_RANKS;
    }
    return loss == LOSS_STALLS && summary->traits & POP_MPI ? LOSS_MPI : loss;
}

/* The threads may share the CPUs in time, and then compute for longer than those had. */
static bool lacks_cpus(const struct trace_summary *summary, double efficiency)
{
    double ceiling = (double)summary->cpu_count / (double)summary->threads.rows.count;

    return trace_is_oversubscribed(summary) && efficiency <= ceiling + LEAST_COST &&
           explains_most(ceiling, efficiency);
}

static struct finding name_largest_loss(const struct trace_summary *summary, enum pop_model model,
                                        double efficiency, struct arena *texts)
{
    const struct pop_factor *factor = find_largest_loss(summary, model);

    if (lacks_cpus(summary, efficiency)) {
        double use = efficiency * (double)summary->threads.rows.count / (double)summary->cpu_count;
        return (struct finding){
            .text = arena_format(texts,
                                 ". The largest loss is threads waiting for a CPU: the CPUs "
                                 "themselves compute for %s of the run.",
                                 human_percent(fmin(use, 1)).text),
            "Judge the run by its CPUs, or run one thread on each.",
            "load"};
    }
    if (factor == NULL && efficiency < 1 - LEAST_COST &&
        !is_split(summary, model, pop_tree(model, summary->traits))) {
        return (struct finding){.text = ". This model cannot split it for this trace.",
                                "Use '--model bsc'.",
                                "efficiency"};
    }
    if (factor == NULL) {
        return (struct finding){.text = arena_format(texts, ", and no one factor loses %s.",
                                                     human_percent(LEAST_COST).text),
                                "",
                                "efficiency"};
    }

    size_t state = find_state(summary, model, factor);
    const char *score = arena_format(texts, "%s %s", pop_label(factor, summary->traits),
                                     human_percent(value_of(summary, model, factor)).text);
    if (state != NO_STATE) {
        return (struct finding){.text =
                                    arena_format(texts, ". The largest loss is %s (counted in %s).",
                                                 describe_time_in(summary, state, texts), score),
                                advice_on_state(state),
                                "timeline"};
    }

    enum pop_loss loss = narrow_loss(summary, factor->loss);
    return (struct finding){
        .text =
            arena_format(texts, ". The largest loss is %s (%s).",
                         loss != factor->loss ? remedies[loss].meaning : factor->meaning, score),
        remedies[loss].advice,
        remedies[loss].section};
}

/* Short computations are not recorded, so what is missing from the useful time need not be lost. */
static struct finding judge_bursts(const struct trace_summary *summary, double efficiency,
                                   struct arena *texts)
{
    double mpi_ns = (double)summary->analysed_ns - summary->states.mean.outside_mpi_ns;
    const char *mpi = arena_format(texts, " MPI takes %s of the run.",
                                   human_percent(mpi_ns / (double)summary->analysed_ns).text);

    return (struct finding){
        NAN,
        arena_format(texts, "Parallel efficiency is at least %s.%s", human_percent(efficiency).text,
                     summary->traits & POP_MPI ? mpi : ""),
        "Trace a few iterations in detail to find the cause of the rest.",
        "timeline",
    };
}

struct finding trace_verdict(const struct trace_summary *summary, enum pop_model model,
                             struct arena *texts)
{
    double efficiency = trace_efficiency(summary, model, "parallel_efficiency");

    if (summary->has_lost_tail) {
        return (struct finding){NAN, describe_lost_tail(summary, texts),
                                "Copy or merge the trace again, or reduce it with that window.",
                                "timeline"};
    }
    if (summary->has_only_operators) {
        return (struct finding){NAN,
                                "No efficiencies of the host: the profiler does not record whether "
                                "a thread works or waits between operators.",
                                "", "timeline"};
    }
    if (!summary->has_states || summary->totals.useful_ns == 0) {
        return (struct finding){
            NAN, "No thread records useful time (state 1, Running), so there is no efficiency.", "",
            "timeline"};
    }
    if (isnan(efficiency)) {
        return (struct finding){
            NAN, "The threads' times give no possible efficiency; the warnings say why.", "",
            "warnings"};
    }
    if (summary->is_burst_mode) {
        return judge_bursts(summary, efficiency, texts);
    }

    struct finding verdict = name_largest_loss(summary, model, efficiency, texts);
    verdict.loss_ns = (1 - efficiency) * trace_runtime_ns(summary, model);
    verdict.text = arena_format(texts, "%s efficiency is %s%s",
                                summary->traits & POP_GPU ? "Host parallel" : "Parallel",
                                human_percent(efficiency).text, verdict.text);
    return verdict;
}
