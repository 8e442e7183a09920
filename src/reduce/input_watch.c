#include "reduce/input_watch.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* Not the time of the last change of status, which a new link or permission also moves. */
struct watched_file {
    const char *path;
    ino_t inode;
    off_t size;
    struct timespec modified;
};

struct input_watch input_watch_make(void)
{
    return (struct input_watch){.files = VECTOR_OF(struct watched_file)};
}

void input_watch_free(struct input_watch *watch)
{
    vector_free(&watch->files);
    arena_free(&watch->paths);
}

void input_watch_add(struct input_watch *watch, const char *path, uint64_t size)
{
    struct stat status;

    if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        struct watched_file file = {arena_duplicate(&watch->paths, path), status.st_ino,
                                    size == ANY_SIZE ? status.st_size : (off_t)size,
                                    status.st_mtim};
        vector_append(&watch->files, &file, 1);
    }
}

static bool check_file(const struct watched_file *file, struct error *error)
{
    struct stat now;

    if (stat(file->path, &now) != 0) {
        return FAIL(error, "%s: cannot read: %s", file->path, strerror(errno));
    }
    if (now.st_size < file->size) {
        return input_file_fail_shrunk(&(struct input_file){.path = file->path}, error);
    }

    bool is_same = now.st_ino == file->inode && now.st_size == file->size &&
                   now.st_mtim.tv_sec == file->modified.tv_sec &&
                   now.st_mtim.tv_nsec == file->modified.tv_nsec;
    return is_same || FAIL(error,
                           "%s: the file changed while it was being read; reduce it again once "
                           "nothing writes to it",
                           file->path);
}

bool input_watch_check(const struct input_watch *watch, struct error *error)
{
    for (size_t i = 0; i < watch->files.count; i++) {
        if (!check_file(vector_at(&watch->files, i), error)) {
            return false;
        }
    }
    return true;
}
