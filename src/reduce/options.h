/* The settings of one reduction, and the flags that set them. */
#ifndef SHARDPROF_REDUCE_OPTIONS_H
#define SHARDPROF_REDUCE_OPTIONS_H

#include "base/flags.h"
#include "reduce/profile/options.h"
#include "reduce/trace/options.h"

#define DEFAULT_MEMORY ((uint64_t)1 << 30)

/* A worker needs this many times --memory: its peak may reach twice that, and MPI needs some. */
enum {
    MEMORY_HEADROOM = 3
};

/* Texts are borrowed. */
struct reduce_options {
    struct vector inputs; /* of const char * */
    const char *output;
    const char *scratch;
    uint64_t memory; /* 0 until it is given or chosen */
    int layout;      /* an enum result_layout */
    bool quiet;
    bool is_dry_run;     /* then `output` may be NULL */
    const char *command; /* for /provenance; may be NULL */

    struct trace_options trace;
    const char *given_trace_flag; /* one that was given, or NULL */

    struct profile_options profile;
};

struct reduce_flags {
    struct flag_group groups[3 + MOST_PROFILE_FLAG_GROUPS + 1];
};

struct reduce_options reduce_options_make(void);
void reduce_options_free(struct reduce_options *options);

/* The flags that fill in these options. */
struct reduce_flags reduce_options_flags(struct reduce_options *options);

/* Whether the options make sense together. Looks at no file. */
MUST_CHECK bool reduce_options_check(const struct reduce_options *options, struct error *error);

/* --memory for each of the workers on this node, from what Slurm grants the job here. Outside a
 * job it is DEFAULT_MEMORY.
 */
uint64_t reduce_options_default_memory(int workers_on_node);

#endif
