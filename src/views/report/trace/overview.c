/* A trace's findings, POP tree and ranked lists, as `show` has them. */
#include "views/report/trace/sections.h"
#include "views/trace/findings.h"

/* Burst mode has time in MPI, but no calls. */
static bool has_mpi(const struct trace_summary *trace)
{
    const struct rank_load *ranks = trace->ranks.items;

    for (size_t i = 0; i < trace->ranks.count; i++) {
        if (ranks[i].mpi_ns > 0) {
            return true;
        }
    }
    return false;
}

static void write_hull(struct json *json, const struct vector *windows)
{
    json_begin_array(json);
    if (windows->count > 0) {
        json_integer(json, ((const struct window_row *)windows->items)->start_ns);
        json_integer(json, ((const struct window_row *)vector_last(windows))->end_ns);
    }
    json_end_array(json);
}

static void write_shape(struct json *json, const struct trace_summary *trace)
{
    json_unsigned(json_key(json, "ranks"), trace->ranks.count);
    json_unsigned(json_key(json, "threads"), trace->threads.rows.count);
    json_integer(json_key(json, "hosts"), trace->host_count);
    json_integer(json_key(json, "duration_ns"), trace->duration_ns);
    json_integer(json_key(json, "analysed_ns"), trace->analysed_ns);
    json_string(json_key(json, "window"), trace->window);
    write_hull(json_key(json, "hull"), &trace->windows.rows);
    json_unsigned(json_key(json, "window_count"), trace->windows.rows.count);
    json_integer(json_key(json, "application"), trace->application);
    json_boolean(json_key(json, "has_states"), trace->has_states);
    json_boolean(json_key(json, "has_mpi"), has_mpi(trace));
    json_real(json_key(json, "ipc"), trace->totals.rates.ipc);
    json_real(json_key(json, "gigahertz"), trace->totals.rates.gigahertz);
    if (trace->ideal_duration_ns >= 0 && trace_costliest_mpi_call(trace) != NULL) {
        json_integer(json_key(json, "ideal_duration_ns"), trace->ideal_duration_ns);
    }
}

/* For each finding, in the same order. */
static void write_evidence(const struct chapter *chapter, const struct trace_summary *trace,
                           struct arena *texts)
{
    struct json *json = chapter->json;
    struct vector findings = VECTOR_OF(struct finding);

    trace_findings(trace, chapter->model, &findings, texts);
    json_begin_array(json_key(json, "evidence"));
    for (size_t i = 0; i < findings.count; i++) {
        const struct finding *finding = vector_at(&findings, i);
        put_evidence(json, finding->loss_ns, finding->advice, finding->section);
    }
    json_end_array(json);
    vector_free(&findings);
}

static void write_findings(const struct chapter *chapter, const struct trace_summary *trace)
{
    struct vector sentences = VECTOR_OF(const char *);
    struct arena texts = {0};

    trace_cautions(trace, &sentences, &texts);
    trace_loop_cautions(trace, &sentences, &texts);
    put_sentences(json_key(chapter->json, "cautions"), &sentences);
    trace_finding_texts(trace, chapter->model, &sentences, &texts);
    put_sentences(json_key(chapter->json, "findings"), &sentences);
    write_evidence(chapter, trace, &texts);
    trace_gaps(trace, &sentences, &texts);
    put_sentences(json_key(chapter->json, "gaps"), &sentences);
    arena_free(&texts);
}

static void write_pop_tree(const struct chapter *chapter, const struct trace_summary *trace,
                           const char *key, const struct pop_factor *factor)
{
    struct json *json = chapter->json;

    json_begin_array(json_key(json, key));
    for (; factor->metric != NULL && trace_has_efficiency(trace); factor++) {
        if (pop_applies(factor, trace->traits)) {
            json_begin_object(json);
            json_string(json_key(json, "label"), pop_label(factor, trace->traits));
            json_integer(json_key(json, "depth"), factor->depth);
            json_string(json_key(json, "loss"), factor->meaning);
            json_real(json_key(json, "value"),
                      trace_efficiency(trace, chapter->model, factor->metric));
            json_end_object(json);
        }
    }
    json_end_array(json);
}

static void write_calls(struct json *json, const struct table *calls, bool of_mpi, size_t most)
{
    struct table chosen = table_make(calls->spec);

    for (size_t i = 0; i < calls->rows.count; i++) {
        const struct call_row *call = vector_at(&calls->rows, i);
        if (call_is_mpi(call) == of_mpi) {
            vector_append(&chosen.rows, call, 1);
        }
    }
    put_code(json, &chosen, "name", most);
    table_free(&chosen);
}

bool report_overview(const struct chapter *chapter, const struct trace_summary *trace,
                     struct error *error)
{
    struct json *json = chapter->json;
    size_t most = chapter_limit(chapter, MOST_TRACE_ROWS);
    const struct pop_factor no_factors = {0};

    (void)error;
    write_shape(json, trace);
    write_findings(chapter, trace);
    json_string(json_key(json, "model"), pop_model_name(chapter->model));
    write_pop_tree(chapter, trace, "factors",
                   trace->has_only_operators ? &no_factors
                                             : pop_tree(chapter->model, trace->traits));
    write_pop_tree(chapter, trace, "device_factors",
                   pop_device_tree(chapter->model, trace->traits));

    put_code(json_key(json, "functions"), &trace->functions, "name", most);
    write_calls(json_key(json, "mpi_calls"), &trace->calls, true, most);
    write_calls(json_key(json, "other_calls"), &trace->calls, false, most);
    put_list(json_key(json, "late_ranks"), &trace->late_ranks, most);
    put_code(json_key(json, "sites"), &trace->sites, "caller", most);
    return true;
}
