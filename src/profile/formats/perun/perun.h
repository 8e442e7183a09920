/* The parts of the Perun reader. perun.c loads a profile, and these turn it into rows. */
#ifndef SHARDPROF_PROFILE_FORMATS_PERUN_PERUN_H
#define SHARDPROF_PROFILE_FORMATS_PERUN_PERUN_H

#include "profile/formats/perun/types.h"
#include "profile/tree/builder.h"

struct perun_profile {
    struct builder *builder;
    struct json_document *document;
    struct vector types; /* struct perun_type */
    struct arena texts;  /* for one row or one type at a time */

    bool has_stacks;
    bool has_exclusive_column; /* then amounts include those of callees */
};

/* resources.c: /resource_types, /properties, /aggregates, /samples and /snapshots. */
MUST_CHECK bool perun_add_resources(struct perun_profile *profile, struct error *error);

/* tree.c: the type's place in the call tree, and its values there. */
int32_t perun_type_node(struct perun_profile *profile, const struct perun_type *type);
const char *perun_type_unit(struct perun_profile *profile, const struct perun_type *type);
void perun_measure_column(struct perun_profile *profile, const struct perun_type *type,
                          int32_t node, const char *column, double sum);
void perun_measure_properties(struct perun_profile *profile, const struct perun_type *type,
                              int32_t node);

/* models.c and stats.c. */
MUST_CHECK bool perun_add_models(struct perun_profile *profile, struct error *error);
MUST_CHECK bool perun_add_stats(struct perun_profile *profile, struct error *error);

/* numbers.c */

/* A number, or a string that spells one. NaN for anything else, and for NULL. */
double perun_number(const cJSON *item);

/* Sorts a VECTOR_OF(double) that holds no NaN, and returns how many are distinct. */
int64_t perun_sort_numbers(struct vector *numbers);

/* Interpolates linearly between sorted numbers, of which there is at least one. */
double perun_quantile(const struct vector *numbers, double fraction);

#endif
