/* Paths of names, by which the nodes of different results meet. They are numbered from 0 as they
 * come, so parents come first.
 */
#ifndef SHARDPROF_VIEWS_LABEL_TREE_H
#define SHARDPROF_VIEWS_LABEL_TREE_H

#include "base/map.h"
#include "base/string_set.h"

enum {
    NO_ITEM = -1
};

struct label_tree {
    struct map items;
    struct string_set names;
};

struct label_tree label_tree_make(void);
void label_tree_free(struct label_tree *tree);

/* The item of that name below `parent`, which may be NO_ITEM, made if it is new. */
int32_t label_tree_enter(struct label_tree *tree, int32_t parent, const char *name);

static inline size_t label_tree_count(const struct label_tree *tree)
{
    return tree->items.entries.count;
}

int32_t label_tree_parent(const struct label_tree *tree, int32_t item);
int32_t label_tree_root(const struct label_tree *tree, int32_t item);
const char *label_tree_name(const struct label_tree *tree, int32_t item);

/* Replaces `path`, a VECTOR_OF(char), by the last `most` names down to the item, without its root,
 * and returns it. "..." stands for those left out.
 */
const char *label_tree_path(const struct label_tree *tree, int32_t item, const char *separator,
                            size_t most, struct vector *path);

/* The same for people, with " > " between names that are demangled. */
const char *label_tree_caption(const struct label_tree *tree, int32_t item, size_t most,
                               struct vector *path);

#endif
