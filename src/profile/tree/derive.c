#include "profile/tree/derive.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"

/* A difference this much smaller than its terms is the rounding of their decimal digits. */
#define ROUNDING (16 * DBL_EPSILON)

struct visit {
    int32_t node;
    double own;   /* the source's value */
    double below; /* what its children hand up */
};

struct deriver deriver_make(const int32_t *parents, size_t node_count, size_t metric_count)
{
    return (struct deriver){
        .parents = parents,
        .places = allocate(node_count, sizeof(uint32_t)),
        .visits = VECTOR_OF(struct visit),
        .first_cells = allocate(metric_count, sizeof(uint32_t)),
        .next_cells = VECTOR_OF(uint32_t),
    };
}

void deriver_free(struct deriver *deriver)
{
    free(deriver->places);
    vector_free(&deriver->visits);
    free(deriver->first_cells);
    vector_free(&deriver->next_cells);
}

static struct visit *visit_of(const struct deriver *deriver, int32_t node)
{
    return vector_at(&deriver->visits, deriver->places[node] - 1);
}

/* Lists the node and those of its ancestors that are not listed yet, from the top down. */
static void reach(struct deriver *deriver, int32_t node)
{
    size_t missing = 0;

    for (int32_t at = node; at != NO_NODE && deriver->places[at] == 0; at = deriver->parents[at]) {
        missing++;
    }
    vector_extend(&deriver->visits, missing);
    for (size_t i = 0; i < missing; i++) {
        deriver->places[node] = (uint32_t)(deriver->visits.count - i);
        *visit_of(deriver, node) = (struct visit){.node = node};
        node = deriver->parents[node];
    }
}

/* A node without an inclusive value was not measured: it has no self value, and its children count
 * against the nearest ancestor that was.
 */
static double self_value(const struct visit *visit)
{
    double self = visit->own - visit->below;

    return visit->own == 0 || fabs(self) <= ROUNDING * fabs(visit->own) ? 0 : self;
}

static void apply_rule(struct deriver *deriver, const struct rule *rule, struct vector *cells)
{
    const uint32_t *next_cells = deriver->next_cells.items;
    bool is_inclusive = rule->kind == RULE_INCLUSIVE;

    for (uint32_t at = deriver->first_cells[rule->source]; at != 0; at = next_cells[at - 1]) {
        const struct cell *cell = vector_at(cells, at - 1);
        if (cell->value != 0) {
            reach(deriver, cell->key.node);
            visit_of(deriver, cell->key.node)->own = cell->value;
        }
    }

    struct cell *derived = vector_extend(cells, deriver->visits.count);
    for (size_t i = deriver->visits.count; i-- > 0;) {
        const struct visit *visit = vector_at(&deriver->visits, i);
        int32_t parent = deriver->parents[visit->node];
        double total = is_inclusive || visit->own == 0 ? visit->own + visit->below : visit->own;

        derived[i] =
            (struct cell){{visit->node, rule->target}, is_inclusive ? total : self_value(visit)};
        if (parent != NO_NODE) {
            visit_of(deriver, parent)->below += total;
        }
        deriver->places[visit->node] = 0;
    }
    deriver->visits.count = 0;
}

static uint32_t *list_of(const struct deriver *deriver, const struct vector *cells, size_t index)
{
    return &deriver->first_cells[((const struct cell *)vector_at(cells, index))->key.metric];
}

void derive(struct deriver *deriver, const struct rule *rules, size_t rule_count,
            struct vector *cells)
{
    size_t count = rule_count > 0 ? cells->count : 0;

    deriver->next_cells.count = 0;
    uint32_t *next_cells = vector_extend(&deriver->next_cells, count);
    for (size_t i = count; i-- > 0;) {
        next_cells[i] = *list_of(deriver, cells, i);
        *list_of(deriver, cells, i) = (uint32_t)i + 1;
    }

    for (size_t i = 0; i < rule_count; i++) {
        if (rules[i].kind == RULE_INCLUSIVE || rules[i].kind == RULE_SELF) {
            apply_rule(deriver, &rules[i], cells);
        }
    }
    for (size_t i = 0; i < count; i++) {
        *list_of(deriver, cells, i) = 0;
    }
}
