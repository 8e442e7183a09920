#include "trace/formats/paraver/side_file.h"

#include <sys/stat.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "input/source.h"

#define LARGEST_SIDE_FILE (256 * MIB)

/* NAME.pcf for NAME.prv or NAME.prv.gz. The caller frees it. */
static char *side_path(const char *trace_path, const char *extension)
{
    size_t length = strlen(trace_path) - (text_ends_with(trace_path, ".gz") ? strlen(".gz") : 0);
    size_t suffix = strlen(".prv");

    if (length >= suffix && strncmp(trace_path + length - suffix, ".prv", suffix) == 0) {
        length -= suffix;
    }
    return format_text("%.*s.%s", (int)length, trace_path, extension);
}

/* Beside the name given, or else beside the file that it links to. NULL if there is none. */
static char *find_side_file(const char *trace_path, const char *extension, struct stat *status)
{
    char *target = realpath(trace_path, NULL);
    const char *traces[] = {trace_path, target != NULL ? target : trace_path};
    char *found = NULL;

    for (size_t i = 0; found == NULL && i < COUNT_OF(traces); i++) {
        found = side_path(traces[i], extension);
        if (stat(found, status) != 0) {
            free(found);
            found = NULL;
        }
    }
    free(target);
    return found;
}

/* Either fault would hide names without a word. */
static bool check_side_text(const char *path, const struct vector *text, struct error *error)
{
    const char *bytes = text->items;

    if (strlen(bytes) != text->count) {
        return FAIL(error, "%s: holds NUL bytes, so it is damaged or not UTF-8 text", path);
    }
    return strchr(bytes, '\n') != NULL || strchr(bytes, '\r') == NULL ||
           FAIL(error, "%s: its lines end in a bare CR; save it with LF or CRLF", path);
}

bool side_file_load(struct side_file *file, const char *trace_path, const char *extension,
                    struct error *error)
{
    struct stat status;

    *file = (struct side_file){find_side_file(trace_path, extension, &status), 0, VECTOR_OF(char)};
    if (file->path == NULL) {
        return true;
    }
    file->size = (uint64_t)status.st_size;
    return source_load(file->path, LARGEST_SIDE_FILE, &file->text, error) &&
           check_side_text(file->path, &file->text, error);
}

void side_file_free(struct side_file *file)
{
    free(file->path);
    vector_free(&file->text);
}
