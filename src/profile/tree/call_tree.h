/* The nodes and metrics of any number of profiles, each kept once and numbered from 0 by first
 * appearance, with the nodes' attributes and edges. Values are kept elsewhere
 * (profile/tree/pieces.h).
 */
#ifndef SHARDPROF_PROFILE_TREE_CALL_TREE_H
#define SHARDPROF_PROFILE_TREE_CALL_TREE_H

#include "base/map.h"
#include "base/outbox.h"
#include "base/packing.h"
#include "base/string_set.h"
#include "profile/tree/model.h"

struct call_tree {
    struct string_set texts;
    struct map nodes;
    struct map metrics;
    struct map attributes;
    struct map edges;
};

/* For each node and metric of one tree, its number in another. */
struct renumbering {
    struct vector nodes;   /* of int32_t */
    struct vector metrics; /* of int32_t */
};

struct renumbering renumbering_make(void);
void renumbering_free(struct renumbering *renumbering);

struct call_tree call_tree_make(void);
void call_tree_free(struct call_tree *tree);

/* These copy the texts, and return the number of the node or metric, old or new. */
int32_t call_tree_add_node(struct call_tree *tree, int32_t parent, const struct node *node);
int32_t call_tree_add_metric(struct call_tree *tree, const struct metric *metric);

void call_tree_add_attribute(struct call_tree *tree, int32_t node, const char *key,
                             const char *value);
void call_tree_add_edge(struct call_tree *tree, int32_t caller, int32_t callee, const char *label);

/* Texts are never NULL, and live as long as the tree. */
int32_t call_tree_parent(const struct call_tree *tree, int32_t number);
struct node call_tree_node(const struct call_tree *tree, int32_t number);
struct metric call_tree_metric(const struct call_tree *tree, int32_t number);
bool call_tree_is_summable(const struct call_tree *tree, int32_t metric);

/* How much of a metric's name is its quantity: all but an ending such as " (inc)". */
int metric_quantity_length(const char *name);

void call_tree_pack(const struct call_tree *tree, struct vector *bytes);

/* Adds a packed tree as if its profiles had been read after this one's. So the tree's own numbers
 * stay, and uniting consecutive trees in any grouping gives the same numbers.
 */
void call_tree_absorb(struct call_tree *tree, const struct vector *bytes,
                      struct renumbering *renumbering);

/* Adds /nodes, /node_attributes, /edges and /metrics. Only metrics whose `stored_numbers`
 * entry is not negative are listed, under that number.
 */
void call_tree_post(const struct call_tree *tree, const int32_t *stored_numbers,
                    struct outbox *outbox);

#endif
