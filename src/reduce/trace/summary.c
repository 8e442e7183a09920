#include "reduce/trace/summary.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "base/units.h"
#include "tables/common_tables.h"
#include "trace/analyses/efficiency.h"
#include "trace/analyses/hosts.h"
#include "trace/analyses/plausibility.h"
#include "trace/records/events.h"
#include "trace/records/omissions.h"

#define LEAST_IDEAL_SHARE 0.99

static void set_attributes(struct trace_job *work)
{
    struct job *job = work->job;
    struct vector window = VECTOR_OF(char);

    job->rank_count = (int32_t)work->trace.header.ranks.count;
    job_set_integer(job, ATTRIBUTE_DURATION, (int64_t)work->trace.duration);
    job_set_integer(job, ATTRIBUTE_ANALYSED, (int64_t)work->windows.analysed);
    job_set_integer(job, ATTRIBUTE_APPLICATION, work->options->application);
    if (work->has_ideal) {
        job_set_integer(job, ATTRIBUTE_IDEAL_DURATION, (int64_t)work->ideal.duration);
        job_set_integer(job, ATTRIBUTE_IDEAL_COMPUTE, (int64_t)work->ideal.compute);
    }
    window_options_describe(&work->options->window, &window);
    job_set_text(job, ATTRIBUTE_WINDOW, text_string(&window));
    vector_free(&window);
}

static void add_fact(struct table *table, const char *key, const char *value)
{
    vector_append(&table->rows, &(struct metadata_row){0, key, value}, 1);
}

static void add_number(struct table *table, const char *key, uint64_t value)
{
    add_fact(table, key, arena_format(&table->texts, "%" PRIu64, value));
}

/* Each cut restarts the times, so the offsets add up to this trace's place in the original. */
static void add_cuts(const struct trace_job *work, struct table *table)
{
    const struct vector *cuts = &work->trace.cuts;
    uint64_t offset = 0;

    for (size_t i = 0; i < cuts->count; i++) {
        const struct cut *cut = vector_at(cuts, i);
        add_number(table, arena_format(&table->texts, "cut_%zu_offset_ns", i), cut->offset);
        add_number(table, arena_format(&table->texts, "cut_%zu_begin_ns", i), cut->begin);
        add_number(table, arena_format(&table->texts, "cut_%zu_end_ns", i), cut->end);
        offset += cut->offset;
    }
    if (cuts->count > 0) {
        add_number(table, "cutter_offset_ns", offset);
    }
}

static void add_omissions(const struct trace_job *work, struct table *table)
{
    struct vector names = VECTOR_OF(char);

    omissions_describe(work->trace.omissions, &names);
    if (names.count > 0) {
        add_fact(table, METADATA_NOT_ANALYSED, arena_duplicate(&table->texts, text_string(&names)));
    }
    vector_free(&names);
}

static void post_metadata(struct trace_job *work)
{
    const struct trace_header *header = &work->trace.header;
    struct table table = table_make(&metadata_table);

    add_fact(&table, "capture_date", header->date);
    add_fact(&table, "time_unit", header->unit_name);
    add_number(&table, "header_end_ns", header->end_ns);
    add_number(&table, "nodes", header->node_count);
    add_number(&table, "cpus", header->cpu_count);
    add_number(&table, "applications", header->applications.count);
    add_number(&table, "ranks", header->ranks.count);
    add_number(&table, "threads", header->thread_count);
    add_number(&table, "communicators", work->trace.communicators.list.count);
    if (work->trace.tracing_modes & (1U << MODE_BURSTS | 1U << MODE_DETAILED)) {
        add_fact(&table, METADATA_TRACING_MODE,
                 work->trace.tracing_modes & 1U << MODE_BURSTS ? "bursts" : "detailed");
    }
    if (header->has_only_operators) {
        add_fact(&table, METADATA_TRACING_MODE, "operators");
    }
    if (!work->options->skips_replay) {
        add_number(&table, "eager_limit_bytes", work->options->eager_limit);
    }
    add_omissions(work, &table);
    add_cuts(work, &table);
    outbox_take(&work->job->outbox, &table, NO_RANK);
    table_free(&table);
}

static void post_windows(struct trace_job *work)
{
    struct table table = table_make(&windows_table);

    for (size_t i = 0; i < work->windows.intervals.count; i++) {
        const struct interval *window = vector_at(&work->windows.intervals, i);
        vector_append(&table.rows,
                      &(struct window_row){(int64_t)window->start, (int64_t)window->end}, 1);
    }
    outbox_take(&work->job->outbox, &table, NO_RANK);
    table_free(&table);
}

static enum thread_kind kind_of(const struct trace_job *work, const struct thread_row *row)
{
    return header_role(&work->trace.header, (uint32_t)row->rank, (uint32_t)row->thread).kind;
}

static void post_threads(struct trace_job *work)
{
    static const char *const kinds[] = {
        [THREAD_CPU] = CPU_KIND, [THREAD_STREAM] = "stream", [THREAD_OTHER] = "other"};
    const struct names *names = &work->trace.names;
    struct arena texts = {0};

    for (size_t i = 0; i < work->thread_rows.count; i++) {
        struct thread_row *row = vector_at(&work->thread_rows, i);
        uint32_t node = header_rank(&work->trace.header, (uint32_t)row->rank)->node;

        row->kind = kinds[kind_of(work, row)];
        row->host = node > 0 ? names_at(&names->nodes, node - 1) : "";
        if (row->host == NULL) {
            row->host = arena_format(&texts, "%" PRIu32, node);
        }
        row->name = names_at(&names->threads, i);
        if (row->name == NULL) {
            row->name = arena_format(&texts, "THREAD %d.%d.%d", row->application + 1, row->task + 1,
                                     row->thread + 1);
        }
    }
    outbox_add(&work->job->outbox, &threads_table, NO_RANK, work->thread_rows.items,
               work->thread_rows.count);

    struct table hosts = hosts_of(&work->thread_rows, work->options->application);
    outbox_take(&work->job->outbox, &hosts, NO_RANK);
    table_free(&hosts);
    arena_free(&texts);
}

/* A rank's replay ends at its last event, and a cut can leave most of a Running state after that.
 */
static bool ideal_is_plausible(const struct trace_job *work)
{
    const struct thread_row *rows = work->thread_rows.items;

    for (size_t i = 0; i < work->thread_rows.count; i++) {
        if (rows[i].thread == 0 && rows[i].application == work->options->application &&
            (double)work->ideal.duration < LEAST_IDEAL_SHARE * (double)rows[i].useful_ns) {
            return false;
        }
    }
    return true;
}

/* The last step before anything derived is stored. */
static void check_figures(struct trace_job *work, const struct efficiency_inputs *inputs,
                          struct table *efficiency)
{
    struct vector doubts = VECTOR_OF(struct doubt);
    struct arena texts = {0};

    plausibility_check(inputs, efficiency, &doubts, &texts);
    for (size_t i = 0; i < doubts.count; i++) {
        const struct doubt *doubt = vector_at(&doubts, i);
        trace_job_warn(work, doubt->kind, doubt->message);
    }
    vector_free(&doubts);
    arena_free(&texts);
}

static void post_efficiency(struct trace_job *work)
{
    const struct thread_row *rows = work->thread_rows.items;
    struct vector counted = VECTOR_OF(struct thread_row);
    struct table table = table_make(&efficiency_table);
    bool has_ideal = work->has_ideal && ideal_is_plausible(work);
    struct efficiency_inputs inputs = {
        .devices = &work->devices,
        .has_mpi = work->steps.has_calls,
        .analysed_ns = (double)work->windows.analysed,
        .ideal_duration_ns = has_ideal ? (double)work->ideal.duration : NAN,
        .ideal_compute_ns = has_ideal ? (double)work->ideal.compute : NAN,
        .has_only_operators = work->trace.header.has_only_operators,
    };

    for (size_t i = 0; i < work->thread_rows.count; i++) {
        if (rows[i].application == work->options->application &&
            kind_of(work, &rows[i]) == THREAD_CPU) {
            inputs.has_mpi |= rows[i].mpi_ns != 0;
            vector_append(&counted, &rows[i], 1);
        }
    }
    inputs.threads = counted.items;
    inputs.thread_count = counted.count;
    if (work->has_ideal && !has_ideal && work->steps.has_calls) {
        trace_job_warn(work, "ideal_too_short",
                       "a rank computes on after its last event, where the replay ends, so "
                       "serialisation and transfer are unknown");
    }
    efficiency_compute(&inputs, &table);
    check_figures(work, &inputs, &table);
    vector_free(&counted);
    outbox_take(&work->job->outbox, &table, NO_RANK);
    table_free(&table);
}

/* The header was written for the whole run, and a copy or a merge that stopped leaves it so. */
static void check_tail(struct trace_job *work)
{
    uint64_t header_end = work->trace.header.end_ns;
    uint64_t records_end = work->extent.latest_start;

    if (!extent_lost_tail(&work->extent, header_end)) {
        return;
    }
    job_set_integer(work->job, ATTRIBUTE_RECORDS_END, (int64_t)records_end);
    if (falls_short(records_end, work->windows.hull.end)) {
        struct vector message = VECTOR_OF(char);

        text_printf(&message,
                    "the records stop at %s of the header's %s, so the trace is incomplete and "
                    "its efficiencies are too low",
                    human_duration((double)records_end).text,
                    human_duration((double)header_end).text);
        if (records_end > work->windows.hull.start) {
            text_printf(&message, "; reduce it with --window %" PRIu64 "ns:%" PRIu64 "ns",
                        work->windows.hull.start, records_end);
        }
        trace_job_warn(work, "records_stop_early", text_string(&message));
        vector_free(&message);
    }
}

void trace_summarise(struct trace_job *work)
{
    set_attributes(work);
    check_tail(work);
    post_metadata(work);
    post_windows(work);
    post_efficiency(work);
    post_threads(work);
}
