#include "trace/formats/paraver/side_file.h"

#include <ctype.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "input/source.h"

#define LARGEST_SIDE_FILE (256 * MIB)

/* The length of the path's first `length` bytes without that suffix, in either case. */
static size_t without_suffix(const char *path, size_t length, const char *suffix)
{
    size_t size = strlen(suffix);

    return length >= size && strncasecmp(path + length - size, suffix, size) == 0 ? length - size
                                                                                  : length;
}

bool has_trace_extension(const char *path)
{
    size_t length = without_suffix(path, strlen(path), ".gz");

    return without_suffix(path, length, ".prv") < length;
}

/* NAME.pcf for NAME.prv or NAME.prv.gz, or else its gzipped form, each also in capitals. The caller
 * frees it. NULL if there is none.
 */
static char *find_beside(const char *trace_path, const char *extension, struct stat *status)
{
    static const char *const packings[] = {"", ".gz", ".GZ"};
    size_t stem =
        without_suffix(trace_path, without_suffix(trace_path, strlen(trace_path), ".gz"), ".prv");

    for (size_t form = 0; form < 2 * COUNT_OF(packings); form++) {
        bool is_in_capitals = form % 2 == 1;
        char *path = format_text("%.*s.%s%s", (int)stem, trace_path, extension, packings[form / 2]);

        for (size_t i = 0; is_in_capitals && extension[i] != '\0'; i++) {
            path[stem + 1 + i] = (char)toupper((unsigned char)extension[i]);
        }
        if (stat(path, status) == 0) {
            return path;
        }
        free(path);
    }
    return NULL;
}

/* Beside the name given, or else beside the file that it links to. NULL if there is none. */
static char *find_side_file(const char *trace_path, const char *extension, struct stat *status)
{
    char *target = realpath(trace_path, NULL);
    char *found = find_beside(trace_path, extension, status);

    if (found == NULL && target != NULL) {
        found = find_beside(target, extension, status);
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
