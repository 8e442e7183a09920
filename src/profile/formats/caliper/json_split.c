/* Caliper's json-split: rows of cells, each a value or an index into one list of labelled nodes. */
#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"
#include "profile/formats/caliper/columns.h"
#include "profile/formats/registry.h"
#include "syntax/json_head.h"

/* An element of "nodes". */
struct entry {
    const char *label;
    const cJSON *description; /* in a file that shardprof wrote */
    struct entry *parent;
    const char *file; /* if the label is FILE:LINE, once a row has used it so */
    int32_t line;
    const struct entry *location; /* of the first row under this entry that has one */
    const struct entry *module;
    bool has_many_lines;
    bool is_in_tree;
    int32_t node;
};

struct row {
    const cJSON *cells;
    struct entry *entries[ROLE_OTHER + 1];
    uint32_t rank;
    bool has_rank;
};

struct split {
    struct builder *builder;
    struct json_document *document;
    struct caliper_profile profile;
    struct split_columns columns;
    struct entry *entries;
    uint32_t entry_count;
};

static bool has_rows(const char *head)
{
    const char *data = strstr(head, "\"data\"");
    char bracket = '\0';

    return data != NULL && sscanf(data, "\"data\" : [ %c", &bracket) == 1 && bracket == '[';
}

static bool has_content(const struct candidate *candidate)
{
    /* The rows come first, and in all but the smallest files they fill the head. */
    return json_head_has_member(candidate->head, "{", "column_metadata") ||
           (json_head_has_member(candidate->head, "{", "data") && has_rows(candidate->head));
}

/* Among the entries read so far. */
static struct entry *entry_at(const struct split *split, const cJSON *index)
{
    uint32_t number = 0;

    return json_whole_number(index, UINT32_MAX, &number) && number < split->entry_count
               ? &split->entries[number]
               : NULL;
}

static bool read_entries(struct split *split, const cJSON *nodes, struct error *error)
{
    struct json_document *document = split->document;
    unsigned unlabelled = 0;

    split->entries = allocate((size_t)cJSON_GetArraySize(nodes), sizeof *split->entries);
    for (const cJSON *item = nodes->child; item != NULL; item = item->next) {
        const cJSON *label =
            json_require(document, item, "label", cJSON_String | cJSON_Number, error);
        const cJSON *parent = json_member(item, "parent");
        struct entry *entry = &split->entries[split->entry_count];

        if (label == NULL) {
            return false;
        }
        entry->label = json_display(document, label);
        entry->description = json_member(item, "shardprof_node");
        if (*entry->label == '\0' && entry->description == NULL) {
            entry->label = arena_format(&document->arena, "UNKNOWN %u", unlabelled++);
        }

        entry->parent = entry_at(split, parent);
        if (entry->parent == NULL && parent != NULL && !cJSON_IsNull(parent)) {
            return JSON_FAIL(document, parent, error,
                             "the parent of node %u is not an earlier node", split->entry_count);
        }
        entry->is_in_tree =
            strcmp(json_text(item, "column", ""), split_role_name(split->columns.tree_role)) == 0;
        split->entry_count++;
    }
    return true;
}

static bool read_rank(const struct split *split, const cJSON *cell, struct row *row,
                      struct error *error)
{
    const struct entry *entry = row->entries[ROLE_RANK];
    uint64_t rank = 0;

    row->has_rank = true;
    if (entry == NULL && json_whole_number(cell, INT32_MAX, &row->rank)) {
        return true;
    }
    if (entry != NULL && parse_unsigned(entry->label, &rank) && rank <= INT32_MAX) {
        row->rank = (uint32_t)rank;
        return true;
    }
    return JSON_FAIL(split->document, cell, error, "\"%s\" does not hold a rank",
                     split_role_name(ROLE_RANK));
}

/* Cuts a label at its last colon, once. Returns whether it is a file and a line. */
static bool parse_location(const struct split *split, struct entry *entry)
{
    const char *colon = entry->file == NULL ? strrchr(entry->label, ':') : NULL;
    uint64_t line = 0;

    if (colon != NULL && parse_unsigned(colon + 1, &line) && line <= INT32_MAX) {
        entry->file =
            arena_copy(&split->document->arena, entry->label, (size_t)(colon - entry->label));
        entry->line = (int32_t)line;
    }
    return entry->file != NULL;
}

static bool place_row(const struct split *split, const cJSON *item, struct row *row,
                      struct error *error)
{
    const struct split_column *column = split->columns.list.items;

    if (!cJSON_IsArray(item) || (size_t)cJSON_GetArraySize(item) != split->columns.list.count) {
        return JSON_FAIL(split->document, item, error, "expected a row of %zu cells",
                         split->columns.list.count);
    }

    *row = (struct row){.cells = item->child};
    for (const cJSON *cell = row->cells; cell != NULL; cell = cell->next, column++) {
        if (cJSON_IsNull(cell)) {
            continue;
        }
        if (!column->is_value && (row->entries[column->role] = entry_at(split, cell)) == NULL) {
            return JSON_FAIL(split->document, cell, error,
                             "\"%s\" does not hold the index of one of the %u nodes", column->name,
                             split->entry_count);
        }
        if (column->role == ROLE_RANK && !read_rank(split, cell, row, error)) {
            return false;
        }
    }

    struct entry **location = &row->entries[ROLE_LOCATION];
    *location = *location != NULL && parse_location(split, *location) ? *location : NULL;
    return true;
}

/* A sampled stack already ends in its function. */
static struct entry *function_of(const struct split *split, const struct row *row)
{
    return split->columns.tree_role == ROLE_REGION ? row->entries[ROLE_FUNCTION] : NULL;
}

/* The entry that the row's module and line belong to, or NULL. */
static struct entry *innermost_of(const struct split *split, const struct row *row)
{
    struct entry *function = function_of(split, row);

    return function != NULL ? function : row->entries[split->columns.tree_role];
}

/* Notes which entries make the tree, and which were sampled on several lines. */
static void mark_tree_entries(struct split *split, const struct row *row)
{
    struct entry *path = row->entries[split->columns.tree_role];
    struct entry *entry = innermost_of(split, row);
    const struct entry *location = row->entries[ROLE_LOCATION];

    if (path != NULL) {
        path->is_in_tree = true;
    }
    if (entry != NULL) {
        entry->module = entry->module != NULL ? entry->module : row->entries[ROLE_MODULE];
        entry->location = entry->location != NULL ? entry->location : location;
        entry->has_many_lines |= location != NULL && location->line != entry->location->line;
    }
}

static const char *label_of(const struct entry *entry)
{
    return entry != NULL ? entry->label : NULL;
}

static void add_tree(struct split *split)
{
    for (uint32_t i = split->entry_count; i > 0; i--) {
        const struct entry *entry = &split->entries[i - 1];

        if (entry->is_in_tree && entry->parent != NULL) {
            entry->parent->is_in_tree = true;
        }
    }

    for (uint32_t i = 0; i < split->entry_count; i++) {
        struct entry *entry = &split->entries[i];
        struct node node = {.name = entry->label,
                            .type = split->columns.tree_role == ROLE_REGION ? "region" : "function",
                            .module = label_of(entry->module)};

        if (entry->location != NULL) {
            node.file = entry->location->file;
            node.line = entry->has_many_lines ? 0 : entry->location->line;
        }
        if (entry->description != NULL) {
            node = json_described_node(entry->description);
            node.label = entry->label;
        }
        if (entry->is_in_tree) {
            entry->node = builder_node(
                split->builder, entry->parent != NULL ? entry->parent->node : NO_NODE, &node);
        }
    }
}

static int32_t statement_node(const struct split *split, int32_t function,
                              const struct entry *location)
{
    char *name = format_text("%s:%d", basename(location->file), location->line);
    int32_t node = builder_node(
        split->builder, function,
        &(struct node){
            .name = name, .type = "statement", .file = location->file, .line = location->line});

    free(name);
    return node;
}

static int32_t node_of(struct split *split, const struct row *row)
{
    const struct entry *path = row->entries[split->columns.tree_role];
    const struct entry *innermost = innermost_of(split, row);
    const struct entry *location = row->entries[ROLE_LOCATION];
    bool has_statement = location != NULL && innermost != NULL && innermost->has_many_lines;
    struct caliper_leaf leaf = {
        .kernel = label_of(row->entries[ROLE_KERNEL]),
        .activity = label_of(row->entries[ROLE_ACTIVITY]),
        .function = label_of(function_of(split, row)),
        .module = label_of(row->entries[ROLE_MODULE]),
        .file = location != NULL ? location->file : NULL,
        .line = location != NULL && !has_statement ? location->line : 0,
    };
    int32_t node =
        caliper_place_record(&split->profile, path != NULL ? path->node : NO_NODE, &leaf);

    return node != NO_NODE && has_statement ? statement_node(split, node, location) : node;
}

static void set_weights(struct split *split, const struct row *row)
{
    const struct split_column *column = split->columns.list.items;

    for (const cJSON *cell = row->cells; cell != NULL; cell = cell->next, column++) {
        if (column->is_weight && cJSON_IsNumber(cell)) {
            caliper_set_weight(&split->profile, column->weight_name, cell->valuedouble);
        }
    }
}

static void add_row(struct split *split, const struct row *row)
{
    const struct split_column *column = split->columns.list.items;

    if (!caliper_begin_record(&split->profile, row->has_rank ? (int32_t)row->rank : RANK_NOT_GIVEN,
                              label_of(row->entries[ROLE_CHANNEL]))) {
        return;
    }
    set_weights(split, row);

    int32_t node = node_of(split, row);
    if (node == NO_NODE) {
        return;
    }
    for (const cJSON *cell = row->cells; cell != NULL; cell = cell->next, column++) {
        if (column->is_metric && cJSON_IsNumber(cell)) {
            caliper_add_value(&split->profile, node, &column->measured, cell->valuedouble);
        } else if (column->is_metric && !cJSON_IsNull(cell)) {
            builder_warn(split->builder, "not_a_number", "a value that is not a number is left out",
                         0);
        }
    }
}

static bool visit_rows(struct split *split, const cJSON *data,
                       void (*visit)(struct split *, const struct row *), struct error *error)
{
    for (const cJSON *item = data->child; item != NULL; item = item->next) {
        struct row row;

        if (!place_row(split, item, &row, error)) {
            return false;
        }
        visit(split, &row);
    }
    return true;
}

static void note_globals(struct split *split)
{
    for (const cJSON *member = split->document->root->child; member != NULL;
         member = member->next) {
        if (cJSON_IsString(member) || cJSON_IsNumber(member)) {
            caliper_note_global(&split->profile, member->string,
                                json_display(split->document, member));
        }
    }
}

static bool interpret(struct reading *reading, struct json_document *document, struct error *error)
{
    enum {
        DATA,
        COLUMNS,
        METADATA,
        NODES,
        PART_COUNT
    };
    static const char *const PARTS[] = {"data", "columns", "column_metadata", "nodes", NULL};
    const cJSON *parts[PART_COUNT];

    for (size_t i = 0; i < PART_COUNT; i++) {
        parts[i] = json_require(document, document->root, PARTS[i], cJSON_Array, error);
        if (parts[i] == NULL) {
            reading->is_foreign = json_member(document->root, PARTS[METADATA]) == NULL;
            return false;
        }
    }
    json_add_metadata(reading->builder, document, document->root, PARTS);

    struct split split = {.builder = reading->builder,
                          .document = document,
                          .profile = caliper_profile_make(reading->builder),
                          .columns = {.profile = &split.profile,
                                      .document = document,
                                      .list = VECTOR_OF(struct split_column)}};
    bool ok = split_columns_read(&split.columns, parts[COLUMNS], parts[METADATA], error) &&
              read_entries(&split, parts[NODES], error) &&
              visit_rows(&split, parts[DATA], mark_tree_entries, error);
    if (ok) {
        add_tree(&split);
        ok = visit_rows(&split, parts[DATA], add_row, error);
        note_globals(&split);
        caliper_profile_finish(&split.profile, reading->path);
    }

    caliper_profile_free(&split.profile);
    vector_free(&split.columns.list);
    free(split.entries);
    return ok;
}

static bool read_unit(struct reading *reading, struct error *error)
{
    return json_read_unit(reading, interpret, error);
}

const struct format caliper_json_format = {
    .name = "caliper-json",
    .has_content = has_content,
    .read = read_unit,
};
