#include "cut/cut.h"

#include <limits.h>

#include "base/text.h"
#include "cut/clip.h"
#include "cut/collect.h"
#include "cut/preamble.h"
#include "cut/window_filter.h"
#include "reduce/deliver.h"
#include "reduce/reduce.h"
#include "reduce/trace/loops.h"
#include "reduce/trace/parse.h"
#include "reduce/trace/plan.h"
#include "reduce/trace/windows.h"
#include "trace/formats/registry.h"

/* Of --memory, beside the shard's half. */
enum {
    LINES_DIVISOR = 4,
    MERGE_DIVISOR = 8, /* for the clippers that stay open, or else once the shard is gone */
    LARGEST_MERGE_BUFFER = 1 << 16,
    CLIPPER_SIZE = 1 << 20, /* about the most that one takes */
};

/* One worker's state. Every phase is collective, and returns the same on all workers. */
struct cut_job {
    struct job *job;
    const struct cut_options *options;
    const struct trace_format *format;
    struct trace_job work;
    struct trace_options reading; /* for `work`: its window is one of times alone */
    struct excerpt excerpt;
    struct outputs outputs; /* on worker 0 */
    struct vector guarded;  /* the name of the unfinished .prv */

    /* The threads' lines come straight from their clippers if all of those can stay open. */
    struct vector clippers; /* of struct clipper * */
    struct spool *lines;
    struct vector run_ends; /* of uint64_t: where the lines of each thread end in the spool */
};

static bool choose_ranks(struct cut_job *cut, struct error *error)
{
    struct trace_job *work = &cut->work;
    struct kept_ranks *ranks = &cut->excerpt.ranks;

    if (!kept_ranks_choose(ranks, &work->trace.header, cut->options->ranks, error)) {
        (error->is_usage ? error_set_usage : error_set)(error, "%s: %s", work->path, error->text);
        return false;
    }
    if (team_leads(cut->job->team)) {
        warnings_add(&cut->job->warnings,
                     (struct warning){"threadless_rank",
                                      "a rank without threads is left out, since Paraver refuses "
                                      "it, and later ranks move up",
                                      work->path, 0, ranks->threadless_count});
    }
    return true;
}

/* Every worker learns the unfinished file's name, so that whichever is stopped first removes it. */
static bool begin_outputs(struct cut_job *cut, struct error *error)
{
    struct team *team = cut->job->team;

    vector_reserve(&cut->guarded, PATH_MAX);

    bool ok = !team_leads(team) ||
              outputs_begin(&cut->outputs, cut->job->options->output, &cut->work.shares.files,
                            &cut->work.trace, &cut->excerpt.ranks, error);
    if (!team_agree(team, ok, error)) {
        return false;
    }
    if (team_leads(team)) {
        text_append(&cut->guarded, staged_file_pending());
    }
    team_broadcast(team, &cut->guarded);
    if (!team_leads(team)) {
        staged_file_guard(text_string(&cut->guarded));
    }
    return true;
}

static bool window_needs_records(const struct window_options *window)
{
    return window->focus != FOCUS_NONE || window->iterations.is_given ||
           window->from_event.name != NULL || window->to_event.name != NULL ||
           window->region_of_interest;
}

/* The second reading will give the same warnings. */
static bool read_in_silence(struct trace_job *search, struct error *error)
{
    struct warnings *warnings = &search->job->warnings;
    struct warnings earlier = *warnings;

    *warnings = warnings_make();

    bool ok = trace_plan(search, error) && trace_look_up_events(search, error) &&
              trace_parse(search, error);
    warnings_free(warnings);
    *warnings = earlier;
    return ok;
}

/* Reads the trace as `reduce` does, and turns the window that it finds into one of times. */
static bool search_window(struct cut_job *cut, struct error *error)
{
    struct window_options *options = &cut->reading.window;
    bool needs_loops = options->focus == FOCUS_AUTO || options->iterations.is_given;
    struct trace_job search = trace_job_make(cut->job, cut->format);
    bool ok = read_in_silence(&search, error) &&
              (!needs_loops || trace_find_loops(&search, error)) &&
              trace_choose_windows(&search, error);
    struct interval found = search.windows.hull;

    *options = window_options_make();
    options->time = (struct bounds_option){
        true, found.start, found.end < search.trace.duration ? found.end : UINT64_MAX};
    trace_job_free(&search);
    return ok;
}

/* The window is fitted to the trace afterwards, since only then is its length known. */
static bool read_records(struct cut_job *cut, struct error *error)
{
    const struct bounds_option *time = &cut->reading.window.time;
    struct trace_job *work = &cut->work;

    cut->excerpt.window = time->is_given ? (struct interval){time->start, time->end}
                                         : (struct interval){0, UINT64_MAX};
    work->options = &cut->reading;
    work->filter = window_filter_create(&cut->excerpt);

    bool ok = trace_parse(work, error) && trace_choose_windows(work, error);
    window_filter_destroy(work->filter);
    cut->excerpt.window = work->windows.hull;
    return ok;
}

static void spool_thread(struct cut_job *cut, struct clipper *clipper)
{
    for (struct timed_lines lines = clipper_next_lines(clipper); lines.size > 0;
         lines = clipper_next_lines(clipper)) {
        spool_append(cut->lines, lines.bytes, lines.size);
    }
    *(uint64_t *)vector_push(&cut->run_ends) = spool_size(cut->lines);
    clipper_destroy(clipper);
}

static bool clip_threads(struct cut_job *cut, struct error *error)
{
    struct trace_job *work = &cut->work;
    const struct trace_header *header = &work->trace.header;
    const uint32_t *owned = work->owners.first_threads + team_worker(cut->job->team);
    size_t memory = cut->job->options->memory;
    size_t thread_count = larger(owned[1] - owned[0], 1);
    bool stay_open =
        work->shard.splitter == NULL && thread_count <= memory / MERGE_DIVISOR / CLIPPER_SIZE;
    struct clip_setup setup = {
        .excerpt = &cut->excerpt,
        .windows = &work->windows,
        .shard = &work->shard,
        .buffer_budget = memory / CURSOR_DIVISOR / (stay_open ? thread_count : 1),
    };

    progress_begin(&cut->job->progress, "cutting", 0);
    shard_rewind(&work->shard);
    for (uint32_t thread = owned[0]; thread < owned[1]; thread++) {
        uint32_t rank = header_rank_of(header, thread);

        if (kept_ranks_has(&cut->excerpt.ranks, rank)) {
            shard_select(&work->shard, thread);

            struct clipper *clipper =
                clipper_create(&setup, rank, thread - header_rank(header, rank)->first_thread);
            if (stay_open) {
                *(struct clipper **)vector_push(&cut->clippers) = clipper;
            } else {
                spool_thread(cut, clipper);
            }
        }
        progress_update(&cut->job->progress, thread + 1 - owned[0], owned[1] - owned[0]);
    }

    bool ok = shard_check(&work->shard, error) && spool_check(cut->lines, error);
    if (!stay_open) {
        trace_job_drop_shard(work);
    }
    return team_agree(cut->job->team, ok, error);
}

static bool write_trace(struct cut_job *cut, struct error *error)
{
    struct job *job = cut->job;
    const uint64_t *ends = cut->run_ends.items;
    size_t buffer_size = job->options->memory / MERGE_DIVISOR / larger(cut->run_ends.count, 1);
    struct line_merge merge =
        line_merge_make(cut->lines, smaller(buffer_size, LARGEST_MERGE_BUFFER));
    struct vector text = VECTOR_OF(char);

    progress_begin(&job->progress, "writing", 0);
    for (size_t i = 0; i < cut->run_ends.count; i++) {
        line_merge_add_spooled(&merge, i > 0 ? ends[i - 1] : 0, ends[i]);
    }
    for (size_t i = 0; i < cut->clippers.count; i++) {
        line_merge_add_source(&merge, clipper_next_lines,
                              *(struct clipper **)vector_at(&cut->clippers, i));
    }
    if (team_leads(job->team)) {
        preamble_write(&cut->work.trace, &cut->excerpt, cut->work.path, &text);
    }

    bool ok = collect_lines(job, &merge, &text, &cut->outputs, error) &&
              team_agree(job->team,
                         cut->clippers.count == 0 || shard_check(&cut->work.shard, error), error) &&
              team_agree(job->team, !team_leads(job->team) || outputs_commit(&cut->outputs, error),
                         error);
    vector_free(&text);
    line_merge_free(&merge);
    return ok;
}

static bool run_phases(struct cut_job *cut, struct error *error)
{
    bool ok = trace_plan(&cut->work, error) && choose_ranks(cut, error) &&
              begin_outputs(cut, error) &&
              (!window_needs_records(&cut->reading.window) || search_window(cut, error)) &&
              read_records(cut, error);

    return job_check_unchanged(cut->job, ok, error) && clip_threads(cut, error) &&
           write_trace(cut, error);
}

static bool run_job(struct job *job, const struct cut_options *options,
                    const struct trace_format *format, struct error *error)
{
    struct cut_job cut = {
        .job = job,
        .options = options,
        .format = format,
        .work = trace_job_make(job, format),
        .reading = job->options->trace,
        .excerpt = {.meanings = &cut.work.trace.meanings,
                    .keeps_only_bursts = options->min_burst.is_given,
                    .shortest_burst = options->min_burst.nanoseconds},
        .guarded = VECTOR_OF(char),
        .clippers = VECTOR_OF(struct clipper *),
        .lines = job_create_spool(job, LINES_DIVISOR),
        .run_ends = VECTOR_OF(uint64_t),
    };
    bool ok = run_phases(&cut, error);

    outputs_free(&cut.outputs);
    staged_file_guard(NULL);
    vector_free(&cut.guarded);
    for (size_t i = 0; i < cut.clippers.count; i++) {
        clipper_destroy(*(struct clipper **)vector_at(&cut.clippers, i));
    }
    vector_free(&cut.clippers);
    vector_free(&cut.run_ends);
    job_destroy_spool(job, cut.lines);
    kept_ranks_free(&cut.excerpt.ranks);
    trace_job_free(&cut.work);
    return ok;
}

bool cut_trace(struct team *team, const struct cut_options *options, struct error *error)
{
    struct reduce_options reading = job_settle_options(team, &options->reading);
    struct job job = job_make(team, &reading);
    struct inputs inputs = inputs_make();
    int format = NO_TRACE_FORMAT;

    job_set_kind(&job, RESULT_TRACE);

    bool ok =
        team_agree(team, job_check_scratch(&job, error), error) &&
        reduce_find_trace(&job, &inputs, &format, error) &&
        (format != NO_TRACE_FORMAT || FAIL(error, "%s: is a profile, and only a trace can be cut",
                                           *(const char **)reading.inputs.items)) &&
        run_job(&job, options, trace_format_at(format), error);
    if (ok) {
        deliver_warnings(&job);
    }
    inputs_free(&inputs);
    job_free(&job);
    return ok;
}
