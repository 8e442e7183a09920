/* PyTorch's files, from their text to the recorder's lanes. The input's length chooses whether bad
 * events are skipped.
 */
#include "base/memory.h"
#include "base/text.h"
#include "bundle.h"
#include "trace/formats/pytorch/parser.h"
#include "trace/formats/pytorch/playback.h"

enum {
    STRETCH_SIZE = 100,
    MOST_FUZZED_RANK = 1000, /* each lower one takes an entry in the header */
};

static bool parse_files(const struct trace_source *source, const struct vector *paths,
                        struct parsed_files *parsed, struct error *error)
{
    enum read_status status = READ_ENDED;

    for (size_t i = 0; status == READ_ENDED && i < paths->count; i++) {
        const char *path = *(const char **)vector_at(paths, i);
        struct file_parser *parser = file_parser_create(source, path, i, parsed);

        do {
            status = file_parser_read(parser, STRETCH_SIZE, error);
        } while (status == READ_MORE);
        file_parser_destroy(parser);
        if (status == READ_ENDED &&
            ((const struct rank_file *)vector_last(&parsed->files.files))->rank >
                MOST_FUZZED_RANK) {
            return FAIL(error, "%s: has too high a rank", path);
        }
    }
    return status == READ_ENDED;
}

static void check_calls(const struct lane_buffer *lane)
{
    uint64_t time = 0;
    size_t depth = 0;

    for (const char *next = lane->begin; next != lane->next; next += sizeof(struct event)) {
        struct event event;

        memcpy(&event, next, sizeof event);
        if (event.kind == KIND_USER_FUNCTION) {
            require(event.time >= time && event.time <= INT64_MAX, "calls are in order");
            require(event.value != 0 || depth > 0, "only an open call ends");
            time = event.time;
            depth = event.value != 0 ? depth + 1 : depth - 1;
        }
    }
    require(depth == 0, "every call ends");
}

static void check_states(const struct lane_buffer *lane)
{
    uint64_t time = 0;

    for (const char *next = lane->begin; next != lane->next; next += sizeof(struct state)) {
        struct state state;

        memcpy(&state, next, sizeof state);
        require(time <= state.begin && state.begin < state.end && state.end <= INT64_MAX,
                "states follow each other");
        time = state.end;
    }
}

static void play_file(struct recorder *recorder, struct spool *spool, const struct rank_file *file,
                      const struct placed_file *placed, struct name_meanings *names)
{
    struct playback playback = playback_make(spool, file, placed, names, NULL);

    require(playback_record(&playback, recorder, SIZE_MAX) >= file->row_count,
            "each row has spans");
    for (size_t row = 0; row < file->row_count; row++) {
        if (placed->rows[row].role.kind == THREAD_CPU) {
            struct location thread =
                recorder_locate(recorder, placed->rank, placed->rows[row].thread, 0);

            check_calls(&thread.lanes->group->buffers[LANE_EVENTS]);
            check_states(&thread.lanes->group->buffers[LANE_STATES]);
        }
    }
    playback_free(&playback);
}

static void play_files(const struct trace *trace, const struct parsed_files *parsed,
                       const struct vector *placed)
{
    struct meanings meanings = meanings_resolve();
    struct vector group_starts = VECTOR_OF(uint32_t);

    for (uint32_t thread = 0; thread < trace->header.thread_count; thread++) {
        vector_append(&group_starts, &thread, 1);
    }

    struct recorder *recorder = recorder_create(&(struct recorder_settings){
        .header = &trace->header,
        .meanings = &meanings,
        .group_starts = &group_starts,
        .worker_count = 1,
    });
    struct name_meanings names = {&parsed->names, allocate(parsed->names.count, sizeof(uint32_t)),
                                  allocate(parsed->names.count, sizeof(uint32_t))};

    for (uint32_t name = 0; name < parsed->names.count; name++) {
        names.values[name] = name + 1;
    }
    for (size_t i = 0; i < placed->count; i++) {
        play_file(recorder, parsed->spans.spool, vector_at(&parsed->files.files, i),
                  vector_at(placed, i), &names);
    }
    free(names.values);
    free(names.runtime_states);
    recorder_destroy(recorder);
    vector_free(&group_starts);
}

void fuzz_pytorch(struct fuzz_input input)
{
    struct bundle bundle = bundle_split(input);
    struct warnings warnings = warnings_make();
    struct trace_source source = {
        .path = bundle_directory(),
        .skips_bad_lines = input.size % 2 == 0,
        .spool = spool_create(MIB, bundle_directory()),
        .warnings = &warnings,
    };
    struct parsed_files parsed = {.files = rank_files_make(),
                                  .spans = span_writer_make(source.spool)};
    struct vector placed = VECTOR_OF(struct placed_file);
    struct trace trace = trace_make();
    struct error error;

    bundle_save(&bundle);
    if (parse_files(&source, &bundle.paths, &parsed, &error) &&
        ranks_place(&source, bundle.paths.items, &parsed.files, &placed, &trace, &error)) {
        play_files(&trace, &parsed, &placed);
    } else {
        require(text_starts_with(error.text, bundle_directory()), "an error names its file");
    }

    trace_free(&trace);
    vector_free(&placed);
    string_set_free(&parsed.names);
    span_writer_free(&parsed.spans);
    rank_files_free(&parsed.files);
    spool_destroy(source.spool);
    warnings_free(&warnings);
    bundle_free(&bundle);
}
