/* What a study shows, in plain sentences, for `scaling` and the report alike. */
#ifndef SHARDPROF_VIEWS_STUDY_FINDINGS_H
#define SHARDPROF_VIEWS_STUDY_FINDINGS_H

#include "views/profile/findings.h"
#include "views/study/study.h"

/* What the figures are, and the kind of scaling. All of these keep their texts in `texts`. */
const char *study_caption(const struct study *study, struct arena *texts);

/* Both append to a VECTOR_OF(const char *). */
void study_cautions(const struct study *study, struct vector *sentences, struct arena *texts);
void study_findings(const struct study *study, struct vector *sentences, struct arena *texts);

/* The same findings, for a VECTOR_OF(struct profile_finding). */
void study_findings_with_advice(const struct study *study, struct vector *findings,
                                struct arena *texts);

#endif
