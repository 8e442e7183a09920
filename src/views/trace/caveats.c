/* The cautions, the differences and the gaps of findings.h. */
#include <inttypes.h>
#include <math.h>

#include "views/trace/findings.h"
#include "views/writers/numbers.h"

/* Below this share of the runtime, disabled tracing moves no printed efficiency. */
#define LEAST_DISABLED_SHARE 0.001

static void add(struct vector *sentences, const char *sentence)
{
    vector_append(sentences, &sentence, 1);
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
                                    "Tracing was disabled for %s of the time, which counts as not "
                                    "useful and distorts these figures. 'reduce --roi' leaves it "
                                    "out.",
                                    human_percent(disabled).text));
    }
    if (summary->is_burst_mode) {
        add(sentences, "The trace was taken in burst mode: it records only long computations, and "
                       "no single MPI call or OpenMP region. Useful time is a lower bound.");
    }
}

static const char *describe_window(const struct trace_summary *trace)
{
    return trace->window[0] != '\0' ? trace->window : "the whole trace";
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
        for (size_t k = 0; k < cautions.count; k++) {
            const char *const *caution = vector_at(&cautions, k);
            add(sentences, arena_format(texts, "%s: %s", traces[i].path, *caution));
        }
    }
    if (count > 1 && strstr(standard->window, "--window") != NULL) {
        add(sentences, "a --window of fixed times need not hold the same work in each run; "
                       "--from-event and --to-event pick the same iterations");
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
    if (summary->sites.rows.count > 0 && !has_callers(summary)) {
        add(sentences, "No caller events, so computation is placed by MPI call and not by line.");
    }
}

void trace_gaps(const struct trace_summary *summary, struct vector *sentences, struct arena *texts)
{
    const struct trace_totals *totals = &summary->totals;

    if (!summary->has_states) {
        add(sentences, "No states, so no useful time and no efficiencies.");
    }
    if (!trace_has_regions(summary) && !summary->is_burst_mode) {
        add(sentences, "No OpenMP regions.");
    }
    add_mpi_gaps(summary, sentences);

    if (totals->has_garbage) {
        add(sentences, "No IPC: the instruction or the cycle counter holds garbage readings.");
    } else if (summary->has_states && (isnan(totals->instructions) || isnan(totals->cycles))) {
        const char *missing = isnan(totals->cycles) ? "cycle" : "instruction";
        bool lacks_both = isnan(totals->instructions) && isnan(totals->cycles);
        add(sentences, arena_format(texts, "No %s counters, so no IPC.",
                                    lacks_both ? "instruction or cycle" : missing));
    }
}
