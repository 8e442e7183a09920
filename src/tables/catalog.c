#include "tables/catalog.h"

#include "base/memory.h"
#include "base/text.h"
#include "tables/code_tables.h"
#include "tables/common_tables.h"
#include "tables/cube_tables.h"
#include "tables/gpu_tables.h"
#include "tables/htgs_tables.h"
#include "tables/perun_tables.h"
#include "tables/phase_tables.h"
#include "tables/profile_tables.h"
#include "tables/swift_tables.h"
#include "tables/trace_tables.h"

#define RANK_PREFIX "ranks/"

static const struct {
    enum result_kind kind;
    const struct table_spec *const *specs;
} families[] = {
    {RESULT_TRACE, trace_tables},      {RESULT_TRACE, phase_tables},
    {RESULT_TRACE, code_tables},       {RESULT_TRACE, gpu_tables},
    {RESULT_TRACE, trace_rank_tables}, {RESULT_TRACE, common_tables},
    {RESULT_PROFILE, profile_tables},  {RESULT_PROFILE, swift_tables},
    {RESULT_PROFILE, htgs_tables},     {RESULT_PROFILE, perun_tables},
    {RESULT_PROFILE, cube_tables},     {RESULT_PROFILE, common_tables},
};

const char *catalog_kind_name(enum result_kind kind)
{
    return kind == RESULT_TRACE ? "trace" : "profile";
}

void catalog_list(enum result_kind kind, struct vector *specs)
{
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        for (const struct table_spec *const *spec = families[i].specs; *spec != NULL; spec++) {
            if (families[i].kind == kind) {
                vector_append(specs, spec, 1);
            }
        }
    }
}

static const char *prefix_of(const struct table_spec *spec)
{
    return spec->is_per_rank ? RANK_PREFIX : "";
}

char *catalog_names(enum result_kind kind)
{
    struct vector list = VECTOR_OF(const struct table_spec *);
    struct vector text = VECTOR_OF(char);

    catalog_list(kind, &list);
    const struct table_spec *const *specs = list.items;
    for (size_t i = 0; i < list.count; i++) {
        text_printf(&text, "%s%s%s", i > 0 ? " " : "", prefix_of(specs[i]), specs[i]->name);
    }

    char *names = duplicate_text(text_string(&text));
    vector_free(&text);
    vector_free(&list);
    return names;
}

/* These lists describe files that exist, so no table is ever added to them. */
#define FIRST_COMMON_NAMES                                                      \
    "metadata warnings provenance/command provenance/inputs provenance/ranges " \
    "provenance/workers provenance/phases"

const char *catalog_first_names(enum result_kind kind)
{
    if (kind == RESULT_TRACE) {
        return "windows threads states functions calls messages efficiency late_ranks sites "
               "ranks/regions ranks/functions ranks/calls ranks/counters ranks/timeline "
               "ranks/bursts ranks/waits ranks/records/states ranks/records/events "
               "ranks/records/messages " FIRST_COMMON_NAMES;
    }
    return "runs threads nodes node_attributes edges metrics ranks/values statistics ensemble "
           "jobs merged tasks task_threads task_graphs task_junctions task_edges resource_types "
           "properties aggregates samples snapshots models stats perun_keys " FIRST_COMMON_NAMES;
}

bool catalog_names_include(const char *names, const struct table_spec *spec)
{
    char *list = format_text(" %s ", names);
    char *name = format_text(" %s%s ", prefix_of(spec), spec->name);
    bool is_included = strstr(list, name) != NULL;

    free(name);
    free(list);
    return is_included;
}

const struct table_spec *catalog_find(enum result_kind kind, const char *name)
{
    struct vector list = VECTOR_OF(const struct table_spec *);
    const struct table_spec *found = NULL;

    name += name[0] == '/';
    bool wants_ranks = text_starts_with(name, RANK_PREFIX);
    name += wants_ranks ? strlen(RANK_PREFIX) : 0;

    catalog_list(kind, &list);
    const struct table_spec *const *specs = list.items;
    for (size_t i = 0; i < list.count; i++) {
        bool is_better = specs[i]->is_per_rank ? found == NULL : !wants_ranks;
        if (is_better && strcmp(specs[i]->name, name) == 0) {
            found = specs[i];
        }
    }
    vector_free(&list);
    return found;
}
