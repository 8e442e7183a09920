/* What a driver works with: one worker's part in one reduction. */
#ifndef SHARDPROF_REDUCE_JOB_H
#define SHARDPROF_REDUCE_JOB_H

#include "base/warnings.h"
#include "reduce/host.h"
#include "reduce/input_watch.h"
#include "reduce/progress.h"
#include "reduce/provenance.h"
#include "tables/catalog.h"

struct root_attribute {
    const char *name;
    const char *text; /* NULL for an integer */
    int64_t integer;
};

struct job {
    struct team *team;
    const struct reduce_options *options;
    struct outbox outbox; /* with the tables of the result's kind declared */
    struct warnings warnings;
    struct host host;
    struct provenance provenance;
    struct progress progress; /* shown by worker 0 alone */

    /* Only worker 0's count. */
    enum result_kind kind;
    int32_t rank_count; /* these ranks get a group even if they have no table */
    struct vector attributes;
    struct vector trace_parts; /* of struct trace_file: what the search found of a trace */
    struct input_watch watch;
    struct arena texts;
};

/* Collective. The options, with a --memory that is the same on all workers if none was given. */
struct reduce_options job_settle_options(struct team *team, const struct reduce_options *options);

/* Collective. The outbox takes an eighth of --memory. The rest is the driver's. */
struct job job_make(struct team *team, const struct reduce_options *options);
void job_free(struct job *job);

void job_set_kind(struct job *job, enum result_kind kind);

/* Root attributes. The name is borrowed, and the text copied. */
void job_set_integer(struct job *job, const char *name, int64_t value);
void job_set_text(struct job *job, const char *name, const char *value);

/* On worker 0: notes an input in /provenance and watches it, or refuses it if it is the output. */
MUST_CHECK bool job_add_input(struct job *job, const char *path, const char *format, uint64_t size,
                              struct error *error);

/* Whether this worker can spill. The error names its node, if there are several. */
MUST_CHECK bool job_check_scratch(const struct job *job, struct error *error);

/* Collective. Fails unless each worker's node has the inputs of its ranges in /provenance. */
MUST_CHECK bool job_check_ranges(struct job *job, struct error *error);

/* Collective, once the inputs have been read, with what that gave on all workers. Fails also if an
 * input has changed, and then reports the change, which may be what made it look damaged.
 */
MUST_CHECK bool job_check_unchanged(struct job *job, bool ok, struct error *error);

/* A spool for a `divisor`th of --memory. */
struct spool *job_create_spool(const struct job *job, size_t divisor) NEVER_NULL;

/* Destroys it, and counts what it spilled. Accepts NULL. */
void job_destroy_spool(struct job *job, struct spool *spool);

#endif
