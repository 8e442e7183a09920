#include "trace/records/names.h"

struct names names_make(void)
{
    return (struct names){.nodes = VECTOR_OF(const char *), .threads = VECTOR_OF(const char *)};
}

void names_free(struct names *names)
{
    vector_free(&names->nodes);
    vector_free(&names->threads);
    arena_free(&names->texts);
}

void names_add(struct names *names, struct vector *list, const char *name)
{
    const char *copy = arena_duplicate(&names->texts, name);

    vector_append(list, &copy, 1);
}

const char *names_at(const struct vector *list, size_t index)
{
    const char *name = index < list->count ? *(const char **)vector_at(list, index) : "";

    return name[0] != '\0' ? name : NULL;
}
