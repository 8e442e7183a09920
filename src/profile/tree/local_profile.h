/* All that one worker has read, before the workers' trees are united. A builder fills it. */
#ifndef SHARDPROF_PROFILE_TREE_LOCAL_PROFILE_H
#define SHARDPROF_PROFILE_TREE_LOCAL_PROFILE_H

#include "base/outbox.h"
#include "base/warnings.h"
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
    RULE_SUMMARY,      /* rank 0 stands for `rank_count` ranks */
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
    int32_t rank_count;
};

/* Nodes and metrics have the numbers of its own tree. */
struct local_profile {
    struct call_tree tree;
    struct map threads;   /* of struct thread_tally */
    struct map rules;     /* of struct rule */
    struct pieces values; /* in input order; a group is a place in `threads` */
    struct warnings warnings;
};

/* The spool is borrowed, and emptied. */
struct local_profile local_profile_make(struct spool *spool);
void local_profile_free(struct local_profile *local);

/* Translates the "node" column of every row in the outbox. */
void local_profile_renumber_rows(struct outbox *outbox, const int32_t *nodes);

#endif
