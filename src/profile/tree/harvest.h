/* The pipeline's side of a builder: making one, telling it what is being read, and taking what it
 * holds. Readers need only profile/tree/builder.h.
 */
#ifndef SHARDPROF_PROFILE_TREE_HARVEST_H
#define SHARDPROF_PROFILE_TREE_HARVEST_H

#include "base/warnings.h"
#include "profile/tree/builder.h"
#include "profile/tree/call_tree.h"
#include "profile/tree/pieces.h"

struct thread_id {
    int32_t run;
    int32_t rank;
    int32_t thread;
};

struct thread_tally {
    struct thread_id id;
    uint64_t cell_count;
};

/* The first two are those of enum derivation. */
enum rule_kind {
    RULE_INCLUSIVE = DERIVE_INCLUSIVE,
    RULE_SELF = DERIVE_SELF,
    RULE_NO_IMBALANCE, /* names no metric */
    RULE_IMBALANCE,    /* source / divisor */
};

enum {
    NO_METRIC = -1
};

struct rule {
    int32_t run;
    enum rule_kind kind;
    int32_t target;
    int32_t source;
    int32_t divisor;
};

/* All that a worker has read, in the numbers of its own tree. */
struct harvest {
    struct call_tree tree;
    struct map threads;   /* of struct thread_tally */
    struct map rules;     /* of struct rule */
    struct pieces values; /* in input order; a group is a place in `threads` */
    struct warnings warnings;
};

/* The spool is borrowed, and emptied. */
struct harvest harvest_make(struct spool *spool);
void harvest_free(struct harvest *harvest);

/* What is about to be read. */
struct origin {
    const char *path; /* borrowed */
    uint64_t order;   /* of its warnings */
    struct thread_id thread;
    bool is_repeated; /* another worker reads it too, and keeps its rows and warnings */
};

/* Rows go to the outbox, and all else to the harvest. Both are borrowed. */
struct builder *builder_create(struct harvest *harvest, struct outbox *outbox) NEVER_NULL;
void builder_begin(struct builder *builder, struct origin origin);

/* Hands over what the builder still holds, and destroys it. */
void builder_finish(struct builder *builder);

/* Translates the "node" column of every row in the outbox. */
void harvest_renumber_rows(struct outbox *outbox, const int32_t *nodes);

#endif
