/* Threads, names and time zero are known only when every file has been read, and parsing is nearly
 * all of the work. So a first pass parses each file once, into spans, and the rounds play those
 * back.
 */
#include "trace/formats/pytorch/pytorch.h"

#include "base/memory.h"
#include "base/packing.h"
#include "base/text.h"
#include "input/source.h"
#include "syntax/json_head.h"
#include "trace/formats/pytorch/host_thread.h"
#include "trace/formats/pytorch/parser.h"
#include "trace/formats/pytorch/playback.h"
#include "trace/formats/pytorch/values.h"
#include "trace/formats/shares.h"

enum {
    PEEK_SIZE = 1 << 14,
    FIRST_PASS_STRETCH = 1 << 22,
    RECORDED_SPAN_SIZE = 80, /* as records, by which a round is measured */
};

struct reader {
    struct trace_source source;
    const struct trace_shares *shares;
    struct vector packed_paths;
    struct vector paths;
    size_t first_file; /* of this worker's */
    size_t end_file;

    /* Of the first pass, and then again of the rounds. */
    size_t next_file;
    uint64_t finished_size;
    struct read_progress progress;

    struct file_parser *parser;
    struct parsed_files parsed; /* once it is described, its files are those of all workers */
    struct error error;

    struct vector placed;
    struct name_meanings names;
    struct playback playback;
    size_t stepping_file; /* whose steps are the iterations */
    struct vector steps;
};

/* Any Chrome trace, so that one of another producer is told as such. The events themselves may
 * begin only after a long list of devices or of process groups.
 */
static bool recognise(const char *path)
{
    static const char *const members[] = {"traceEvents", "deviceProperties", "distributedInfo"};
    struct vector start = VECTOR_OF(char);
    struct error ignored;
    bool was_read = source_peek(path, PEEK_SIZE, &start, &ignored);
    bool found = was_read && json_head_has_member(text_string(&start), "[{", "ph");

    for (size_t i = 0; was_read && i < COUNT_OF(members); i++) {
        found = found || json_head_has_member(text_string(&start), "{", members[i]);
    }
    vector_free(&start);
    return found;
}

static void *create(const struct trace_source *source)
{
    struct reader *reader = allocate(1, sizeof *reader);

    reader->source = *source;
    reader->packed_paths = VECTOR_OF(char);
    reader->paths = VECTOR_OF(const char *);
    reader->parsed = (struct parsed_files){
        .files = rank_files_make(),
        .spans = span_writer_make(source->spool),
    };
    reader->placed = VECTOR_OF(struct placed_file);
    reader->steps = VECTOR_OF(struct interval);
    return reader;
}

static void destroy(void *state)
{
    struct reader *reader = state;

    vector_free(&reader->steps);
    playback_free(&reader->playback);
    free(reader->names.values);
    free(reader->names.runtime_states);
    vector_free(&reader->placed);
    file_parser_destroy(reader->parser);
    string_set_free(&reader->parsed.names);
    span_writer_free(&reader->parsed.spans);
    rank_files_free(&reader->parsed.files);
    vector_free(&reader->paths);
    vector_free(&reader->packed_paths);
    free(reader);
}

static const char *next_path(const struct reader *reader)
{
    return *(const char **)vector_at(&reader->paths, reader->next_file);
}

static uint64_t next_size(const struct reader *reader)
{
    const struct trace_range *range =
        vector_at(&reader->shares->ranges, reader->next_file - reader->first_file);

    return range->bytes.end;
}

/* With rank2 before rank10. */
static int compare_files(const void *left, const void *right)
{
    return strverscmp(((const struct trace_file *)left)->path,
                      ((const struct trace_file *)right)->path);
}

static bool plan(void *state, struct trace_shares *shares, struct error *error)
{
    struct reader *reader = state;
    const struct vector *parts = reader->source.parts;

    (void)error;
    vector_append(&shares->files, parts->items, parts->count);
    vector_sort(&shares->files, compare_files);
    for (size_t i = 0; i < shares->files.count; i++) {
        struct trace_file *file = vector_at(&shares->files, i);

        file->role = "pytorch";
        pack_text(&reader->packed_paths, file->path);
    }
    team_broadcast(reader->source.team, &reader->packed_paths);
    for (struct unpacker paths = unpacker_of(&reader->packed_paths); unpacker_has_more(&paths);) {
        *(const char **)vector_push(&reader->paths) = unpack_text(&paths);
    }

    reader->shares = shares;
    reader->first_file = shares_deal_files(reader->source.team, 0, reader->paths.count, shares);
    reader->end_file = reader->first_file + shares->ranges.count;
    reader->next_file = reader->first_file;
    shares->most_readers = reader->paths.count;
    return true;
}

static struct read_progress first_pass(void *state)
{
    struct reader *reader = state;
    struct read_progress *progress = &reader->progress;

    if (reader->next_file == reader->end_file) {
        progress->status = READ_ENDED;
        return *progress;
    }
    if (reader->parser == NULL) {
        reader->parser = file_parser_create(&reader->source, next_path(reader), reader->next_file,
                                            &reader->parsed);
    }

    enum read_status status = file_parser_read(reader->parser, FIRST_PASS_STRETCH, &reader->error);
    progress->bytes =
        larger(progress->bytes, reader->finished_size + file_parser_position(reader->parser));
    if (status == READ_FAILED || !spool_check(reader->source.spool, &reader->error)) {
        progress->status = READ_FAILED;
    } else if (status == READ_ENDED) {
        file_parser_destroy(reader->parser);
        reader->parser = NULL;
        reader->finished_size += next_size(reader);
        reader->next_file++;
    }
    return *progress;
}

/* The lowest rank of those that have the most steps, since a file that was cut may have few. */
static size_t choose_stepping_file(const struct reader *reader)
{
    const struct rank_file *files = reader->parsed.files.files.items;
    const struct placed_file *placed = reader->placed.items;
    size_t best = 0;

    for (size_t i = 1; i < reader->placed.count; i++) {
        if (files[i].step_count > files[best].step_count ||
            (files[i].step_count == files[best].step_count && placed[i].rank < placed[best].rank)) {
            best = i;
        }
    }
    return best;
}

static bool describe(void *state, struct trace *trace, struct error *error)
{
    struct reader *reader = state;
    struct team *team = reader->source.team;
    struct parsed_files *parsed = &reader->parsed;

    *error = reader->error;
    error->order = reader->next_file;
    if (!team_agree(team, reader->progress.status != READ_FAILED, error)) {
        return false;
    }
    span_writer_free(&parsed->spans);

    team_gather_all(team, &parsed->files.files);
    team_gather_all(team, &parsed->files.rows);
    team_gather_all(team, &parsed->files.texts);

    struct trace_source source = reader->source;
    source.warnings = team_leads(team) ? source.warnings : NULL;
    if (!ranks_place(&source, reader->paths.items, &parsed->files, &reader->placed, trace, error)) {
        return false;
    }
    reader->stepping_file = choose_stepping_file(reader);

    trace->header.has_only_operators = true;
    labels_name_states(&trace->labels);
    gpu_label_types(&trace->labels);
    host_thread_label(&trace->labels);
    reader->names = (struct name_meanings){
        .texts = &parsed->names,
        .values = values_agree(team, &parsed->names, &trace->labels),
        .runtime_states = allocate(parsed->names.count, sizeof(uint32_t)),
    };

    reader->next_file = reader->first_file;
    reader->finished_size = 0;
    reader->progress =
        (struct read_progress){.sequence = first_sequence_of(team), .records = parsed->event_count};
    return true;
}

/* Records spans of the open file or the next, and returns how many. */
static size_t play_back(struct reader *reader, struct recorder *recorder, size_t most)
{
    struct playback *playback = &reader->playback;
    size_t file = reader->next_file;

    if (playback->file == NULL) {
        *playback =
            playback_make(reader->source.spool, vector_at(&reader->parsed.files.files, file),
                          vector_at(&reader->placed, file), &reader->names,
                          file == reader->stepping_file ? &reader->steps : NULL);
    }

    size_t count = playback_record(playback, recorder, most);
    if (count < most) {
        warnings_add(reader->source.warnings,
                     (struct warning){"crossed_calls",
                                      "two calls of a thread overlap and do not nest, so one was "
                                      "shortened, by as little as possible",
                                      next_path(reader), file, playback->shortened_calls});
        playback_free(playback);
        reader->progress.bytes += next_size(reader);
        reader->next_file++;
    }
    return count;
}

static struct read_progress read_round(void *state, struct recorder *recorder,
                                       struct round_limits limits)
{
    struct reader *reader = state;
    struct read_progress *progress = &reader->progress;
    size_t wanted = limits.size / RECORDED_SPAN_SIZE;

    progress->sequence += progress->status == READ_MORE;
    while (progress->status == READ_MORE && wanted > 0) {
        if (reader->next_file == reader->end_file || progress->sequence > limits.last_wanted) {
            progress->status = READ_ENDED;
        } else {
            wanted -= play_back(reader, recorder, wanted);
        }
    }
    return *progress;
}

static bool finish(void *state, struct trace *trace, struct error *error)
{
    struct reader *reader = state;

    (void)trace;
    team_gather(reader->source.team, &reader->steps);
    return team_agree(reader->source.team, spool_check(reader->source.spool, error), error);
}

/* An iteration lasts until the next step begins. */
static void add_loops(void *state, struct phases *phases)
{
    const struct reader *reader = state;
    const struct interval *steps = reader->steps.items;
    size_t count = reader->steps.count;

    if (count > 0) {
        phases_begin_loop(phases, steps[0].start, "ProfilerStep");
    }
    for (size_t i = 0; i < count; i++) {
        phases_end_iteration(phases, i + 1 < count ? steps[i + 1].start : steps[i].end);
    }
}

const struct trace_format pytorch_format = {
    .has_parts = true,
    .recognise = recognise,
    .create = create,
    .plan = plan,
    .first_pass = first_pass,
    .describe = describe,
    .read_round = read_round,
    .finish = finish,
    .add_loops = add_loops,
    .destroy = destroy,
};
