#include "views/trace/findings.h"

#include <inttypes.h>
#include <math.h>

#include "base/integers.h"
#include "trace/records/gpu_events.h"
#include "views/trace/gpu_findings.h"
#include "views/trace/speeds.h"
#include "views/writers/numbers.h"
#include "views/writers/symbols.h"

enum {
    MOST_CAUSES = 3,
    LONGEST_NAME = 100, /* bytes, in a sentence */
};

typedef struct finding cause_finder(const struct trace_summary *summary, struct arena *texts);

static double time_of(const struct trace_summary *summary, double share)
{
    return share * (double)summary->analysed_ns;
}

const char *describe_code(struct arena *texts, const char *name, const char *location)
{
    const char *whole = human_symbol(texts, name);
    int length = (int)strnlen(whole, LONGEST_NAME);

    while (length > 0 && ((unsigned char)whole[length] & 0xc0) == 0x80) {
        length--;
    }
    name = whole[length] == '\0' ? whole : arena_format(texts, "%.*s...", length, whole);

    /* Extrae's locations begin with the bare number of a line: "45 (solver.c)". */
    size_t digits = strspn(location, "0123456789");
    if (digits > 0 && (location[digits] == ' ' || location[digits] == '\0')) {
        location = arena_format(texts, "line %s", location);
    }
    if (name[0] == '\0' || location[0] == '\0') {
        return name[0] != '\0' ? name : location;
    }
    return arena_format(texts, "%s at %s", name, location);
}

static struct finding blame_serial_code(const struct trace_summary *summary, struct arena *texts)
{
    const struct trace_totals *totals = &summary->totals;
    double cost = trace_thread_share(summary, totals->serial_idle_ns);

    if (!trace_has_regions(summary)) {
        return (struct finding){0};
    }
    return (struct finding){
        time_of(summary, cost),
        arena_format(texts,
                     "Serial code between OpenMP regions takes %s%s and leaves the other threads "
                     "idle, which loses %s of the run.",
                     human_duration(totals->serial_ns / (double)summary->ranks.count).text,
                     summary->ranks.count > 1 ? " on the mean rank" : "", human_percent(cost).text),
        "Parallelise the code between the regions, or run fewer threads in more ranks.",
        "openmp",
    };
}

static struct finding blame_function(const struct trace_summary *summary, struct arena *texts)
{
    if (!trace_has_regions(summary)) {
        return (struct finding){0};
    }

    const struct function_row *function = summary->functions.rows.items;
    bool is_uneven = 2 * function->imbalance_share > function->lost_share;
    const struct code_rate_row *rates =
        is_uneven ? find_rates(&summary->function_rates, function->function) : NULL;
    return (struct finding){
        time_of(summary, function->lost_share),
        arena_format(texts,
                     "The OpenMP function %s loses %s of the run: %s to imbalance between its "
                     "threads, and %s to overhead.%s",
                     describe_code(texts, function->name, function->location),
                     human_percent(function->lost_share).text,
                     human_percent(function->imbalance_share).text,
                     human_percent(fmax(function->lost_share - function->imbalance_share, 0)).text,
                     explain_slowness(texts, rates, "the slowest thread")),
        is_uneven ? "Try a dynamic or guided schedule, or smaller chunks."
                  : "Give each region more work, merge neighbouring regions, or take out locks.",
        "openmp",
    };
}

static bool is_start_or_end(const char *call)
{
    return call_is_init(call) || strcmp(call, "MPI_Finalize") == 0;
}

static struct finding blame_call(const struct trace_summary *summary, struct arena *texts)
{
    const struct call_row *call = trace_costliest_mpi_call(summary);

    if (call == NULL) {
        return (struct finding){0};
    }

    double cost = trace_rank_share(summary, (double)call->total_ns);
    return (struct finding){
        time_of(summary, cost),
        arena_format(texts, "%s is the costliest MPI call: %s of the run, in %s call%s.",
                     call->name, human_percent(cost).text, human_count(call->count).text,
                     plural(call->count)),
        is_start_or_end(call->name) ? "This is paid once in a run: leave it out with 'reduce "
                                      "--focus', or trace a longer run."
                                    : "If ranks wait in it, balance the work before it; if not, "
                                      "call it less often or overlap it with computation.",
        "mpi",
    };
}

static struct finding blame_late_rank(const struct trace_summary *summary, struct arena *texts)
{
    const struct late_rank_row *ranks = summary->late_ranks.rows.items;
    double waited_ns = 0;

    for (size_t i = 0; i < summary->late_ranks.rows.count; i++) {
        waited_ns += (double)ranks[i].waited_ns;
    }
    if (waited_ns <= 0) {
        return (struct finding){0};
    }

    double cost = trace_rank_share(summary, waited_ns);
    return (struct finding){
        time_of(summary, cost),
        arena_format(texts,
                     "Ranks wait for a late partner during %s of the run, most of all for rank "
                     "%" PRId32 " (%s of that wait)%s%s.",
                     human_percent(cost).text, ranks[0].rank,
                     human_percent((double)ranks[0].caused_ns / waited_ns).text,
                     ranks[0].call[0] != '\0' ? ", chiefly in " : "", ranks[0].call),
        "Look at what that rank does more of, or at its node.",
        "waits",
    };
}

static const char *describe_site(struct arena *texts, const struct site_row *site)
{
    const char *code = describe_code(texts, site->caller, site->location);

    if (strcmp(site->call, END_SITE) == 0) {
        return "after the last MPI call";
    }
    return arena_format(texts, "before %s%s%s", site->call, code[0] != '\0' ? " in " : "", code);
}

static const char *advice_on_slowness(enum slowness cause)
{
    if (cause == SLOW_BY_IPC) {
        return "Look at that rank's cache misses and memory placement, and at what shares its "
               "cores.";
    }
    return cause == SLOW_BY_CLOCK
               ? "Look for other processes on that rank's cores, and at its node's power settings."
               : "Share out the work of the code just before that call more evenly.";
}

static struct finding blame_site(const struct trace_summary *summary, struct arena *texts)
{
    if (summary->sites.rows.count == 0) {
        return (struct finding){0};
    }

    const struct site_row *site = summary->sites.rows.items;
    double slowest_ns = (double)site->max_rank_useful_ns;
    const struct code_rate_row *rates = find_rates(&summary->site_rates, (uint64_t)site->site);
    return (struct finding){
        site_excess_ns(site),
        arena_format(texts,
                     "The most uneven computation is that %s: %s on rank %" PRId32
                     ", against a mean of %s.%s",
                     describe_site(texts, site), human_duration(slowest_ns).text, site->max_rank,
                     human_duration(slowest_ns - site_excess_ns(site)).text,
                     explain_slowness(texts, rates, "that rank")),
        advice_on_slowness(slowness_of(rates)),
        "waits",
    };
}

static struct finding blame_host(const struct trace_summary *summary, struct arena *texts)
{
    struct slow_host slow = find_slow_host(&summary->hosts);

    if (slow.host == NULL) {
        return (struct finding){0};
    }
    return (struct finding){
        slow.loss_ns,
        arena_format(
            texts,
            "The node %s is slow: it runs at an IPC of %.2f and %.2f GHz, against %.2f and "
            "%.2f GHz on the others, which costs its threads %s of the run.",
            slow.host->host, slow.host->ipc, slow.host->frequency_ghz, slow.ipc, slow.frequency_ghz,
            human_percent(slow.loss_ns / (double)summary->analysed_ns).text),
        "Run again without that node. If another is then slow, look at how ranks are placed.",
        "waits",
    };
}

static struct finding blame_late_start(const struct trace_summary *summary, struct arena *texts)
{
    double late_ns = summary->states.mean.state_ns[STATE_NOT_CREATED];

    return (struct finding){
        late_ns,
        arena_format(texts,
                     "Ranks start late: the last is not created (state 2) for %s, and the mean "
                     "thread loses %s of the run to that.",
                     human_duration(summary->states.launch_ns).text,
                     human_percent(late_ns / (double)summary->analysed_ns).text),
        advice_on_state(STATE_NOT_CREATED),
        "timeline",
    };
}

/* Other findings and the cautions tell of these. */
static bool is_told_elsewhere(const struct trace_summary *summary, size_t state)
{
    bool is_of_runtime = state == STATE_LAUNCH || state == STATE_COPY ||
                         state == STATE_SYNCHRONISATION || state == STATE_OTHER ||
                         state == STATE_ALLOCATING;

    return (is_of_runtime && summary->gpus.call_ns > summary->gpus.useful_call_ns) ||
           !summary->has_states || state == STATE_NOT_CREATED || state == STATE_TRACING_DISABLED ||
           (trace_has_regions(summary) && state_is_of_openmp(state));
}

static struct finding blame_state(const struct trace_summary *summary, struct arena *texts)
{
    const double *state_ns = summary->states.mean.state_ns;
    size_t longest = STATE_RUNNING;

    for (size_t state = 0; state < STATE_SLOTS; state++) {
        if (!is_told_elsewhere(summary, state) && state_ns[state] > state_ns[longest]) {
            longest = state;
        }
    }
    return (struct finding){
        state_ns[longest],
        arena_format(texts, "%s %s of the run %s.",
                     summary->traits & POP_MPI ? "Outside MPI, threads spend" : "Threads spend",
                     human_percent(state_ns[longest] / (double)summary->analysed_ns).text,
                     describe_state(&summary->states, longest, texts)),
        advice_on_state(longest),
        "timeline",
    };
}

static void add_causes(const struct trace_summary *summary, struct vector *findings,
                       struct arena *texts)
{
    static cause_finder *const finders[] = {
        blame_late_start, blame_serial_code, blame_function,  blame_state,
        blame_host,       blame_site,        blame_late_rank, blame_call,
    };
    struct finding causes[COUNT_OF(finders)] = {0};

    if (summary->has_only_operators) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(finders); i++) {
        causes[i] = finders[i](summary, texts);
    }
    for (int said = 0; said < MOST_CAUSES; said++) {
        struct finding *costliest = NULL;
        for (size_t i = 0; i < COUNT_OF(causes); i++) {
            if (causes[i].loss_ns > 0 && causes[i].loss_ns >= time_of(summary, LEAST_COST) &&
                (costliest == NULL || causes[i].loss_ns > costliest->loss_ns)) {
                costliest = &causes[i];
            }
        }
        if (costliest != NULL) {
            vector_append(findings, costliest, 1);
            costliest->loss_ns = 0;
        }
    }
}

void trace_findings(const struct trace_summary *summary, enum pop_model model,
                    struct vector *findings, struct arena *texts)
{
    if (!summary->has_lost_tail && summary->analysed_ns > 0) {
        add_gpu_findings(summary, findings, texts);
    }
    *(struct finding *)vector_push(findings) = trace_verdict(summary, model, texts);
    if (!summary->has_lost_tail && !summary->is_burst_mode && summary->analysed_ns > 0) {
        add_causes(summary, findings, texts);
    }
}

void trace_finding_texts(const struct trace_summary *summary, enum pop_model model,
                         struct vector *sentences, struct arena *texts)
{
    struct vector findings = VECTOR_OF(struct finding);

    trace_findings(summary, model, &findings, texts);
    for (size_t i = 0; i < findings.count; i++) {
        vector_append(sentences, &((const struct finding *)vector_at(&findings, i))->text, 1);
    }
    vector_free(&findings);
}
