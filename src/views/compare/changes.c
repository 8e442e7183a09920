#include "views/compare/changes.h"

#include <math.h>

#include "base/memory.h"

struct changes changes_make(void)
{
    return (struct changes){.entries = MAP_OF(struct change, struct change_key),
                            .items = label_tree_make()};
}

void changes_free(struct changes *changes)
{
    map_free(&changes->entries);
    label_tree_free(&changes->items);
    string_set_free(&changes->texts);
}

static uint32_t intern(struct changes *changes, const char *text)
{
    return string_set_intern(&changes->texts, text, strlen(text));
}

int32_t changes_section(struct changes *changes, const char *name)
{
    return changes_item(changes, NO_ITEM, name);
}

int32_t changes_item(struct changes *changes, int32_t parent, const char *name)
{
    return label_tree_enter(&changes->items, parent, name);
}

bool changes_is_outermost(const struct changes *changes, int32_t item)
{
    return label_tree_parent(&changes->items, item) == label_tree_root(&changes->items, item);
}

uint32_t changes_group(struct changes *changes, const char *group)
{
    return intern(changes, group != NULL ? group : "");
}

struct quantity_key changes_key(struct changes *changes, const struct quantity *quantity)
{
    struct quantity_key key = {changes_group(changes, quantity->group),
                               .variant = quantity->variant};

    key.metric = intern(changes, quantity->metric);
    key.unit = intern(changes, quantity->unit);
    return key;
}

struct change *changes_enter(struct changes *changes, int32_t item, const struct quantity *quantity)
{
    return changes_enter_key(changes, (struct change_key){item, changes_key(changes, quantity)},
                             quantity);
}

struct change *changes_enter_key(struct changes *changes, struct change_key key,
                                 const struct quantity *quantity)
{
    bool is_new = false;
    struct change *change = map_enter(&changes->entries, &key, &is_new);

    if (is_new) {
        *change = (struct change){
            .key = key, .quantity = *quantity, .values = {NAN, NAN}, .shares = {NAN, NAN}};
        change->quantity.metric = string_set_text(&changes->texts, key.quantity.metric);
        change->quantity.unit = string_set_text(&changes->texts, key.quantity.unit);
        if (quantity->group != NULL) {
            change->quantity.group = string_set_text(&changes->texts, key.quantity.group);
        }
    }
    return change;
}

static double or_zero(double value)
{
    return isnan(value) ? 0 : value;
}

void change_add(struct change *change, enum side side, double value, double share)
{
    change->is_nan[side] |= isnan(value);
    if (isfinite(value)) {
        change->values[side] = or_zero(change->values[side]) + value;
        change->shares[side] = or_zero(change->shares[side]) + share;
    }
}

void change_add_run(struct change *change, enum side side, double value, double share)
{
    struct spread *runs = &change->runs[side];

    change->is_nan[side] |= isnan(value);
    if (isfinite(value)) {
        double mean_share = or_zero(change->shares[side]);

        spread_add(runs, value);
        change->values[side] = spread_mean(runs);
        change->shares[side] = mean_share + (share - mean_share) / (double)runs->count;
    }
}

void changes_add_run(struct changes *changes, enum side side, const struct changes *run,
                     const char *group)
{
    int32_t *items = allocate(label_tree_count(&run->items), sizeof *items);

    for (int32_t item = 0; (size_t)item < label_tree_count(&run->items); item++) {
        int32_t parent = label_tree_parent(&run->items, item);

        items[item] = changes_item(changes, parent != NO_ITEM ? items[parent] : NO_ITEM,
                                   label_tree_name(&run->items, item));
    }
    for (size_t i = 0; i < run->entries.entries.count; i++) {
        const struct change *change = vector_at(&run->entries.entries, i);
        struct quantity quantity = change->quantity;

        quantity.group = group;
        change_add_run(changes_enter(changes, items[change->key.item], &quantity), side,
                       change->values[side], change->shares[side]);
    }
    free(items);
}

uint64_t change_run_count(const struct change *change, enum side side)
{
    if (isnan(change->values[side])) {
        return 0;
    }
    return change->runs[side].count > 0 ? change->runs[side].count : 1;
}

const char *change_status_name(enum status status)
{
    static const char *const names[] = {
        [CHANGE_REGRESSED] = "regressed", [CHANGE_IMPROVED] = "improved",
        [CHANGE_CHANGED] = "changed",     [CHANGE_APPEARED] = "appeared",
        [CHANGE_VANISHED] = "vanished",   [CHANGE_BECAME_NAN] = "became_nan",
        [CHANGE_UNCHANGED] = "unchanged",
    };

    return names[status];
}

const char *change_status_words(enum status status)
{
    return status == CHANGE_BECAME_NAN ? "became NaN" : change_status_name(status);
}
