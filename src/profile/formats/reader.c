#include "profile/formats/reader.h"

#include "base/text.h"
#include "input/archive.h"
#include "profile/tree/local_profile.h"

struct run_file run_file_make(const char *path, uint64_t size, struct arena *arena)
{
    static const char gzip_ending[] = ".gz";
    const char *slash = strrchr(path, '/');
    const char *name = slash != NULL ? slash + 1 : path;

    if (text_ends_with(name, gzip_ending)) {
        name = arena_copy(arena, name, strlen(name) - strlen(gzip_ending));
    }
    return (struct run_file){path, name, size};
}

/* An archive that was claimed by its name, or by --format, is not damaged. */
static void explain_archive(const struct format *format, const struct run_file *file,
                            struct error *error)
{
    if (file != NULL && !format->is_archive) {
        archive_refuse(file->path, error);
    }
}

bool format_plan(const struct format *format, struct planning *planning, struct error *error)
{
    if (format->plan != NULL) {
        bool ok = format->plan(planning, error);

        explain_archive(format, ok ? NULL : planning->culprit, error);
        return ok;
    }
    for (size_t i = 0; i < planning->run->file_count; i++) {
        plan_whole(planning, (struct unit){.file = i});
    }
    return true;
}

struct reader reader_make(const struct format *format, const struct format_options *options,
                          struct builder *builder)
{
    return (struct reader){.format = format, .options = options, .builder = builder};
}

static void close_run(struct reader *reader)
{
    if (reader->shared != NULL && reader->format->close_run != NULL) {
        reader->format->close_run(reader->shared);
    }
    reader->shared = NULL;
    reader->open_run = NULL;
}

void reader_free(struct reader *reader)
{
    close_run(reader);
    if (reader->state != NULL) {
        reader->format->destroy_state(reader->state);
        reader->state = NULL;
    }
}

static bool open_run(struct reader *reader, struct reading *reading, struct origin origin,
                     struct error *error)
{
    close_run(reader);
    if (reader->format->open_run != NULL) {
        origin.path = reading->run->path;
        origin.is_repeated = !reading->is_first;
        builder_begin(reader->builder, origin);

        bool ok = reader->format->open_run(reading, error);
        reader->shared = reading->shared;
        if (!ok) {
            return false;
        }
    }
    reader->open_run = reading->run;
    return true;
}

static bool measure(const char *path, uint64_t *size, struct error *error)
{
    struct input_file file;

    if (!input_file_open(&file, path, error)) {
        return false;
    }
    *size = file.size;
    input_file_close(&file);
    return true;
}

/* A file that could not be examined has no size either, and its own cause is the better one. */
static bool check_not_empty(const struct run_file *file, struct error *error)
{
    uint64_t size = 0;

    return file->size > 0 ||
           (measure(file->path, &size, error) && FAIL(error, "%s: the file is empty", file->path));
}

enum unit_status reader_read(struct reader *reader, const struct run *run, const struct unit *unit,
                             uint64_t order, bool is_first, struct error *error)
{
    const struct run_file *file = &run->files[unit->file];
    struct origin origin = {file->path, order, {run->number, unit->rank, unit->thread}, false};

    if (reader->state == NULL && reader->format->create_state != NULL) {
        reader->state = reader->format->create_state();
    }

    struct reading reading = {
        .builder = reader->builder,
        .options = reader->options,
        .run = run,
        .unit = unit,
        .file = file,
        .path = file->path,
        .is_first = is_first,
        .state = reader->state,
    };
    if (run != reader->open_run && !open_run(reader, &reading, origin, error)) {
        return UNIT_BAD_RUN;
    }

    reading.shared = reader->shared;
    builder_begin(reader->builder, origin);
    if (check_not_empty(file, error) && reader->format->read(&reading, error)) {
        return UNIT_READ;
    }
    explain_archive(reader->format, file, error);
    return reading.is_foreign ? UNIT_FOREIGN : UNIT_BAD_FILE;
}

bool reader_read_alone(struct reader *reader, const char *const *paths, size_t count,
                       struct error *error)
{
    struct arena arena = {0};
    struct run_file *files = arena_allocate(&arena, count * sizeof *files);
    struct run run = {0, paths[0], files, count};
    struct vector units = VECTOR_OF(struct unit);
    bool ok = true;

    for (size_t i = 0; ok && i < count; i++) {
        files[i] = run_file_make(paths[i], 0, &arena);
        ok = measure(paths[i], &files[i].size, error);
    }
    ok = ok && format_plan(reader->format, &(struct planning){&run, reader->options, &units, NULL},
                           error);
    for (size_t i = 0; ok && i < units.count; i++) {
        ok = reader_read(reader, &run, vector_at(&units, i), i, i == 0, error) == UNIT_READ;
    }

    close_run(reader);
    vector_free(&units);
    arena_free(&arena);
    return ok;
}
