#include "views/formats/htgs/routes.h"

#include "base/memory.h"

enum {
    MOST_PAIRS = 64
};

struct vertex_edges {
    size_t inputs;
    size_t outputs;
    size_t first_output; /* an edge + 1, or 0 */
    bool adjoins_connector;
};

static bool is_connector(const struct task_graph *graph, size_t vertex)
{
    return vertex >= graph->task_count &&
           strcmp(graph->junctions[vertex - graph->task_count].kind, "connector") == 0;
}

/* `next_outputs` chains the edges that leave one vertex, in the manner of `first_output`. */
static void index_edges(const struct task_graph *graph, struct vertex_edges *vertices,
                        size_t *next_outputs)
{
    for (size_t i = graph->edge_count; i-- > 0;) {
        const struct task_edge_row *edge = &graph->edges[i];
        struct vertex_edges *source = &vertices[edge->source];
        struct vertex_edges *target = &vertices[edge->target];

        next_outputs[i] = source->first_output;
        source->first_output = i + 1;
        source->outputs++;
        target->inputs++;
        source->adjoins_connector |= is_connector(graph, (size_t)edge->target);
        target->adjoins_connector |= is_connector(graph, (size_t)edge->source);
    }
}

void htgs_route_edges(const struct task_graph *graph, struct vector *edges, bool *is_passed)
{
    size_t vertex_count = graph->task_count + graph->junction_count;
    struct vertex_edges *vertices = allocate(vertex_count, sizeof *vertices);
    size_t *next_outputs = allocate(graph->edge_count, sizeof *next_outputs);

    index_edges(graph, vertices, next_outputs);
    for (size_t i = 0; i < vertex_count; i++) {
        size_t pairs = vertices[i].inputs * vertices[i].outputs;
        is_passed[i] = is_connector(graph, i) && pairs > 0 && pairs <= MOST_PAIRS &&
                       !vertices[i].adjoins_connector;
    }

    for (size_t i = 0; i < graph->edge_count; i++) {
        const struct task_edge_row *edge = &graph->edges[i];
        size_t next = is_passed[edge->target] ? vertices[edge->target].first_output : 0;

        if (!is_passed[edge->source] && !is_passed[edge->target]) {
            vector_append(edges, edge, 1);
        }
        for (; next != 0; next = next_outputs[next - 1]) {
            struct task_edge_row route = graph->edges[next - 1];
            route.source = edge->source;
            route.label = edge->label[0] != '\0' ? edge->label : route.label;
            vector_append(edges, &route, 1);
        }
    }
    free(vertices);
    free(next_outputs);
}
