#include "base/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/integers.h"
#include "base/memory.h"
#include "base/segments.h"

enum {
    WRITE_SIZE = 1 << 18, /* small appends are collected up to this */
    CACHED_PAGE_SIZE = 1 << 12,
    MOST_CACHED_PAGES = 1 << 11,
    CACHE_DIVISOR = 8, /* of the budget */
};

/* Small reads advance through many places of the file at once, and would each be a system call. */
struct cached_page {
    uint64_t end; /* in the file; 0 if it holds nothing */
    char bytes[CACHED_PAGE_SIZE];
};

/* The bytes lie in three parts, in this order: resident, in the file, and waiting to be written. */
struct spool {
    struct segments resident;
    uint64_t file_size;
    struct vector unwritten;
    struct vector cache;
    const char *directory;
    int descriptor;
    int failure; /* the first errno */
};

/* Signals wait while the file has a name, so that none can leave it behind. */
static int open_nameless(const char *directory)
{
    char *path = format_text("%s/shardprof-XXXXXX", directory);
    sigset_t all;
    sigset_t previous;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    int descriptor = mkostemp(path, O_CLOEXEC);
    int failure = errno;
    if (descriptor >= 0) {
        unlink(path);
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);

    free(path);
    errno = failure;
    return descriptor;
}

struct spool *spool_create(size_t budget, const char *directory)
{
    struct spool *spool = allocate(1, sizeof *spool);

    spool->resident = segments_make(budget);
    spool->unwritten = VECTOR_OF(char);
    spool->cache = VECTOR_OF(struct cached_page);
    spool->directory = directory;
    spool->descriptor = -1;
    return spool;
}

void spool_destroy(struct spool *spool)
{
    if (spool == NULL) {
        return;
    }
    if (spool->descriptor >= 0) {
        close(spool->descriptor);
    }
    segments_free(&spool->resident);
    vector_free(&spool->unwritten);
    vector_free(&spool->cache);
    free(spool);
}

uint64_t spool_size(const struct spool *spool)
{
    return spool->resident.size + spool_spilled_size(spool);
}

uint64_t spool_spilled_size(const struct spool *spool)
{
    return spool->file_size + spool->unwritten.count;
}

static void write_file(struct spool *spool, uint64_t offset, size_t size, const char *bytes)
{
    if (spool->descriptor < 0 && spool->failure == 0) {
        spool->descriptor = open_nameless(spool->directory);
        spool->failure = spool->descriptor < 0 ? errno : 0;
    }
    for (size_t done = 0; done < size && spool->failure == 0;) {
        ssize_t written =
            pwrite(spool->descriptor, bytes + done, size - done, (off_t)(offset + done));
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            spool->failure = errno;
        }
    }
}

static void read_file(struct spool *spool, uint64_t offset, size_t size, char *bytes)
{
    for (size_t done = 0; done < size && spool->failure == 0;) {
        ssize_t got = pread(spool->descriptor, bytes + done, size - done, (off_t)(offset + done));
        if (got > 0) {
            done += (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            spool->failure = got == 0 ? EIO : errno;
        }
    }
    if (spool->failure != 0) {
        memset(bytes, 0, size);
    }
}

static void read_through_cache(struct spool *spool, uint64_t offset, size_t size, char *bytes)
{
    uint64_t number = offset / CACHED_PAGE_SIZE;
    uint64_t end = (number + 1) * CACHED_PAGE_SIZE;

    if (offset + size > end || end > spool->file_size) {
        read_file(spool, offset, size, bytes);
        return;
    }
    if (spool->cache.count == 0) {
        vector_resize(
            &spool->cache,
            clamp(spool->resident.budget / CACHE_DIVISOR / CACHED_PAGE_SIZE, 1, MOST_CACHED_PAGES));
    }

    struct cached_page *page = vector_at(&spool->cache, hash_mix(number) % spool->cache.count);
    if (page->end != end) {
        read_file(spool, end - CACHED_PAGE_SIZE, CACHED_PAGE_SIZE, page->bytes);
        page->end = end;
    }
    memcpy(bytes, page->bytes + offset % CACHED_PAGE_SIZE, size);
}

static void flush(struct spool *spool)
{
    if (spool->unwritten.count > 0) {
        write_file(spool, spool->file_size, spool->unwritten.count, spool->unwritten.items);
        spool->file_size += spool->unwritten.count;
        spool->unwritten.count = 0;
    }
}

/* NULL once anything has spilled, since the resident bytes come first. */
static void *extend_in_memory(struct spool *spool, size_t size)
{
    return spool_spilled_size(spool) == 0 ? segments_extend(&spool->resident, size) : NULL;
}

static void *extend_unwritten(struct spool *spool, size_t size)
{
    if (spool->unwritten.count + size > WRITE_SIZE) {
        flush(spool);
    }
    return vector_extend(&spool->unwritten, size);
}

void *spool_extend(struct spool *spool, size_t size)
{
    void *bytes = extend_in_memory(spool, size);

    return bytes != NULL ? bytes : extend_unwritten(spool, size);
}

void spool_append(struct spool *spool, const void *bytes, size_t size)
{
    if (size == 0) {
        return;
    }

    void *room = extend_in_memory(spool, size);
    if (room == NULL && size >= WRITE_SIZE / 8) {
        flush(spool);
        write_file(spool, spool->file_size, size, bytes);
        spool->file_size += size;
    } else {
        memcpy(room != NULL ? room : extend_unwritten(spool, size), bytes, size);
    }
}

void spool_read(struct spool *spool, uint64_t offset, size_t size, void *bytes)
{
    size_t done = 0;

    for (size_t part = 0; done < size && offset + done < spool->resident.size; done += part) {
        const char *resident = segments_at(&spool->resident, offset + done, &part);

        part = smaller(part, size - done);
        memcpy((char *)bytes + done, resident, part);
    }
    if (done < size) {
        flush(spool);
        read_through_cache(spool, offset + done - spool->resident.size, size - done,
                           (char *)bytes + done);
    }
}

void spool_overwrite(struct spool *spool, uint64_t offset, size_t size, const void *bytes)
{
    size_t done = 0;

    for (size_t part = 0; done < size && offset + done < spool->resident.size; done += part) {
        char *resident = segments_at(&spool->resident, offset + done, &part);

        part = smaller(part, size - done);
        memcpy(resident, (const char *)bytes + done, part);
    }
    if (done < size) {
        flush(spool);
        spool->cache.count = 0;
        write_file(spool, offset + done - spool->resident.size, size - done,
                   (const char *)bytes + done);
    }
}

void *spool_resident(const struct spool *spool, uint64_t offset, size_t size)
{
    size_t together = 0;
    char *bytes =
        offset < spool->resident.size ? segments_at(&spool->resident, offset, &together) : NULL;

    return size <= together ? bytes : NULL;
}

void *spool_view(struct spool *spool, uint64_t offset, size_t size, struct vector *buffer)
{
    void *bytes = spool_resident(spool, offset, size);

    if (bytes == NULL) {
        buffer->count = 0;
        bytes = vector_extend(buffer, size);
        spool_read(spool, offset, size, bytes);
    }
    return bytes;
}

void spool_release(struct spool *spool, uint64_t offset)
{
    segments_release(&spool->resident, smaller(offset, spool->resident.size));
}

void spool_clear(struct spool *spool)
{
    segments_clear(&spool->resident);
    spool->file_size = 0;
    spool->cache.count = 0;
    spool->unwritten.count = 0;
}

static bool fail_scratch(const char *directory, int failure, struct error *error)
{
    return FAIL(error, "%s: cannot keep scratch data there: %s; choose another with --scratch",
                directory, strerror(failure));
}

bool spool_has_failed(const struct spool *spool)
{
    return spool->failure != 0;
}

bool spool_check(struct spool *spool, struct error *error)
{
    flush(spool);
    return spool->failure == 0 || fail_scratch(spool->directory, spool->failure, error);
}

bool spool_check_directory(const char *directory, struct error *error)
{
    int descriptor = open_nameless(directory);

    return (descriptor >= 0 && close(descriptor) == 0) || fail_scratch(directory, errno, error);
}
