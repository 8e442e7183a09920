/* The models that Perun fitted to each uid, with the samples that they were fitted to. */
#include <math.h>

#include "base/integers.h"
#include "base/memory.h"
#include "syntax/json.h"
#include "tables/perun_tables.h"
#include "views/formats/perun/perun.h"

enum {
    MOST_FITS = 100,
    MOST_MODELS = 30, /* of one uid, as are the next */
    MOST_SAMPLES = 400,
    MOST_CURVE_POINTS = 1000,
};

/* A parametric model does not say which columns it relates. These are Perun's defaults. */
#define DEFAULT_X "structure-unit-size"
#define DEFAULT_Y "amount"

struct point {
    double x;
    double y;
};

struct fit {
    int32_t run;
    const char *uid;
    const char *x; /* the names of two columns */
    const char *y;
    const char *unit;
    struct vector models; /* const struct model_row * */
    struct vector xs;     /* double, in the order of /samples, as are the next */
    struct vector ys;
};

struct fits {
    struct table models;
    struct table types;
    struct vector list; /* struct fit */
    size_t total;
    struct json_document document; /* of one model */
    struct arena texts;

    size_t type;         /* one past the resource type whose samples are being read */
    struct fit *reading; /* its fit, or NULL */
};

static struct fit *find_fit(const struct fits *fits, int32_t run, const char *uid)
{
    for (size_t i = 0; i < fits->list.count; i++) {
        struct fit *fit = vector_at(&fits->list, i);
        if (fit->run == run && strcmp(fit->uid, uid) == 0) {
            return fit;
        }
    }
    return NULL;
}

static bool parse_model(struct fits *fits, const struct model_row *model, struct error *error)
{
    return json_parse(&fits->document, "/models", model->json, strlen(model->json), error);
}

/* Each uid has one best model. */
static bool list_fits(struct fits *fits, size_t most, struct error *error)
{
    for (size_t i = 0; i < fits->models.rows.count; i++) {
        const struct model_row *model = vector_at(&fits->models.rows, i);
        struct fit *fit = find_fit(fits, model->run, model->uid);

        fits->total += model->best != 0;
        if (fit == NULL && fits->list.count < most) {
            fit = vector_push(&fits->list);
            *fit = (struct fit){model->run,
                                model->uid,
                                DEFAULT_X,
                                DEFAULT_Y,
                                "",
                                VECTOR_OF(const struct model_row *),
                                VECTOR_OF(double),
                                VECTOR_OF(double)};
        }
        if (fit == NULL || (fit->models.count >= MOST_MODELS && model->best == 0)) {
            continue;
        }
        if (!parse_model(fits, model, error)) {
            return false;
        }
        vector_append(&fit->models, &model, 1);
        fit->x = arena_duplicate(&fits->texts, json_text(fits->document.root, "per_key", fit->x));
        fit->y = arena_duplicate(&fits->texts, json_text(fits->document.root, "of_key", fit->y));
    }
    return true;
}

/* Drops the samples of a resource type that has only one of the two columns. */
static void pair_samples(struct fit *fit)
{
    if (fit != NULL) {
        fit->xs.count = smaller(fit->xs.count, fit->ys.count);
        fit->ys.count = fit->xs.count;
    }
}

/* /samples and /resource_types are in one order. */
static bool add_samples(void *context, const struct table *piece, struct error *error)
{
    struct fits *fits = context;
    const struct resource_type_row *types = fits->types.rows.items;

    (void)error;
    for (size_t i = 0; i < piece->rows.count; i++) {
        const struct sample_row *sample = vector_at(&piece->rows, i);

        while (fits->type < fits->types.rows.count &&
               (fits->type == 0 || types[fits->type - 1].run != sample->run ||
                types[fits->type - 1].resource != sample->resource)) {
            pair_samples(fits->reading);
            fits->reading = find_fit(fits, types[fits->type].run, types[fits->type].uid);
            fits->type++;
        }

        struct fit *fit = fits->reading;
        if (fit != NULL && strcmp(sample->column, fit->x) == 0) {
            vector_append(&fit->xs, &sample->value, 1);
        } else if (fit != NULL && strcmp(sample->column, fit->y) == 0) {
            vector_append(&fit->ys, &sample->value, 1);
            fit->unit = strcmp(fit->y, DEFAULT_Y) == 0 ? types[fits->type - 1].unit : "";
        }
    }
    return true;
}

static int compare_points(const void *left_point, const void *right_point)
{
    const struct point *left = left_point;
    const struct point *right = right_point;

    return left->x != right->x ? THREE_WAY(left->x, right->x) : THREE_WAY(left->y, right->y);
}

static void add_point(struct vector *points, double x, double y)
{
    if (isfinite(x) && isfinite(y)) {
        vector_append(points, &(struct point){x, y}, 1);
    }
}

static void write_points(struct json *json, const struct vector *points, size_t most)
{
    size_t count = smaller(points->count, most);

    json_begin_array(json);
    for (size_t i = 0; i < count; i++) {
        const struct point *point = vector_at(points, share_start(points->count, i, count));
        json_begin_array(json);
        put_rounded(json, point->x);
        put_rounded(json, point->y);
        json_end_array(json);
    }
    json_end_array(json);
}

/* A regressogram has a value for each of its equal buckets. The others have one for each sample or,
 * if their number differs, for evenly spaced places.
 */
static void trace_curve(const struct model_row *model, const cJSON *members,
                        const struct vector *samples, struct vector *curve)
{
    const cJSON *kernel = json_member(members, "kernel_stats");
    const cJSON *values = kernel != NULL ? kernel : json_member(members, "bucket_stats");
    size_t count = cJSON_IsArray(values) ? (size_t)cJSON_GetArraySize(values) : 0;
    const cJSON *item = count > 0 ? values->child : NULL;
    double length = model->x_end - model->x_start;

    for (size_t i = 0; item != NULL; i++, item = item->next) {
        double y = cJSON_GetNumberValue(item);

        if (strcmp(model->model, "regressogram") == 0) {
            add_point(curve, model->x_start + length * (double)i / (double)count, y);
            add_point(curve, model->x_start + length * (double)(i + 1) / (double)count, y);
        } else if (count == samples->count) {
            add_point(curve, ((const struct point *)vector_at(samples, i))->x, y);
        } else {
            add_point(curve, model->x_start + length * (double)i / (double)larger(count - 1, 1), y);
        }
    }
}

static bool write_model(struct json *json, struct fits *fits, struct model_row model,
                        const struct vector *samples, size_t most_points, struct error *error)
{
    struct vector curve = VECTOR_OF(struct point);

    if (!parse_model(fits, &model, error)) {
        return false;
    }
    trace_curve(&model, fits->document.root, samples, &curve);

    model.json = "";
    json_begin_object(json);
    put_members(json, &models_table, &model);
    write_points(json_key(json, "curve"), &curve, most_points);
    json_end_object(json);
    vector_free(&curve);
    return true;
}

/* A Fit of page/models.js. */
static bool write_fit(struct json *json, struct fits *fits, const struct fit *fit,
                      struct error *error)
{
    const struct model_row *const *models = fit->models.items;
    struct vector samples = VECTOR_OF(struct point);
    size_t curve_count = 0;
    bool ok = true;

    for (size_t i = 0; i < smaller(fit->xs.count, fit->ys.count); i++) {
        add_point(&samples, ((const double *)fit->xs.items)[i], ((const double *)fit->ys.items)[i]);
    }
    vector_sort(&samples, compare_points);
    for (size_t i = 0; i < fit->models.count; i++) {
        curve_count += isnan(models[i]->b0) != 0;
    }

    json_begin_object(json);
    json_integer(json_key(json, "run"), fit->run);
    put_text(json_key(json, "uid"), fit->uid);
    put_text(json_key(json, "x"), fit->x);
    put_text(json_key(json, "y"), fit->y);
    put_text(json_key(json, "unit"), fit->unit);
    json_unsigned(json_key(json, "sample_count"), samples.count);
    write_points(json_key(json, "samples"), &samples, MOST_SAMPLES);
    json_begin_array(json_key(json, "models"));
    for (size_t i = 0; ok && i < fit->models.count; i++) {
        ok = write_model(json, fits, *models[i], &samples,
                         MOST_CURVE_POINTS / larger(curve_count, 1), error);
    }
    json_end_array(json);
    json_end_object(json);
    vector_free(&samples);
    return ok;
}

static bool write_fits(struct json *json, struct fits *fits, struct error *error)
{
    bool ok = true;

    json_begin_object(json);
    json_begin_array(json_key(json, "rows"));
    for (size_t i = 0; ok && i < fits->list.count; i++) {
        ok = write_fit(json, fits, vector_at(&fits->list, i), error);
    }
    json_end_array(json);
    json_unsigned(json_key(json, "total"), larger(fits->total, fits->list.count));
    json_end_object(json);
    return ok;
}

bool perun_report(const struct chapter *chapter, const struct profile *profile, struct error *error)
{
    struct fits fits = {
        .models = table_make(&models_table),
        .types = table_make(&resource_types_table),
        .list = VECTOR_OF(struct fit),
    };
    bool ok = result_read(profile->result, NO_RANK, &fits.models, error) &&
              list_fits(&fits, chapter_limit(chapter, MOST_FITS), error);

    if (ok && fits.list.count > 0) {
        ok = result_read(profile->result, NO_RANK, &fits.types, error) &&
             result_scan(profile->result, &samples_table, NO_RANK, add_samples, &fits, error) &&
             write_fits(json_key(chapter->json, "fits"), &fits, error);
    }

    for (size_t i = 0; i < fits.list.count; i++) {
        struct fit *fit = vector_at(&fits.list, i);
        vector_free(&fit->models);
        vector_free(&fit->xs);
        vector_free(&fit->ys);
    }
    vector_free(&fits.list);
    table_free(&fits.models);
    table_free(&fits.types);
    json_free(&fits.document);
    arena_free(&fits.texts);
    return ok;
}
