/* The analysed time: sorted intervals that do not touch. Without window flags, the whole trace. */
#ifndef SHARDPROF_TRACE_RECORDS_WINDOWS_H
#define SHARDPROF_TRACE_RECORDS_WINDOWS_H

#include <stdbool.h>

#include "base/integers.h"
#include "base/vector.h"

struct interval {
    uint64_t start;
    uint64_t end;
};

struct windows {
    struct vector intervals; /* at least one */
    struct vector earlier;   /* of uint64_t: the analysed time before each */
    struct interval hull;    /* from the first start to the last end */
    uint64_t first_end;      /* of the first, in which most times lie */
    uint64_t duration;       /* of the trace */
    uint64_t analysed;
};

/* Sorts a VECTOR_OF(struct interval), and joins those that touch or overlap. */
void intervals_unite(struct vector *intervals);

/* Keeps what lies within `bounds`, and drops what is then empty. */
void intervals_clip(struct vector *intervals, struct interval bounds);

/* Takes over united intervals. */
struct windows windows_make(struct vector intervals, uint64_t duration);
void windows_free(struct windows *windows);

/* The first window that ends at or after `time`, or their number. */
size_t windows_find(const struct windows *windows, uint64_t time);

/* The first start or end of a window after `time`, or UINT64_MAX. */
uint64_t windows_next_edge(const struct windows *windows, uint64_t time);

/* The analysed part of a value that is spread evenly over a span, to the nearest integer. With no
 * length, it counts whole where windows_hold_end() says so.
 */
uint64_t windows_share(const struct windows *windows, uint64_t value, struct interval span);

/* The slow path of windows_time_before(). */
uint64_t windows_time_before_any(const struct windows *windows, uint64_t time) PURE;

/* Whether the first window holds both moments, of which `start` is not the later. */
static inline bool windows_first_holds(const struct windows *windows, uint64_t start, uint64_t end)
{
    return LIKELY(start >= windows->hull.start && end < windows->first_end);
}

/* The analysed time before `time`: a clock that runs only in the windows. */
static inline uint64_t windows_time_before(const struct windows *windows, uint64_t time)
{
    if (windows_first_holds(windows, time, time)) {
        return time - windows->hull.start;
    }
    if (time <= windows->hull.start || time >= windows->hull.end) {
        return time <= windows->hull.start ? 0 : windows->analysed;
    }
    return windows_time_before_any(windows, time);
}

/* The analysed time between two moments. */
static inline uint64_t windows_measure(const struct windows *windows, uint64_t start, uint64_t end)
{
    return windows_first_holds(windows, start, end)
               ? end - start
               : windows_time_before(windows, end) - windows_time_before(windows, start);
}

/* Whether a moment is analysed. A window holds its start, and its end only at the trace's end. */
static inline bool windows_hold(const struct windows *windows, uint64_t time)
{
    if (windows_first_holds(windows, time, time)) {
        return true;
    }
    return time < windows->duration ? windows_measure(windows, time, time + 1) > 0
                                    : windows->hull.end == windows->duration;
}

/* The same for a moment that ends something, like a counter reading: a window holds its end, and
 * its start only at the trace's start.
 */
static inline bool windows_hold_end(const struct windows *windows, uint64_t time)
{
    if (UNLIKELY(time == 0 || windows->intervals.count > 1)) {
        return time > 0 ? windows_measure(windows, time - 1, time) > 0 : windows->hull.start == 0;
    }
    return time > windows->hull.start && time <= windows->hull.end;
}

/* Whether a state or a call counts: some of it is analysed, or it has no length and is held. */
static inline bool windows_meet(const struct windows *windows, uint64_t start, uint64_t end)
{
    return windows_first_holds(windows, start, end) || windows_measure(windows, start, end) > 0 ||
           (start >= smaller(end, windows->duration) && windows_hold(windows, start));
}

#endif
