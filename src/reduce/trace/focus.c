#include "reduce/trace/focus.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/units.h"
#include "reduce/trace/rank_reader.h"

#define MOST_FINALIZE_SPREAD 0.05 /* of the time that is analysed */

/* Of the ranks of the analysed application. */
struct mpi_bounds {
    uint64_t after_latest_init;     /* one past its end; 0 if no rank has one */
    uint64_t earliest_finalize;     /* UINT64_MAX if no rank has one */
    uint64_t after_latest_finalize; /* one past its start */
};

/* Counts a warning on worker 0, and frees the message. */
static void warn(struct trace_job *work, const char *kind, char *message)
{
    if (team_leads(work->job->team)) {
        trace_job_warn(work, kind, message);
    }
    free(message);
}

static void take_rank(struct mpi_bounds *bounds, struct sequence *sequence)
{
    while (sequence_read(sequence)) {
    }
    if (sequence->has_init) {
        bounds->after_latest_init = larger(bounds->after_latest_init, sequence->mpi.start + 1);
    }
    if (sequence->has_finalize) {
        bounds->earliest_finalize = smaller(bounds->earliest_finalize, sequence->mpi.end);
        bounds->after_latest_finalize =
            larger(bounds->after_latest_finalize, sequence->mpi.end + 1);
    }
}

static bool find_mpi_bounds(struct trace_job *work, struct mpi_bounds *bounds, struct error *error)
{
    struct team *team = work->job->team;
    const struct application *application =
        header_application(&work->trace.header, (uint32_t)work->options->application);
    struct rank_reader reader = rank_reader_make(work);

    *bounds = (struct mpi_bounds){.earliest_finalize = UINT64_MAX};
    for (uint32_t task = 0; task < application->rank_count; task++) {
        if (rank_reader_has(&reader, application->first_rank + task)) {
            struct sequence sequence = rank_reader_open(&reader, application->first_rank + task);
            take_rank(bounds, &sequence);
            sequence_close(&sequence);
        }
    }
    bounds->after_latest_init = team_combine_one(team, TEAM_MAX, bounds->after_latest_init);
    bounds->earliest_finalize = team_combine_one(team, TEAM_MIN, bounds->earliest_finalize);
    bounds->after_latest_finalize = team_combine_one(team, TEAM_MAX, bounds->after_latest_finalize);
    return team_agree(team, rank_reader_finish(&reader, error), error);
}

static bool narrow_to_mpi(struct trace_job *work, struct vector *intervals, struct error *error)
{
    struct mpi_bounds bounds;

    if (!find_mpi_bounds(work, &bounds, error)) {
        return false;
    }

    struct interval span = {larger(bounds.after_latest_init, 1) - 1, bounds.earliest_finalize};
    double spread = (double)bounds.after_latest_finalize - 1 - (double)span.end;

    if (bounds.after_latest_init == 0) {
        warn(work, "no_mpi_bound",
             duplicate_text("no rank calls MPI_Init, so --focus mpi starts with the trace"));
    }
    if (bounds.earliest_finalize == UINT64_MAX) {
        warn(work, "no_mpi_bound",
             duplicate_text("no rank calls MPI_Finalize, so --focus mpi ends with the trace"));
    } else if (spread > MOST_FINALIZE_SPREAD * ((double)span.end - (double)span.start)) {
        warn(work, "early_finalize",
             format_text("the ranks enter MPI_Finalize up to %s apart, and --focus mpi ends at the "
                         "first: it leaves out the others' last work, and so hides imbalance",
                         human_duration(spread).text));
    }
    intervals_clip(intervals, span);
    return true;
}

static void narrow_to_loop(struct trace_job *work, struct vector *intervals)
{
    const struct phase *loop = phases_main_loop(&work->phases);

    if (loop != NULL) {
        intervals_clip(intervals, loop->span);
    } else {
        warn(work, "no_loop",
             format_text("no main loop was found, so --focus auto is the whole trace: %s",
                         work->phases.no_loop));
    }
}

static bool narrow_to_iterations(struct trace_job *work, struct vector *intervals,
                                 struct error *error)
{
    const struct bounds_option *wanted = &work->options->window.iterations;
    const struct phase *loop = phases_main_loop(&work->phases);

    if (loop == NULL) {
        return FAIL(error, "%s: --iterations needs a main loop, and none was found: %s", work->path,
                    work->phases.no_loop);
    }

    uint64_t last = wanted->end != UINT64_MAX ? wanted->end : loop->iterations - 1;
    if (larger(wanted->start, last) >= loop->iterations) {
        return FAIL(error,
                    "%s: the main loop has no iteration %" PRIu64 ": it has %" PRIu64
                    ", counted from 0",
                    work->path, larger(wanted->start, last), loop->iterations);
    }

    struct tiling *tiles = &work->phases.tiles;
    struct interval span = {tiling_span(tiles, loop->first_tile + wanted->start).start,
                            tiling_span(tiles, loop->first_tile + last).end};
    intervals_clip(intervals, span);
    return team_agree(work->job->team, phases_check(&work->phases, error), error);
}

bool trace_narrow_to_focus(struct trace_job *work, struct vector *intervals, struct error *error)
{
    const struct window_options *options = &work->options->window;

    if (options->iterations.is_given && !narrow_to_iterations(work, intervals, error)) {
        return false;
    }
    if (options->focus == FOCUS_AUTO) {
        narrow_to_loop(work, intervals);
    }
    return options->focus != FOCUS_MPI || narrow_to_mpi(work, intervals, error);
}
