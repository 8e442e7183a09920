/* Caliper's native stream, .cali. A node is defined before its use, so a file is read whole. */
#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"
#include "profile/formats/caliper/metric.h"
#include "profile/formats/caliper/nodes.h"
#include "profile/formats/metric_names.h"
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
    struct vector immediates; /* the record's that are not hidden */
    struct vector measured;   /* of struct cali_attribute *: the file's that have a metric */
    struct vector chain;      /* of struct cali_node * */

    struct builder *builder;
    struct unit_lines lines;
    struct metric_pairs pairs;
    bool is_spot;
    bool has_sampled_stacks;
};

/* What a record says beside its metrics. */
struct context {
    struct cali_node *region;
    const char *facts[FACT_COUNT];
};

static void *create_state(void)
{
    struct cali *cali = allocate(1, sizeof *cali);

    cali->nodes = cali_nodes_make();
    cali->record.values = VECTOR_OF(struct cali_value);
    cali->references = VECTOR_OF(struct cali_node *);
    cali->immediates = VECTOR_OF(struct immediate);
    cali->measured = VECTOR_OF(struct cali_attribute *);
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
    vector_free(&cali->measured);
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
        if (!attribute->is_hidden) {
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

        context.region = node->region != NULL ? node->region : context.region;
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

static int32_t metric_of(struct cali *cali, struct cali_attribute *attribute)
{
    if (!attribute->has_metric) {
        struct metric metric = caliper_metric(attribute->name, attribute->alias, attribute->unit);

        attribute->metric = metric_pairs_add(&cali->pairs, cali->builder, &metric);
        attribute->has_metric = true;
        vector_append(&cali->measured, &attribute, 1);
    }
    return attribute->metric;
}

/* Work on a GPU hangs below the region that launched it. */
static int32_t node_of(struct cali *cali, const struct context *context)
{
    int32_t node = cali_nodes_enter(&cali->nodes, cali->builder, context->region);
    const char *activity = context->facts[FACT_ACTIVITY];
    const char *name = is_text(activity, "kernel") ? context->facts[FACT_KERNEL] : NULL;

    name = is_text(activity, "memcpy") ? activity : name;
    if (name == NULL) {
        return node;
    }
    return builder_node(cali->builder, node, &(struct node){.name = name, .type = activity});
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
        builder_add_value(cali->builder, node, metric_of(cali, immediate->attribute), value);
    }
    return true;
}

static bool read_measurement(struct cali *cali, struct error *error)
{
    struct context context = context_of(cali);
    const char *channel = context.facts[FACT_CHANNEL];
    const char *rank_text = context.facts[FACT_RANK];
    uint64_t rank = 0;

    /* Spot's other channel, the time series, counts the same time again. */
    if (channel != NULL && !is_text(channel, "regionprofile")) {
        builder_warn(cali->builder, "other_channel",
                     "a record of another Spot channel than regionprofile is left out", 0);
        return true;
    }
    if (rank_text != NULL && (!parse_unsigned(rank_text, &rank) || rank > INT32_MAX)) {
        return unit_lines_fail(&cali->lines, error, "'%.40s' is not an MPI rank", rank_text);
    }
    if (rank_text != NULL || context.region != NULL) {
        builder_select_thread(cali->builder, (int32_t)rank, 0);
    }

    cali->is_spot = cali->is_spot || (channel != NULL && rank_text == NULL);
    cali->has_sampled_stacks =
        cali->has_sampled_stacks || context.facts[FACT_SAMPLED_STACK] != NULL;
    if (context.region == NULL) {
        builder_warn(cali->builder, "outside_regions", "a record outside all regions is left out",
                     0);
        return true;
    }
    return add_values(cali, node_of(cali, &context), error);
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
            if (!node->attribute->is_hidden) {
                builder_add_metadata(cali->builder, node->attribute->name, node->data);
            }
        }
    }
    for (size_t i = 0; i < cali->immediates.count; i++) {
        const struct immediate *immediate = vector_at(&cali->immediates, i);
        builder_add_metadata(cali->builder, immediate->attribute->name, immediate->data.text);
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

/* The measured attribute that is `operation` followed by `operand`, or NULL. */
static const struct cali_attribute *find_measured(const struct cali *cali, const char *operation,
                                                  const char *operand)
{
    const struct cali_attribute *const *measured = cali->measured.items;

    for (size_t i = 0; i < cali->measured.count; i++) {
        if (text_starts_with(measured[i]->name, operation) &&
            strcmp(measured[i]->name + strlen(operation), operand) == 0) {
            return measured[i];
        }
    }
    return NULL;
}

/* Spot keeps no ranks, but "max#X" and "avg#X" over them give the imbalance of every "...#X". */
static void take_spot_imbalance(const struct cali *cali)
{
    const struct cali_attribute *const *measured = cali->measured.items;

    builder_deny_imbalance(cali->builder);
    for (size_t i = 0; i < cali->measured.count; i++) {
        const char *operand = strchrnul(measured[i]->name, '#');
        const struct cali_attribute *max = find_measured(cali, "max", operand);
        const struct cali_attribute *mean = find_measured(cali, "avg", operand);

        if (max != NULL && mean != NULL) {
            builder_take_imbalance(cali->builder, measured[i]->metric, max->metric, mean->metric);
        }
    }
}

static void finish_file(const struct cali *cali)
{
    metric_pairs_complete(&cali->pairs, cali->builder);
    if (cali->is_spot) {
        take_spot_imbalance(cali);
    }
    if (cali->has_sampled_stacks) {
        builder_warn(cali->builder, "sampled_stacks",
                     "samples count for their regions; for their call stacks, write json-split", 0);
    }
}

static bool read_file(struct reading *reading, struct error *error)
{
    struct cali *cali = reading->state;
    struct unit_lines *lines = &cali->lines;

    cali_nodes_reset(&cali->nodes);
    cali->builder = reading->builder;
    cali->pairs = metric_pairs_make();
    cali->measured.count = 0;
    cali->is_spot = false;
    cali->has_sampled_stacks = false;

    bool ok = unit_lines_open(lines, reading, error);
    while (ok && (ok = unit_lines_next(lines, error)) && lines->text != NULL) {
        ok = lines->length == 0 || read_record(cali, error);
        unit_lines_warn_if_cut(lines);
    }
    if (ok) {
        finish_file(cali);
    }

    unit_lines_close(lines);
    metric_pairs_free(&cali->pairs);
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
