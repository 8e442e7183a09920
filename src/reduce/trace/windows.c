#include <inttypes.h>

#include "base/units.h"
#include "reduce/trace/job.h"
#include "trace/analyses/marks.h"

/* Collective. The marks of all threads of the analysed application. */
static struct marks find_marks(struct trace_job *trace)
{
    struct team *team = trace->job->team;
    const uint32_t *owned = trace->owners.first_threads + team_worker(team);
    struct marks marks =
        marks_make(trace->options->from_event, trace->options->to_event, trace->duration);

    shard_rewind(&trace->shard);
    for (uint32_t thread = owned[0]; thread < owned[1]; thread++) {
        const struct rank *rank =
            header_rank(&trace->header, header_rank_of(&trace->header, thread));
        if (rank->application == trace->options->application) {
            shard_select(&trace->shard, thread);

            struct cursor events = cursor_open(&trace->shard, LANE_MARKS,
                                               trace->job->options->memory / CURSOR_DIVISOR);
            marks_take_thread(&marks, &events);
            cursor_close(&events);
        }
    }
    marks.earliest_from = team_combine_one(team, TEAM_MIN, marks.earliest_from);
    marks.after_latest_to = team_combine_one(team, TEAM_MAX, marks.after_latest_to);
    marks.was_switched_off = team_combine_one(team, TEAM_MAX, marks.was_switched_off) != 0;
    team_gather_all(team, &marks.traced);
    intervals_unite(&marks.traced);
    return marks;
}

static bool fail_missing(const struct trace_job *trace, const char *flag,
                         const struct event_choice *event, struct error *error)
{
    return FAIL(error,
                "%s: no thread has occurrence %" PRIu64 " of the event %" PRIu32 "=%" PRIu64
                ", which --%s names",
                trace->path, event->occurrence, event->type, event->value, flag);
}

static bool narrow_by_marks(struct trace_job *trace, const struct marks *marks,
                            struct vector *intervals, struct error *error)
{
    struct interval bounds = {0, UINT64_MAX};

    if (trace->options->region_of_interest && marks->was_switched_off) {
        intervals->count = 0;
        vector_append(intervals, marks->traced.items, marks->traced.count);
    } else if (trace->options->region_of_interest && team_leads(trace->job->team)) {
        trace_warn(trace, "no_roi", "tracing was never switched off, so --roi is the whole trace");
    }

    if (marks->from.is_given) {
        if (marks->earliest_from == UINT64_MAX) {
            return fail_missing(trace, "from-event", &marks->from, error);
        }
        bounds.start = marks->earliest_from;
    }
    if (marks->to.is_given) {
        if (marks->after_latest_to == 0) {
            return fail_missing(trace, "to-event", &marks->to, error);
        }
        bounds.end = marks->after_latest_to - 1;
    }
    intervals_clip(intervals, bounds);
    return true;
}

/* The flags narrow each other. */
static bool narrow(struct trace_job *trace, struct vector *intervals, struct error *error)
{
    const struct trace_options *options = trace->options;

    if (options->region_of_interest || options->from_event.is_given || options->to_event.is_given) {
        struct marks marks = find_marks(trace);
        bool ok = team_agree(trace->job->team, spool_check(trace->shard.spool, error), error) &&
                  narrow_by_marks(trace, &marks, intervals, error);
        marks_free(&marks);
        if (!ok) {
            return false;
        }
    }
    if (options->window.is_given) {
        intervals_clip(intervals, (struct interval){options->window.start, options->window.end});
    }
    return intervals->count > 0 ||
           FAIL(error,
                "%s: the window is empty: it ends before it starts, or lies outside the "
                "trace, which lasts %s",
                trace->path, human_duration((double)trace->duration).text);
}

bool trace_choose_windows(struct trace_job *trace, struct error *error)
{
    struct vector intervals = VECTOR_OF(struct interval);

    provenance_enter(&trace->job->provenance, "reduce");
    vector_append(&intervals, &(struct interval){0, trace->duration}, 1);
    if (!narrow(trace, &intervals, error)) {
        vector_free(&intervals);
        return false;
    }
    trace->windows = windows_make(intervals, trace->duration);
    return true;
}
