#include "profile/formats/cube/anchor.h"

struct anchor anchor_make(void)
{
    return (struct anchor){
        .attributes = VECTOR_OF(struct cube_attribute),
        .metrics = MAP_OF(struct cube_metric, int32_t),
        .regions = MAP_OF(struct cube_region, int32_t),
        .cnodes = VECTOR_OF(struct cnode),
        .locations = VECTOR_OF(struct cube_location),
    };
}

void anchor_free(struct anchor *anchor)
{
    vector_free(&anchor->attributes);
    map_free(&anchor->metrics);
    map_free(&anchor->regions);
    vector_free(&anchor->cnodes);
    vector_free(&anchor->locations);
    arena_free(&anchor->texts);
}

const struct cube_metric *anchor_find_metric(const struct anchor *anchor, const char *name)
{
    const struct cube_metric *metrics = anchor->metrics.entries.items;

    for (size_t i = 0; i < anchor->metrics.entries.count; i++) {
        if (strcmp(metrics[i].name, name) == 0) {
            return &metrics[i];
        }
    }
    return NULL;
}
