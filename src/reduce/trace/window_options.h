/* The options that choose a part of a trace. They narrow each other. */
#ifndef SHARDPROF_REDUCE_TRACE_WINDOW_OPTIONS_H
#define SHARDPROF_REDUCE_TRACE_WINDOW_OPTIONS_H

#include <stdint.h>

#include "base/flags.h"

enum focus {
    FOCUS_AUTO,
    FOCUS_MPI,
    FOCUS_NONE,
};

/* START:END, of times or of iterations. */
struct bounds_option {
    bool is_given;
    uint64_t start;
    uint64_t end; /* UINT64_MAX if it was left out */
};

/* EVENT[:N]. trace/records/event_names.h says how an event is named. */
struct event_option {
    const char *name; /* borrowed; NULL if the option was not given */
    int name_length;
    uint64_t occurrence; /* on one thread, from 1 */
};

struct window_options {
    int focus; /* an enum focus */
    struct bounds_option iterations;
    struct bounds_option time;
    struct event_option from_event;
    struct event_option to_event;
    bool region_of_interest;
};

extern const struct flag window_flags[];

struct window_options window_options_make(void);

/* Appends the given flags to a VECTOR_OF(char), spelt alike for equal windows. */
void window_options_describe(const struct window_options *options, struct vector *text);

#endif
