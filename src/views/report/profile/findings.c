#include "views/report/profile/findings.h"

void report_profile_findings(struct json *json, struct vector *findings)
{
    struct vector sentences = VECTOR_OF(const char *);

    json_begin_array(json_key(json, "evidence"));
    for (size_t i = 0; i < findings->count; i++) {
        const struct profile_finding *finding = vector_at(findings, i);
        put_evidence(json, finding->loss, finding->advice, finding->section);
    }
    json_end_array(json);

    profile_finding_texts(findings, &sentences);
    put_sentences(json_key(json, "findings"), &sentences);
    vector_free(findings);
}
