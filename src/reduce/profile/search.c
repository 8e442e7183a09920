#include "reduce/profile/search.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/text.h"
#include "input/source.h"

struct directory_id {
    uint64_t device;
    uint64_t inode;
};

struct directory {
    struct directory_id id;
    bool is_named;
    bool is_searched;
};

/* Where a file is, however its path was spelt. Its number is that of its input. */
struct file_place {
    uint32_t directory;
    uint32_t name;
};

struct search {
    struct job *job;
    struct inputs *inputs;
    struct map directories;
    struct map files; /* of struct file_place */
    struct string_set names;

    /* Paths that wait. Named files go first, and links last: a file is known by its plainest path.
     */
    struct vector arguments;
    struct vector subdirectories;
    struct vector links;
};

static struct directory *directory_of(struct search *search, const struct stat *status)
{
    struct directory_id id = {status->st_dev, status->st_ino};

    return map_enter(&search->directories, &id, NULL);
}

static struct file_place place_of(struct search *search, size_t directory, const char *name)
{
    return (struct file_place){(uint32_t)directory,
                               string_set_intern(&search->names, name, strlen(name))};
}

static void add_file(struct search *search, size_t directory, const char *path,
                     const char *argument)
{
    struct file_place place = place_of(search, directory, basename(path));
    bool is_new = false;

    map_enter(&search->files, &place, &is_new);
    if (is_new) {
        struct input input = {.path = path, .argument = argument};
        vector_append(&search->inputs->files, &input, 1);
    }
}

/* Before the files are sorted. */
static void note_twins(struct search *search)
{
    struct input *inputs = search->inputs->files.items;

    for (size_t i = 0; i < search->inputs->files.count; i++) {
        struct file_place place = *(struct file_place *)vector_at(&search->files.entries, i);
        const char *name = basename(inputs[i].path);

        if (text_ends_with(name, ".gz")) {
            place.name = string_set_intern(&search->names, name, strlen(name) - strlen(".gz"));

            const struct file_place *plain = map_find(&search->files, &place);
            if (plain != NULL) {
                inputs[map_index_of(&search->files, plain)].twin = inputs[i].path;
            }
        }
    }
}

/* Perun keeps its profiles in ".perun". A backup stays one when its directory is gzipped. */
static bool is_hidden_or_backup(const char *name)
{
    static const char *const BACKUPS[] = {"~", "#", ".bak", ".BAK", ".orig", ".save", ".swp"};
    size_t length = strlen(name) - (text_ends_with(name, ".gz") ? strlen(".gz") : 0);

    if (name[0] == '.') {
        return strcmp(name, ".perun") != 0;
    }
    for (size_t i = 0; i < COUNT_OF(BACKUPS); i++) {
        size_t size = strlen(BACKUPS[i]);

        if (length > size && memcmp(name + length - size, BACKUPS[i], size) == 0) {
            return true;
        }
    }
    return false;
}

/* What the user also named is read through that argument. */
static void pass_over(struct search *search, size_t directory, const char *path)
{
    struct file_place place = place_of(search, directory, basename(path));
    struct stat status;
    bool is_named = stat(path, &status) == 0 && S_ISDIR(status.st_mode)
                        ? directory_of(search, &status)->is_named
                        : map_find(&search->files, &place) != NULL;

    warnings_add(&search->job->warnings,
                 (struct warning){"hidden_or_backup",
                                  "passed over: hidden, or an editor's backup; name it to read it",
                                  path, search->inputs->files.count, !is_named});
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

    if (is_hidden_or_backup(entry->d_name)) {
        pass_over(search, number, path);
    } else if (entry->d_type == DT_REG || stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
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
        directory_of(search, &status)->is_named = true;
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

/* Notes a file that is read and is no profile. One that is missing is left to its reader. */
static bool note_list(struct job *job, const char *path, struct error *error)
{
    struct stat status;

    return stat(path, &status) != 0 ||
           job_add_input(job, path, "list", (uint64_t)status.st_size, error);
}

static bool add_list(struct search *search, const char *path, struct error *error)
{
    struct vector text = VECTOR_OF(char);
    bool ok = source_load(path, GIB, &text, error) && note_list(search->job, path, error);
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

        if (path != NULL && !note_list(job, path, error)) {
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
        .files = MAP_OF(struct file_place, struct file_place),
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
    note_twins(&search);
    vector_sort(&inputs->files, compare_paths);

    map_free(&search.directories);
    map_free(&search.files);
    string_set_free(&search.names);
    vector_free(&search.arguments);
    vector_free(&search.subdirectories);
    vector_free(&search.links);
    return ok;
}
