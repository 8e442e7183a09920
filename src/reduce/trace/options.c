#include "reduce/trace/options.h"

#include <inttypes.h>

enum {
    DEFAULT_BINS = 100,
    MOST_BINS = 100000,
    DEFAULT_EAGER_LIMIT = 32768,
};

#define FIELD(member) offsetof(struct trace_options, member)

const struct flag trace_flags[] = {
    {"skip-bad-lines", NULL, flag_switch, FIELD(skips_bad_lines),
     "count damaged lines and go on, as for the trace of a killed job", 0},
    {"application", "N", flag_count, FIELD(application),
     "the application, from 0, that whole-run metrics are for (default 0)", 0},
    {"by-event", "TYPE", flag_text, FIELD(by_event),
     "give the efficiencies for each value of this event, named by number or label", 0},
    {"bins", "N", flag_count, FIELD(bins), "bins of each rank's timeline (default 100)", 0},
    {"records", NULL, flag_switch, FIELD(keeps_records), "also keep every record, sorted", 0},
    {"eager-limit", "SIZE", flag_size, FIELD(eager_limit),
     "blocking sends of this size or more wait for their receive (default 32K)", 0},
    {"no-replay", NULL, flag_switch, FIELD(skips_replay),
     "skip the ideal-network replay and the waits", 0},
    {0},
};

struct trace_options trace_options_make(void)
{
    return (struct trace_options){
        .bins = DEFAULT_BINS,
        .eager_limit = DEFAULT_EAGER_LIMIT,
        .window = window_options_make(),
    };
}

bool trace_options_check(const struct trace_options *options, struct error *error)
{
    return (options->bins >= 1 && options->bins <= MOST_BINS) ||
           FAIL_USAGE(error, "--bins takes a number from 1 to %d, not %" PRId64, MOST_BINS,
                      options->bins);
}
