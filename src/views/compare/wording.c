#include "views/compare/wording.h"

#include <math.h>

#include "base/text.h"
#include "views/compare/noise.h"
#include "views/writers/numbers.h"

struct human spell_value(double value, const char *unit)
{
    return strcmp(unit, "%") == 0 ? human_percent(value / 100) : human_quantity(value, unit);
}

static const char *sign_of(double value)
{
    return value > 0 ? "+" : value < 0 ? "-" : "";
}

struct human spell_difference(double difference, const char *unit)
{
    struct human spelt;

    snprintf(spelt.text, sizeof spelt.text, "%s%.*s", sign_of(difference),
             (int)sizeof spelt.text - 2, spell_value(fabs(difference), unit).text);
    return spelt;
}

struct human spell_percent(double percent)
{
    struct human spelt = {ABSENT_NUMBER};

    if (isfinite(percent)) {
        snprintf(spelt.text, sizeof spelt.text, fabs(percent) < 1e6 ? "%s%.2f%%" : "%s%.3g%%",
                 sign_of(percent), fabs(percent));
    }
    return spelt;
}

void append_interval(struct vector *text, const struct change *change)
{
    double low = change->delta - change->margin;
    double high = change->delta + change->margin;
    double one_percent = fabs(change->values[SIDE_OLD]) / 100;

    if (one_percent > 0) {
        text_printf(text, "%+.1f%% to %+.1f%%", low / one_percent, high / one_percent);
    } else {
        text_printf(text, "%s to %s", spell_difference(low, change->quantity.unit).text,
                    spell_difference(high, change->quantity.unit).text);
    }
}

void append_verdict(struct vector *text, const struct comparison *comparison)
{
    const size_t *counts = comparison->counts;

    text_printf(text, "%s against %s: ", comparison->paths[SIDE_NEW], comparison->paths[SIDE_OLD]);
    text_append(text, counts[CHANGE_REGRESSED] == 0 ? "no regression" : "");
    for (enum status status = 0; status < CHANGE_STATUS_COUNT; status++) {
        if (counts[status] > 0) {
            text_printf(text, "%s%s %s", status != CHANGE_REGRESSED ? ", " : "",
                        human_count((int64_t)counts[status]).text, change_status_words(status));
        }
    }
    text_append(text, ".");
}

void append_thresholds(struct vector *text, const struct comparison *comparison)
{
    const struct thresholds *thresholds = &comparison->thresholds;

    text_printf(text, "A change counts above %g%%", thresholds->percent);
    if (thresholds->microseconds > 0) {
        text_printf(text, ", and for a time above %s too",
                    human_quantity(thresholds->microseconds, "us").text);
    }
    if (thresholds->least_share > 0) {
        text_printf(text, ". What is under %g%% of the run is ignored%s",
                    100 * thresholds->least_share,
                    thresholds->least_time_share > 0 ? "" : ", unless it is a time");
    }
    text_append(text, ".");
}

void append_noise_rule(struct vector *text, const struct comparison *comparison)
{
    if (comparison->tested_count == 0) {
        text_printf(text,
                    "The thresholds alone decide: noise cannot be judged with fewer than %d runs "
                    "on each side.",
                    FEWEST_RUNS);
        return;
    }

    text_printf(text,
                "A change must also have an interval that leaves out 0, at a joint %g%% "
                "confidence.",
                comparison->options->confidence);
    if (comparison->untested_count > 0) {
        text_printf(text,
                    " For %s of the rows, noise cannot be judged with fewer than %d runs on each "
                    "side, and the thresholds alone decide.",
                    human_count((int64_t)comparison->untested_count).text, FEWEST_RUNS);
    }
}
