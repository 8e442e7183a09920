#include "views/scaling/loop_warnings.h"

#include <math.h>

#include "base/text.h"
#include "views/scaling/loop_rows.h"
#include "views/writers/numbers.h"

/* A factor that is this much higher in the loop is lowered by the rest of the run. */
#define LEAST_DIFFERENCE 0.02

static const struct {
    const char *metric;
    const char *name;
} factors[] = {
    {"parallel_efficiency", "parallel efficiency"},
    {"instruction_scalability", "instruction scalability"},
    {"ipc_scalability", "IPC scalability"},
    {"frequency_scalability", "frequency scalability"},
};

static void warn(struct scaling *scaling, const char *sentence)
{
    vector_append(&scaling->warnings, &sentence, 1);
}

static const char *describe_loop(struct scaling *scaling, const struct trace_summary *trace)
{
    const struct run_phase_row *loop = trace->phases.loop;

    if (loop == NULL) {
        return arena_format(&scaling->arena, "%s has none", trace->path);
    }
    return arena_format(&scaling->arena, "%s has %s iteration%s of %s", trace->path,
                        human_count(loop->iterations).text, plural(loop->iterations), loop->marker);
}

static bool are_alike(const struct run_phase_row *loop, const struct run_phase_row *other)
{
    if (loop == NULL || other == NULL) {
        return loop == other;
    }
    return loop->iterations == other->iterations && strcmp(loop->marker, other->marker) == 0;
}

/* Returns whether all traces have the reference's loop. */
static bool compare_loops(struct scaling *scaling)
{
    const struct trace_summary *traces = scaling->traces.items;
    const struct trace_summary *reference = &traces[scaling->reference];
    bool do_match = true;

    for (size_t i = 0; i < scaling->traces.count; i++) {
        if (!traces[i].phases.is_recorded && traces[i].phases.why_no_loop != NULL) {
            warn(scaling, arena_format(&scaling->arena, "%s: %s", traces[i].path,
                                       traces[i].phases.why_no_loop));
        } else if (traces[i].phases.is_recorded && reference->phases.is_recorded &&
                   !are_alike(traces[i].phases.loop, reference->phases.loop)) {
            warn(scaling, arena_format(&scaling->arena, "the main loops do not match: %s, and %s",
                                       describe_loop(scaling, &traces[i]),
                                       describe_loop(scaling, reference)));
            do_match = false;
        }
    }
    return do_match;
}

static void append_both(struct vector *text, const struct scaling *scaling, const char *metric,
                        size_t trace)
{
    text_printf(text, "%s, against %s in the main loop",
                human_percent(scaling_value(scaling, "", metric, trace)).text,
                human_percent(scaling_value(scaling, LOOP_PREFIX, metric, trace)).text);
}

/* How much higher the metric is in the main loop. */
static double loop_gain(const struct scaling *scaling, const char *metric, size_t trace)
{
    return scaling_value(scaling, LOOP_PREFIX, metric, trace) -
           scaling_value(scaling, "", metric, trace);
}

static void warn_of_verdict(struct scaling *scaling, size_t index)
{
    const struct trace_summary *trace = vector_at(&scaling->traces, index);
    const char *outside = trace_outside_loop(&trace->phases);
    struct vector text = VECTOR_OF(char);

    text_printf(&text, "%s changes the verdict: the global efficiency of %s is ", outside,
                trace->path);
    append_both(&text, scaling, "global_efficiency", index);
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        if (loop_gain(scaling, factors[i].metric, index) >= LEAST_DIFFERENCE) {
            text_printf(&text, "; %s lowers its %s to ", outside, factors[i].name);
            append_both(&text, scaling, factors[i].metric, index);
        }
    }
    text_append(&text, ". 'reduce --focus auto' analyses the loop alone");
    warn(scaling, arena_duplicate(&scaling->arena, text_string(&text)));
    vector_free(&text);
}

void scaling_warn_of_loops(struct scaling *scaling)
{
    size_t worst = 0;
    double largest = 0;

    if (!compare_loops(scaling)) {
        return;
    }
    for (size_t i = 0; i < scaling->traces.count; i++) {
        double whole = scaling_value(scaling, "", "global_efficiency", i);
        double gain = loop_gain(scaling, "global_efficiency", i);

        if (loop_changes_verdict(whole, whole + gain) && fabs(gain) > largest) {
            largest = fabs(gain);
            worst = i;
        }
    }
    if (largest > 0) {
        warn_of_verdict(scaling, worst);
    }
}
