/* The scaling table, and what it shows between the reference and the largest other trace. */
#include <math.h>

#include "base/memory.h"
#include "views/report/parts.h"
#include "views/scaling/code_losses.h"
#include "views/scaling/scaling_output.h"
#include "views/trace/verdict.h"
#include "views/writers/numbers.h"
#include "views/writers/symbols.h"

/* A factor that falls by less is not worth a sentence. */
#define LEAST_FALL 0.01

enum {
    MOST_CODE_LOSSES = 200
};

static const double *values_of(const struct scaling *scaling, const char *metric)
{
    const struct scaling_row *row = scaling->shown.items;

    while (strcmp(row->metric, metric) != 0) {
        row++;
    }
    return row->values;
}

/* Of the factors of global efficiency that are not split further, or NULL. */
static const struct scaling_row *find_largest_fall(const struct scaling *scaling, size_t trace)
{
    const struct scaling_row *row = scaling->shown.items;
    const struct scaling_row *worst = NULL;
    double largest = LEAST_FALL;

    for (row++; row->depth > 0; row++) {
        double fall = row->values[scaling->reference] - row->values[trace];
        bool is_split = row[1].depth > row->depth &&
                        !isnan(row[1].values[scaling->reference] - row[1].values[trace]);
        if (!is_split && fall > largest) {
            largest = fall;
            worst = row;
        }
    }
    return worst;
}

static void write_evidence(struct json *json, const struct vector *findings)
{
    struct vector sentences = VECTOR_OF(const char *);

    json_begin_array(json_key(json, "evidence"));
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = vector_at(findings, i);
        put_evidence(json, finding->loss_ns, finding->advice, finding->section);
        vector_append(&sentences, &finding->text, 1);
    }
    json_end_array(json);
    put_sentences(json_key(json, "findings"), &sentences);
}

/* The time that a run would save if a factor, or the speed-up, were as it should be. */
static double loss_of(const struct trace_summary *trace, double value, double wanted)
{
    return (double)trace->analysed_ns * (1 - value / wanted);
}

static void write_findings(struct json *json, const struct scaling *scaling)
{
    const struct trace_summary *traces = scaling->traces.items;
    size_t from = scaling->reference;
    size_t to = from == scaling->traces.count - 1 ? from - 1 : scaling->traces.count - 1;
    int64_t threads_from = (int64_t)traces[from].threads.rows.count;
    int64_t threads_to = (int64_t)traces[to].threads.rows.count;
    double speedup = values_of(scaling, "speedup")[to];
    const double *global = values_of(scaling, "global_efficiency");
    const struct scaling_row *worst = find_largest_fall(scaling, to);
    struct vector findings = VECTOR_OF(struct finding);
    struct arena texts = {0};

    if (!isnan(speedup)) {
        double ideal = (double)threads_to / (double)threads_from;
        const char *text =
            arena_format(&texts, "From %s to %s thread%s the speed-up is %.2f, of an ideal %.2f.",
                         human_count(threads_from).text, human_count(threads_to).text,
                         plural(threads_to), speedup, ideal);
        *(struct finding *)vector_push(&findings) =
            (struct finding){loss_of(&traces[to], speedup, ideal), text,
                             "Look for the size at which the curve leaves the ideal.", "trends"};
    }
    if (!isnan(global[from] - global[to])) {
        const char *text =
            arena_format(&texts, "Global efficiency goes from %s to %s.",
                         human_percent(global[from]).text, human_percent(global[to]).text);
        *(struct finding *)vector_push(&findings) =
            (struct finding){loss_of(&traces[to], global[to], global[from]), text,
                             "Follow the factors that fall with it down the table.", "scaling"};
    }
    if (worst != NULL) {
        const char *text = arena_format(&texts, "%s is the factor that falls most: from %s to %s.",
                                        worst->label, human_percent(worst->values[from]).text,
                                        human_percent(worst->values[to]).text);
        *(struct finding *)vector_push(&findings) = (struct finding){
            loss_of(&traces[to], worst->values[to], worst->values[from]), text,
            "Start with the code that loses most time as the run grows.", "losses"};
    }
    write_evidence(json, &findings);
    vector_free(&findings);
    arena_free(&texts);
}

static void write_row(struct json *json, const struct scaling_row *row, size_t trace_count)
{
    json_begin_object(json);
    json_string(json_key(json, "metric"), row->metric);
    json_string(json_key(json, "label"), row->label);
    json_integer(json_key(json, "depth"), row->depth);
    json_string(json_key(json, "unit"), row->unit);
    json_begin_array(json_key(json, "values"));
    for (size_t i = 0; i < trace_count; i++) {
        json_real(json, row->values[i]);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_code_loss(struct json *json, const struct code_losses *losses,
                            const struct code_loss *code, struct arena *texts)
{
    const struct code_in_run *ranked = &code->runs[losses->ranked_run];

    json_begin_object(json);
    put_text(json_key(json, "call"), code->call);
    put_text(json_key(json, "caller"), human_symbol(texts, code->function));
    put_text(json_key(json, "location"), code->location);
    json_boolean(json_key(json, "is_rest"), code->is_rest);
    json_real(json_key(json, "computing_ns"), ranked->lost_computing_ns);
    json_real(json_key(json, "waiting_ns"), ranked->lost_waiting_ns);
    json_real(json_key(json, "instruction_scalability"), ranked->instruction_scalability);
    json_real(json_key(json, "ipc_scalability"), ranked->ipc_scalability);
    json_begin_array(json_key(json, "lost_ns"));
    for (size_t run = 0; run < losses->scaling->traces.count; run++) {
        put_rounded(json, code->runs[run].lost_ns);
    }
    json_end_array(json);
    json_end_object(json);
}

/* A CodeLosses of page/losses.js. What a trace lacks for it is no caution on the whole page. */
static bool write_code_losses(struct json *json, const struct scaling *scaling, const char *by,
                              struct error *error)
{
    struct scaling copy = *scaling;
    struct code_losses losses = {0};

    copy.warnings = VECTOR_OF(const char *);
    copy.arena = (struct arena){0};

    bool ok = code_losses_load(&losses, &copy, by, error);
    json_begin_object(json);
    json_string(json_key(json, "by"), by);
    json_unsigned(json_key(json, "ranked_run"), losses.ranked_run);
    put_sentences(json_key(json, "gaps"), &copy.warnings);
    json_begin_array(json_key(json, "rows"));
    for (size_t i = 0; ok && i < losses.codes.count && i < MOST_CODE_LOSSES; i++) {
        write_code_loss(json, &losses, vector_at(&losses.codes, i), &copy.arena);
    }
    json_end_array(json);
    json_unsigned(json_key(json, "total"), losses.codes.count);
    json_end_object(json);

    code_losses_free(&losses);
    arena_free(&copy.arena);
    return ok;
}

bool report_scaling(struct json *json, const struct scaling *scaling, struct error *error)
{
    struct vector cautions = VECTOR_OF(const char *);
    char *caption = scaling_caption(scaling);

    json_begin_object(json);
    json_string(json_key(json, "caption"), caption);
    json_unsigned(json_key(json, "reference"), scaling->reference);
    write_findings(json, scaling);
    vector_append(&cautions, scaling->warnings.items, scaling->warnings.count);
    put_sentences(json_key(json, "cautions"), &cautions);

    json_begin_array(json_key(json, "rows"));
    for (size_t i = 0; i < scaling->shown.count; i++) {
        write_row(json, vector_at(&scaling->shown, i), scaling->traces.count);
    }
    json_end_array(json);

    json_begin_array(json_key(json, "losses"));
    bool ok = write_code_losses(json, scaling, "site", error) &&
              write_code_losses(json, scaling, "function", error);
    json_end_array(json);
    json_end_object(json);
    free(caption);
    return ok;
}
