/* The whole pipeline on one worker, and then the views, on a bundle of files. A member named
 * "run.prv" is the trace; without one, the bundle is a directory of profiles.
 */
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "bundle.h"
#include "input/source.h"
#include "parallel/launch.h"
#include "reduce/reduce.h"
#include "trace/formats/paraver/header_line.h"

enum {
    MOST_FUZZED_THREADS = 100, /* a short header can ask for millions of rows, and get them */
    HEADER_SIZE = 1 << 16,
};

/* The input's length chooses one of these. */
static const char *const TRACE_FLAGS[] = {
    "--records",
    "--skip-bad-lines",
    "--skip-bad-lines --roi",
    "--skip-bad-lines --window 20ns:900ns",
    "--from-event 50000001=0 --to-event 50000002=0",
    "--application 1",
};

static struct team *lone_team(void)
{
    static struct team *team;

    if (team == NULL) {
        struct launch launch;
        struct error error;

        require(launch_start(&launch, &error) && atexit(launch_finish) == 0, "MPI starts");
        team = team_create(MPI_COMM_WORLD);
    }
    return team;
}

static bool has_too_many_threads(const char *path)
{
    struct vector start = VECTOR_OF(char);
    struct trace_header header = {0};
    struct error error;

    if (source_peek(path, HEADER_SIZE, &start, &error)) {
        char *text = text_string(&start);
        text[strcspn(text, "\n")] = '\0';
        header.thread_count = header_line_parse(&header, text, &error) ? header.thread_count : 0;
    }

    bool is_too_many = header.thread_count > MOST_FUZZED_THREADS;
    header_free(&header);
    vector_free(&start);
    return is_too_many;
}

static void reduce_and_view(const char *input, char *flags)
{
    struct reduce_options options = reduce_options_make();
    struct reduce_flags groups = reduce_options_flags(&options);
    struct vector words = split_words(flags);
    struct error error;

    require(flags_parse(groups.groups, (int)words.count, words.items, &options.inputs, &error),
            "the flags are valid");
    vector_append(&options.inputs, &input, 1);
    options.output = scratch_file();
    options.scratch = bundle_directory();
    if (reduce(lone_team(), &options, &error)) {
        view_in_every_way(options.output);
    }
    vector_free(&words);
    reduce_options_free(&options);
}

void fuzz_reduce(struct fuzz_input input)
{
    struct bundle bundle = bundle_split(input);
    const char *trace = arena_format(&bundle.arena, "%s/run.prv", bundle_directory());

    bundle_save(&bundle);
    if (access(trace, F_OK) != 0) {
        reduce_and_view(bundle_directory(), arena_format(&bundle.arena, "--quiet --memory 1M"));
    } else if (!has_too_many_threads(trace)) {
        reduce_and_view(trace, arena_format(&bundle.arena, "--quiet --memory 1M --bins 3 %s",
                                            TRACE_FLAGS[input.size % COUNT_OF(TRACE_FLAGS)]));
    }
    bundle_free(&bundle);
}
