/* Caliper's native stream, .cali. A node is defined before its use, so a file is read whole. */
#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"
#include "profile/formats/caliper/metric.h"
#include "profile/formats/caliper/nodes.h"
#include "profile/formats/registry.h"
#include "profile/formats/unit_lines.h"
#include "syntax/decimal.h"

struct immediate {
    struct cali_attribute *attribute;
    struct cali_value data;
};

/* What a worker keeps from file to file is only memory. */
struct cali {
    struct cali_nodes nodes;
    struct cali_record record;
    struct vector references; /* of struct cali_node *: the record's */
    struct vector immediates; /* the record's, but of the hidden ones only weights */
    struct vector chain;      /* of struct cali_node * */

    struct builder *builder;
    struct unit_lines lines;
    struct caliper_profile profile;
};

/* What a record says beside its metrics. */
struct context {
    struct cali_node *stack;
    const char *facts[FACT_COUNT];
};

static void *create_state(void)
{
    struct cali *cali = allocate(1, sizeof *cali);

    cali->nodes = cali_nodes_make();
    cali->record.values = VECTOR_OF(struct cali_value);
    cali->references = VECTOR_OF(struct cali_node *);
    cali->immediates = VECTOR_OF(struct immediate);
    cali->chain = VECTOR_OF(struct cali_node *);
    return cali;
}

static void destroy_state(void *state)
{
    struct cali *cali = state;

    cali_nodes_free(&cali->nodes);
    vector_free(&cali->record.values);
    vector_free(&cali->references);
    vector_free(&cali->immediates);
    vector_free(&cali->chain);
    free(cali);
}

static bool is_text(const char *text, const char *wanted)
{
    return text != NULL && strcmp(text, wanted) == 0;
}

static struct cali_node *find_node(const struct cali *cali, enum cali_key key, size_t index,
                                   struct error *error)
{
    const char *text = cali_value_of(&cali->record, key, index).text;
    uint64_t id = 0;
    struct cali_node *node = parse_unsigned(text, &id) ? cali_nodes_find(&cali->nodes, id) : NULL;

    if (node == NULL) {
        unit_lines_fail(&cali->lines, error, "no earlier line defines the node '%.40s'", text);
    }
    return node;
}

static struct cali_attribute *find_attribute(const struct cali *cali, size_t index,
                                             struct error *error)
{
    const struct cali_node *node = find_node(cali, CALI_ATTR, index, error);

    if (node != NULL && node->declared == NULL) {
        unit_lines_fail(&cali->lines, error, "the node %s is used as an attribute, but is none",
                        cali_value_of(&cali->record, CALI_ATTR, index).text);
    }
    return node != NULL ? node->declared : NULL;
}

static bool read_node(struct cali *cali, struct error *error)
{
    const struct cali_record *record = &cali->record;
    const struct cali_field *fields = record->fields;
    struct cali_node *parent = NULL;
    uint64_t id = 0;

    if (fields[CALI_ID].count != 1 || fields[CALI_ATTR].count != 1 ||
        fields[CALI_DATA].count != 1 || fields[CALI_PARENT].count > 1 ||
        !parse_unsigned(cali_value_of(record, CALI_ID, 0).text, &id)) {
        return unit_lines_fail(&cali->lines, error, "a node must have one id, attr and data");
    }
    if (fields[CALI_PARENT].count > 0) {
        parent = find_node(cali, CALI_PARENT, 0, error);
        if (parent == NULL) {
            return false;
        }
    }

    const struct cali_attribute *attribute = find_attribute(cali, 0, error);
    if (attribute != NULL) {
        cali_nodes_define(&cali->nodes, id, attribute, cali_value_of(record, CALI_DATA, 0), parent);
    }
    return attribute != NULL;
}

/* Fills in `references` and `immediates`. */
static bool resolve_record(struct cali *cali, struct error *error)
{
    const struct cali_field *fields = cali->record.fields;

    if (fields[CALI_ATTR].count != fields[CALI_DATA].count) {
        return unit_lines_fail(&cali->lines, error, "the record has %zu attributes but %zu values",
                               fields[CALI_ATTR].count, fields[CALI_DATA].count);
    }

    cali->references.count = 0;
    for (size_t i = 0; i < fields[CALI_REF].count; i++) {
        struct cali_node **reference = vector_extend(&cali->references, 1);
        *reference = find_node(cali, CALI_REF, i, error);
        if (*reference == NULL) {
            return false;
        }
    }

    cali->immediates.count = 0;
    for (size_t i = 0; i < fields[CALI_ATTR].count; i++) {
        struct cali_attribute *attribute = find_attribute(cali, i, error);
        if (attribute == NULL) {
            return false;
        }
        if (!attribute->is_hidden || attribute->is_weight) {
            struct immediate *immediate = vector_extend(&cali->immediates, 1);
            *immediate = (struct immediate){attribute, cali_value_of(&cali->record, CALI_DATA, i)};
        }
    }
    return true;
}

/* Where several entries say the same thing, the last one counts, as in Caliper's own reader. */
static struct context context_of(const struct cali *cali)
{
    struct cali_node *const *references = cali->references.items;
    const struct immediate *immediates = cali->immediates.items;
    struct context context = {0};

    for (size_t i = 0; i < cali->references.count; i++) {
        const struct cali_node *node = references[i];

        context.stack = node->paths[PATH_STACK] != NULL ? node->paths[PATH_STACK] : context.stack;
        for (size_t fact = 0; fact < FACT_COUNT; fact++) {
            context.facts[fact] =
                node->facts[fact] != NULL ? node->facts[fact] : context.facts[fact];
        }
    }
    for (size_t i = 0; i < cali->immediates.count; i++) {
        if (immediates[i].attribute->fact != FACT_COUNT) {
            context.facts[immediates[i].attribute->fact] = immediates[i].data.text;
        }
    }
    return context;
}

static const struct caliper_column *column_of(struct cali *cali, struct cali_attribute *attribute)
{
    if (!attribute->has_column) {
        struct metric metric =
            caliper_metric(attribute->name, attribute->alias, attribute->unit, NULL);

        attribute->column = caliper_declare(&cali->profile, attribute->name, &metric);
        attribute->has_column = true;
    }
    return &attribute->column;
}

/* A record has one reference for the thread's regions, and then one for the process's. As in
 * cali-query, the last is outermost.
 */
static int32_t enter_regions(struct cali *cali)
{
    struct cali_node *const *references = cali->references.items;
    int32_t node = NO_NODE;

    for (size_t i = cali->references.count; i > 0; i--) {
        struct cali_node *region = references[i - 1]->paths[PATH_REGIONS];

        if (region != NULL) {
            node = cali_nodes_enter(&cali->nodes, cali->builder, node, region);
        }
    }
    return node;
}

static int32_t node_of(struct cali *cali, const struct context *context)
{
    struct caliper_leaf leaf = {.kernel = context->facts[FACT_KERNEL],
                                .activity = context->facts[FACT_ACTIVITY]};

    if (context->stack != NULL) {
        return caliper_place_record(
            &cali->profile, cali_nodes_enter(&cali->nodes, cali->builder, NO_NODE, context->stack),
            &leaf);
    }
    leaf.function = context->facts[FACT_FUNCTION];
    leaf.module = context->facts[FACT_MODULE];
    return caliper_place_record(&cali->profile, enter_regions(cali), &leaf);
}

static void set_weights(struct cali *cali)
{
    for (size_t i = 0; i < cali->immediates.count; i++) {
        const struct immediate *immediate = vector_at(&cali->immediates, i);
        struct cali_attribute *attribute = immediate->attribute;
        double weight = 0;

        if (!attribute->is_weight ||
            !decimal_parse(immediate->data.text, immediate->data.length, &weight)) {
            continue;
        }
        if (!attribute->has_weight_name) {
            attribute->weight_name = caliper_name(&cali->profile, attribute->name);
            attribute->has_weight_name = true;
        }
        caliper_set_weight(&cali->profile, attribute->weight_name, weight);
    }
}

static bool add_values(struct cali *cali, int32_t node, struct error *error)
{
    for (size_t i = 0; i < cali->immediates.count; i++) {
        const struct immediate *immediate = vector_at(&cali->immediates, i);
        double value = 0;

        if (!immediate->attribute->is_metric) {
            continue;
        }
        if (!decimal_parse(immediate->data.text, immediate->data.length, &value)) {
            return unit_lines_fail(&cali->lines, error, "the value '%.40s' of %s is not a number",
                                   immediate->data.text, immediate->attribute->name);
        }
        caliper_add_value(&cali->profile, node, column_of(cali, immediate->attribute), value);
    }
    return true;
}

static bool read_measurement(struct cali *cali, struct error *error)
{
    struct context context = context_of(cali);
    const char *rank_text = context.facts[FACT_RANK];
    uint64_t rank = 0;

    if (rank_text != NULL && (!parse_unsigned(rank_text, &rank) || rank > INT32_MAX)) {
        return unit_lines_fail(&cali->lines, error, "'%.40s' is not an MPI rank", rank_text);
    }
    if (!caliper_begin_record(&cali->profile, rank_text != NULL ? (int32_t)rank : RANK_NOT_GIVEN,
                              context.facts[FACT_CHANNEL])) {
        return true;
    }
    set_weights(cali);

    int32_t node = node_of(cali, &context);
    return node == NO_NODE || add_values(cali, node, error);
}

static void add_global(struct cali *cali, const struct cali_attribute *attribute, const char *value)
{
    if (!attribute->is_hidden) {
        builder_add_metadata(cali->builder, attribute->name, value);
        caliper_note_global(&cali->profile, attribute->name, value);
    }
}

static void read_globals(struct cali *cali)
{
    for (size_t i = 0; i < cali->references.count; i++) {
        struct cali_node *node = *(struct cali_node **)vector_at(&cali->references, i);

        for (; node != NULL && !node->is_metadata; node = node->parent) {
            node->is_metadata = true;
            vector_append(&cali->chain, &node, 1);
        }
        for (; cali->chain.count > 0; cali->chain.count--) {
            node = *(struct cali_node **)vector_last(&cali->chain);
            add_global(cali, node->attribute, node->data);
        }
    }
    for (size_t i = 0; i < cali->immediates.count; i++) {
        const struct immediate *immediate = vector_at(&cali->immediates, i);
        add_global(cali, immediate->attribute, immediate->data.text);
    }
}

/* A node is written for a record that follows it, and a measurement has values. */
static bool can_be_last(const struct cali_record *record, const char *kind)
{
    return is_text(kind, "globals") ||
           (is_text(kind, "ctx") && record->fields[CALI_DATA].count > 0);
}

static bool read_record(struct cali *cali, struct error *error)
{
    struct cali_record *record = &cali->record;

    if (!cali_record_split(record, cali->lines.text)) {
        return unit_lines_fail(&cali->lines, error, "the line ends in a backslash");
    }

    const char *kind =
        record->fields[CALI_REC].count == 1 ? cali_value_of(record, CALI_REC, 0).text : NULL;
    if (cali->lines.lacks_line_end && !can_be_last(record, kind)) {
        return unit_lines_fail(&cali->lines, error, "the file is cut short within this record");
    }
    if (is_text(kind, "node")) {
        return read_node(cali, error);
    }
    if (is_text(kind, "ctx")) {
        return resolve_record(cali, error) && read_measurement(cali, error);
    }
    if (!is_text(kind, "globals")) {
        return unit_lines_fail(
            &cali->lines, error,
            "a Caliper record must begin __rec=node, __rec=ctx or __rec=globals");
    }
    if (!resolve_record(cali, error)) {
        return false;
    }
    read_globals(cali);
    return true;
}

static bool read_file(struct reading *reading, struct error *error)
{
    struct cali *cali = reading->state;
    struct unit_lines *lines = &cali->lines;

    cali_nodes_reset(&cali->nodes);
    cali->builder = reading->builder;
    cali->profile = caliper_profile_make(reading->builder);

    bool ok = unit_lines_open(lines, reading, error);
    while (ok && (ok = unit_lines_next(lines, error)) && lines->text != NULL) {
        ok = lines->length == 0 || read_record(cali, error);
        unit_lines_warn_if_cut(lines);
    }
    if (ok) {
        caliper_profile_finish(&cali->profile, reading->path);
    }

    unit_lines_close(lines);
    caliper_profile_free(&cali->profile);
    return ok;
}

static bool has_content(const struct candidate *candidate)
{
    return text_starts_with(candidate->head, "__rec=");
}

const struct format cali_format = {
    .name = "cali",
    .has_content = has_content,
    .extensions = (const char *const[]){".cali", NULL},
    .create_state = create_state,
    .destroy_state = destroy_state,
    .read = read_file,
};
