/* What `scaling` and `report` share for studies of profiles. */
#ifndef SHARDPROF_CLI_STUDY_CALL_H
#define SHARDPROF_CLI_STUDY_CALL_H

#include "base/flags.h"
#include "views/study/study.h"

/* For a `struct study_options`. Each command declares --by itself. */
extern const struct flag study_flags[];

struct study_options study_options_make(void);
void study_options_free(struct study_options *options);

#endif
