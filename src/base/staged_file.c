#include "base/staged_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/memory.h"

static bool check_replaceable(const char *path, struct error *error)
{
    struct stat status;

    if (path[0] == '\0') {
        return FAIL_USAGE(error, "the output path is empty");
    }
    if (stat(path, &status) != 0) {
        return errno == ENOENT || FAIL(error, "%s: cannot write: %s", path, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return FAIL(error, "%s: cannot write: %s", path,
                    S_ISDIR(status.st_mode) ? "it is a directory" : "not a regular file");
    }
    return access(path, W_OK) == 0 || FAIL(error, "%s: cannot write: %s", path, strerror(errno));
}

/* Hidden, and short enough to be valid whatever the length of the target's name. */
static char *temporary_beside(const char *target)
{
    const char *slash = strrchr(target, '/');
    int directory_length = slash != NULL ? (int)(slash - target) + 1 : 0;
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return format_text("%.*s.shardprof-%ld-%ld.partial", directory_length, target, (long)getpid(),
                       now.tv_nsec);
}

static void release(struct staged_file *file)
{
    cleanup_forget_file(file->temporary);
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
    free(file->target);
    free(file->temporary);
    *file = (struct staged_file){0};
}

bool staged_file_begin(struct staged_file *file, const char *path, struct error *error)
{
    if (!check_replaceable(path, error)) {
        return false;
    }

    char *resolved = realpath(path, NULL);
    file->path = path;
    file->target = resolved != NULL ? resolved : duplicate_text(path);
    file->temporary = temporary_beside(file->target);
    cleanup_add_file(file->temporary);

    /* Kept open from the start: a later descriptor might not be told of an earlier failed write. */
    file->descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file->descriptor < 0) {
        error_set(error, "%s: cannot write: %s", path, strerror(errno));
        staged_file_discard(file);
        return false;
    }
    return true;
}

void staged_file_start_writeback(const struct staged_file *file)
{
    /* Only a hint. Whatever fails here, the sync reports. */
    sync_file_range(file->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

void staged_file_release_cache(const struct staged_file *file)
{
    posix_fadvise(file->descriptor, 0, 0, POSIX_FADV_DONTNEED);
}

static bool fail_writing(const struct staged_file *file, struct error *error)
{
    return FAIL(error, "%s: cannot write: %s", file->path, strerror(errno));
}

bool staged_file_sync(const struct staged_file *file, struct error *error)
{
    /* EINVAL is the answer of a file system that cannot sync. */
    return fsync(file->descriptor) == 0 || errno == EINVAL || fail_writing(file, error);
}

bool staged_file_commit(struct staged_file *file, struct error *error)
{
    if (!staged_file_sync(file, error) ||
        (rename(file->temporary, file->target) != 0 && !fail_writing(file, error))) {
        staged_file_discard(file);
        return false;
    }
    release(file);
    return true;
}

void staged_file_discard(struct staged_file *file)
{
    unlink(file->temporary);
    release(file);
}

const char *staged_file_pending(void)
{
    return cleanup_first_file();
}

void staged_file_guard(const char *temporary)
{
    cleanup_forget_file(cleanup_first_file());
    cleanup_add_file(temporary);
}
