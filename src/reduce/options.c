#include "reduce/options.h"

#include "base/environment.h"
#include "base/integers.h"
#include "base/units.h"

#define LEAST_MEMORY MIB
#define MOST_MEMORY TIB

#define FIELD(member) offsetof(struct reduce_options, member)

static bool flag_memory(const struct flag *flag, const char *value, void *field,
                        struct error *error)
{
    const uint64_t *memory = field;

    return flag_size(flag, value, field, error) &&
           ((*memory >= LEAST_MEMORY && *memory <= MOST_MEMORY) ||
            FAIL(error, "a size from 1M to 1T"));
}

static const struct flag common_flags[] = {
    {"output", "FILE", flag_text, FIELD(output), "the HDF5 file to write", 'o'},
    {"layout", "groups|flat", flag_choice, FIELD(layout),
     "store each rank's tables in its own group (the default), or as root tables with a rank "
     "column, which is much faster for thousands of ranks",
     0},
    {"memory", "SIZE", flag_memory, FIELD(memory),
     "what each worker keeps in memory before it spills to scratch (default 1G, or a third of its "
     "share of a Slurm job's memory)",
     0},
    {"scratch", "DIR", flag_text, FIELD(scratch),
     "where to spill (default $SLURM_TMPDIR, $TMPDIR or /tmp)", 0},
    {"dry-run", NULL, flag_switch, FIELD(is_dry_run),
     "print the plan and the resources to ask for, and write nothing", 0},
    {"quiet", NULL, flag_switch, FIELD(quiet), "print no progress and no warnings", 'q'},
    {0},
};

struct reduce_options reduce_options_make(void)
{
    return (struct reduce_options){
        .inputs = VECTOR_OF(const char *),
        .scratch = environment_text("SLURM_TMPDIR", environment_text("TMPDIR", "/tmp")),
        .trace = trace_options_make(),
        .profile = profile_options_make(),
    };
}

void reduce_options_free(struct reduce_options *options)
{
    vector_free(&options->inputs);
    profile_options_free(&options->profile);
}

struct reduce_flags reduce_options_flags(struct reduce_options *options)
{
    struct reduce_flags flags = {{
        {"Options", common_flags, options, NULL},
        {"For a part of a trace", window_flags, &options->trace.window, &options->given_trace_flag},
        {"For a trace", trace_flags, &options->trace, &options->given_trace_flag},
    }};

    profile_options_flags(&options->profile, &flags.groups[3]);
    return flags;
}

bool reduce_options_check(const struct reduce_options *options, struct error *error)
{
    if (options->inputs.count == 0) {
        return FAIL_USAGE(error, "reduce needs an input");
    }
    if (options->output == NULL && !options->is_dry_run) {
        return FAIL_USAGE(error, "reduce needs an output: -o FILE.h5");
    }
    return trace_options_check(&options->trace, error);
}

uint64_t reduce_options_default_memory(int workers_on_node)
{
    /* Both are in MiB. With --mem=0, which grants the whole node, neither tells how much that is.
     */
    uint64_t per_node = environment_number("SLURM_MEM_PER_NODE");
    uint64_t per_cpu = environment_number("SLURM_MEM_PER_CPU");
    uint64_t granted = per_node > 0 ? per_node : per_cpu * environment_number("SLURM_CPUS_ON_NODE");

    if (granted == 0) {
        return DEFAULT_MEMORY;
    }

    uint64_t share = granted / (uint64_t)workers_on_node;
    return clamp(share / MEMORY_HEADROOM * MIB, LEAST_MEMORY, MOST_MEMORY);
}
