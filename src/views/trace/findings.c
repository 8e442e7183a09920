#include "views/trace/findings.h"

#include <inttypes.h>
#include <math.h>

#include "base/integers.h"
#include "views/writers/numbers.h"

/* A cause that costs less than this share of the runtime is not worth a sentence. */
#define LEAST_COST 0.01

enum {
    MOST_CAUSES = 3
};

struct cause {
    double cost; /* a share of the runtime */
    const char *sentence;
};

const char *describe_code(struct arena *texts, const char *name, const char *location)
{
    if (name[0] == '\0' || location[0] == '\0') {
        return name[0] != '\0' ? name : location;
    }
    return arena_format(texts, "%s at %s", name, location);
}

/* The lowest factor that the trace cannot split further, or NULL. */
static const struct pop_factor *find_largest_loss(const struct trace_summary *summary,
                                                  enum pop_model model)
{
    const struct pop_factor *factor = pop_tree(model, trace_has_regions(summary));
    const struct pop_factor *worst = NULL;
    double lowest = 1 - LEAST_COST;

    for (factor++; factor->depth > 0; factor++) {
        double value = trace_efficiency(summary, model, factor->metric);
        bool is_split = factor[1].depth > factor->depth &&
                        !isnan(trace_efficiency(summary, model, factor[1].metric));

        /* Without MPI the replay has no network to take away, so its split says nothing. */
        if (trace_costliest_mpi_call(summary) == NULL) {
            is_split = is_split && !pop_needs_replay(factor + 1);
            value = pop_needs_replay(factor) ? NAN : value;
        }
        if (!is_split && value < lowest) {
            lowest = value;
            worst = factor;
        }
    }
    return worst;
}

static const char *describe_efficiency(const struct trace_summary *summary, enum pop_model model,
                                       struct arena *texts)
{
    double efficiency = trace_efficiency(summary, model, "parallel_efficiency");

    if (isnan(efficiency) || summary->totals.useful_ns == 0) {
        return "No thread records useful time (state 1, Running), so there is no efficiency.";
    }

    const struct pop_factor *loss = find_largest_loss(summary, model);
    if (loss == NULL) {
        return arena_format(texts, "Parallel efficiency is %s, and no one factor loses %s.",
                            human_percent(efficiency).text, human_percent(LEAST_COST).text);
    }
    return arena_format(texts, "Parallel efficiency is %s. The largest loss is %s (%s %s).",
                        human_percent(efficiency).text, loss->loss, loss->label,
                        human_percent(trace_efficiency(summary, model, loss->metric)).text);
}

static struct cause blame_serial_code(const struct trace_summary *summary, struct arena *texts)
{
    const struct trace_totals *totals = &summary->totals;
    double cost = trace_thread_share(summary, totals->serial_idle_ns);

    if (!trace_has_regions(summary)) {
        return (struct cause){0};
    }
    return (struct cause){
        cost,
        arena_format(texts,
                     "Serial code between OpenMP regions takes %s%s and leaves the other threads "
                     "idle, which loses %s of the run.",
                     human_duration(totals->serial_ns / (double)summary->ranks.count).text,
                     summary->ranks.count > 1 ? " on the mean rank" : "", human_percent(cost).text),
    };
}

static struct cause blame_function(const struct trace_summary *summary, struct arena *texts)
{
    if (!trace_has_regions(summary)) {
        return (struct cause){0};
    }

    const struct function_row *function = summary->functions.rows.items;
    return (struct cause){
        function->lost_share,
        arena_format(texts,
                     "The OpenMP function %s loses %s of the run: %s to imbalance between its "
                     "threads, and %s to overhead.",
                     describe_code(texts, function->name, function->location),
                     human_percent(function->lost_share).text,
                     human_percent(function->imbalance_share).text,
                     human_percent(fmax(function->lost_share - function->imbalance_share, 0)).text),
    };
}

static struct cause blame_call(const struct trace_summary *summary, struct arena *texts)
{
    const struct call_row *call = trace_costliest_mpi_call(summary);

    if (call == NULL) {
        return (struct cause){0};
    }

    double cost = trace_rank_share(summary, (double)call->total_ns);
    return (struct cause){
        cost,
        arena_format(texts, "%s is the costliest MPI call: %s of the run, in %s call%s.",
                     call->name, human_percent(cost).text, human_count(call->count).text,
                     plural(call->count)),
    };
}

static struct cause blame_late_rank(const struct trace_summary *summary, struct arena *texts)
{
    const struct late_rank_row *ranks = summary->late_ranks.rows.items;
    double waited_ns = 0;

    for (size_t i = 0; i < summary->late_ranks.rows.count; i++) {
        waited_ns += (double)ranks[i].waited_ns;
    }
    if (waited_ns <= 0) {
        return (struct cause){0};
    }

    double cost = trace_rank_share(summary, waited_ns);
    return (struct cause){
        cost,
        arena_format(texts,
                     "Ranks wait for a late partner during %s of the run, most of all for rank "
                     "%" PRId32 " (%s of that wait).",
                     human_percent(cost).text, ranks[0].rank,
                     human_percent((double)ranks[0].caused_ns / waited_ns).text),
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

static struct cause blame_site(const struct trace_summary *summary, struct arena *texts)
{
    if (summary->sites.rows.count == 0 || summary->analysed_ns <= 0) {
        return (struct cause){0};
    }

    const struct site_row *site = summary->sites.rows.items;
    double slowest_ns = (double)site->max_rank_useful_ns;
    return (struct cause){
        site_excess_ns(site) / (double)summary->analysed_ns,
        arena_format(texts,
                     "The most uneven computation is that %s: %s on rank %" PRId32
                     ", against a mean of %s.",
                     describe_site(texts, site), human_duration(slowest_ns).text, site->max_rank,
                     human_duration(slowest_ns - site_excess_ns(site)).text),
    };
}

void trace_findings(const struct trace_summary *summary, enum pop_model model,
                    struct vector *sentences, struct arena *texts)
{
    struct cause causes[] = {
        blame_serial_code(summary, texts), blame_function(summary, texts),
        blame_site(summary, texts),        blame_late_rank(summary, texts),
        blame_call(summary, texts),
    };

    *(const char **)vector_push(sentences) = describe_efficiency(summary, model, texts);
    for (int said = 0; said < MOST_CAUSES; said++) {
        struct cause *costliest = NULL;
        for (size_t i = 0; i < COUNT_OF(causes); i++) {
            if (causes[i].cost >= LEAST_COST &&
                (costliest == NULL || causes[i].cost > costliest->cost)) {
                costliest = &causes[i];
            }
        }
        if (costliest != NULL) {
            vector_append(sentences, &costliest->sentence, 1);
            costliest->cost = 0;
        }
    }
}
