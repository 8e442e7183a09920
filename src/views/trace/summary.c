#include "views/trace/summary.h"

#include <math.h>
#include <stdlib.h>

#include "base/integers.h"
#include "base/string_set.h"
#include "base/text.h"
#include "base/units.h"
#include "trace/analyses/extent.h"
#include "trace/analyses/hosts.h"
#include "trace/analyses/plausibility.h"
#include "trace/records/events.h"
#include "views/trace/code_names.h"
#include "views/trace/heaviest.h"

static double weigh_rank(const void *row)
{
    return ((const struct rank_load *)row)->useful_ns;
}

static double weigh_host(const void *row)
{
    return ((const struct host_row *)row)->useful_mean_ns;
}

static double weigh_function(const void *row)
{
    return ((const struct function_row *)row)->lost_share;
}

static double weigh_call(const void *row)
{
    return (double)((const struct call_row *)row)->total_ns;
}

static double weigh_late_rank(const void *row)
{
    return (double)((const struct late_rank_row *)row)->caused_ns;
}

static double weigh_site(const void *row)
{
    return site_excess_ns(row);
}

/* Before the other threads are dropped, since a rank may have nothing but streams. */
static bool read_gpus(struct trace_summary *summary, const struct result *result,
                      struct error *error)
{
    const struct thread_row *threads = summary->threads.rows.items;
    int32_t first_rank = INT32_MAX;
    int32_t last_rank = 0;

    for (size_t i = 0; i < summary->threads.rows.count; i++) {
        if (threads[i].application == summary->application) {
            first_rank = threads[i].rank < first_rank ? threads[i].rank : first_rank;
            last_rank = threads[i].rank;
        }
    }
    return trace_gpus_load(&summary->gpus, result, first_rank, last_rank, error);
}

static void keep_application(struct trace_summary *summary)
{
    struct thread_row *threads = summary->threads.rows.items;
    struct string_set hosts = {0};
    size_t kept = 0;

    for (size_t i = 0; i < summary->threads.rows.count; i++) {
        if (threads[i].application >= summary->application_count) {
            summary->application_count = (int64_t)threads[i].application + 1;
        }
        if (strcmp(threads[i].kind, CPU_KIND) != 0) {
            continue;
        }
        summary->all_threads++;
        if (threads[i].application == summary->application) {
            string_set_intern(&hosts, threads[i].host, strlen(threads[i].host));
            threads[kept++] = threads[i];
        }
    }
    summary->threads.rows.count = kept;
    summary->host_count = hosts.count;
    string_set_free(&hosts);
}

static void add_rank(struct trace_summary *summary, const struct thread_row *threads, size_t count)
{
    struct trace_totals *totals = &summary->totals;
    struct rank_load load = {threads[0].rank, (int32_t)count, threads[0].host, 0, 0};

    for (size_t i = 0; i < count; i++) {
        load.useful_ns += (double)threads[i].useful_ns;
        load.mpi_ns = fmax(load.mpi_ns, (double)threads[i].mpi_ns);
        totals->disabled_ns += (double)threads[i].disabled_ns;
        totals->longest_active_ns = fmax(totals->longest_active_ns, (double)threads[i].active_ns);
    }

    double serial_ns = (double)threads[0].useful_ns - (double)threads[0].omp_useful_ns;
    totals->serial_ns += serial_ns;
    totals->serial_idle_ns += serial_ns * (double)(count - 1);
    totals->useful_ns += load.useful_ns;
    load.useful_ns /= (double)count;
    vector_append(&summary->ranks, &load, 1);
}

static void add_ranks(struct trace_summary *summary)
{
    const struct thread_row *threads = summary->threads.rows.items;
    size_t count = summary->threads.rows.count;

    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && threads[end].rank == threads[first].rank) {
            end++;
        }
        add_rank(summary, threads + first, end - first);
    }
}

static bool note_facts(void *context, const struct table *piece, struct error *error)
{
    struct trace_summary *summary = context;
    const struct metadata_row *facts = piece->rows.items;

    (void)error;
    for (size_t i = 0; i < piece->rows.count; i++) {
        uint64_t cpus = 0;

        if (strcmp(facts[i].key, "cpus") == 0 && parse_unsigned(facts[i].value, &cpus)) {
            summary->cpu_count = (int64_t)smaller(cpus, INT64_MAX);
        }
        if (strcmp(facts[i].key, METADATA_NOT_ANALYSED) == 0) {
            summary->not_analysed = arena_duplicate(&summary->texts, facts[i].value);
        }
        summary->is_burst_mode |= strcmp(facts[i].key, METADATA_TRACING_MODE) == 0 &&
                                  strcmp(facts[i].value, "bursts") == 0;
        summary->has_only_operators |= strcmp(facts[i].key, METADATA_TRACING_MODE) == 0 &&
                                       strcmp(facts[i].value, "operators") == 0;
    }
    return true;
}

static bool read_attributes(struct trace_summary *summary, struct result *result,
                            struct error *error)
{
    const char *window = result_text(result, ATTRIBUTE_WINDOW);

    summary->window = arena_duplicate(&summary->texts, window != NULL ? window : "");
    if (!result_integer(result, ATTRIBUTE_APPLICATION, &summary->application)) {
        summary->application = 0;
    }
    if (!result_integer(result, ATTRIBUTE_IDEAL_DURATION, &summary->ideal_duration_ns)) {
        summary->ideal_duration_ns = -1;
    }
    if (!result_integer(result, ATTRIBUTE_RECORDS_END, &summary->records_end_ns)) {
        summary->records_end_ns = -1;
    }
    return (result_integer(result, ATTRIBUTE_DURATION, &summary->duration_ns) &&
            result_integer(result, ATTRIBUTE_ANALYSED, &summary->analysed_ns)) ||
           FAIL(error, "%s: the result is damaged: it lacks the trace's duration", summary->path);
}

static bool read_tables(struct trace_summary *summary, const struct result *result,
                        struct error *error)
{
    struct table *const tables[] = {
        &summary->threads,    &summary->windows,        &summary->efficiency, &summary->functions,
        &summary->calls,      &summary->late_ranks,     &summary->sites,      &summary->warnings,
        &summary->site_rates, &summary->function_rates,
    };
    uint64_t state_count = 0;

    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (!result_read(result, NO_RANK, tables[i], error)) {
            return false;
        }
    }
    if (!result_count(result, &states_table, NO_RANK, &state_count, error)) {
        return false;
    }
    summary->remedy = result_predates_table(result, &events_table) ? result_remedy(result) : NULL;
    summary->has_states = state_count > 0;
    return result_scan(result, &metadata_table, NO_RANK, note_facts, summary, error);
}

static unsigned find_traits(const struct trace_summary *summary)
{
    bool has_calls = trace_costliest_mpi_call(summary) != NULL;
    bool has_regions = trace_has_regions(summary);
    bool has_threads = summary->threads.rows.count > summary->ranks.count;
    bool has_mpi = has_calls;

    for (size_t i = 0; i < summary->ranks.count; i++) {
        has_mpi |= ((const struct rank_load *)vector_at(&summary->ranks, i))->mpi_ns > 0;
    }
    return (has_mpi ? POP_MPI : 0U) | (has_calls && !summary->is_burst_mode ? POP_CALLS : 0U) |
           (has_threads || has_regions ? POP_THREADS : 0U) | (has_regions ? POP_REGIONS : 0U) |
           (has_regions || !has_threads ? POP_LED : 0U);
}

static bool analyses_lost_tail(const struct trace_summary *summary)
{
    const struct vector *windows = &summary->windows.rows;

    return summary->records_end_ns >= 0 && windows->count > 0 &&
           falls_short((uint64_t)summary->records_end_ns,
                       (uint64_t)((const struct window_row *)vector_last(windows))->end_ns);
}

/* A phase that reaches into a lost tail is scored over time that has no records. */
static void unscore_lost_phases(struct trace_summary *summary)
{
    for (size_t i = 0; summary->records_end_ns >= 0 && i < summary->phases.table.rows.count; i++) {
        struct run_phase_row *phase = vector_at(&summary->phases.table.rows, i);

        if (falls_short((uint64_t)summary->records_end_ns, (uint64_t)phase->end_ns)) {
            phase->parallel_efficiency = NAN;
            phase->load_balance = NAN;
        }
    }
}

/* The ranks that are there first count as running until they call MPI_Init. If a late launch is
 * most of the difference between them, that is neither uneven computation nor serial code.
 */
static void set_launch_aside(struct trace_summary *summary)
{
    struct site_row *sites = summary->sites.rows.items;
    struct trace_totals *totals = &summary->totals;
    double late_ns = summary->states.mean.state_ns[STATE_NOT_CREATED];
    size_t kept = 0;

    for (size_t i = 0; i < summary->sites.rows.count; i++) {
        if (!call_is_init(sites[i].call) || 2 * late_ns <= site_excess_ns(&sites[i])) {
            sites[kept++] = sites[i];
        } else if (totals->serial_ns > 0) {
            double rest = fmax(1 - (double)sites[i].useful_ns / totals->serial_ns, 0);
            totals->serial_ns *= rest;
            totals->serial_idle_ns *= rest;
        }
    }
    summary->sites.rows.count = kept;
}

struct trace_summary trace_summary_make(const char *path)
{
    struct trace_summary summary = {
        .window = "",
        .ideal_duration_ns = -1,
        .records_end_ns = -1,
        .ranks = VECTOR_OF(struct rank_load),
        .threads = table_make(&threads_table),
        .windows = table_make(&windows_table),
        .efficiency = table_make(&efficiency_table),
        .functions = table_make(&functions_table),
        .calls = table_make(&calls_table),
        .late_ranks = table_make(&late_ranks_table),
        .sites = table_make(&sites_table),
        .site_rates = table_make(&site_rates_table),
        .function_rates = table_make(&function_rates_table),
        .hosts = table_make(&hosts_table),
        .warnings = table_make(&warnings_table),
    };

    summary.path = arena_duplicate(&summary.texts, path);
    return summary;
}

void trace_summary_add_up(struct trace_summary *summary)
{
    keep_application(summary);
    add_ranks(summary);
    summary->totals.rates = rates_of(summary->threads.rows.items, summary->threads.rows.count);
    summary->traits = find_traits(summary);
}

bool trace_summary_load(struct trace_summary *summary, struct result *result, struct error *error)
{
    *summary = trace_summary_make(result_path(result));

    if (result_kind(result) != RESULT_TRACE) {
        return FAIL(error, "%s: holds a profile, and this needs a trace", summary->path);
    }
    if (!read_attributes(summary, result, error) || !read_tables(summary, result, error) ||
        !trace_phases_load(&summary->phases, result, error) || !read_gpus(summary, result, error)) {
        return false;
    }

    trace_summary_add_up(summary);
    summary->hosts = hosts_of(&summary->threads.rows, summary->application);
    if (!state_times_load(&summary->states, result, &summary->threads, (double)summary->analysed_ns,
                          &summary->texts, error)) {
        return false;
    }
    summary->traits |= gpus_traits(&summary->gpus);
    summary->has_lost_tail = analyses_lost_tail(summary);
    unscore_lost_phases(summary);
    summary->has_unresolved_callers = forget_unresolved_callers(&summary->sites);
    summary->totals.useful_ns = summary->has_only_operators ? 0 : summary->totals.useful_ns;
    rename_unresolved_functions(&summary->functions);
    set_launch_aside(summary);
    sort_heaviest_first(&summary->ranks, weigh_rank);
    sort_heaviest_first(&summary->hosts.rows, weigh_host);
    sort_heaviest_first(&summary->functions.rows, weigh_function);
    sort_heaviest_first(&summary->calls.rows, weigh_call);
    sort_heaviest_first(&summary->late_ranks.rows, weigh_late_rank);
    sort_heaviest_first(&summary->sites.rows, weigh_site);
    return true;
}

void trace_summary_free(struct trace_summary *summary)
{
    trace_phases_free(&summary->phases);
    trace_gpus_free(&summary->gpus);
    vector_free(&summary->ranks);
    table_free(&summary->threads);
    table_free(&summary->windows);
    table_free(&summary->efficiency);
    table_free(&summary->functions);
    table_free(&summary->calls);
    table_free(&summary->late_ranks);
    table_free(&summary->sites);
    table_free(&summary->site_rates);
    table_free(&summary->function_rates);
    table_free(&summary->hosts);
    table_free(&summary->warnings);
    arena_free(&summary->texts);
}

bool trace_has_efficiency(const struct trace_summary *summary)
{
    return (summary->totals.useful_ns != 0 || summary->traits & POP_GPU) && !summary->has_lost_tail;
}

double trace_efficiency(const struct trace_summary *summary, enum pop_model model,
                        const char *metric)
{
    const struct efficiency_row *rows = summary->efficiency.rows.items;
    const char *model_name = pop_model_name(text_starts_with(metric, "device_") ? POP_BSC : model);

    for (size_t i = 0; summary->has_states && i < summary->efficiency.rows.count; i++) {
        if (strcmp(rows[i].model, model_name) == 0 && strcmp(rows[i].metric, metric) == 0) {
            return factor_is_impossible(&rows[i]) ? NAN : rows[i].value;
        }
    }
    return NAN;
}

double trace_runtime_ns(const struct trace_summary *summary, enum pop_model model)
{
    return model == POP_BSC ? (double)summary->analysed_ns : summary->totals.longest_active_ns;
}

static double share_among(const struct trace_summary *summary, double time_ns, size_t count)
{
    double whole_ns = (double)summary->analysed_ns * (double)count;

    return whole_ns > 0 ? time_ns / whole_ns : NAN;
}

double trace_rank_share(const struct trace_summary *summary, double time_ns)
{
    return share_among(summary, time_ns, summary->ranks.count);
}

double trace_thread_share(const struct trace_summary *summary, double time_ns)
{
    return share_among(summary, time_ns, summary->threads.rows.count);
}

bool trace_has_regions(const struct trace_summary *summary)
{
    return summary->functions.rows.count > 0 || summary->has_unnamed_regions;
}

bool trace_is_oversubscribed(const struct trace_summary *summary)
{
    return summary->cpu_count > 0 && summary->cpu_count < summary->all_threads;
}

const struct call_row *trace_costliest_mpi_call(const struct trace_summary *summary)
{
    const struct call_row *calls = summary->calls.rows.items;

    for (size_t i = 0; i < summary->calls.rows.count; i++) {
        if (call_is_mpi(&calls[i])) {
            return &calls[i];
        }
    }
    return NULL;
}

bool call_is_mpi(const struct call_row *call)
{
    return strcmp(call->kind, "mpi") == 0;
}

bool call_is_init(const char *name)
{
    return text_starts_with(name, "MPI_Init");
}

double site_excess_ns(const struct site_row *site)
{
    return isnan(site->rank_balance) ? 0
                                     : (double)site->max_rank_useful_ns * (1 - site->rank_balance);
}
