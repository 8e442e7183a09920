#include "trace/formats/paraver/row.h"

#include "base/text.h"

/* "LEVEL THREAD SIZE 4". The size is not needed, since the next heading ends the list. */
static bool is_heading(const char *line)
{
    return text_starts_with(line, "LEVEL") && strstr(line, "SIZE") != NULL;
}

void row_parse(char *text, struct names *names)
{
    struct vector *list = NULL;

    for (char *line = text_next_line(&text); line != NULL; line = text_next_line(&text)) {
        const char *name = text_trim(line);
        if (!is_heading(name)) {
            if (list != NULL) {
                names_add(names, list, name);
            }
        } else if (strstr(name, "THREAD") != NULL) {
            list = &names->threads;
        } else {
            list = strstr(name, "NODE") != NULL ? &names->nodes : NULL;
        }
    }
}
