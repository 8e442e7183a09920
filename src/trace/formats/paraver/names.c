#include "trace/formats/paraver/names.h"

#include "base/text.h"

/* "LEVEL THREAD SIZE 4". The size is not needed, since the next heading ends the list. */
static bool is_heading(const char *line)
{
    return text_starts_with(line, "LEVEL") && strstr(line, "SIZE") != NULL;
}

struct names names_parse(char *text)
{
    struct names names = {VECTOR_OF(const char *), VECTOR_OF(const char *)};
    struct vector *list = NULL;

    for (char *line = text_next_line(&text); line != NULL; line = text_next_line(&text)) {
        const char *name = text_trim(line);
        if (!is_heading(name)) {
            if (list != NULL) {
                vector_append(list, &name, 1);
            }
        } else if (strstr(name, "THREAD") != NULL) {
            list = &names.threads;
        } else {
            list = strstr(name, "NODE") != NULL ? &names.nodes : NULL;
        }
    }
    return names;
}

void names_free(struct names *names)
{
    vector_free(&names->nodes);
    vector_free(&names->threads);
}

const char *names_at(const struct vector *list, size_t index)
{
    const char *name = index < list->count ? *(const char **)vector_at(list, index) : "";

    return name[0] != '\0' ? name : NULL;
}
