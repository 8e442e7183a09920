/* The scaling of profiles: the regions that lose most or will dominate, and their fitted curves. */
#include <math.h>

#include "base/integers.h"
#include "views/report/parts.h"
#include "views/report/profile/findings.h"
#include "views/study/findings.h"
#include "views/study/study_output.h"

enum {
    MOST_POINTS = 500, /* of either list of regions, over all sizes */
    FEWEST_REGIONS = 10,
    CURVE_STEPS = 24,
};

static void write_curve(struct json *json, const struct study *study,
                        const struct study_region *region)
{
    double smallest = timings_size(&study->timings, 0)->size;
    double from = study->predict > 0 ? fmin(study->predict, smallest) : smallest;
    double to = fmax(study->predict, timings_size(&study->timings, study_largest(study))->size);

    json_begin_array(json);
    for (int step = 0; study->is_fitted && step <= CURVE_STEPS; step++) {
        double size = from * pow(to / from, (double)step / CURVE_STEPS);

        json_begin_array(json);
        put_rounded(json, size);
        put_rounded(json, study_predict(study, region, size));
        json_end_array(json);
    }
    json_end_array(json);
}

static void write_region(struct json *json, const struct study *study,
                         const struct study_region *region)
{
    struct vector path = VECTOR_OF(char);

    json_begin_object(json);
    put_text(json_key(json, "name"), study_short_path(study, region, &path));
    study_write_figures(study, region, json);
    write_curve(json_key(json, "curve"), study, region);
    json_end_object(json);
    vector_free(&path);
}

static void write_regions(struct json *json, const struct study *study)
{
    const struct study_region *regions = study->regions.items;
    const struct study_region *const *dominant = study->dominant.items;
    size_t most = larger(MOST_POINTS / study->timings.sizes.count, FEWEST_REGIONS);
    size_t count = smaller(most, study->regions.count);

    json_begin_object(json);
    json_unsigned(json_key(json, "total"), study->regions.count);
    json_begin_array(json_key(json, "rows"));
    for (size_t i = 0; i < count; i++) {
        write_region(json, study, &regions[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (dominant[i] >= regions + count) {
            write_region(json, study, dominant[i]);
        }
    }
    json_end_array(json);
    json_end_object(json);
}

void report_study(struct json *json, const struct study *study)
{
    const struct timings *timings = &study->timings;
    struct vector sentences = VECTOR_OF(const char *);
    struct vector findings = VECTOR_OF(struct profile_finding);
    struct arena texts = {0};

    json_begin_object(json);
    put_text(json_key(json, "key"), timings->key);
    put_text(json_key(json, "metric"), timings->name);
    put_text(json_key(json, "unit"), timings->unit);
    json_boolean(json_key(json, "is_weak"), study->is_weak);
    json_real(json_key(json, "predict"), study->predict > 0 ? study->predict : NAN);
    json_string(json_key(json, "caption"), study_caption(study, &texts));

    vector_append(&sentences, timings->warnings.items, timings->warnings.count);
    study_cautions(study, &sentences, &texts);
    put_sentences(json_key(json, "cautions"), &sentences);
    study_findings_with_advice(study, &findings, &texts);
    report_profile_findings(json, &findings);

    write_region(json_key(json, "total"), study, &study->total);
    write_regions(json_key(json, "regions"), study);
    json_end_object(json);
    vector_free(&sentences);
    arena_free(&texts);
}
