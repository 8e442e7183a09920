/* A study in each form of `shardprof scaling --to`. */
#ifndef SHARDPROF_VIEWS_STUDY_STUDY_OUTPUT_H
#define SHARDPROF_VIEWS_STUDY_STUDY_OUTPUT_H

#include "views/scaling/scaling_output.h"
#include "views/study/study.h"

/* `top` is a number of regions, or NOT_GIVEN. */
void study_write(const struct study *study, enum scaling_format format, int64_t top, FILE *stream);

/* The members of a region's object in JSON, but for its name. */
void study_write_figures(const struct study *study, const struct study_region *region,
                         struct json *json);

#endif
