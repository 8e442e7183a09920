/* The first half of inputs.h: from arguments to files. */
#include "reduce/profile/inputs.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "input/source.h"

struct directory_id {
    uint64_t device;
    uint64_t inode;
};

struct directory {
    struct directory_id id;
    bool is_searched;
};

struct search {
    struct job *job;
    struct inputs *inputs;
    struct map directories;
    struct string_set places; /* "DIRECTORY/NAME" of each file, however its path was spelt */

    /* Paths that wait. Named files go first, and links last: a file is known by its plainest path.
     */
    struct vector arguments;
    struct vector subdirectories;
    struct vector links;
};

struct inputs inputs_make(void)
{
    return (struct inputs){.files = VECTOR_OF(struct input)};
}

void inputs_free(struct inputs *inputs)
{
    vector_free(&inputs->files);
    arena_free(&inputs->texts);
}

bool inputs_skip_bad(struct job *job, const char *path, const struct error *error)
{
    if (!job->options->profile.skips_bad_files) {
        return false;
    }

    /* The error names the file, which keeps each one in a row of its own. */
    char *message = format_text("skipped: %s", error->text);
    warnings_add(&job->warnings, (struct warning){"bad_file", message, path,
                                                  job->warnings.entries.entries.count, 1});
    free(message);
    return true;
}

size_t path_directory_length(const char *path, size_t length)
{
    const char *slash = memrchr(path, '/', length);

    return slash == NULL ? 0 : larger((size_t)(slash - path), 1);
}

/* Also orders any struct that begins with its path. */
static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static struct directory *directory_of(struct search *search, const struct stat *status)
{
    struct directory_id id = {status->st_dev, status->st_ino};

    return map_enter(&search->directories, &id, NULL);
}

static void add_file(struct search *search, size_t directory, const char *path,
                     const char *argument)
{
    char *place = format_text("%zu/%s", directory, basename(path));
    uint32_t known = search->places.count;

    if (string_set_intern(&search->places, place, strlen(place)) == known) {
        struct input input = {.path = path, .argument = argument};
        vector_append(&search->inputs->files, &input, 1);
    }
    free(place);
}

/* Following a link to a directory above would bring in all that lies beside the argument. */
static bool leads_upwards(const char *directory, const char *link)
{
    char *here = realpath(directory, NULL);
    char *there = realpath(link, NULL);
    size_t length = there != NULL ? strlen(there) : 0;
    bool is_above = here != NULL && there != NULL && text_starts_with(here, there) &&
                    (length == 1 || here[length] == '/' || here[length] == '\0');

    free(here);
    free(there);
    return is_above;
}

static void add_entry(struct search *search, const char *directory, size_t number,
                      const struct dirent *entry, const char *argument)
{
    const char *path = arena_format(&search->inputs->texts, "%s%s%s", directory,
                                    text_ends_with(directory, "/") ? "" : "/", entry->d_name);
    struct stat status;

    if (entry->d_type == DT_REG || stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        add_file(search, number, path, argument);
    } else if (lstat(path, &status) == 0 && !S_ISLNK(status.st_mode)) {
        vector_append(&search->subdirectories, &path, 1);
    } else if (!leads_upwards(directory, path)) {
        vector_append(&search->links, &path, 1);
    }
}

static int is_below(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int compare_entries(const struct dirent **left, const struct dirent **right)
{
    return strcmp((*left)->d_name, (*right)->d_name);
}

static bool refuse(struct search *search, const char *path, struct error *error)
{
    error_set(error, "%s: cannot read: %s", path, strerror(errno));
    return inputs_skip_bad(search->job, path, error);
}

static bool list_directory(struct search *search, const char *path, const char *argument,
                           struct error *error)
{
    struct stat status;

    if (stat(path, &status) != 0) {
        return refuse(search, path, error);
    }

    struct directory *directory = directory_of(search, &status);
    size_t number = map_index_of(&search->directories, directory);
    if (directory->is_searched) {
        return true;
    }
    directory->is_searched = true;

    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_below, compare_entries);
    if (count < 0) {
        return refuse(search, path, error);
    }
    for (int i = 0; i < count; i++) {
        add_entry(search, path, number, entries[i], argument);
        free(entries[i]);
    }
    free(entries);
    return true;
}

static bool search_tree(struct search *search, const char *argument, struct error *error)
{
    bool ok = list_directory(search, argument, argument, error);

    while (ok && search->subdirectories.count + search->links.count > 0) {
        struct vector *waiting =
            search->subdirectories.count > 0 ? &search->subdirectories : &search->links;
        const char *path = *(const char **)vector_last(waiting);

        waiting->count--;
        ok = list_directory(search, path, argument, error);
    }
    return ok;
}

static bool is_index(const char *name)
{
    for (int i = 0; formats[i] != NULL; i++) {
        const char *index = formats[i]->index_name;
        if (index != NULL && text_starts_with(name, index) &&
            (name[strlen(index)] == '\0' || strcmp(name + strlen(index), ".gz") == 0)) {
            return true;
        }
    }
    return false;
}

static bool add_argument(struct search *search, const char *given, struct error *error)
{
    struct arena *texts = &search->inputs->texts;
    size_t length = strlen(given);
    struct stat status;

    if (stat(given, &status) != 0) {
        return refuse(search, given, error);
    }
    while (length > 1 && given[length - 1] == '/') {
        length--;
    }

    const char *path = arena_copy(texts, given, length);
    if (S_ISDIR(status.st_mode)) {
        vector_append(&search->arguments, &path, 1);
        return true;
    }

    length = path_directory_length(path, length);
    const char *directory = length > 0 ? arena_copy(texts, path, length) : ".";
    if (is_index(basename(path))) {
        vector_append(&search->arguments, &directory, 1);
        return true;
    }
    if (stat(directory, &status) != 0) {
        return refuse(search, directory, error);
    }
    add_file(search, map_index_of(&search->directories, directory_of(search, &status)), path, NULL);
    return true;
}

static bool add_list(struct search *search, const char *path, struct error *error)
{
    struct vector text = VECTOR_OF(char);
    bool ok = source_load(path, GIB, &text, error) &&
              job_add_input(search->job, path, "list", text.count, error);
    char *rest = text_string(&text);

    if (ok && strlen(rest) < text.count) {
        ok = FAIL(error, "%s: holds a NUL byte, but a list has one path on each line", path);
    }
    for (char *line = NULL; ok && (line = text_next_line(&rest)) != NULL;) {
        struct stat status;
        const char *entry = stat(line, &status) == 0 ? line : text_trim(line);

        if (entry[0] != '\0' && !add_argument(search, entry, error)) {
            ok = FAIL(error, "%s (listed in %s)", error->text, path);
        }
    }
    vector_free(&text);
    return ok;
}

static bool add_files_of_options(struct job *job, struct error *error)
{
    for (int i = 0; formats[i] != NULL; i++) {
        const char *path = formats[i]->file_of_options != NULL
                               ? formats[i]->file_of_options(job->options->profile.own[i])
                               : NULL;
        struct stat status;

        if (path != NULL && stat(path, &status) == 0 &&
            !job_add_input(job, path, "list", (uint64_t)status.st_size, error)) {
            return false;
        }
    }
    return true;
}

bool inputs_search(struct job *job, struct inputs *inputs, struct error *error)
{
    const char *const *given = job->options->inputs.items;
    struct search search = {
        .job = job,
        .inputs = inputs,
        .directories = MAP_OF(struct directory, struct directory_id),
        .arguments = VECTOR_OF(const char *),
        .subdirectories = VECTOR_OF(const char *),
        .links = VECTOR_OF(const char *),
    };
    bool ok = add_files_of_options(job, error);

    for (size_t i = 0; ok && i < job->options->inputs.count; i++) {
        ok = given[i][0] == '@' ? add_list(&search, given[i] + 1, error)
                                : add_argument(&search, given[i], error);
    }
    vector_sort(&search.arguments, compare_paths);
    for (size_t i = 0; ok && i < search.arguments.count; i++) {
        ok = search_tree(&search, *(const char **)vector_at(&search.arguments, i), error);
    }
    vector_sort(&inputs->files, compare_paths);

    map_free(&search.directories);
    string_set_free(&search.places);
    vector_free(&search.arguments);
    vector_free(&search.subdirectories);
    vector_free(&search.links);
    return ok;
}
