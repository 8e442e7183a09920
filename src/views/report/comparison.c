/* A comparison: its verdict, and its changes with the intervals that noise gives them. */
#include <math.h>

#include "base/text.h"
#include "views/compare/wording.h"
#include "views/report/parts.h"

enum {
    MOST_CHANGES = 500, /* of each list */
    SHOWN_FRAMES = 4,   /* of a path */
};

#define OVERALL "overall"
#define WITHIN_NOISE "within the noise"

static const char *status_of(const struct change *change)
{
    return change->is_noise ? WITHIN_NOISE : change_status_words(change->status);
}

/* A Change of page/comparison.js. */
static void write_change(struct json *json, const struct label_tree *items,
                         const struct change *change)
{
    const char *unit = change->quantity.unit;
    struct vector text = VECTOR_OF(char);

    json_begin_object(json);
    put_text(json_key(json, "section"),
             label_tree_name(items, label_tree_root(items, change->key.item)));
    put_text(json_key(json, "name"),
             label_tree_caption(items, change->key.item, SHOWN_FRAMES, &text));
    put_text(json_key(json, "metric"), change->quantity.metric);
    put_text(json_key(json, "group"), change->quantity.group != NULL ? change->quantity.group : "");
    json_string(json_key(json, "status"), status_of(change));
    json_real(json_key(json, "old"), change->values[SIDE_OLD]);
    json_real(json_key(json, "new"), change->values[SIDE_NEW]);
    json_real(json_key(json, "delta"), change->delta);
    json_real(json_key(json, "percent"), change->percent);
    json_real(json_key(json, "margin"), 100 * change->margin / fabs(change->values[SIDE_OLD]));
    json_unsigned(json_key(json, "old_runs"), change_run_count(change, SIDE_OLD));
    json_unsigned(json_key(json, "new_runs"), change_run_count(change, SIDE_NEW));

    text.count = 0;
    if (!isnan(change->margin)) {
        append_interval(&text, change);
    }
    json_begin_object(json_key(json, "texts"));
    json_string(json_key(json, "old"), spell_value(change->values[SIDE_OLD], unit).text);
    json_string(json_key(json, "new"), spell_value(change->values[SIDE_NEW], unit).text);
    json_string(json_key(json, "delta"), spell_difference(change->delta, unit).text);
    json_string(json_key(json, "percent"), spell_percent(change->percent).text);
    json_string(json_key(json, "margin"), text_string(&text));
    json_end_object(json);
    json_end_object(json);
    vector_free(&text);
}

static void write_changes(struct json *json, const struct comparison *comparison, const char *title)
{
    const struct change *const *rows = comparison->rows.items;
    size_t count = 0;

    json_begin_object(json);
    json_string(json_key(json, "title"), title);
    json_begin_array(json_key(json, "rows"));
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const char *list = rows[i]->quantity.is_headline ? OVERALL : status_of(rows[i]);

        if (strcmp(list, title) == 0 && count++ < MOST_CHANGES) {
            write_change(json, &comparison->changes.items, rows[i]);
        }
    }
    json_end_array(json);
    json_unsigned(json_key(json, "total"), count);
    json_end_object(json);
}

static void put_wording(struct json *json, const struct comparison *comparison,
                        void (*append)(struct vector *, const struct comparison *))
{
    struct vector text = VECTOR_OF(char);

    append(&text, comparison);
    json_string(json, text_string(&text));
    vector_free(&text);
}

void report_comparison(struct json *json, const struct comparison *comparison)
{
    struct vector cautions = VECTOR_OF(const char *);

    json_begin_object(json);
    put_text(json_key(json, "old"), comparison->paths[SIDE_OLD]);
    put_text(json_key(json, "new"), comparison->paths[SIDE_NEW]);
    put_wording(json_key(json, "verdict"), comparison, append_verdict);
    put_wording(json_key(json, "thresholds"), comparison, append_thresholds);
    put_wording(json_key(json, "noise_rule"), comparison, append_noise_rule);
    vector_append(&cautions, comparison->warnings.items, comparison->warnings.count);
    put_sentences(json_key(json, "cautions"), &cautions);

    json_begin_array(json_key(json, "lists"));
    write_changes(json, comparison, OVERALL);
    for (enum status status = 0; status < CHANGE_UNCHANGED; status++) {
        write_changes(json, comparison, change_status_words(status));
    }
    write_changes(json, comparison, WITHIN_NOISE);
    write_changes(json, comparison, change_status_words(CHANGE_UNCHANGED));
    json_end_array(json);
    json_end_object(json);
}
