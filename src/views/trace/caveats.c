/* The cautions, the differences and the gaps of findings.h. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "views/trace/findings.h"
#include "views/writers/numbers.h"

/* Below this share of the runtime, disabled tracing moves no printed efficiency. */
#define LEAST_DISABLED_SHARE 0.001

/* Of the analysed time, outside the main loop. Devices often idle through it. */
#define LEAST_OUTSIDE_SHARE 0.1

/* Every launch takes a moment. */
#define LEAST_LAUNCH_SHARE 0.05

static void add(struct vector *sentences, const char *sentence)
{
    vector_append(sentences, &sentence, 1);
}

static void add_machine_cautions(const struct trace_summary *summary, struct vector *sentences,
                                 struct arena *texts)
{
    size_t silent_ranks = summary->states.silent_ranks;

    if (trace_is_oversubscribed(summary)) {
        add(sentences,
            arena_format(texts,
                         "The header gives %s threads only %s CPU%s, so they cannot all "
                         "run at once. The efficiencies are shares of the threads' time.",
                         human_count(summary->all_threads).text,
                         human_count(summary->cpu_count).text, plural(summary->cpu_count)));
    }
    if (silent_ranks > 0 && silent_ranks < summary->ranks.count) {
        add(sentences, arena_format(texts,
                                    "No state is recorded for %zu of the %zu ranks. They count as "
                                    "idle, which is wrong if their records are missing.",
                                    silent_ranks, summary->ranks.count));
    }
}

void trace_cautions(const struct trace_summary *summary, struct vector *sentences,
                    struct arena *texts)
{
    double disabled = trace_thread_share(summary, summary->totals.disabled_ns);

    if (summary->application_count > 1) {
        add(sentences, arena_format(texts,
                                    "The trace holds %" PRId64 " applications, and these figures "
                                    "are for application %" PRId64 ". 'reduce --application N' "
                                    "picks another, counting from 0.",
                                    summary->application_count, summary->application));
    }
    if (disabled >= LEAST_DISABLED_SHARE && strstr(summary->window, "--roi") == NULL) {
        add(sentences, arena_format(texts,
                                    "%s was disabled for %s of the time, which counts as not "
                                    "useful and distorts these figures.%s",
                                    summary->is_profile ? "Measurement" : "Tracing",
                                    human_percent(disabled).text,
                                    summary->is_profile ? "" : " 'reduce --roi' leaves it out."));
    }
    add_machine_cautions(summary, sentences, texts);
    if (summary->is_burst_mode) {
        add(sentences, "The trace was taken in burst mode: it records only long computations, and "
                       "no single MPI call or OpenMP region. Useful time is a lower bound.");
    }
}

void trace_loop_cautions(const struct trace_summary *summary, struct vector *sentences,
                         struct arena *texts)
{
    const struct run_phase_row *loop = trace_analysed_loop(&summary->phases, &summary->windows);
    double whole = trace_efficiency(summary, POP_BSC, "parallel_efficiency");

    if (loop == NULL || !trace_has_efficiency(summary)) {
        return;
    }

    const char *outside = trace_outside_loop(&summary->phases);
    if (loop_changes_verdict(whole, loop->parallel_efficiency)) {
        add(sentences,
            arena_format(texts,
                         "%c%s changes the verdict: %sparallel efficiency is %s here, but %s in "
                         "the main loop. 'reduce --focus auto' analyses the loop alone.",
                         toupper(outside[0]), outside + 1, summary->traits & POP_GPU ? "host " : "",
                         human_percent(whole).text, human_percent(loop->parallel_efficiency).text));
    }

    double outside_share = 1 - phase_length_ns(loop) / (double)summary->analysed_ns;
    if (summary->traits & POP_DEVICES && outside_share >= LEAST_OUTSIDE_SHARE) {
        add(sentences, arena_format(texts,
                                    "The devices' figures include the %s of the run that lies "
                                    "outside the main loop. 'reduce --focus auto' gives the "
                                    "loop's own.",
                                    human_percent(outside_share).text));
    }
}

static const char *describe_window(const struct trace_summary *trace)
{
    return trace->window[0] != '\0' ? trace->window : "the whole trace";
}

/* The early ranks' wait counts as useful time, and so as computation that does not scale. */
static void add_launch_caution(const struct trace_summary *trace, struct vector *sentences,
                               struct arena *texts)
{
    double share = trace->states.launch_ns / (double)trace->analysed_ns;

    if (share >= LEAST_LAUNCH_SHARE && trace->ranks.count > 1) {
        add(sentences, arena_format(texts,
                                    "The launch of its ranks takes %s of the run, which distorts "
                                    "the comparison. 'reduce --focus' can leave it out.",
                                    human_percent(share).text));
    }
}

void trace_differences(const struct trace_summary *traces, size_t count, size_t reference,
                       struct vector *sentences, struct arena *texts)
{
    const struct trace_summary *standard = &traces[reference];
    struct vector cautions = VECTOR_OF(const char *);

    for (size_t i = 0; i < count; i++) {
        if (strcmp(traces[i].window, standard->window) != 0) {
            add(sentences, arena_format(texts, "%s (%s) and %s (%s) were windowed differently",
                                        traces[i].path, describe_window(&traces[i]), standard->path,
                                        describe_window(standard)));
        }

        cautions.count = 0;
        trace_cautions(&traces[i], &cautions, texts);
        if (traces[i].has_lost_tail) {
            add(&cautions, describe_lost_tail(&traces[i], texts));
        }
        add_launch_caution(&traces[i], &cautions, texts);
        for (size_t k = 0; k < cautions.count; k++) {
            const char *const *caution = vector_at(&cautions, k);
            add(sentences, arena_format(texts, "%s: %s", traces[i].path, *caution));
        }
    }
    if (count > 1 && strstr(standard->window, "--window") != NULL) {
        add(sentences, "a --window of fixed times need not hold the same work in each run; "
                       "--focus auto, or --from-event and --to-event, pick the same iterations");
    }
    vector_free(&cautions);
}

static bool has_callers(const struct trace_summary *summary)
{
    const struct site_row *sites = summary->sites.rows.items;

    for (size_t i = 0; i < summary->sites.rows.count; i++) {
        if (sites[i].caller[0] != '\0' || sites[i].location[0] != '\0') {
            return true;
        }
    }
    return false;
}

static void add_mpi_gaps(const struct trace_summary *summary, struct vector *sentences)
{
    if (trace_costliest_mpi_call(summary) == NULL) {
        if (!summary->is_burst_mode) {
            add(sentences, "No MPI calls.");
        }
        return;
    }
    if (summary->ideal_duration_ns < 0) {
        add(sentences, "No serialisation or transfer efficiency: the ideal-network replay was "
                       "skipped, or did not finish (a warning then says why).");
    }
    if (summary->has_unresolved_callers) {
        add(sentences,
            "Some callers are unknown, because the merge could not find their addresses: "
            "build with -g, and give mpi2prv the program with -e.");
    } else if (summary->sites.rows.count > 0 && !has_callers(summary)) {
        add(sentences, "No caller events, so computation is placed by MPI call and not by line.");
    }
}

void trace_gaps(const struct trace_summary *summary, struct vector *sentences, struct arena *texts)
{
    const struct rates *rates = &summary->totals.rates;

    /* PyTorch's profiler never records the rest, so its absence says nothing of the program. */
    if (summary->has_only_operators) {
        if (summary->phases.why_no_loop != NULL) {
            add(sentences, summary->phases.why_no_loop);
        }
        return;
    }
    if (!summary->has_states) {
        add(sentences, "No states, so no useful time and no efficiencies.");
    }
    if (!trace_has_regions(summary) && !summary->is_burst_mode) {
        add(sentences, "No OpenMP regions.");
    }
    add_mpi_gaps(summary, sentences);
    if (summary->phases.why_no_loop != NULL) {
        add(sentences, summary->phases.why_no_loop);
    }

    if (rates->has_garbage) {
        add(sentences, arena_format(texts, "No IPC: the %s counter holds garbage readings.",
                                    rates->has_garbage_cycles ? "cycle" : "instruction"));
    } else if (summary->has_states && (isnan(rates->instructions) || isnan(rates->cycles))) {
        const char *missing = isnan(rates->cycles) ? "cycle" : "instruction";
        bool lacks_both = isnan(rates->instructions) && isnan(rates->cycles);
        add(sentences, arena_format(texts, "No %s counters, so no IPC.",
                                    lacks_both ? "instruction or cycle" : missing));
    }
    if (summary->remedy != NULL) {
        add(sentences,
            arena_format(texts, "No events, samples, or counters by code: %s.", summary->remedy));
    }
    if (rates->impossible_gigahertz > 0) {
        add(sentences, arena_format(texts, "No frequency: %.1f GHz cannot be true.",
                                    rates->impossible_gigahertz));
    }
    if (summary->not_analysed != NULL) {
        add(sentences, arena_format(texts, "No analysis of %s, which the trace also holds.",
                                    summary->not_analysed));
    }
}
