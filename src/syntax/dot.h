/* A Graphviz DOT file, parsed into its statements in file order.
 *
 * Nothing is merged or inherited: a node declared twice has two statements, and each reader says
 * what that means. `a -> b -> c [x=y]` gives two edges with the same attributes, `name=value` is a
 * statement of kind DOT_GRAPH, and ports are dropped. An edge to or from a whole subgraph is
 * refused. In quoted text, \n, \l, \r and CRLF become a newline, and \t, \" and \\ what they are
 * in C.
 */
#ifndef SHARDPROF_SYNTAX_DOT_H
#define SHARDPROF_SYNTAX_DOT_H

#include "base/error.h"
#include "base/integers.h"
#include "base/string_set.h"
#include "base/vector.h"

#define LARGEST_DOT_FILE GIB

enum dot_kind {
    DOT_NODE,
    DOT_EDGE,
    DOT_GRAPH, /* attributes of the subgraph in which it stands */
    DOT_NODE_DEFAULTS,
    DOT_EDGE_DEFAULTS,
};

struct dot_statement {
    enum dot_kind kind;
    uint32_t line;
    uint32_t subgraph; /* the innermost one around it */
    uint32_t node;     /* a number in `nodes`: the node, or the edge's tail */
    uint32_t head;     /* the edge's head */
    uint32_t first_attribute;
    uint32_t attribute_count;
};

struct dot_attribute {
    const char *name;
    const char *value;
};

/* Number 0 is the graph itself. A name opened again within the same parent is the same one. */
struct dot_subgraph {
    const char *name; /* "" if it has none */
    uint32_t parent;  /* a lower number; 0 for the graph itself */
};

struct dot_graph {
    struct string_set nodes;  /* their IDs, numbered by first mention */
    struct vector statements; /* of struct dot_statement */
    struct vector attributes; /* of struct dot_attribute */
    struct vector subgraphs;  /* of struct dot_subgraph */
    struct string_set texts;
};

/* Reads a plain or gzip file that holds one graph. Free the graph whether or not this succeeds. */
MUST_CHECK bool dot_load(struct dot_graph *graph, const char *path, struct error *error);

/* The same for a text. `path` names it in messages. */
MUST_CHECK bool dot_parse(struct dot_graph *graph, const char *path, const char *text,
                          struct error *error);

void dot_free(struct dot_graph *graph);

/* The last value that the statement gives this attribute, or NULL. */
const char *dot_attribute(const struct dot_graph *graph, const struct dot_statement *statement,
                          const char *name);

/* Whether the start of a file is that of a directed graph. */
bool dot_head_is_digraph(const char *head);

#endif
