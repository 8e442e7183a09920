/* A library for LD_PRELOAD that makes one call of one worker fail or wait, at a repeatable moment.
 *
 *   FAULT_WORKER  the worker, from 0
 *   FAULT_CALL    pread, pwrite, fsync or reallocarray
 *   FAULT_PATH    for the first three, a part of the file's path
 *   FAULT_GLOB    if set, calls count only while a file matches it
 *   FAULT_AFTER   how many such calls pass first
 *   FAULT_NOTE    a symbolic link that is then made, whose text is the process id
 *   FAULT_HOLDS   if set, the call waits until the note is removed and then goes ahead; otherwise
 *                 it fails, as do all later ones
 */

/* Both the plain and the 64-bit names are defined here, so neither may stand for the other. */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    NO_FILE = -1,
    POLL_US = 10000,
};

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);

    return value != NULL ? value : otherwise;
}

static bool is_chosen_file(int descriptor)
{
    char link[64];
    char path[PATH_MAX] = "";

    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return readlink(link, path, sizeof path - 1) > 0 &&
           strstr(path, setting("FAULT_PATH", "")) != NULL;
}

static bool is_chosen_time(void)
{
    glob_t matches;
    bool is_found = glob(setting("FAULT_GLOB", "."), 0, NULL, &matches) == 0;

    globfree(&matches);
    return is_found;
}

static bool is_chosen(const char *call, int descriptor)
{
    const char *worker = setting("PMIX_RANK", setting("PMI_RANK", "0"));

    return strcmp(program_invocation_short_name, "shardprof") == 0 &&
           strcmp(worker, setting("FAULT_WORKER", "0")) == 0 &&
           strcmp(call, setting("FAULT_CALL", "")) == 0 &&
           (descriptor == NO_FILE || is_chosen_file(descriptor)) && is_chosen_time();
}

static void leave_note(bool holds)
{
    const char *note = setting("FAULT_NOTE", "");
    char process[32];
    struct stat status;

    snprintf(process, sizeof process, "%ld", (long)getpid());
    if (symlink(process, note) != 0) {
        abort();
    }
    while (holds && lstat(note, &status) == 0) {
        usleep(POLL_US);
    }
}

static bool fails(const char *call, int descriptor, int failure)
{
    static long calls;

    if (!is_chosen(call, descriptor)) {
        return false;
    }

    long after = strtol(setting("FAULT_AFTER", "0"), NULL, 10);
    bool holds = getenv("FAULT_HOLDS") != NULL;

    if (calls++ == after) {
        leave_note(holds);
    }
    if (holds || calls <= after) {
        return false;
    }
    errno = failure;
    return true;
}

static ssize_t read_at(int descriptor, void *bytes, size_t size, off64_t offset)
{
    struct iovec part = {bytes, size};

    return fails("pread", descriptor, EIO) ? -1 : preadv64(descriptor, &part, 1, offset);
}

static ssize_t write_at(int descriptor, const void *bytes, size_t size, off64_t offset)
{
    struct iovec part = {(void *)bytes, size};

    return fails("pwrite", descriptor, ENOSPC) ? -1 : pwritev64(descriptor, &part, 1, offset);
}

/* The parameters have the names that the C library gives them. */

ssize_t pread64(int fd, void *buf, size_t nbytes, off64_t offset)
{
    return read_at(fd, buf, nbytes, offset);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
    return write_at(fd, buf, n, offset);
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    return write_at(fd, buf, n, offset);
}

int fsync(int fd)
{
    return fails("fsync", fd, EIO) ? -1 : fdatasync(fd);
}

void *reallocarray(void *ptr, size_t nmemb, size_t size)
{
    size_t total = 0;

    if (fails("reallocarray", NO_FILE, ENOMEM) || __builtin_mul_overflow(nmemb, size, &total)) {
        return NULL;
    }
    return realloc(ptr, total);
}
