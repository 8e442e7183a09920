/* What .cali and json-split have in common: how the records of one file become a run.
 *
 * For each record a reader calls caliper_begin_record(), gives the weights, finds the node, and
 * then adds the values.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_CALIPER_PROFILE_H
#define SHARDPROF_PROFILE_FORMATS_CALIPER_PROFILE_H

#include "profile/formats/metric_names.h"

enum {
    RANK_NOT_GIVEN = -1
};

struct caliper_profile {
    struct builder *builder;
    struct metric_pairs pairs;
    struct string_set names;  /* of attributes */
    struct vector attributes; /* for each name */
    struct map combined;      /* the values that are not sums, until the file ends */

    uint64_t record; /* counted from 1 */
    int32_t rank;

    bool is_spot;
    int32_t lowest_rank;
    int32_t highest_rank;
    uint64_t world_size; /* these three are 0 if unknown */
    uint64_t most_ranks_in_a_region;
    uint64_t job_size;
};

/* A metric of the file. */
struct caliper_column {
    int32_t metric;
    enum combine combine;
    uint32_t weight;  /* for an "avg#": the name of its hidden count */
    bool is_weighted; /* it is an "avg#", also by its alias, and no ratio */
};

/* What a record hangs below its regions. Any may be NULL. */
struct caliper_leaf {
    const char *kernel;
    const char *activity; /* the kind of work on a GPU */
    const char *function; /* that was sampled, with the next three */
    const char *module;
    const char *file;
    int32_t line;
};

struct caliper_profile caliper_profile_make(struct builder *builder);
void caliper_profile_free(struct caliper_profile *profile);

/* Hands over what was held back, and states the run's rules. */
void caliper_profile_finish(struct caliper_profile *profile, const char *path);

/* Learns what a global says of the run's size. It adds no metadata. */
void caliper_note_global(struct caliper_profile *profile, const char *key, const char *value);

struct caliper_column caliper_declare(struct caliper_profile *profile, const char *attribute,
                                      const struct metric *metric);

/* Whether the attribute counts what a mean was taken over. If so, caliper_name() numbers it. */
bool caliper_is_weight(const char *attribute);
uint32_t caliper_name(struct caliper_profile *profile, const char *attribute);

/* `channel` is Spot's, or NULL. False, with a warning, if the record is to be left out. */
bool caliper_begin_record(struct caliper_profile *profile, int32_t rank, const char *channel);
void caliper_set_weight(struct caliper_profile *profile, uint32_t name, double weight);

/* The record's node, below `path`, which may be NO_NODE. NO_NODE, with a warning, if it has none.
 */
int32_t caliper_place_record(struct caliper_profile *profile, int32_t path,
                             const struct caliper_leaf *leaf);

void caliper_add_value(struct caliper_profile *profile, int32_t node,
                       const struct caliper_column *column, double value);

#endif
