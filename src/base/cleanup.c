#include "base/cleanup.h"

#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

/* Global because a signal handler has to find them. */
static _Atomic(const char *) unfinished[MOST_UNFINISHED_FILES];

static void replace(const char *old, const char *new)
{
    for (size_t i = 0; i < MOST_UNFINISHED_FILES; i++) {
        if (unfinished[i] == old) {
            unfinished[i] = new;
            return;
        }
    }
}

void cleanup_add_file(const char *path)
{
    replace(NULL, path);
}

void cleanup_forget_file(const char *path)
{
    replace(path, NULL);
}

const char *cleanup_first_file(void)
{
    return unfinished[0];
}

void cleanup_and_exit(int status)
{
    for (size_t i = 0; i < MOST_UNFINISHED_FILES; i++) {
        const char *path = unfinished[i];
        if (path != NULL) {
            unlink(path);
        }
    }
    _exit(status);
}
