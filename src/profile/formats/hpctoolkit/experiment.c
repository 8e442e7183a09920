#include "profile/formats/hpctoolkit/experiment.h"

#include <stdlib.h>

#include "base/integers.h"
#include "base/text.h"
#include "base/units.h"
#include "profile/formats/metric_names.h"
#include "syntax/xml.h"

enum name_table {
    PROCEDURES,
    FILES,
    MODULES,
};

struct name_key {
    uint32_t table;
    uint32_t id;
};

struct name {
    struct name_key key;
    const char *text;
};

/* An open element. One that makes no node has the node, file and module of its parent. */
struct element {
    struct experiment_target target;
    bool has_node;
    int32_t line;
    const char *file;
    const char *module;
};

struct parser {
    struct experiment *experiment;
    struct builder *builder;
    bool takes_summaries;
    struct map names;
    struct arena texts;
    struct vector open; /* of struct element, within the tree */
    struct vector name; /* of the node or metric being made */
    const struct xml_element *opening;
    struct metric summary; /* the open <Metric>, until its formula is known */
    uint32_t summary_id;
    bool has_root;
    bool has_tree;
    struct error *error;
};

struct experiment experiment_make(void)
{
    return (struct experiment){.targets = MAP_OF(struct experiment_target, uint32_t),
                               .metrics = MAP_OF(struct experiment_metric, uint32_t)};
}

void experiment_free(struct experiment *experiment)
{
    map_free(&experiment->targets);
    map_free(&experiment->metrics);
}

void experiment_add_value(struct builder *builder, const struct experiment_target *target,
                          const struct experiment_metric *metric, double value)
{
    builder_add_value(builder, target->node, metric->metric, value);
    if (metric->is_counted_in_owner && target->owner != NO_NODE) {
        builder_add_value(builder, target->owner, metric->metric, -value);
    }
}

static bool fail_attribute(const struct parser *parser, const char *name, const char *cause)
{
    return FAIL(parser->error, "%s=\"%.40s\" %s", name, xml_attribute(parser->opening, name, ""),
                cause);
}

static bool read_id(const struct parser *parser, const char *name, uint32_t *id)
{
    uint64_t number = 0;

    if (!parse_unsigned(xml_attribute(parser->opening, name, ""), &number) || number > UINT32_MAX) {
        return fail_attribute(parser, name, "is not a valid id");
    }
    *id = (uint32_t)number;
    return true;
}

/* An id in one of the tables, or the text itself. If it is absent, `*text` stays. */
static bool look_up(struct parser *parser, const char *name, enum name_table table,
                    const char **text)
{
    const char *value = xml_attribute(parser->opening, name, NULL);
    uint64_t id = 0;

    if (value == NULL) {
        return true;
    }
    if (!parse_unsigned(value, &id) || id > UINT32_MAX) {
        *text = arena_duplicate(&parser->texts, value);
        return true;
    }

    const struct name *found = map_find(&parser->names, &(struct name_key){table, (uint32_t)id});
    if (found == NULL) {
        return fail_attribute(parser, name, "is not in the header's tables");
    }
    *text = found->text;
    return true;
}

/* The header */

static bool add_name(struct parser *parser, enum name_table table)
{
    struct name_key key = {.table = table};

    if (!read_id(parser, "i", &key.id)) {
        return false;
    }

    struct name *name = map_enter(&parser->names, &key, NULL);
    name->text = arena_duplicate(&parser->texts, xml_attribute(parser->opening, "n", ""));
    return true;
}

/* A sum over threads gets the name of what was summed, so that databases of both kinds merge. */
static struct metric describe_metric(struct parser *parser)
{
    static const char *const RENAMES[][2] = {
        {"CPUTIME (usec) (I)", "time (inc)"},
        {"CPUTIME (usec) (E)", "time"},
        {"CPUTIME (sec) (I)", "time (inc)"},
        {"CPUTIME (sec) (E)", "time"},
    };
    char *name = arena_duplicate(&parser->texts, xml_attribute(parser->opening, "n", ""));
    char *sum = strstr(name, ":Sum (");
    const char *scope = xml_attribute(parser->opening, "t", "");

    if (sum != NULL) {
        const char *rest = sum + strlen(":Sum");
        memmove(sum, rest, strlen(rest) + 1);
    }

    struct metric metric = metric_from_name(name);
    for (size_t i = 0; i < COUNT_OF(RENAMES); i++) {
        metric.name = strcmp(name, RENAMES[i][0]) == 0 ? RENAMES[i][1] : metric.name;
    }
    if (!parser->takes_summaries || sum != NULL) {
        metric.combine = COMBINE_SUM;
    }
    if (strcmp(scope, "inclusive") == 0) {
        metric.scope = SCOPE_INCLUSIVE;
    } else if (strcmp(scope, "exclusive") != 0 && metric.scope != SCOPE_INCLUSIVE) {
        metric.scope = text_ends_with(name, "(E)") ? SCOPE_EXCLUSIVE : SCOPE_NONE;
    }
    return metric;
}

static bool add_metric(struct parser *parser, uint32_t id, const struct metric *metric)
{
    bool is_new = false;
    struct experiment_metric *added = map_enter(&parser->experiment->metrics, &id, &is_new);
    bool is_sum = metric->combine == COMBINE_SUM;

    added->metric = builder_metric(parser->builder, metric);
    added->is_counted_in_owner = is_sum && metric->scope == SCOPE_EXCLUSIVE;
    if (is_sum && metric->scope == SCOPE_INCLUSIVE) {
        builder_derive(parser->builder, DERIVE_SELF, added->metric);
    }
    return is_new || FAIL(parser->error, "two metrics have the id %u", id);
}

static bool open_column(struct parser *parser)
{
    struct metric metric = describe_metric(parser);
    uint32_t column = 0;

    return parser->takes_summaries ||
           (read_id(parser, xml_attribute(parser->opening, "db-id", NULL) != NULL ? "db-id" : "i",
                    &column) &&
            add_metric(parser, column, &metric));
}

static bool open_summary(struct parser *parser)
{
    if (parser->takes_summaries) {
        parser->summary = describe_metric(parser);
    }
    return read_id(parser, "i", &parser->summary_id);
}

/* For a mean or a deviation, what is stored is only an operand of the viewer's formula. */
static void check_formula(struct parser *parser)
{
    const char *formula = xml_attribute(parser->opening, "frm", "");
    uint64_t id = 0;
    bool is_stored =
        *formula == '$' && parse_unsigned(formula + 1, &id) && id == parser->summary_id;

    if (parser->summary.name != NULL && !is_stored &&
        strcmp(xml_attribute(parser->opening, "t", "finalize"), "finalize") == 0) {
        builder_warn(parser->builder, "formula_metric",
                     "a summary that hpcviewer computes by a formula is left out",
                     xml_line(parser->opening));
        parser->summary.name = NULL;
    }
}

static bool open_in_header(struct parser *parser, const char *tag)
{
    static const char *const TABLES[] = {
        [PROCEDURES] = "Procedure", [FILES] = "File", [MODULES] = "LoadModule"};

    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        if (strcmp(tag, TABLES[i]) == 0) {
            return add_name(parser, (enum name_table)i);
        }
    }
    if (strcmp(tag, "MetricDB") == 0) {
        return open_column(parser);
    }
    if (strcmp(tag, "Metric") == 0) {
        return open_summary(parser);
    }

    if (strcmp(tag, "MetricFormula") == 0) {
        check_formula(parser);
    } else if (strcmp(tag, "Header") == 0) {
        builder_add_metadata(parser->builder, "title", xml_attribute(parser->opening, "n", ""));
    } else if (strcmp(tag, "SecCallPathProfileData") == 0) {
        struct element top = {.target = {.node = NO_NODE, .owner = NO_NODE}, .file = ""};
        vector_append(&parser->open, &top, 1);
        parser->has_tree = true;
    }
    return true;
}

/* The tree */

static bool add_summary_value(struct parser *parser, const struct element *element)
{
    const char *text = xml_attribute(parser->opening, "v", "");
    char *end = NULL;
    double value = strtod(text, &end);
    uint32_t id = 0;

    if (!read_id(parser, "n", &id)) {
        return false;
    }
    if (end == text || *end != '\0') {
        return fail_attribute(parser, "v", "is not a number");
    }

    const struct experiment_metric *metric = map_find(&parser->experiment->metrics, &id);
    if (metric != NULL && element->has_node) {
        experiment_add_value(parser->builder, &element->target, metric, value);
    }
    return true;
}

static bool add_target(struct parser *parser, struct experiment_target target)
{
    struct experiment *experiment = parser->experiment;
    bool is_new = false;

    if (!read_id(parser, "i", &target.id)) {
        return false;
    }
    *(struct experiment_target *)map_enter(&experiment->targets, &target.id, &is_new) = target;
    experiment->last_id = (uint32_t)larger(experiment->last_id, target.id);
    return is_new || fail_attribute(parser, "i", "is the id of an earlier element too");
}

/* Leaves the node's name in the parser, and its type NULL if the element makes no node. */
static bool describe_node(struct parser *parser, const char *tag, const struct element *parent,
                          struct node *node)
{
    bool is_frame = strcmp(tag, "PF") == 0;

    parser->name.count = 0;
    if (is_frame || strcmp(tag, "Pr") == 0) {
        node->label = "";
        if (!look_up(parser, "n", PROCEDURES, &node->label)) {
            return false;
        }
        if (parent->line != 0) {
            text_printf(&parser->name, "%d:", parent->line);
        }
        text_append(&parser->name, node->label);
        node->type = is_frame || *node->label != '\0' ? "function" : NULL;
    } else if (strcmp(tag, "L") == 0) {
        text_printf(&parser->name, "Loop@%s:%d", basename(node->file), node->line);
        node->type = "loop";
    } else if (strcmp(tag, "S") == 0) {
        text_printf(&parser->name, "%s:%d", basename(node->file), node->line);
        node->type = "statement";
    }
    node->name = text_string(&parser->name);
    return true;
}

static bool open_in_tree(struct parser *parser, const char *tag)
{
    const struct element parent = *(const struct element *)vector_last(&parser->open);
    struct element *element = vector_push(&parser->open);
    const char *lines = xml_attribute(parser->opening, "l", "0");
    uint64_t line = 0;

    *element = (struct element){
        .target = {.node = parent.target.node, .owner = NO_NODE},
        .file = parent.file,
        .module = parent.module,
    };
    if (strcmp(tag, "M") == 0) {
        return !parser->takes_summaries || add_summary_value(parser, &parent);
    }

    if (!scan_unsigned(&lines, &line) || line > INT32_MAX) {
        return fail_attribute(parser, "l", "is not a line");
    }
    element->line = (int32_t)line;
    if (!look_up(parser, "f", FILES, &element->file) ||
        !look_up(parser, "lm", MODULES, &element->module)) {
        return false;
    }

    struct node node = {.file = element->file, .module = element->module, .line = element->line};
    if (!describe_node(parser, tag, &parent, &node)) {
        return false;
    }
    if (node.type == NULL) {
        return true;
    }

    element->has_node = true;
    element->target.node = builder_node(parser->builder, parent.target.node, &node);
    if (parent.has_node && strcmp(tag, "S") == 0) {
        element->target.owner = parent.target.node;
    }
    return parser->takes_summaries || add_target(parser, element->target);
}

/* Parsing */

static bool on_open(void *context, const struct xml_element *element)
{
    struct parser *parser = context;

    if (!parser->has_root && strcmp(element->tag, "HPCToolkitExperiment") != 0) {
        parser->experiment->is_foreign = true;
        return FAIL(parser->error, "expected <HPCToolkitExperiment>, found <%.40s>", element->tag);
    }
    parser->has_root = true;
    parser->opening = element;
    return parser->open.count > 0 ? open_in_tree(parser, element->tag)
                                  : open_in_header(parser, element->tag);
}

static bool on_close(void *context, const char *tag)
{
    struct parser *parser = context;
    bool ok = true;

    if (parser->open.count > 0) {
        parser->open.count--;
    } else if (parser->summary.name != NULL && strcmp(tag, "Metric") == 0) {
        ok = add_metric(parser, parser->summary_id, &parser->summary);
        parser->summary.name = NULL;
    }
    return ok;
}

bool experiment_read(struct experiment *experiment, const char *path, bool takes_summaries,
                     struct builder *builder, struct error *error)
{
    struct parser parser = {.experiment = experiment,
                            .builder = builder,
                            .takes_summaries = takes_summaries,
                            .names = MAP_OF(struct name, struct name_key),
                            .open = VECTOR_OF(struct element),
                            .name = VECTOR_OF(char),
                            .error = error};
    bool ok = xml_read(path, (struct xml_visitor){on_open, on_close, &parser, NULL}, error);

    map_free(&parser.names);
    arena_free(&parser.texts);
    vector_free(&parser.open);
    vector_free(&parser.name);
    if (ok && !parser.has_tree) {
        return FAIL(error, "%s: holds no call-path profile (SecCallPathProfileData)", path);
    }
    return ok;
}
