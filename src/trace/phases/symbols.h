/* What the loop finder takes as the same step of a program: an MPI call with all its caller lines,
 * or the function of a parallel region. A rank's symbols are numbered by first appearance.
 */
#ifndef SHARDPROF_TRACE_PHASES_SYMBOLS_H
#define SHARDPROF_TRACE_PHASES_SYMBOLS_H

#include "trace/records/labels.h"
#include "trace/records/records.h"

enum {
    MOST_SYMBOLS = 1024, /* later ones are ignored */
    SYMBOL_SET_WORDS = MOST_SYMBOLS / 64,
};

struct symbol {
    uint64_t value; /* the call or the function; 0 for a region that has none */
    uint64_t line;  /* of the innermost caller */
    uint32_t outer_lines[OUTER_CALLER_SLOTS];
    uint32_t type;      /* under which `value` has its label */
    uint32_t line_type; /* the same for `line`; 0 for a region */
};

struct symbol_set {
    uint64_t words[SYMBOL_SET_WORDS];
};

/* Whether it may stand for several places in the code: it has no caller, or no known function. */
bool symbol_is_vague(const struct symbol *symbol);

/* Such as "MPI_Irecv < stencil.c:94 < stencil.c:131". The caller frees it. */
char *symbol_name(const struct symbol *symbol, const struct labels *labels) NEVER_NULL;

static inline bool symbol_set_has(const struct symbol_set *set, uint32_t symbol)
{
    return set->words[symbol / 64] >> symbol % 64 & 1;
}

static inline void symbol_set_add(struct symbol_set *set, uint32_t symbol)
{
    set->words[symbol / 64] |= (uint64_t)1 << symbol % 64;
}

uint32_t symbol_set_count(const struct symbol_set *set);
bool symbol_set_includes(const struct symbol_set *set, const struct symbol_set *part);

#endif
