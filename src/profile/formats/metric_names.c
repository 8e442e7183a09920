#include "profile/formats/metric_names.h"

#include <ctype.h>

#include "base/text.h"
#include "profile/tree/call_tree.h"

static const struct {
    const char *word;
    const char *unit;
} UNITS[] = {
    {"s", "s"},     {"sec", "s"}, {"ms", "ms"},   {"msec", "ms"}, {"us", "us"},
    {"usec", "us"}, {"ns", "ns"}, {"nsec", "ns"}, {"B", "bytes"}, {"bytes", "bytes"},
};

const char *standard_unit(const char *word)
{
    for (size_t i = 0; word != NULL && i < COUNT_OF(UNITS); i++) {
        if (strcmp(word, UNITS[i].word) == 0) {
            return UNITS[i].unit;
        }
    }
    return word;
}

static const char *unit_in(const char *name)
{
    for (const char *open = strchr(name, '('); open != NULL; open = strchr(open + 1, '(')) {
        for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
            if (text_starts_with(open + 1, UNITS[i].word) &&
                open[1 + strlen(UNITS[i].word)] == ')') {
                return UNITS[i].unit;
            }
        }
    }
    return NULL;
}

/* The first such word counts: Caliper's "max#sum#time" is a maximum of sums. */
static enum combine combine_in(const char *name)
{
    static const struct {
        const char *word;
        enum combine combine;
    } WORDS[] = {
        {"sum", COMBINE_SUM},        {"min", COMBINE_MIN},       {"max", COMBINE_MAX},
        {"avg", COMBINE_MEAN},       {"mean", COMBINE_MEAN},     {"stddev", COMBINE_MEAN},
        {"imbalance", COMBINE_MEAN}, {"variance", COMBINE_MEAN},
    };

    while (*name != '\0') {
        size_t length = 0;
        while (isalpha((unsigned char)name[length])) {
            length++;
        }
        for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
            if (strlen(WORDS[i].word) == length && strncasecmp(name, WORDS[i].word, length) == 0) {
                return WORDS[i].combine;
            }
        }
        name += length > 0 ? length : 1;
    }
    return COMBINE_SUM;
}

struct metric metric_from_name(const char *name)
{
    bool is_inclusive = strstr(name, "(inc)") != NULL || strstr(name, "(I)") != NULL ||
                        strstr(name, "inclusive") != NULL;

    return (struct metric){.name = name,
                           .unit = unit_in(name),
                           .scope = is_inclusive ? SCOPE_INCLUSIVE : SCOPE_EXCLUSIVE,
                           .combine = combine_in(name)};
}

struct metric metric_from_words(const char *name, const char *unit, const char *scope,
                                const char *combine)
{
    struct metric metric = {.name = name, .unit = unit, .combine = combine_in(combine)};

    if (strcmp(scope, "inclusive") == 0) {
        metric.scope = SCOPE_INCLUSIVE;
    } else if (strcmp(scope, "exclusive") == 0) {
        metric.scope = SCOPE_EXCLUSIVE;
    }
    return metric;
}

struct pair {
    bool has_inclusive;
    bool has_exclusive;
    int32_t source;
};

struct metric_pairs metric_pairs_make(void)
{
    return (struct metric_pairs){.pairs = VECTOR_OF(struct pair)};
}

void metric_pairs_free(struct metric_pairs *pairs)
{
    string_set_free(&pairs->quantities);
    vector_free(&pairs->pairs);
}

int32_t metric_pairs_add(struct metric_pairs *pairs, struct builder *builder,
                         const struct metric *metric)
{
    int32_t number = builder_metric(builder, metric);

    if (metric->combine != COMBINE_SUM || metric->scope == SCOPE_NONE) {
        return number;
    }

    uint32_t quantity = string_set_intern(&pairs->quantities, metric->name,
                                          (size_t)metric_quantity_length(metric->name));
    bool is_new = quantity == pairs->pairs.count;
    struct pair *pair = is_new ? vector_push(&pairs->pairs) : vector_at(&pairs->pairs, quantity);

    /* Of two exclusive metrics, the self values are the ones that add up. */
    if (is_new || text_ends_with(metric->name, " (self)")) {
        pair->source = number;
    }
    pair->has_inclusive |= metric->scope == SCOPE_INCLUSIVE;
    pair->has_exclusive |= metric->scope == SCOPE_EXCLUSIVE;
    return number;
}

void metric_pairs_complete(const struct metric_pairs *pairs, struct builder *builder)
{
    for (size_t i = 0; i < pairs->pairs.count; i++) {
        const struct pair *pair = vector_at(&pairs->pairs, i);

        if (pair->has_inclusive != pair->has_exclusive) {
            builder_derive(builder, pair->has_inclusive ? DERIVE_SELF : DERIVE_INCLUSIVE,
                           pair->source);
        }
    }
}
