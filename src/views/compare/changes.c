#include "views/compare/changes.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "views/writers/numbers.h"

enum {
    NO_ITEM = -1
};

struct item_key {
    int32_t parent;
    uint32_t name;
};

struct item {
    struct item_key key;
    int32_t section;
};

struct changes changes_make(void)
{
    return (struct changes){.entries = MAP_OF(struct change, struct change_key),
                            .items = MAP_OF(struct item, struct item_key)};
}

void changes_free(struct changes *changes)
{
    map_free(&changes->entries);
    map_free(&changes->items);
    string_set_free(&changes->texts);
}

static uint32_t intern(struct changes *changes, const char *text)
{
    return string_set_intern(&changes->texts, text, strlen(text));
}

static const struct item *item_at(const struct changes *changes, int32_t item)
{
    return vector_at(&changes->items.entries, (size_t)item);
}

int32_t changes_section(struct changes *changes, const char *name)
{
    return changes_item(changes, NO_ITEM, name);
}

int32_t changes_item(struct changes *changes, int32_t parent, const char *name)
{
    struct item_key key = {parent, intern(changes, name)};
    struct item *item = map_enter(&changes->items, &key, NULL);
    int32_t number = (int32_t)map_index_of(&changes->items, item);

    item->section = parent == NO_ITEM ? number : changes_section_of(changes, parent);
    return number;
}

size_t changes_item_count(const struct changes *changes)
{
    return changes->items.entries.count;
}

int32_t changes_section_of(const struct changes *changes, int32_t item)
{
    return item_at(changes, item)->section;
}

const char *changes_name(const struct changes *changes, int32_t item)
{
    return string_set_text(&changes->texts, item_at(changes, item)->key.name);
}

const char *changes_path(const struct changes *changes, int32_t item, const char *separator,
                         size_t most, struct vector *path)
{
    struct vector names = VECTOR_OF(const char *);
    int32_t section = changes_section_of(changes, item);

    for (; item != section && names.count <= most; item = item_at(changes, item)->key.parent) {
        const char *name = names.count < most ? changes_name(changes, item) : "...";
        vector_append(&names, &name, 1);
    }

    path->count = 0;
    for (size_t i = names.count; i-- > 0;) {
        text_append(path, *(const char **)vector_at(&names, i));
        text_append(path, i > 0 ? separator : "");
    }
    vector_free(&names);
    return text_string(path);
}

struct change *changes_enter(struct changes *changes, int32_t item, const struct quantity *quantity)
{
    struct change_key key = {item, intern(changes, quantity->metric),
                             intern(changes, quantity->unit), quantity->variant};
    bool is_new = false;
    struct change *change = map_enter(&changes->entries, &key, &is_new);

    if (is_new) {
        *change = (struct change){
            .key = key, .quantity = *quantity, .values = {NAN, NAN}, .shares = {NAN, NAN}};
        change->quantity.metric = string_set_text(&changes->texts, key.metric);
        change->quantity.unit = string_set_text(&changes->texts, key.unit);
    }
    return change;
}

static double or_zero(double value)
{
    return isnan(value) ? 0 : value;
}

void change_add(struct change *change, enum side side, double value, double share)
{
    if (isfinite(value)) {
        change->values[side] = or_zero(change->values[side]) + value;
        change->shares[side] = or_zero(change->shares[side]) + share;
    }
}

static double percent_of(double delta, double old_value, bool is_rounded)
{
    if (isnan(old_value)) {
        return NAN;
    }
    if (old_value == 0) {
        return delta == 0 ? 0 : copysign(is_rounded ? 100 : INFINITY, delta);
    }

    double percent = delta / fabs(old_value) * 100;
    if (!is_rounded || fabs(percent) > 1e15) {
        return percent;
    }

    /* Python's round() goes by the decimal expansion, as printf does and nearbyint does not. */
    struct human rounded;
    snprintf(rounded.text, sizeof rounded.text, "%.2f", percent);
    return strtod(rounded.text, NULL);
}

static bool is_significant(const struct change *change, const struct thresholds *thresholds)
{
    const struct quantity *quantity = &change->quantity;
    double unit_us = quantity->is_timer ? 1 : nanoseconds_in(quantity->unit) / 1000;
    double share = fmax(fabs(change->shares[SIDE_OLD]), fabs(change->shares[SIDE_NEW]));
    bool is_time = unit_us > 0;

    if (quantity->is_premise) {
        return true;
    }
    if (share < (is_time ? thresholds->least_time_share : thresholds->least_share)) {
        return false;
    }
    return fabs(change->percent) > thresholds->percent &&
           (!is_time || fabs(change->delta) * unit_us > thresholds->microseconds);
}

static enum status status_of(const struct change *change, const struct thresholds *thresholds)
{
    if (change->delta == 0) {
        return CHANGE_UNCHANGED;
    }
    if (isnan(change->values[SIDE_OLD])) {
        return CHANGE_APPEARED;
    }
    if (isnan(change->values[SIDE_NEW])) {
        return CHANGE_VANISHED;
    }
    if (!is_significant(change, thresholds)) {
        return CHANGE_UNCHANGED;
    }

    switch (change->quantity.direction) {
    case LOWER_IS_BETTER:
        return change->delta > 0 ? CHANGE_REGRESSED : CHANGE_IMPROVED;
    case HIGHER_IS_BETTER:
        return change->delta < 0 ? CHANGE_REGRESSED : CHANGE_IMPROVED;
    case EQUAL_IS_BETTER:
        return CHANGE_REGRESSED;
    default:
        return CHANGE_CHANGED;
    }
}

static bool is_selected(const struct changes *changes, const struct change *change,
                        const struct patterns *selected)
{
    const char *metric = change->quantity.metric;

    return change->quantity.is_premise ||
           patterns_select(selected, changes_name(changes, change->key.item)) ||
           (metric[0] != '\0' && patterns_match(selected, metric));
}

void changes_judge(struct changes *changes, const struct thresholds *thresholds,
                   const struct patterns *selected, struct vector *judged)
{
    for (size_t i = 0; i < changes->entries.entries.count; i++) {
        struct change *change = vector_at(&changes->entries.entries, i);
        double old_value = change->values[SIDE_OLD];
        double new_value = change->values[SIDE_NEW];

        if ((isnan(old_value) && isnan(new_value)) || !is_selected(changes, change, selected)) {
            continue;
        }
        change->delta = or_zero(new_value) - or_zero(old_value);
        change->percent = percent_of(change->delta, old_value, thresholds->has_rounded_percent);
        change->status = status_of(change, thresholds);
        vector_append(judged, &change, 1);
    }
}

const char *change_status_name(enum status status)
{
    static const char *const names[] = {
        [CHANGE_REGRESSED] = "regressed", [CHANGE_IMPROVED] = "improved",
        [CHANGE_CHANGED] = "changed",     [CHANGE_APPEARED] = "appeared",
        [CHANGE_VANISHED] = "vanished",   [CHANGE_UNCHANGED] = "unchanged",
    };

    return names[status];
}
