#include "views/profile/metric_index.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/string_set.h"
#include "base/text.h"

struct quantity_key {
    uint32_t name;
    uint32_t unit;
};

struct quantity_forms {
    struct quantity_key key;
    int32_t inclusive;
    int32_t exclusive;
};

/* Metrics whose nodes overlap, or count unlike things, with nothing in the result to tell by. */
static const struct unsummable {
    const char *format;
    const char *scope;
    const char *name_start;
    const char *reason;
} UNSUMMABLE[] = {
    {"swift", "none", "count", NULL}, /* one node counts lines, and the next bytes */
    {"perun", "none", "amount", "each function's value includes those of its callees"},
    {"perun", "none", "Total Inclusive", "each function's value includes those of its callees"},
    {"papi", "inclusive", "",
     "without self values, it is not known which regions lie within others"},
};

bool metric_is_additive(const struct metric_row *metric)
{
    return text_ends_with(metric->name, " (self)");
}

static struct quantity_forms *forms_of(struct map *quantities, struct string_set *texts,
                                       const struct metric_row *metric)
{
    struct quantity_key key = {string_set_intern(texts, metric->quantity, strlen(metric->quantity)),
                               0};
    bool is_new = false;

    key.unit = string_set_intern(texts, metric->unit, strlen(metric->unit));
    struct quantity_forms *forms = map_enter(quantities, &key, &is_new);
    if (is_new) {
        forms->inclusive = ABSENT_METRIC;
        forms->exclusive = ABSENT_METRIC;
    }
    return forms;
}

static void find_forms(const struct table *metrics, struct metric_entry *entries)
{
    const struct metric_row *rows = metrics->rows.items;
    struct map quantities = MAP_OF(struct quantity_forms, struct quantity_key);
    struct string_set texts = {0};

    for (size_t i = 0; i < metrics->rows.count; i++) {
        struct quantity_forms *forms = forms_of(&quantities, &texts, &rows[i]);
        int32_t *form = strcmp(rows[i].scope, "inclusive") == 0   ? &forms->inclusive
                        : strcmp(rows[i].scope, "exclusive") == 0 ? &forms->exclusive
                                                                  : NULL;

        if (form != NULL && (*form == ABSENT_METRIC || metric_is_additive(&rows[i]))) {
            *form = (int32_t)i;
        }
    }
    for (size_t i = 0; i < metrics->rows.count; i++) {
        const struct quantity_forms *forms = forms_of(&quantities, &texts, &rows[i]);
        entries[i].inclusive = forms->inclusive;
        entries[i].exclusive = forms->exclusive;
    }
    string_set_free(&texts);
    map_free(&quantities);
}

static bool has_several_roots(const struct table *nodes)
{
    const struct node_row *rows = nodes->rows.items;
    size_t count = 0;

    for (size_t i = 0; i < nodes->rows.count && count < 2; i++) {
        count += rows[i].parent == NO_NODE;
    }
    return count > 1;
}

/* An inclusive metric has a total all the same if it has self values, or a single root. */
static void apply_rule(const struct unsummable *rule, const struct table *metrics,
                       const struct table *nodes, struct metric_entry *entries)
{
    const struct metric_row *rows = metrics->rows.items;
    bool is_inclusive = strcmp(rule->scope, "inclusive") == 0;

    if (is_inclusive && !has_several_roots(nodes)) {
        return;
    }
    for (size_t i = 0; i < metrics->rows.count; i++) {
        if (strcmp(rows[i].scope, rule->scope) == 0 && strcmp(rows[i].combine, "sum") == 0 &&
            text_starts_with(rows[i].name, rule->name_start) &&
            !(is_inclusive && entries[i].exclusive != ABSENT_METRIC)) {
            entries[i].has_no_total = true;
            entries[i].why_not = rule->reason;
        }
    }
}

bool runs_have_format(const struct table *runs, const char *format)
{
    const struct run_row *rows = runs->rows.items;

    for (size_t i = 0; i < runs->rows.count; i++) {
        if (strcmp(rows[i].format, format) == 0) {
            return true;
        }
    }
    return false;
}

struct metric_entry *metric_index_make(const struct table *metrics, const struct table *runs,
                                       const struct table *nodes)
{
    struct metric_entry *entries = allocate(metrics->rows.count, sizeof *entries);

    find_forms(metrics, entries);
    for (size_t i = 0; i < COUNT_OF(UNSUMMABLE); i++) {
        if (runs_have_format(runs, UNSUMMABLE[i].format)) {
            apply_rule(&UNSUMMABLE[i], metrics, nodes, entries);
        }
    }
    return entries;
}
