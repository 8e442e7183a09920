/* The names that a .row gives to nodes and threads. */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_NAMES_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_NAMES_H

#include "base/vector.h"

/* Both hold const char *, in header order. They may be shorter or longer than the header's. */
struct names {
    struct vector nodes;
    struct vector threads;
};

/* Changes `text`, into which the names then point. */
struct names names_parse(char *text);
void names_free(struct names *names);

/* The name at that place, or NULL. */
const char *names_at(const struct vector *list, size_t index);

#endif
