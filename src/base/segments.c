#include "base/segments.h"

#include <stdbool.h>
#include <sys/mman.h>

#include "base/integers.h"

enum {
    HUGE_PAGE_SIZE = 1 << 21,
    ALIGNMENT = 64, /* an address is aligned as its offset is, up to this */
};

struct segment {
    char *mapping;
    size_t mapped_size;
    size_t start; /* the offset of its first byte */
};

struct segments segments_make(size_t budget)
{
    return (struct segments){.budget = budget, .list = VECTOR_OF(struct segment)};
}

static void unmap_first(struct segments *segments, size_t count)
{
    const struct segment *list = segments->list.items;

    for (size_t i = 0; i < count; i++) {
        munmap(list[i].mapping, list[i].mapped_size);
    }
}

void segments_free(struct segments *segments)
{
    unmap_first(segments, segments->list.count);
    vector_free(&segments->list);
}

/* Maps twice the size and gives half back. That aligns it for huge pages, and under a limit it
 * fails while as much again is left for the rest of the program.
 */
static char *map_aligned(size_t size)
{
    char *wide = mmap(NULL, 2 * size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (wide == MAP_FAILED) {
        return NULL;
    }

    size_t before = -(uintptr_t)wide % HUGE_PAGE_SIZE;
    if (before > 0) {
        munmap(wide, before);
    }
    munmap(wide + before + size, size - before);
    return wide + before;
}

static bool add_segment(struct segments *segments, size_t least_size)
{
    size_t wanted = larger(least_size, smaller(segments->size, segments->budget - segments->size));
    size_t size = (wanted + ALIGNMENT + HUGE_PAGE_SIZE - 1) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;
    struct segment segment = {map_aligned(size), size, segments->size};

    if (segment.mapping == NULL) {
        return false;
    }

    /* Only advice: it makes fresh memory several times cheaper to touch. A few bytes are not worth
     * clearing a huge page.
     */
    if (wanted >= HUGE_PAGE_SIZE / 2) {
        madvise(segment.mapping, size, MADV_HUGEPAGE);
    }
    vector_append(&segments->list, &segment, 1);
    return true;
}

static size_t place_in(const struct segment *segment, size_t offset)
{
    return offset - segment->start + segment->start % ALIGNMENT;
}

void *segments_extend(struct segments *segments, size_t size)
{
    const struct segment *last = segments->list.count > 0 ? vector_last(&segments->list) : NULL;

    if (size > segments->budget - segments->size) {
        return NULL;
    }
    if (last == NULL || size > last->mapped_size - place_in(last, segments->size)) {
        if (!add_segment(segments, size)) {
            return NULL;
        }
        last = vector_last(&segments->list);
    }

    char *bytes = last->mapping + place_in(last, segments->size);
    segments->size += size;
    return bytes;
}

char *segments_at(const struct segments *segments, size_t offset, size_t *together)
{
    const struct segment *segment = vector_last(&segments->list);
    size_t end = segments->size;

    for (; segment->start > offset; segment--) {
        end = segment->start;
    }
    *together = end - offset;
    return segment->mapping + place_in(segment, offset);
}

void segments_release(struct segments *segments, size_t offset)
{
    const struct segment *list = segments->list.items;

    if (offset < segments->released + HUGE_PAGE_SIZE) {
        return;
    }
    for (size_t i = 0; i < segments->list.count && list[i].start < offset; i++) {
        size_t end = i + 1 < segments->list.count ? list[i + 1].start : segments->size;
        size_t size = place_in(&list[i], smaller(offset, end)) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;

        if (end > segments->released) {
            madvise(list[i].mapping, size, MADV_DONTNEED);
        }
    }
    segments->released = offset;
}

void segments_clear(struct segments *segments)
{
    if (segments->list.count > 0) {
        struct segment *first = segments->list.items;

        unmap_first(segments, segments->list.count - 1);
        *first = *(struct segment *)vector_last(&segments->list);
        first->start = 0;
        segments->list.count = 1;
    }
    segments->size = 0;
    segments->released = 0;
}
