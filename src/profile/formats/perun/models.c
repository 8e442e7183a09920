#include "profile/formats/perun/models.h"

#include <math.h>

#include "base/string_set.h"
#include "base/text.h"
#include "profile/formats/perun/numbers.h"
#include "profile/formats/perun/text.h"
#include "tables/perun_tables.h"

static const char *const PARAMETRIC[] = {"constant", "linear",      "logarithmic", "quadratic",
                                         "power",    "exponential", NULL};
static const char *const NONPARAMETRIC[] = {"regressogram", "moving_average", "kernel_regression",
                                            NULL};

/* A uid's best models so far. Any may be NULL. */
struct best_models {
    struct model_row *parametric;
    struct model_row *nonparametric;
    struct model_row *overall;
};

static double coefficient(const cJSON *model, const char *name)
{
    const cJSON *list = json_member(model, "coeffs");

    for (const cJSON *pair = list != NULL ? list->child : NULL; pair != NULL; pair = pair->next) {
        if (strcmp(json_text(pair, "name", ""), name) == 0) {
            return perun_number(json_member(pair, "value"));
        }
    }
    return NAN;
}

static double bound(const cJSON *model, const char *name, const char *older_name)
{
    const cJSON *member = json_member(model, name);

    return perun_number(member != NULL ? member : json_member(model, older_name));
}

static struct model_row row_of(const cJSON *model, struct arena *texts)
{
    const char *name = json_text(model, "model", "");

    return (struct model_row){
        .uid = perun_flat_text(json_member(model, "uid"), texts),
        .model = name,
        .group = text_is_one_of(name, PARAMETRIC)      ? "param"
                 : text_is_one_of(name, NONPARAMETRIC) ? "nonparam"
                                                       : "",
        .method = json_text(model, "method", ""),
        .r_square = perun_number(json_member(model, "r_square")),
        .x_start = bound(model, "x_start", "x_interval_start"),
        .x_end = bound(model, "x_end", "x_interval_end"),
        .b0 = coefficient(model, "b0"),
        .b1 = coefficient(model, "b1"),
        .b2 = coefficient(model, "b2"),
        .json = perun_json(model, texts),
    };
}

static void challenge(struct model_row **leader, struct model_row *row)
{
    if (row->r_square > (*leader != NULL ? (*leader)->r_square : 0)) {
        *leader = row;
    }
}

static void mark_best(struct vector *rows)
{
    struct string_set uids = {0};
    struct vector by_uid = VECTOR_OF(struct best_models); /* by the number of the uid */

    for (size_t i = 0; i < rows->count; i++) {
        struct model_row *row = vector_at(rows, i);
        uint32_t uid = string_set_intern(&uids, row->uid, strlen(row->uid));

        vector_resize(&by_uid, uids.count);
        struct best_models *best = vector_at(&by_uid, uid);
        challenge(&best->overall, row);
        if (row->group[0] != '\0') {
            challenge(strcmp(row->group, "param") == 0 ? &best->parametric : &best->nonparametric,
                      row);
        }
    }

    for (size_t i = 0; i < rows->count; i++) {
        struct model_row *row = vector_at(rows, i);
        const struct best_models *best =
            vector_at(&by_uid, string_set_intern(&uids, row->uid, strlen(row->uid)));

        row->best = row == best->overall;
        row->best_in_group = row == best->parametric || row == best->nonparametric;
    }
    vector_free(&by_uid);
    string_set_free(&uids);
}

bool perun_add_models(struct perun_profile *profile, struct error *error)
{
    const struct json_document *document = profile->document;
    const cJSON *list = json_member(document->root, "models");
    struct vector rows = VECTOR_OF(struct model_row);
    bool ok = true;

    if (list == NULL || (cJSON_IsArray(list) && list->child == NULL)) {
        list = json_member(json_member(document->root, "global"), "models");
    }
    if (list == NULL) {
        return true;
    }
    if (!cJSON_IsArray(list)) {
        return JSON_FAIL(document, list, error, "\"models\" is not an array");
    }

    for (const cJSON *model = list->child; ok && model != NULL; model = model->next) {
        ok = cJSON_IsObject(model) || JSON_FAIL(document, model, error, "a model is not an object");
        *(struct model_row *)vector_push(&rows) = row_of(model, &profile->texts);
    }

    mark_best(&rows);
    for (size_t i = 0; i < rows.count; i++) {
        builder_add_row(profile->builder, &models_table, vector_at(&rows, i));
    }
    vector_free(&rows);
    return ok;
}
