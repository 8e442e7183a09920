#include "views/output.h"

#include <errno.h>
#include <sys/stat.h>

#include "input/file.h"
#include "store/result.h"

static bool is_among(const char *path, const struct vector *inputs)
{
    const char *const *paths = inputs->items;

    for (size_t i = 0; i < inputs->count; i++) {
        if (are_one_file(path, paths[i])) {
            return true;
        }
    }
    return false;
}

static bool fail_writing(const struct output *output, struct error *error)
{
    return FAIL(error, "%s: cannot write: %s", output->path, strerror(errno));
}

bool output_open(struct output *output, const char *path, const struct vector *inputs,
                 struct error *error)
{
    struct stat file;

    *output = (struct output){.stream = stdout, .path = path};
    if (path == NULL || strcmp(path, "-") == 0) {
        return true;
    }

    if (is_among(path, inputs)) {
        return FAIL(error, "%s: the output would overwrite a result that is being read", path);
    }

    /* If the shell has sent it to a file, that file is to be added to and not replaced. */
    if (are_one_file(path, "/dev/stdout")) {
        return true;
    }

    if (result_exists(path)) {
        return FAIL(error,
                    "%s: is a result, which the output would destroy; name another file with -o",
                    path);
    }

    bool is_staged = stat(path, &file) != 0 || S_ISREG(file.st_mode);
    if (is_staged && !staged_file_begin(&output->staged, path, error)) {
        return false;
    }
    output->stream = fopen(is_staged ? output->staged.temporary : path, "we");
    return output->stream != NULL || output_close(output, fail_writing(output, error), error);
}

bool output_close(struct output *output, bool ok, struct error *error)
{
    /* main() checks standard output, for all commands. */
    if (output->stream != NULL && output->stream != stdout) {
        bool had_failed = ferror(output->stream);
        if ((fclose(output->stream) != 0 || had_failed) && ok) {
            ok = fail_writing(output, error);
        }
    }
    output->stream = NULL;

    if (output->staged.temporary == NULL) {
        return ok;
    }
    if (!ok) {
        staged_file_discard(&output->staged);
        return false;
    }
    return staged_file_commit(&output->staged, error);
}
