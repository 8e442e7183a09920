/* The text of a TAU file, which is one metric of one thread:
 *
 *     N templated_functions_MULTI_METRIC
 *     # Name Calls Subrs Excl Incl ProfileCalls # <metadata>...
 *     "NAME" CALLS SUBRS EXCLUSIVE INCLUSIVE 0 GROUP="A|B"        (N times)
 *     0 aggregates
 *     M userevents
 *     # eventname numevents max min mean sumsqr
 *     "NAME" COUNT MAX MIN MEAN SUMSQR                            (M times)
 */
#ifndef SHARDPROF_PROFILE_FORMATS_TAU_LINES_H
#define SHARDPROF_PROFILE_FORMATS_TAU_LINES_H

#include "profile/formats/unit_lines.h"

enum {
    TAU_NUMBERS = 5
};

/* A timer's or an event's line. The texts end in a NUL. */
struct tau_fields {
    const char *name;
    size_t name_length;
    const char *group;
    double numbers[TAU_NUMBERS];
};

/* The first two lines. Appends the metric's name to a VECTOR_OF(char), and adds the metadata. */
MUST_CHECK bool tau_read_header(struct unit_lines *lines, uint64_t *timer_count,
                                struct vector *counter, struct error *error);

/* Line `index` of `count`, where `what` is "timer" or "user event". */
MUST_CHECK bool tau_read_fields(struct unit_lines *lines, const char *what, uint64_t index,
                                uint64_t count, struct tau_fields *fields, struct error *error);

/* All that follows the timers. Adds the user events. */
MUST_CHECK bool tau_read_tail(struct unit_lines *lines, uint64_t timer_count, struct error *error);

#endif
