#include "views/profile/spanning.h"

#include <math.h>

#include "base/heap.h"
#include "base/memory.h"

#define NO_EDGE SIZE_MAX

/* A way to add a node to the tree. Of two, the heap gives the earlier stage, then the costlier. */
struct candidate {
    struct heap_key key;
    int32_t node;
    int32_t parent;
};

enum stage {
    STAGE_UNCALLED,
    STAGE_CALLED,
    STAGE_CYCLE,
};

static void add_candidate(struct vector *candidates, enum stage stage, double cost, int32_t node,
                          int32_t parent)
{
    /* The bits of a float that is not negative rise with it. */
    float size = fabsf((float)cost);
    uint32_t bits = 0;

    memcpy(&bits, &size, sizeof bits);
    heap_push(candidates, &(struct candidate){{(uint64_t)stage << 32 | (UINT32_MAX - bits),
                                               (uint64_t)node << 32 | (uint32_t)parent},
                                              node,
                                              parent});
}

/* gprof2dot begins an edge's label with its share. Other calls cost at most what both ends do. */
static double cost_of_call(const struct edge_row *edge, const double *costs, double total)
{
    char *end = NULL;
    double percent = strtod(edge->label, &end);

    if (end != edge->label && *end == '%') {
        return total * percent / 100;
    }
    return fmin(costs[edge->caller], costs[edge->callee]);
}

void span_graph(const struct profile *profile, const double *costs, double total, int32_t *parents,
                int32_t *order)
{
    const struct edge_row *edges = profile->edges.rows.items;
    size_t node_count = profile_node_count(profile);
    size_t edge_count = profile->edges.rows.count;
    size_t *first_calls = allocate(node_count, sizeof *first_calls);
    size_t *next_calls = allocate(edge_count, sizeof *next_calls);
    bool *is_called = allocate(node_count, sizeof *is_called);
    bool *is_placed = allocate(node_count, sizeof *is_placed);
    struct vector candidates = VECTOR_OF(struct candidate);

    for (size_t i = 0; i < node_count; i++) {
        first_calls[i] = NO_EDGE;
    }
    for (size_t i = 0; i < edge_count; i++) {
        next_calls[i] = first_calls[edges[i].caller];
        first_calls[edges[i].caller] = i;
        is_called[edges[i].callee] |= edges[i].caller != edges[i].callee;
    }
    for (size_t i = 0; i < node_count; i++) {
        add_candidate(&candidates, is_called[i] ? STAGE_CYCLE : STAGE_UNCALLED, costs[i],
                      (int32_t)i, NO_NODE);
    }

    while (candidates.count > 0) {
        struct candidate best = *(struct candidate *)candidates.items;

        heap_pop(&candidates);
        if (is_placed[best.node]) {
            continue;
        }
        is_placed[best.node] = true;
        parents[best.node] = best.parent;
        *order++ = best.node;
        for (size_t i = first_calls[best.node]; i != NO_EDGE; i = next_calls[i]) {
            add_candidate(&candidates, STAGE_CALLED, cost_of_call(&edges[i], costs, total),
                          edges[i].callee, best.node);
        }
    }

    vector_free(&candidates);
    free(is_placed);
    free(is_called);
    free(next_calls);
    free(first_calls);
}
