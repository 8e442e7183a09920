#include "profile/formats/caliper/profile.h"

#include <math.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"
#include "profile/formats/format.h"

static const char MEAN[] = "avg#";
static const char COUNT_OF_MEAN[] = "avg.count#";

enum {
    COUNT_NAME = 0 /* that of "count", which is entered first */
};

struct attribute {
    int32_t metric; /* or NO_METRIC */
    bool counts_ranks_in_spot;
    uint64_t record; /* the last that gave it as a weight */
    double weight;
};

struct combined_key {
    int32_t rank;
    int32_t node;
    int32_t metric;
};

struct combined {
    struct combined_key key;
    double value;
    double weight;
};

struct caliper_profile caliper_profile_make(struct builder *builder)
{
    struct caliper_profile profile = {
        .builder = builder,
        .pairs = metric_pairs_make(),
        .lowest_rank = INT32_MAX,
        .attributes = VECTOR_OF(struct attribute),
        .combined = MAP_OF(struct combined, struct combined_key),
    };

    caliper_name(&profile, "count");
    return profile;
}

void caliper_profile_free(struct caliper_profile *profile)
{
    metric_pairs_free(&profile->pairs);
    string_set_free(&profile->names);
    vector_free(&profile->attributes);
    map_free(&profile->combined);
}

/* Attributes */

static struct attribute *attribute_at(const struct caliper_profile *profile, uint32_t name)
{
    return vector_at(&profile->attributes, name);
}

bool caliper_is_weight(const char *attribute)
{
    return strcmp(attribute, "count") == 0 || text_starts_with(attribute, COUNT_OF_MEAN);
}

uint32_t caliper_name(struct caliper_profile *profile, const char *attribute)
{
    uint32_t name = string_set_intern(&profile->names, attribute, strlen(attribute));

    if (name == profile->attributes.count) {
        struct attribute *entry = vector_push(&profile->attributes);

        entry->metric = NO_METRIC;
        entry->counts_ranks_in_spot = text_starts_with(attribute, COUNT_OF_MEAN) &&
                                      strstr(attribute, "time.duration") != NULL;
    }
    return name;
}

static uint32_t name_with_prefix(struct caliper_profile *profile, const char *prefix,
                                 const char *operand)
{
    char *attribute = format_text("%s%s", prefix, operand);
    uint32_t name = caliper_name(profile, attribute);

    free(attribute);
    return name;
}

struct caliper_column caliper_declare(struct caliper_profile *profile, const char *attribute,
                                      const struct metric *metric)
{
    struct caliper_column column = {
        .metric = metric_pairs_add(&profile->pairs, profile->builder, metric),
        .combine = metric->combine,
        .weight = COUNT_NAME,
        .is_weighted = text_starts_with(attribute, "Avg") || text_starts_with(attribute, "avg"),
    };

    if (text_starts_with(attribute, MEAN)) {
        column.weight = name_with_prefix(profile, COUNT_OF_MEAN, attribute + strlen(MEAN));
    }
    attribute_at(profile, caliper_name(profile, attribute))->metric = column.metric;
    return column;
}

void caliper_note_global(struct caliper_profile *profile, const char *key, const char *value)
{
    uint64_t size = 0;

    if (strcmp(key, "spot.format.version") == 0 || strcmp(key, "spot.metrics") == 0) {
        profile->is_spot = true;
    } else if (strcmp(key, "mpi.world.size") == 0 && parse_unsigned(value, &size)) {
        profile->world_size = size;
    } else if (strcmp(key, "jobsize") == 0 && parse_unsigned(value, &size)) {
        profile->job_size = size;
    }
}

/* Records */

bool caliper_begin_record(struct caliper_profile *profile, int32_t rank, const char *channel)
{
    /* Spot's other channel, the time series, counts the same time again. */
    if (channel != NULL && strcmp(channel, "regionprofile") != 0) {
        builder_warn(profile->builder, "other_channel",
                     "a record of another Spot channel than regionprofile is left out", 0);
        return false;
    }

    profile->record++;
    profile->rank = rank == RANK_NOT_GIVEN ? 0 : rank;
    profile->is_spot = profile->is_spot || (channel != NULL && rank == RANK_NOT_GIVEN);
    profile->lowest_rank = rank >= 0 && rank < profile->lowest_rank ? rank : profile->lowest_rank;
    profile->highest_rank = rank > profile->highest_rank ? rank : profile->highest_rank;
    if (rank != RANK_NOT_GIVEN) {
        builder_select_thread(profile->builder, rank, 0);
    }
    return true;
}

void caliper_set_weight(struct caliper_profile *profile, uint32_t name, double weight)
{
    struct attribute *attribute = attribute_at(profile, name);

    if (!(weight > 0 && isfinite(weight))) {
        return;
    }
    attribute->record = profile->record;
    attribute->weight = weight;
    if (attribute->counts_ranks_in_spot && weight <= INT32_MAX) {
        profile->most_ranks_in_a_region = larger(profile->most_ranks_in_a_region, (uint64_t)weight);
    }
}

int32_t caliper_place_record(struct caliper_profile *profile, int32_t path,
                             const struct caliper_leaf *leaf)
{
    struct node node = {.name = leaf->function,
                        .type = "function",
                        .module = leaf->module,
                        .file = leaf->file,
                        .line = leaf->line};

    /* The words for the kinds come from the vendors' libraries, and change. */
    if (leaf->kernel != NULL) {
        node = (struct node){.name = leaf->kernel, .type = "kernel"};
    } else if (leaf->activity != NULL) {
        node = (struct node){.name = leaf->activity, .type = leaf->activity};
    }

    /* A program needs no regions to be sampled. */
    if (path == NO_NODE && (node.name == NULL || node.name != leaf->function)) {
        builder_warn(profile->builder, "outside_regions",
                     "a record outside all regions is left out", 0);
        return NO_NODE;
    }
    builder_select_thread(profile->builder, profile->rank, 0);
    return node.name != NULL ? builder_node(profile->builder, path, &node) : path;
}

static double weight_of(const struct caliper_profile *profile, const struct caliper_column *column)
{
    const struct attribute *choices[] = {attribute_at(profile, column->weight),
                                         attribute_at(profile, COUNT_NAME)};

    for (size_t i = 0; column->is_weighted && i < COUNT_OF(choices); i++) {
        if (choices[i]->record == profile->record) {
            return choices[i]->weight;
        }
    }
    return 1;
}

void caliper_add_value(struct caliper_profile *profile, int32_t node,
                       const struct caliper_column *column, double value)
{
    if (column->combine == COMBINE_SUM || !isfinite(value)) {
        builder_add_value(profile->builder, node, column->metric, value);
        return;
    }

    bool is_new = false;
    double weight = weight_of(profile, column);
    struct combined *combined = map_enter(
        &profile->combined, &(struct combined_key){profile->rank, node, column->metric}, &is_new);

    combined->weight += weight;
    if (is_new) {
        combined->value = value;
    } else if (column->combine == COMBINE_MIN) {
        combined->value = fmin(combined->value, value);
    } else if (column->combine == COMBINE_MAX) {
        combined->value = fmax(combined->value, value);
    } else {
        combined->value += (value - combined->value) * weight / combined->weight;
    }
}

/* Spot */

static int32_t metric_with_prefix(struct caliper_profile *profile, const char *prefix,
                                  const char *operand)
{
    return attribute_at(profile, name_with_prefix(profile, prefix, operand))->metric;
}

/* Spot keeps no ranks, but "max#X" and "avg#X" over them give the imbalance of every "...#X". */
static void take_spot_imbalance(struct caliper_profile *profile)
{
    uint32_t count = profile->names.count;

    builder_deny_imbalance(profile->builder);
    for (uint32_t name = 0; name < count; name++) {
        int32_t metric = attribute_at(profile, name)->metric;
        if (metric == NO_METRIC) {
            continue;
        }

        const char *operand = strchrnul(string_set_text(&profile->names, name), '#');
        int32_t max = metric_with_prefix(profile, "max", operand);
        int32_t mean = metric_with_prefix(profile, "avg", operand);

        if (max != NO_METRIC && mean != NO_METRIC) {
            builder_take_imbalance(profile->builder, metric, max, mean);
        }
    }
}

/* The world's size is there only if Caliper's mpi service ran. */
static void count_spot_ranks(const struct caliper_profile *profile)
{
    const uint64_t sizes[] = {profile->world_size, profile->most_ranks_in_a_region,
                              profile->job_size};

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (sizes[i] > 0 && sizes[i] <= INT32_MAX) {
            builder_summarise_ranks(profile->builder, (int32_t)sizes[i]);
            return;
        }
    }
    builder_warn(profile->builder, "unknown_rank_count",
                 "a Spot file does not say how many ranks it sums, and counts as one", 0);
}

/* The pipeline sees the gaps below the highest rank. The file of one process lacks nothing. */
static void warn_of_last_ranks(const struct caliper_profile *profile, const char *path)
{
    uint64_t end = (uint64_t)profile->highest_rank + 1;

    if (profile->lowest_rank < profile->highest_rank && end < profile->world_size &&
        profile->world_size <= INT32_MAX) {
        builder_warn_at(profile->builder, "missing_rank", MISSING_RANK_MESSAGE, path,
                        profile->world_size - end);
    }
}

void caliper_profile_finish(struct caliper_profile *profile, const char *path)
{
    for (size_t i = 0; i < profile->combined.entries.count; i++) {
        const struct combined *combined = vector_at(&profile->combined.entries, i);

        builder_select_thread(profile->builder, combined->key.rank, 0);
        builder_add_value(profile->builder, combined->key.node, combined->key.metric,
                          combined->value);
    }
    metric_pairs_complete(&profile->pairs, profile->builder);
    warn_of_last_ranks(profile, path);
    if (profile->is_spot && profile->highest_rank == 0) {
        take_spot_imbalance(profile);
        count_spot_ranks(profile);
    }
}
