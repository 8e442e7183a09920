/* What a reader fills: nodes, metrics and values, and what else its files say.
 *
 * A worker has one builder for all that it reads. Node and metric numbers are the builder's own,
 * and hold for its whole life, so a reader may cache them from file to file; the pipeline
 * translates them. Every text is copied. Nothing here fails, and a reader that fails half way
 * undoes nothing: the pipeline discards the builder.
 *
 *     int32_t time = builder_metric(builder, &(struct metric){"time", "s", SCOPE_EXCLUSIVE});
 *     int32_t root = builder_node(builder, NO_NODE, &(struct node){.name = "main"});
 *     builder_select_thread(builder, rank, thread);
 *     builder_add_value(builder, root, time, 1.5);
 *     builder_derive(builder, DERIVE_INCLUSIVE, time);
 *
 * The result must not depend on the number of workers. It does not, as long as what a reader adds
 * for a unit does not depend on which units the same worker read before it.
 */
#ifndef SHARDPROF_PROFILE_TREE_BUILDER_H
#define SHARDPROF_PROFILE_TREE_BUILDER_H

#include "profile/tree/local_profile.h"

struct builder;

/* The tree */

/* The child of `parent` (NO_NODE for a root) that fits this description, made if it is new. */
int32_t builder_node(struct builder *builder, int32_t parent, const struct node *node);
int32_t builder_parent(const struct builder *builder, int32_t node);

/* A row of /node_attributes. Equal rows are kept once. */
void builder_add_attribute(struct builder *builder, int32_t node, const char *key,
                           const char *value);

/* A row of /edges, kept once for a pair. A graph lists all its edges, also those that parents
 * imply. `label` may be NULL.
 */
void builder_add_edge(struct builder *builder, int32_t caller, int32_t callee, const char *label);

/* Values */

/* The metric that fits this description, made if it is new. --select-metric is applied later. */
int32_t builder_metric(struct builder *builder, const struct metric *metric);

/* Says that the run has this thread, even if it gets no value, and makes it the one that values go
 * to. Neither number may be negative. Until the first call, values go to the unit's own rank and
 * thread. Threads may be selected in any order, and any number of times.
 */
void builder_select_thread(struct builder *builder, int32_t rank, int32_t thread);

/* Adds to the selected thread's value, in any order. NaN adds only a row of /nans, and
 * infinity is dropped with a warning. Zero adds nothing to a sum, but is a reading of any other
 * metric. --divide-by is applied later.
 */
void builder_add_value(struct builder *builder, int32_t node, int32_t metric, double value);

/* Rules for the whole run. Any unit may state them, any number of times. */

/* Has the pipeline compute a further metric from each thread's complete values of `source`, and
 * returns it. It is marked derived, and named "QUANTITY (inc)" or "QUANTITY (self)", where QUANTITY
 * is the source's name without " (inc)", " (I)" or " (E)".
 */
int32_t builder_derive(struct builder *builder, enum derivation derivation, int32_t source);

/* The same into a metric of the reader's own making, to which it adds no values itself. */
void builder_derive_into(struct builder *builder, enum derivation derivation, int32_t source,
                         int32_t target);

/* The run's ranks do not share one job (Swift), or are summarised already: imbalance is NaN. */
void builder_deny_imbalance(struct builder *builder);

/* But for `metric`, rank_imbalance is the node's value of `max` over its value of `mean`. */
void builder_take_imbalance(struct builder *builder, int32_t metric, int32_t max, int32_t mean);

/* The run's one thread holds the values of `count` ranks, combined already. */
void builder_summarise_ranks(struct builder *builder, int32_t count);

/* Other tables. Their rows come out in input order. */

/* A row of /metadata. Add a run's facts in one unit only: see `is_first` in struct reading. */
void builder_add_metadata(struct builder *builder, const char *key, const char *value);

/* A row of a root table of the format's own, which tables/catalog.c must list. An int32_t column
 * named "run" is filled in. One named "node" holds the builder's number or NO_NODE, and is
 * translated.
 */
void builder_add_row(struct builder *builder, const struct table_spec *spec, const void *row);

/* Counts something dropped, repaired or guessed, in the unit's file. `line` is 0 if unknown.
 * Warnings with equal kind and message are one (base/warnings.h).
 */
void builder_warn(struct builder *builder, const char *kind, const char *message, uint64_t line);

/* The same for `count` things at a place other than the unit's file. */
void builder_warn_at(struct builder *builder, const char *kind, const char *message,
                     const char *place, uint64_t count);

/* The pipeline's side, which readers do not need. */

/* What is about to be read. */
struct origin {
    const char *path; /* borrowed */
    uint64_t order;   /* of its warnings */
    struct thread_id thread;
    bool is_repeated; /* another worker reads it too, and keeps its rows and warnings */
};

/* Rows go to the outbox, and all else to the local profile. Both are borrowed. */
struct builder *builder_create(struct local_profile *local, struct outbox *outbox) NEVER_NULL;
void builder_begin(struct builder *builder, struct origin origin);

/* Hands over what the builder still holds, and destroys it. */
void builder_finish(struct builder *builder);

#endif
