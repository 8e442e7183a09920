#include "views/study/findings.h"

#include <math.h>

#include "base/text.h"
#include "views/writers/numbers.h"
#include "views/writers/symbols.h"

#define WIDE_SPREAD 0.2 /* of the runs at one size, as a share of their mean */
#define POOR_FIT 0.2    /* as an error on the size left out */
#define LEAST_LOSS 0.01 /* of the run, that is worth a sentence */
#define DOMINANT 0.1    /* of the predicted run */

/* Of the largest run, in regions that the smallest lacks. */
#define MOST_NEW_SHARE 0.1

enum {
    MOST_NAMED = 3
};

static const char *name_size(const struct study *study, double size, struct arena *texts)
{
    return arena_format(texts, "%s=%s", study->timings.key, exact_real(size).text);
}

static const char *name_size_at(const struct study *study, size_t index, struct arena *texts)
{
    return name_size(study, timings_size(&study->timings, index)->size, texts);
}

static const char *name_region(const struct study *study, const struct study_region *region,
                               struct arena *texts)
{
    const struct label_tree *items = &study->timings.items;
    const char *name = human_symbol(texts, label_tree_name(items, region->item));
    int32_t parent = label_tree_parent(items, region->item);

    return parent == WHOLE_RUN ? name
                               : arena_format(texts, "%s in %s", name,
                                              human_symbol(texts, label_tree_name(items, parent)));
}

static struct human spell(const struct study *study, double value)
{
    return human_quantity(value, study->timings.unit);
}

static void say(struct vector *sentences, const char *sentence)
{
    vector_append(sentences, &sentence, 1);
}

const char *study_caption(const struct study *study, struct arena *texts)
{
    const struct timings *timings = &study->timings;

    if (timings->is_ratio) {
        return arena_format(texts,
                            "'%s' of each region. It is no cost, so it has no efficiency, and "
                            "'lost' is its change from %s.",
                            timings->name, name_size_at(study, 0, texts));
    }
    return arena_format(
        texts, "'%s'%s%s, %s each region's callees. %s scaling (%s) from %s.", timings->name,
        timings->per != NULL ? " per " : "", timings->per != NULL ? timings->per : "",
        timings->is_inclusive ? "with" : "without", study->is_weak ? "Weak" : "Strong",
        study->reason, name_size_at(study, 0, texts));
}

static void caution_of_noise(const struct study *study, struct vector *sentences,
                             struct arena *texts)
{
    if (timings_size(&study->timings, 0)->run_count == 1 ||
        timings_size(&study->timings, study_largest(study))->run_count == 1) {
        say(sentences, "The smallest or the largest size has one run, so a loss cannot be told "
                       "from noise.");
    }
    for (size_t i = 0; i <= study_largest(study); i++) {
        struct study_point point = study_point(study, WHOLE_RUN, i);

        if (point.stddev > WIDE_SPREAD * point.mean) {
            say(sentences,
                arena_format(texts,
                             "The runs with %s range from %s to %s. If they differ in more than "
                             "noise, choose among them with --where.",
                             name_size_at(study, i, texts), spell(study, point.min).text,
                             spell(study, point.max).text));
            return;
        }
    }
}

/* A region that was renamed, or has another caller, seems to lose all of its time. */
static void caution_of_new_regions(const struct study *study, struct vector *sentences,
                                   struct arena *texts)
{
    const struct study_region *regions = study->regions.items;
    size_t largest = study_largest(study);
    double share = 0;

    if (study->timings.per == NULL) {
        return;
    }
    for (size_t i = 0; i < study->regions.count; i++) {
        if (study_point(study, regions[i].item, 0).mean == 0) {
            double own = regions[i].lost / study_point(study, WHOLE_RUN, largest).mean;

            share = study->timings.is_inclusive ? fmax(share, own) : share + own;
        }
    }
    if (share > MOST_NEW_SHARE) {
        say(sentences,
            arena_format(texts,
                         "At %s, %s%s of the total is in regions that have no value at %s. If they "
                         "were only renamed or moved, their losses are not real.",
                         name_size_at(study, largest, texts),
                         study->timings.is_inclusive ? "at least " : "", human_percent(share).text,
                         name_size_at(study, 0, texts)));
    }
}

static void caution_of_fits(const struct study *study, struct vector *sentences,
                            struct arena *texts)
{
    const struct study_region *const *regions = study->dominant.items;

    if (study->has_outgrown_total) {
        say(sentences,
            arena_format(
                texts,
                "The fit of %s outgrows that of the total, so no total or share is predicted. "
                "Without --inclusive, the total is the sum of the regions' fits.",
                name_region(study, regions[0], texts)));
        return;
    }
    if (fabs(study_error(study, &study->total)) > POOR_FIT) {
        say(sentences, "The fits miss the size that was left out by much, so do not rely on the "
                       "prediction.");
        return;
    }
    for (size_t i = 0; i < study->dominant.count && i < MOST_NAMED; i++) {
        double error = fabs(study_error(study, regions[i]));

        if (error > POOR_FIT && regions[i]->predicted >= DOMINANT * study->total.predicted) {
            say(sentences,
                arena_format(texts,
                             "The prediction for %s is unsure: its fit misses the "
                             "size that was left out by %s.",
                             name_region(study, regions[i], texts), human_percent(error).text));
        }
    }
}

void study_cautions(const struct study *study, struct vector *sentences, struct arena *texts)
{
    if (study->timings.has_one_shape && study->is_weak) {
        say(sentences, arena_format(texts,
                                    "The runs have equal ranks and threads. If %s is the size "
                                    "of the problem, read the growth and not the efficiency.",
                                    study->timings.key));
    }
    caution_of_new_regions(study, sentences, texts);
    caution_of_noise(study, sentences, texts);
    if (study->predict > 0) {
        caution_of_fits(study, sentences, texts);
    }
}

static void find(struct vector *findings, double loss, const char *advice, const char *section,
                 const char *text)
{
    vector_append(findings, &(struct profile_finding){loss, text, advice, section}, 1);
}

static void find_losses(const struct study *study, struct vector *findings, struct arena *texts)
{
    size_t largest = study_largest(study);
    struct study_point last = study_point(study, WHOLE_RUN, largest);

    if (!isnan(last.efficiency)) {
        find(findings, last.lost, "Start with the regions that lose most.", "study",
             arena_format(texts,
                          "From %s to %s the total goes from %s to %s, where %s is ideal: an "
                          "efficiency of %s.",
                          name_size_at(study, 0, texts), name_size_at(study, largest, texts),
                          spell(study, study_point(study, WHOLE_RUN, 0).mean).text,
                          spell(study, last.mean).text, spell(study, last.ideal).text,
                          human_percent(last.efficiency).text));
    }

    const struct study_region *worst = study->regions.items;
    if (study->timings.is_ratio && study->regions.count > 0 && fabs(worst->lost) > 0) {
        find(findings, NAN, "", "study",
             arena_format(texts, "%s changes most: from %s to %s.",
                          name_region(study, worst, texts),
                          spell(study, study_point(study, worst->item, 0).mean).text,
                          spell(study, study_point(study, worst->item, largest).mean).text));
    } else if (study->regions.count > 0 && worst->lost > LEAST_LOSS * last.mean) {
        find(findings, worst->lost, "Trace the largest run, to see whether it computes or waits.",
             "study",
             arena_format(texts, "%s loses most: %s, or %s of the largest run.",
                          name_region(study, worst, texts), spell(study, worst->lost).text,
                          human_percent(worst->lost / last.mean).text));
    }
}

static void find_dominant(const struct study *study, struct vector *findings, struct arena *texts)
{
    const struct study_region *const *regions = study->dominant.items;
    double total = study->total.predicted;
    struct vector text = VECTOR_OF(char);

    text_printf(&text, "At %s the fits give a total of %s", name_size(study, study->predict, texts),
                spell(study, total).text);
    for (size_t i = 0; i < study->dominant.count && i < MOST_NAMED; i++) {
        double share = regions[i]->predicted / total;

        if (share >= (i == 0 ? 0 : DOMINANT)) {
            text_printf(&text, "%s %s (%s)", i == 0 ? ", led by" : ", then",
                        name_region(study, regions[i], texts), human_percent(share).text);
        }
    }
    find(findings, NAN, "Work on these before you run at that size.", "growth",
         arena_format(texts, "%s.", text_string(&text)));
    vector_free(&text);
}

void study_findings_with_advice(const struct study *study, struct vector *findings,
                                struct arena *texts)
{
    double error = study_error(study, &study->total);

    find_losses(study, findings, texts);
    if (isfinite(study->total.predicted)) {
        find_dominant(study, findings, texts);
    }
    if (!study->is_fitted) {
        find(findings, NAN, "", "study",
             "No growth is fitted, since that needs runs of four sizes or more.");
    } else if (isfinite(error)) {
        find(findings, NAN, "", "growth",
             arena_format(texts, "Fitted without %s, the total there comes out as %s: %s too %s.",
                          name_size_at(study, study_largest(study), texts),
                          spell(study, study->total.left_out).text, human_percent(fabs(error)).text,
                          error < 0 ? "low" : "high"));
    }
}

void study_findings(const struct study *study, struct vector *sentences, struct arena *texts)
{
    struct vector findings = VECTOR_OF(struct profile_finding);

    study_findings_with_advice(study, &findings, texts);
    profile_finding_texts(&findings, sentences);
    vector_free(&findings);
}
