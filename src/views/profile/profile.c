#include "views/profile/profile.h"

#include <stdlib.h>

#include "views/writers/symbols.h"

bool profile_fail_damaged(const struct profile *profile, const struct table_spec *spec,
                          struct error *error)
{
    return FAIL(error, "%s: the table %s is damaged: it names a run, node or metric out of place",
                result_path(profile->result), spec->name);
}

static bool check_numbers(const struct profile *profile, struct error *error)
{
    const struct table *numbered[] = {&profile->runs, &profile->nodes, &profile->metrics};

    for (size_t i = 0; i < COUNT_OF(numbered); i++) {
        const struct table *table = numbered[i];
        for (size_t row = 0; row < table->rows.count; row++) {
            if (column_number(table->spec->columns, vector_at(&table->rows, row)) != (double)row) {
                return profile_fail_damaged(profile, table->spec, error);
            }
        }
    }
    return true;
}

static bool check_links(const struct profile *profile, struct error *error)
{
    for (size_t i = 0; i < profile_node_count(profile); i++) {
        const struct node_row *node = vector_at(&profile->nodes.rows, i);
        if (node->parent < NO_NODE || node->parent >= node->node) {
            return profile_fail_damaged(profile, &nodes_table, error);
        }
    }
    for (size_t i = 0; i < profile->edges.rows.count; i++) {
        const struct edge_row *edge = vector_at(&profile->edges.rows, i);
        if (!table_has_row(&profile->nodes, edge->caller) ||
            !table_has_row(&profile->nodes, edge->callee)) {
            return profile_fail_damaged(profile, &edges_table, error);
        }
    }
    return true;
}

bool profile_load(struct profile *profile, struct result *result, struct error *error)
{
    *profile = (struct profile){
        .result = result,
        .runs = table_make(&runs_table),
        .nodes = table_make(&nodes_table),
        .metrics = table_make(&metrics_table),
        .edges = table_make(&edges_table),
        .merge_by = result_text(result, ATTRIBUTE_MERGE_BY),
        .formulas = VECTOR_OF(struct formula),
    };
    if (result_kind(result) != RESULT_PROFILE) {
        return FAIL_USAGE(error, "%s: holds a trace, not a profile", result_path(result));
    }

    bool ok = result_read(result, NO_RANK, &profile->runs, error) &&
              result_read(result, NO_RANK, &profile->nodes, error) &&
              result_read(result, NO_RANK, &profile->metrics, error) &&
              result_read(result, NO_RANK, &profile->edges, error) &&
              check_numbers(profile, error) && check_links(profile, error);
    if (ok) {
        profile->metric_index =
            metric_index_make(&profile->metrics, &profile->runs, &profile->nodes);
    }
    return ok;
}

void profile_free(struct profile *profile)
{
    table_free(&profile->runs);
    table_free(&profile->nodes);
    table_free(&profile->metrics);
    table_free(&profile->edges);
    free(profile->metric_index);
    vector_free(&profile->formulas);
    arena_free(&profile->texts);
}

void profile_demangle(struct profile *profile)
{
    struct node_row *nodes = profile->nodes.rows.items;

    for (size_t i = 0; i < profile_node_count(profile); i++) {
        nodes[i].label = human_symbol(&profile->texts, nodes[i].label);
    }
}

bool profile_has_format(const struct profile *profile, const char *format)
{
    return runs_have_format(&profile->runs, format);
}

bool profile_is_graph(const struct profile *profile)
{
    const struct node_row *nodes = profile->nodes.rows.items;

    for (size_t i = 0; i < profile_node_count(profile); i++) {
        if (nodes[i].parent != NO_NODE) {
            return false;
        }
    }
    return profile->edges.rows.count > 0;
}
