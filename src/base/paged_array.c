#include "base/paged_array.h"

#include "base/integers.h"

enum {
    PAGE_ITEMS = 32,
    CACHE_DIVISOR = 4, /* of the budget */
};

struct frame {
    uint64_t page_plus_one;
    char bytes[];
};

struct paged_array paged_array_make(struct storage *storage, size_t divisor, size_t item_size)
{
    return (struct paged_array){
        .resident = {.item_size = item_size},
        .budget = storage->memory / divisor,
        .storage = storage,
        .frames = {.item_size = sizeof(struct frame) + PAGE_ITEMS * item_size},
    };
}

void paged_array_free(struct paged_array *array)
{
    vector_free(&array->resident);
    vector_free(&array->frames);
    storage_destroy_spool(array->storage, array->file);
    array->file = NULL;
}

static void replace_page(struct paged_array *array, struct frame *frame, uint64_t page)
{
    size_t size = PAGE_ITEMS * array->resident.item_size;

    if (frame->page_plus_one > 0) {
        while (spool_size(array->file) < frame->page_plus_one * size) {
            memset(spool_extend(array->file, size), 0, size);
        }
        spool_overwrite(array->file, (frame->page_plus_one - 1) * size, size, frame->bytes);
    }
    if (page * size < spool_size(array->file)) {
        spool_read(array->file, page * size, size, frame->bytes);
    } else {
        memset(frame->bytes, 0, size);
    }
    frame->page_plus_one = page + 1;
}

void *paged_array_fetch(struct paged_array *array, uint64_t index)
{
    size_t item_size = array->resident.item_size;
    size_t cache_size = array->budget / CACHE_DIVISOR;
    size_t most_resident = (array->budget - cache_size) / item_size;

    if (index < most_resident) {
        vector_resize(&array->resident, smaller(index + PAGE_ITEMS, most_resident));
        return vector_at(&array->resident, index);
    }
    if (array->file == NULL) {
        array->file = spool_create(0, array->storage->scratch);
        vector_resize(&array->frames, larger(cache_size / array->frames.item_size, 1));
    }

    uint64_t page = (index - most_resident) / PAGE_ITEMS;
    struct frame *frame = vector_at(&array->frames, page % array->frames.count);
    if (frame->page_plus_one != page + 1) {
        replace_page(array, frame, page);
    }
    return frame->bytes + (index - most_resident) % PAGE_ITEMS * item_size;
}
