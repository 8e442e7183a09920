/* Numbers in a Perun profile, and their quantiles. */
#ifndef SHARDPROF_PROFILE_FORMATS_PERUN_NUMBERS_H
#define SHARDPROF_PROFILE_FORMATS_PERUN_NUMBERS_H

#include "syntax/json.h"

/* A number, or a string that spells one. NaN for anything else, and for NULL. */
double perun_number(const cJSON *item);

/* Sorts a VECTOR_OF(double) that holds no NaN, and returns how many are distinct. */
int64_t perun_sort_numbers(struct vector *numbers);

/* Interpolates linearly between sorted numbers, of which there is at least one. */
double perun_quantile(const struct vector *numbers, double fraction);

#endif
