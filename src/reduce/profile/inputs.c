#include "reduce/profile/inputs.h"

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"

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

int compare_paths(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}
