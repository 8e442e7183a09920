/* What the exports of a call tree share: the nodes that the options keep, and named columns.
 *
 * Each export also says what its format has no place for, such as units and labels, under keys that
 * other programs pass over and shardprof's readers take up.
 */
#ifndef SHARDPROF_VIEWS_EXPORT_TREE_EXPORT_H
#define SHARDPROF_VIEWS_EXPORT_TREE_EXPORT_H

#include "base/string_set.h"
#include "views/profile/formula.h"
#include "views/profile/hot_tree.h"
#include "views/profile/pivot.h"
#include "views/writers/json.h"

#define TREE_EXPORT_FLAGS "metric depth min-percent rank run where group-by derive"

enum {
    NOT_KEPT = -1
};

struct export_column {
    const struct pivot_column *source;
    struct metric_row metric; /* with the group in its name: "ranks=8: time (inc)" */
    const char *title;        /* that name, with more after it if another column has it too */
};

struct tree_export {
    struct profile profile;
    struct subset subset;
    struct hot_tree tree; /* of the measure that --min-percent refers to */
    struct pivot pivot;

    struct vector order;   /* int32_t: the kept nodes, parents first and siblings by number */
    int32_t *places;       /* of each node in `order`, or NOT_KEPT */
    struct vector columns; /* struct export_column */
    struct string_set titles;
    struct arena texts;
};

enum export_values {
    ALL_METRICS,    /* or, with --metric, that quantity and the derived ones; of the kept nodes */
    WITH_OPERANDS,  /* those, and the ones that --derive reads */
    ADDITIVE_METRIC /* the measure's self metric or, failing that, its inclusive one; of all nodes
                     */
};

typedef bool tree_writer(const struct tree_export *export, FILE *stream, struct error *error);

/* Loads what the options ask for, and gives it to `write`. */
MUST_CHECK bool export_tree(struct result *result, const struct view_options *options,
                            enum export_values values, tree_writer *write, FILE *stream,
                            struct error *error);

static inline int32_t export_node(const struct tree_export *export, size_t place)
{
    return *(const int32_t *)vector_at(&export->order, place);
}

static inline const struct export_column *export_column(const struct tree_export *export,
                                                        size_t index)
{
    return vector_at(&export->columns, index);
}

/* "ranks=8", or NULL without --group-by. */
const char *export_group_name(const struct tree_export *export, int32_t group);

/* An object with the name, unit, scope and rule of combination. */
void json_describe_metric(struct json *json, const struct metric_row *metric);

/* The members type, file, line and module, of which the last three only if they are known. */
void json_locate_node(struct json *json, const struct node_row *node);

#endif
