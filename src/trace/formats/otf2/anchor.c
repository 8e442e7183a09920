#include "trace/formats/otf2/anchor.h"

#include <dirent.h>

#include "base/memory.h"
#include "base/text.h"

static int is_anchor(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && text_ends_with(entry->d_name, ANCHOR_SUFFIX);
}

/* How many anchors the directory holds, or -1 if it is none. Sets the path of the first. */
static int list_anchors(const char *directory, char **first)
{
    struct dirent **entries = NULL;
    int count = scandir(directory, &entries, is_anchor, alphasort);
    const char *separator = text_ends_with(directory, "/") ? "" : "/";

    *first = count > 0 ? format_text("%s%s%s", directory, separator, entries[0]->d_name) : NULL;
    for (int i = 0; i < count; i++) {
        free(entries[i]);
    }
    free(entries);
    return count;
}

bool anchor_recognise(const char *path)
{
    char *first = NULL;
    int count = list_anchors(path, &first);

    free(first);
    return count > 0 || (count < 0 && text_ends_with(path, ANCHOR_SUFFIX));
}

char *anchor_find(const char *path, struct error *error)
{
    char *first = NULL;
    int count = list_anchors(path, &first);

    if (count > 1) {
        error_set(error,
                  "%s: holds %d OTF2 traces, and a trace is reduced alone: name one, such as %s",
                  path, count, first);
        free(first);
        return NULL;
    }
    return first != NULL ? first : duplicate_text(path);
}
