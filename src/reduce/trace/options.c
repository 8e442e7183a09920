#include "reduce/trace/options.h"

#include <inttypes.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"

enum {
    DEFAULT_BINS = 100,
    MOST_BINS = 100000,
    DEFAULT_EAGER_LIMIT = 32768,
};

static bool parse_window(const struct flag *flag, const char *value, void *field,
                         struct error *error)
{
    struct time_window *window = field;
    char *start = duplicate_text(value);
    char *end = start;

    (void)flag;
    strsep(&end, ":");
    *window = (struct time_window){.is_given = true, .end = UINT64_MAX};

    bool ok = end != NULL && (*start == '\0' || parse_duration(start, &window->start)) &&
              (*end == '\0' || parse_duration(end, &window->end));
    free(start);
    if (!ok) {
        return FAIL(error, "two times with units, such as 1.5s:20s or 300ms:");
    }
    return window->start < window->end || FAIL(error, "a start that comes before the end");
}

static bool parse_event(const struct flag *flag, const char *value, void *field,
                        struct error *error)
{
    struct event_choice *event = field;
    uint64_t type = 0;

    (void)flag;
    *event = (struct event_choice){.is_given = true, .occurrence = 1};

    bool ok = scan_unsigned(&value, &type) && type <= UINT32_MAX && *value++ == '=' &&
              scan_unsigned(&value, &event->value) &&
              (*value == '\0' || (*value == ':' && parse_unsigned(value + 1, &event->occurrence)));
    event->type = (uint32_t)type;
    return (ok && event->occurrence > 0) ||
           FAIL(error, "TYPE=VALUE, or TYPE=VALUE:N with N from 1, such as 50000002=10:3");
}

#define FIELD(member) offsetof(struct trace_options, member)

const struct flag trace_flags[] = {
    {"bins", "N", flag_count, FIELD(bins), "bins of each rank's timeline (default 100)", 0},
    {"records", NULL, flag_switch, FIELD(keeps_records), "also keep every record, sorted", 0},
    {"skip-bad-lines", NULL, flag_switch, FIELD(skips_bad_lines),
     "count damaged lines and go on, as for the trace of a killed job", 0},
    {"application", "N", flag_count, FIELD(application),
     "the application, from 0, that whole-run metrics are for (default 0)", 0},
    {"window", "START:END", parse_window, FIELD(window),
     "analyse only this time, such as 1.5s:20s; either side may be left out", 0},
    {"from-event", "TYPE=VALUE[:N]", parse_event, FIELD(from_event),
     "start when the first thread has this event for the Nth time", 0},
    {"to-event", "TYPE=VALUE[:N]", parse_event, FIELD(to_event),
     "end when the last thread has this event for the Nth time", 0},
    {"roi", NULL, flag_switch, FIELD(region_of_interest),
     "analyse only the spans in which tracing was on", 0},
    {"eager-limit", "SIZE", flag_size, FIELD(eager_limit),
     "blocking sends of this size or more wait for their receive (default 32K)", 0},
    {"no-replay", NULL, flag_switch, FIELD(skips_replay),
     "skip the ideal-network replay and the waits", 0},
    {0},
};

struct trace_options trace_options_make(void)
{
    return (struct trace_options){.bins = DEFAULT_BINS, .eager_limit = DEFAULT_EAGER_LIMIT};
}

bool trace_options_check(const struct trace_options *options, struct error *error)
{
    return (options->bins >= 1 && options->bins <= MOST_BINS) ||
           FAIL_USAGE(error, "--bins takes a number from 1 to %d, not %" PRId64, MOST_BINS,
                      options->bins);
}

static void begin_flag(struct vector *text, const char *name)
{
    text_printf(text, "%s--%s", text->count > 0 ? " " : "", name);
}

static void describe_event(const char *name, const struct event_choice *event, struct vector *text)
{
    if (event->is_given) {
        begin_flag(text, name);
        text_printf(text, " %" PRIu32 "=%" PRIu64 ":%" PRIu64, event->type, event->value,
                    event->occurrence);
    }
}

/* In the largest unit that keeps it whole. */
static void describe_time(uint64_t nanoseconds, struct vector *text)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;

    for (; unit + 1 < COUNT_OF(units) && nanoseconds % 1000 == 0; unit++) {
        nanoseconds /= 1000;
    }
    text_printf(text, "%" PRIu64 "%s", nanoseconds, units[unit]);
}

void trace_options_describe_window(const struct trace_options *options, struct vector *text)
{
    if (options->window.is_given) {
        begin_flag(text, "window ");
        describe_time(options->window.start, text);
        text_append(text, ":");
        if (options->window.end != UINT64_MAX) {
            describe_time(options->window.end, text);
        }
    }
    describe_event("from-event", &options->from_event, text);
    describe_event("to-event", &options->to_event, text);
    if (options->region_of_interest) {
        begin_flag(text, "roi");
    }
}
