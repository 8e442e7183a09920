#include "reduce/profile/recognise.h"

#include <sys/stat.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "input/archive.h"
#include "input/source.h"
#include "profile/formats/reader.h"
#include "trace/formats/registry.h"

struct recognition {
    uint64_t size;
    uint32_t formats;
    int part_of;
    bool is_trace;
    bool is_archive;
    bool is_unreadable; /* or so damaged that it shows no format */
};

typedef bool claim(const struct format *format, const struct candidate *candidate);

static bool claims_name(const struct format *format, const struct candidate *candidate)
{
    return format->has_name != NULL && format->has_name(candidate);
}

static bool claims_content(const struct format *format, const struct candidate *candidate)
{
    return format->has_content != NULL && format->has_content(candidate);
}

static bool claims_extension(const struct format *format, const struct candidate *candidate)
{
    for (const char *const *ending = format->extensions; ending != NULL && *ending != NULL;
         ending++) {
        if (text_ends_with(candidate->name, *ending)) {
            return true;
        }
    }
    return false;
}

static uint32_t formats_claiming(claim *claims, const struct candidate *candidate, int only_format)
{
    uint32_t set = 0;

    for (int i = 0; formats[i] != NULL; i++) {
        if ((only_format == NO_FORMAT || only_format == i) && claims(formats[i], candidate)) {
            set |= 1U << i;
        }
    }
    return set;
}

/* What a killed job or a crashed file system leaves: nothing, zeros, or the start of some JSON. */
static bool is_cut_short(struct vector *head)
{
    bool is_whole = head->count < HEAD_SIZE - 3;
    const char *text = text_trim(text_string(head));

    if (text[0] == '{' || text[0] == '[') {
        return is_whole && !text_ends_with(text, text[0] == '{' ? "}" : "]");
    }
    return text[0] == '\0';
}

static struct recognition examine(const char *path, int only_format, struct vector *head,
                                  struct arena *names)
{
    struct candidate candidate = {path, run_file_make(path, 0, names).name, "", 0};
    struct recognition recognition = {.part_of = NO_TRACE_FORMAT};
    struct stat status;
    struct error ignored;

    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode)) {
            return recognition;
        }
        recognition.size = (uint64_t)status.st_size;
    }
    recognition.formats = formats_claiming(claims_name, &candidate, only_format);
    if (recognition.formats != 0) {
        return recognition;
    }

    recognition.is_unreadable = !source_peek(path, HEAD_SIZE, head, &ignored) || head->count == 0;
    if (!recognition.is_unreadable) {
        candidate.head = text_string(head);
        candidate.head_size = head->count;
        recognition.is_trace = text_starts_with(candidate.head, "#Paraver");
        recognition.formats =
            recognition.is_trace ? 0 : formats_claiming(claims_content, &candidate, only_format);
    }
    if (recognition.formats == 0 && !recognition.is_trace) {
        recognition.is_archive = archive_begins(candidate.head, candidate.head_size);
        recognition.is_unreadable = recognition.is_unreadable || is_cut_short(head);
        recognition.formats = formats_claiming(claims_extension, &candidate, only_format);
    }
    if (recognition.formats == 0 && !recognition.is_trace) {
        recognition.part_of = trace_format_of_part(path);
    }
    return recognition;
}

/* Collective. Worker 0 gets a recognition for each of its files. */
static void examine_all(struct job *job, const struct inputs *inputs, struct vector *recognitions)
{
    struct vector paths = VECTOR_OF(char);
    struct vector head = VECTOR_OF(char);
    struct arena names = {0};

    pack_number(&paths, inputs->files.count);
    for (size_t i = 0; i < inputs->files.count; i++) {
        pack_text(&paths, ((const struct input *)vector_at(&inputs->files, i))->path);
    }
    team_broadcast(job->team, &paths);

    struct unpacker packed = unpacker_of(&paths);
    uint64_t count = unpack_number(&packed);
    uint64_t workers = (uint64_t)team_size(job->team);
    uint64_t first = share_start(count, (uint64_t)team_worker(job->team), workers);
    uint64_t end = share_start(count, (uint64_t)team_worker(job->team) + 1, workers);

    progress_begin(&job->progress, "recognising", 0);
    for (uint64_t i = 0; i < end; i++) {
        const char *path = unpack_text(&packed);
        if (i >= first) {
            host_look_at(&job->host, path, ANY_SIZE);
            struct recognition recognition =
                examine(path, job->options->profile.format, &head, &names);
            vector_append(recognitions, &recognition, 1);
            progress_update(&job->progress, i, end);
        }
    }
    team_gather(job->team, recognitions);

    arena_free(&names);
    vector_free(&head);
    vector_free(&paths);
}

/* The number of the path's directory and extension among `families`; false if it has none. */
static bool find_family(struct string_set *families, const char *path, struct arena *texts,
                        uint32_t *family)
{
    const char *extension = strrchr(run_file_make(path, 0, texts).name, '.');

    if (extension == NULL) {
        return false;
    }

    int length = (int)path_directory_length(path, strlen(path));
    const char *key = arena_format(texts, "%.*s/%s", length, path, extension);
    *family = string_set_intern(families, key, strlen(key));
    return true;
}

static bool is_known(const struct input *input)
{
    return input->formats != 0 || input->part_of != NO_TRACE_FORMAT;
}

static bool is_example(const struct input *input, const struct recognition *recognition)
{
    return input->part_of != NO_TRACE_FORMAT ||
           (input->formats != 0 && !recognition->is_unreadable &&
            formats[__builtin_ctz(input->formats)]->has_content != NULL);
}

/* The empty "7.json" among a thousand profiles "N.json" is a killed job's, and not unrelated. */
static void adopt_unreadable_files(struct vector *files, const struct recognition *recognitions)
{
    struct input *inputs = files->items;
    struct string_set families = {0};
    struct arena texts = {0};
    const struct input **examples = allocate(files->count, sizeof(const struct input *));
    uint32_t family = 0;

    for (size_t i = 0; i < files->count; i++) {
        if (is_example(&inputs[i], &recognitions[i]) &&
            find_family(&families, inputs[i].path, &texts, &family) &&
            (examples[family] == NULL || inputs[i].formats != 0)) {
            examples[family] = &inputs[i];
        }
        arena_reset(&texts);
    }
    for (size_t i = 0; i < files->count; i++) {
        if (!is_known(&inputs[i]) && recognitions[i].is_unreadable &&
            find_family(&families, inputs[i].path, &texts, &family) && examples[family] != NULL) {
            inputs[i].formats = examples[family]->formats;
            inputs[i].part_of = examples[family]->part_of;
        }
    }

    free(examples);
    arena_free(&texts);
    string_set_free(&families);
}

/* Files that are parts of a trace are that trace, unless a profile is among the inputs or asked
 * for.
 */
static void find_trace(const struct job *job, struct inputs *inputs)
{
    struct input *files = inputs->files.items;
    bool has_profiles = job->options->profile.format != NO_FORMAT;

    for (size_t i = 0; i < inputs->files.count; i++) {
        has_profiles |= files[i].formats != 0;
    }
    for (size_t i = 0; i < inputs->files.count; i++) {
        files[i].is_trace |= files[i].part_of != NO_TRACE_FORMAT && files[i].argument != NULL;
        if (has_profiles) {
            files[i].part_of = NO_TRACE_FORMAT;
        } else if (files[i].part_of != NO_TRACE_FORMAT) {
            inputs->trace_format = files[i].part_of;
        }
    }
}

static const char *why_unknown(const char *path, struct vector *head)
{
    if (trace_format_of_part(path) != NO_TRACE_FORMAT) {
        return "is a trace, and a trace is reduced alone, not with profiles";
    }
    if (head->count == 0) {
        return "the file is empty";
    }
    if (strlen(text_string(head)) < head->count) {
        return "is not a profile of a known format, and holds NUL bytes: it is binary, damaged, "
               "or text that is not UTF-8";
    }
    return "is neither a trace nor a profile of a known format; --format names one";
}

static void explain_unknown(const char *path, struct error *error)
{
    struct vector head = VECTOR_OF(char);

    if (archive_refuse(path, error) && source_peek(path, HEAD_SIZE, &head, error)) {
        error_set(error, "%s: %s", path, why_unknown(path, &head));
    }
    vector_free(&head);
}

/* A file that the user named is never passed over. */
static bool check_named(struct job *job, struct input *input, struct error *error)
{
    if (input->is_trace) {
        return FAIL_USAGE(error, "%s is a trace, and a trace is reduced alone, not from a list",
                          input->path);
    }
    if (job->options->profile.format != NO_FORMAT) {
        input->formats = 1U << job->options->profile.format;
    }
    if (is_known(input)) {
        return true;
    }
    if (!job_add_input(job, input->path, "", input->size, error)) {
        return false;
    }
    explain_unknown(input->path, error);
    input->is_skipped = true;
    return inputs_skip_bad(job, input->path, error);
}

/* A profile beside its own gzipped copy would count twice, and either may be the stale one. */
static bool check_twin(struct job *job, const struct inputs *inputs, struct input *plain,
                       struct error *error)
{
    struct input *twin = plain->twin == NULL
                             ? NULL
                             : bsearch(&plain->twin, inputs->files.items, inputs->files.count,
                                       sizeof *twin, compare_paths);

    if (twin == NULL || !is_known(plain) || !is_known(twin)) {
        return true;
    }
    if (plain->argument == NULL && twin->argument == NULL) {
        warnings_add(&job->warnings,
                     (struct warning){"gzip_twin", "a file and its .gz twin were named; both count",
                                      plain->path, job->warnings.entries.entries.count, 1});
        return true;
    }

    struct input *found = twin->argument != NULL ? twin : plain;
    found->is_skipped = true;
    error_set(error, "%s: lies beside its twin %s, and would count twice; remove one of them",
              found->path, found == twin ? plain->path : twin->path);
    return inputs_skip_bad(job, found->path, error);
}

bool inputs_recognise(struct job *job, struct inputs *inputs, struct error *error)
{
    struct vector recognitions = VECTOR_OF(struct recognition);
    struct input *files = inputs->files.items;

    inputs->trace_format = NO_TRACE_FORMAT;
    examine_all(job, inputs, &recognitions);

    bool ok = host_check_inputs(&job->host, error);
    for (size_t i = 0; i < inputs->files.count; i++) {
        const struct recognition *recognition = vector_at(&recognitions, i);
        files[i].size = recognition->size;
        files[i].formats = recognition->formats;
        files[i].part_of = recognition->part_of;
        files[i].is_trace = recognition->is_trace;
        files[i].is_archive = recognition->is_archive;
    }
    adopt_unreadable_files(&inputs->files, recognitions.items);
    find_trace(job, inputs);
    for (size_t i = 0; ok && i < inputs->files.count; i++) {
        ok = files[i].argument != NULL || check_named(job, &files[i], error);
    }
    for (size_t i = 0; ok && i < inputs->files.count; i++) {
        ok = check_twin(job, inputs, &files[i], error);
    }

    vector_free(&recognitions);
    return team_agree(job->team, ok, error);
}
