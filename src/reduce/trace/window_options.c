#include "reduce/trace/window_options.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"

static bool parse_bounds(const char *value, bool (*parse)(const char *, uint64_t *),
                         struct bounds_option *bounds)
{
    char *start = duplicate_text(value);
    char *end = start;

    strsep(&end, ":");
    *bounds = (struct bounds_option){.is_given = true, .end = UINT64_MAX};

    bool ok = end != NULL && (*start == '\0' || parse(start, &bounds->start)) &&
              (*end == '\0' || parse(end, &bounds->end));
    free(start);
    return ok;
}

static bool parse_window(const struct flag *flag, const char *value, void *field,
                         struct error *error)
{
    struct bounds_option *window = field;

    (void)flag;
    if (!parse_bounds(value, parse_duration, window)) {
        return FAIL(error, "two times with units, such as 1.5s:20s or 300ms:");
    }
    return window->start < window->end || FAIL(error, "a start that comes before the end");
}

static bool parse_iterations(const struct flag *flag, const char *value, void *field,
                             struct error *error)
{
    struct bounds_option *iterations = field;

    (void)flag;
    return (parse_bounds(value, parse_unsigned, iterations) &&
            iterations->start <= iterations->end) ||
           FAIL(error, "the first and the last iteration, such as 10:19 or 1:");
}

/* A label may hold colons, so only a number after the last one is an occurrence. */
static bool parse_event(const struct flag *flag, const char *value, void *field,
                        struct error *error)
{
    struct event_option *event = field;
    const char *colon = strrchr(value, ':');
    uint64_t occurrence = 0;

    (void)flag;
    *event = (struct event_option){value, (int)strlen(value), 1};
    if (colon != NULL && parse_unsigned(colon + 1, &occurrence)) {
        *event = (struct event_option){value, (int)(colon - value), occurrence};
    }
    return (event->name_length > 0 && event->occurrence > 0) ||
           FAIL(error, "a label or TYPE=VALUE, and perhaps :N with N from 1, such as "
                       "MPI_Allreduce:3 or 50000002=10");
}

#define FIELD(member) offsetof(struct window_options, member)

const struct flag window_flags[] = {
    {"focus", "auto|mpi", flag_choice, FIELD(focus),
     "only the main loop, or only the time from MPI_Init to MPI_Finalize", 0},
    {"iterations", "FIRST:LAST", parse_iterations, FIELD(iterations),
     "only these iterations of the main loop, from 0; either side may be left out", 0},
    {"window", "START:END", parse_window, FIELD(time),
     "only this time, such as 1.5s:20s; either side may be left out", 0},
    {"from-event", "EVENT[:N]", parse_event, FIELD(from_event),
     "start when the first thread has this event for the Nth time; it is a label, such as "
     "MPI_Allreduce, or TYPE=VALUE",
     0},
    {"to-event", "EVENT[:N]", parse_event, FIELD(to_event),
     "end when the last thread has this event for the Nth time", 0},
    {"roi", NULL, flag_switch, FIELD(region_of_interest), "only the spans in which tracing was on",
     0},
    {0},
};

struct window_options window_options_make(void)
{
    return (struct window_options){.focus = FOCUS_NONE};
}

static void begin_flag(struct vector *text, const char *name)
{
    text_printf(text, "%s--%s", text->count > 0 ? " " : "", name);
}

static void describe_event(const char *name, const struct event_option *event, struct vector *text)
{
    if (event->name != NULL) {
        begin_flag(text, name);
        text_printf(text, " %.*s:%" PRIu64, event->name_length, event->name, event->occurrence);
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

static void describe_number(uint64_t number, struct vector *text)
{
    text_printf(text, "%" PRIu64, number);
}

static void describe_bounds(const char *name, const struct bounds_option *bounds,
                            void (*describe)(uint64_t, struct vector *), struct vector *text)
{
    if (bounds->is_given) {
        begin_flag(text, name);
        text_append(text, " ");
        describe(bounds->start, text);
        text_append(text, ":");
        if (bounds->end != UINT64_MAX) {
            describe(bounds->end, text);
        }
    }
}

void window_options_describe(const struct window_options *options, struct vector *text)
{
    if (options->focus != FOCUS_NONE) {
        begin_flag(text, options->focus == FOCUS_AUTO ? "focus auto" : "focus mpi");
    }
    describe_bounds("iterations", &options->iterations, describe_number, text);
    describe_bounds("window", &options->time, describe_time, text);
    describe_event("from-event", &options->from_event, text);
    describe_event("to-event", &options->to_event, text);
    if (options->region_of_interest) {
        begin_flag(text, "roi");
    }
}
