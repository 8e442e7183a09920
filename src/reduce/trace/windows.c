#include "reduce/trace/windows.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/units.h"
#include "reduce/trace/focus.h"
#include "trace/analyses/marks.h"
#include "trace/records/event_names.h"

static bool look_up(const struct trace_job *work, const char *flag,
                    const struct event_option *event, struct event_choice *choice,
                    struct error *error)
{
    if (event->name == NULL) {
        return true;
    }

    char *name = format_text("%.*s", event->name_length, event->name);
    *choice = (struct event_choice){.is_given = true, .occurrence = event->occurrence};

    bool ok =
        event_name_look_up(&work->trace.labels, name, choice, error) ||
        FAIL_USAGE(error, "%s: '%s', which --%s names, %s", work->path, name, flag, error->text);
    free(name);
    return ok;
}

bool trace_look_up_events(struct trace_job *work, struct error *error)
{
    const struct window_options *options = &work->options->window;

    return look_up(work, "from-event", &options->from_event, &work->from_event, error) &&
           look_up(work, "to-event", &options->to_event, &work->to_event, error);
}

/* Collective. The marks of all threads of the analysed application. */
static struct marks find_marks(struct trace_job *work)
{
    struct team *team = work->job->team;
    const uint32_t *owned = work->owners.first_threads + team_worker(team);
    struct marks marks = marks_make(&work->trace, work->from_event, work->to_event);

    shard_rewind(&work->shard);
    for (uint32_t thread = owned[0]; thread < owned[1]; thread++) {
        const struct rank *rank =
            header_rank(&work->trace.header, header_rank_of(&work->trace.header, thread));
        if (rank->application == work->options->application) {
            shard_select(&work->shard, thread);
            marks_take_thread(&marks, &work->shard, work->job->options->memory / CURSOR_DIVISOR);
        }
    }
    marks.earliest_from = team_combine_one(team, TEAM_MIN, marks.earliest_from);
    marks.after_latest_to = team_combine_one(team, TEAM_MAX, marks.after_latest_to);
    marks.was_switched_off = team_combine_one(team, TEAM_MAX, marks.was_switched_off) != 0;
    marks.first_span_end = team_combine_one(team, TEAM_MAX, marks.first_span_end);
    marks.has_first_span_work = team_combine_one(team, TEAM_MAX, marks.has_first_span_work) != 0;
    team_gather_all(team, &marks.traced);
    marks_finish(&marks);
    return marks;
}

static bool fail_missing(const struct trace_job *work, const char *flag,
                         const struct event_option *event, struct error *error)
{
    return FAIL(error,
                "%s: no thread has occurrence %" PRIu64 " of the event %.*s, which --%s names",
                work->path, event->occurrence, event->name_length, event->name, flag);
}

static bool narrow_by_marks(struct trace_job *work, const struct marks *marks,
                            struct vector *intervals, struct error *error)
{
    struct interval bounds = {0, UINT64_MAX};

    if (work->options->window.region_of_interest && marks->was_switched_off) {
        intervals->count = 0;
        vector_append(intervals, marks->traced.items, marks->traced.count);
    } else if (work->options->window.region_of_interest && team_leads(work->job->team)) {
        trace_job_warn(work, "no_roi",
                       "tracing was never switched off, so --roi is the whole trace");
    }

    if (marks->from.is_given) {
        if (marks->earliest_from == UINT64_MAX) {
            return fail_missing(work, "from-event", &work->options->window.from_event, error);
        }
        bounds.start = marks->earliest_from;
    }
    if (marks->to.is_given) {
        if (marks->after_latest_to == 0) {
            return fail_missing(work, "to-event", &work->options->window.to_event, error);
        }
        bounds.end = marks->after_latest_to - 1;
    }
    intervals_clip(intervals, bounds);
    return true;
}

/* The flags narrow each other. */
static bool narrow(struct trace_job *work, struct vector *intervals, struct error *error)
{
    const struct window_options *options = &work->options->window;

    if (options->region_of_interest || work->from_event.is_given || work->to_event.is_given) {
        struct marks marks = find_marks(work);
        bool ok = team_agree(work->job->team, shard_check(&work->shard, error), error) &&
                  narrow_by_marks(work, &marks, intervals, error);
        marks_free(&marks);
        if (!ok) {
            return false;
        }
    }
    if (!trace_narrow_to_focus(work, intervals, error)) {
        return false;
    }
    if (options->time.is_given) {
        intervals_clip(intervals, (struct interval){options->time.start, options->time.end});
    }
    return intervals->count > 0 ||
           FAIL(error,
                "%s: the window is empty: it ends before it starts, or lies outside the "
                "trace, which lasts %s",
                work->path, human_duration((double)work->trace.duration).text);
}

bool trace_choose_windows(struct trace_job *work, struct error *error)
{
    struct vector intervals = VECTOR_OF(struct interval);

    provenance_enter(&work->job->provenance, "reduce");
    vector_append(&intervals, &(struct interval){0, work->trace.duration}, 1);
    if (!narrow(work, &intervals, error)) {
        vector_free(&intervals);
        return false;
    }
    work->windows = windows_make(intervals, work->trace.duration);
    return true;
}
