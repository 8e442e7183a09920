/* The findings of a profile, as the page takes them. */
#ifndef SHARDPROF_VIEWS_REPORT_PROFILE_FINDINGS_H
#define SHARDPROF_VIEWS_REPORT_PROFILE_FINDINGS_H

#include "views/profile/findings.h"
#include "views/report/chapter.h"

/* Adds `findings` and `evidence` from a VECTOR_OF(struct profile_finding), which is left empty. */
void report_profile_findings(struct json *json, struct vector *findings);

#endif
