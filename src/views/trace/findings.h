/* What a trace shows, in plain sentences, for `show` and the report alike.
 *
 * Sentences hold names from the trace as they are: escape them for their destination.
 */
#ifndef SHARDPROF_VIEWS_TRACE_FINDINGS_H
#define SHARDPROF_VIEWS_TRACE_FINDINGS_H

#include "views/trace/verdict.h"

/* Appends a few to a VECTOR_OF(struct finding): those of the GPUs, the verdict, then the code, the
 * states and the ranks behind the losses, the costliest first. All of these keep their texts in
 * `texts`.
 */
void trace_findings(const struct trace_summary *summary, enum pop_model model,
                    struct vector *findings, struct arena *texts);

/* The rest append to a VECTOR_OF(const char *). This one gives the findings' texts. */
void trace_finding_texts(const struct trace_summary *summary, enum pop_model model,
                         struct vector *sentences, struct arena *texts);

/* What changes the meaning of every figure: several applications, burst mode, disabled tracing,
 * too few CPUs, ranks without states.
 */
void trace_cautions(const struct trace_summary *summary, struct vector *sentences,
                    struct arena *texts);

/* Whether the time outside the main loop changes the verdict on this trace. */
void trace_loop_cautions(const struct trace_summary *summary, struct vector *sentences,
                         struct arena *texts);

/* Why these traces may not be comparable with the one at `reference`: their windows and cautions.
 */
void trace_differences(const struct trace_summary *traces, size_t count, size_t reference,
                       struct vector *sentences, struct arena *texts);

/* What the trace lacks, and so what cannot be said of it. */
void trace_gaps(const struct trace_summary *summary, struct vector *sentences, struct arena *texts);

/* "NAME at LOCATION", or the name alone. The name is demangled, and cut if it is long. */
const char *describe_code(struct arena *texts, const char *name, const char *location);

#endif
