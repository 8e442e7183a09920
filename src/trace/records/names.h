/* The names that a trace gives to its nodes and threads. */
#ifndef SHARDPROF_TRACE_RECORDS_NAMES_H
#define SHARDPROF_TRACE_RECORDS_NAMES_H

#include "base/arena.h"
#include "base/vector.h"

/* The lists hold const char *, in header order. They may be shorter or longer than the header's. */
struct names {
    struct vector nodes;
    struct vector threads;
    struct arena texts;
};

struct names names_make(void);
void names_free(struct names *names);

/* Appends a copy of the name to one of the two lists. */
void names_add(struct names *names, struct vector *list, const char *name);

/* The name at that place, or NULL. */
const char *names_at(const struct vector *list, size_t index);

#endif
