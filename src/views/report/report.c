#include "views/report/report.h"

#include "views/report/page.h"
#include "views/report/parts.h"

static bool sort_by_kind(const char *path, struct vector *traces, struct vector *profiles,
                         struct error *error)
{
    struct result *result = result_open(path, error);

    if (result == NULL) {
        return false;
    }
    vector_append(result_kind(result) == RESULT_TRACE ? traces : profiles, &path, 1);
    result_close(result);
    return true;
}

/* Unasked, a single result gets one if its runs differ in ranks. */
static bool load_study(struct report *report, const struct study_options *options,
                       enum scaling_kind kind, struct error *error)
{
    bool is_asked = study_is_asked_for(options);
    struct study_options chosen = *options;

    if (report->profiles.count == 0 && options->timings.derive.count > 0) {
        return FAIL_USAGE(error, "--derive does not apply to traces");
    }
    if (report->profiles.count == 0) {
        return !is_asked || FAIL_USAGE(error, STUDY_FLAGS " apply only to profiles");
    }

    /* The formulas are for the call trees too, so the study follows one only if it is named. */
    if (options->timings.metric == NULL) {
        chosen.timings.derive.count = 0;
    }
    if (is_asked || report->profiles.count == 1) {
        report->has_study = study_load(&report->study, &report->profiles, &chosen, kind, error);
    }
    return report->has_study || !is_asked;
}

bool report_load(struct report *report, const struct vector *paths,
                 const struct scaling_options *options, const struct study_options *study,
                 struct error *error)
{
    const char *const *names = paths->items;
    struct vector traces = VECTOR_OF(const char *);
    bool has_trace_flags = options->model != POP_BSC || options->reference != NULL;
    bool ok = true;

    *report =
        (struct report){.profiles = VECTOR_OF(const char *), .derive = &study->timings.derive};
    for (size_t i = 0; ok && i < paths->count; i++) {
        ok = sort_by_kind(names[i], &traces, &report->profiles, error);
    }

    ok = ok && load_study(report, study, (enum scaling_kind)options->kind, error);
    has_trace_flags |= options->kind != SCALING_AUTO && !report->has_study;
    if (ok && traces.count > 0) {
        ok = scaling_load(&report->scaling, &traces, options, error);
    } else if (ok && has_trace_flags) {
        ok = FAIL_USAGE(error, "--model, --reference and --scaling apply only to traces");
    }
    vector_free(&traces);
    return ok;
}

void report_free(struct report *report)
{
    scaling_free(&report->scaling);
    study_free(&report->study);
    vector_free(&report->profiles);
}

/* `trace` is NULL for a profile. */
static bool write_result(struct chapter *chapter, const char *path,
                         const struct trace_summary *trace, struct error *error)
{
    chapter->result = result_open(path, error);
    if (chapter->result == NULL) {
        return false;
    }

    json_begin_object(chapter->json);
    json_string(json_key(chapter->json, "path"), path);
    json_string(json_key(chapter->json, "kind"), catalog_kind_name(result_kind(chapter->result)));
    bool ok =
        (trace != NULL ? report_trace(chapter, trace, error) : report_profile(chapter, error)) &&
        report_provenance(chapter, error);
    json_end_object(chapter->json);

    result_close(chapter->result);
    return ok;
}

static bool write_data(const struct report *report, struct json *json, struct error *error)
{
    const struct trace_summary *traces = report->scaling.traces.items;
    const char *const *profiles = report->profiles.items;
    struct chapter chapter = {
        .json = json,
        .model = report->scaling.model,
        .derive = report->derive,
        .result_count = report->scaling.traces.count + report->profiles.count,
    };
    bool ok = true;

    if (report->scaling.traces.count > 1) {
        ok = report_scaling(json_key(json, "scaling"), &report->scaling, error);
    }
    if (report->has_study) {
        report_study(json_key(json, "study"), &report->study);
    }

    json_begin_array(json_key(json, "results"));
    for (size_t i = 0; ok && i < report->scaling.traces.count; i++) {
        ok = write_result(&chapter, traces[i].path, &traces[i], error);
    }
    for (size_t i = 0; ok && i < report->profiles.count; i++) {
        ok = write_result(&chapter, profiles[i], NULL, error);
    }
    json_end_array(json);
    return ok;
}

/* Writes the page up to its data, and begins their object. */
static struct json begin_page(FILE *stream)
{
    const char *page = (const char *)report_page;
    struct json json = {.stream = stream, .line_depth = 3, .is_in_script = true};

    fwrite(page, 1, (size_t)(strstr(page, REPORT_DATA_MARK) - page), stream);
    json_begin_object(&json);
    json_string(json_key(&json, "version"), SHARDPROF_VERSION);
    return json;
}

static void end_page(struct json *json)
{
    const char *mark = strstr((const char *)report_page, REPORT_DATA_MARK);

    json_end_object(json);
    fputs(mark + strlen(REPORT_DATA_MARK), json->stream);
}

bool report_write(const struct report *report, FILE *stream, struct error *error)
{
    struct json json = begin_page(stream);

    if (!write_data(report, &json, error)) {
        return false;
    }
    end_page(&json);
    return true;
}

void report_write_comparison(const struct comparison *comparison, FILE *stream)
{
    struct json json = begin_page(stream);

    report_comparison(json_key(&json, "comparison"), comparison);
    end_page(&json);
}
