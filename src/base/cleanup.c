#include "base/cleanup.h"

#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

/* Global because a signal handler has to find it. */
static _Atomic(const char *) unfinished;

void cleanup_set_file(const char *path)
{
    unfinished = path;
}

const char *cleanup_file(void)
{
    return unfinished;
}

void cleanup_and_exit(int status)
{
    const char *path = unfinished;

    if (path != NULL) {
        unlink(path);
    }
    _exit(status);
}
