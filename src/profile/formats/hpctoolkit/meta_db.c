#include "profile/formats/hpctoolkit/meta_db.h"

#include <inttypes.h>

#include "base/integers.h"
#include "base/text.h"
#include "profile/formats/hpctoolkit/db_file.h"
#include "profile/formats/metric_names.h"

#define LARGEST_META_FILE GIB

/* Where the file's header points to its sections. */
enum {
    GENERAL_SECTION = 0x18,
    ID_NAMES_SECTION = 0x28,
    METRICS_SECTION = 0x38,
    CONTEXTS_SECTION = 0x48,
};

/* The offsets of each structure's fields, and the bytes that are read of it. */
enum {
    GENERAL_TITLE = 0x00,
    GENERAL_DESCRIPTION = 0x08
};
enum {
    LIST_ITEMS = 0x00,
    LIST_COUNT = 0x08
};
enum {
    METRICS_STRIDE = 0x0c,
    METRICS_INSTANCE_STRIDE = 0x0d,
    ENTRIES_STRIDE = 0x0a
};
enum {
    METRIC_NAME = 0x00,
    METRIC_INSTANCES = 0x08,
    METRIC_INSTANCE_COUNT = 0x18,
    METRIC_SIZE = 0x1a
};
enum {
    INSTANCE_SCOPE = 0x00,
    INSTANCE_ID = 0x08,
    INSTANCE_SIZE = 0x0a
};
enum {
    FUNCTION_NAME = 0x00,
    FUNCTION_MODULE = 0x08,
    FUNCTION_FILE = 0x18,
    FUNCTION_LINE = 0x20
};
enum {
    CONTEXT_CHILDREN_SIZE = 0x00,
    CONTEXT_CHILDREN = 0x08,
    CONTEXT_ID = 0x10,
    CONTEXT_FLAGS = 0x14,
    CONTEXT_TYPE = 0x16,
    CONTEXT_WORD_COUNT = 0x17,
    CONTEXT_SIZE = 0x20, /* before its words */
    ENTRY_NAME = 0x18,   /* an entry, which is a root, begins as a context does */
    PATH_TEXT = 0x08,    /* of a file or a module */
    WORD_SIZE = 8,
};

enum {
    HAS_FUNCTION = 1,
    HAS_SOURCE = 2,
    HAS_ADDRESS = 4
};
enum {
    TYPE_FUNCTION,
    TYPE_LOOP,
    TYPE_LINE,
    TYPE_INSTRUCTION
};

/* Contexts that lie back to back. */
struct siblings {
    uint64_t next;
    uint64_t end;
    int32_t parent;
};

struct tree {
    struct db_file *file;
    struct meta *meta;
    struct builder *builder;
    struct vector pending; /* of struct siblings */
    struct vector name;
    struct vector label;
};

static struct db_array list_at(struct db_file *file, uint64_t header, size_t count_size,
                               uint64_t stride, uint64_t item_size)
{
    uint64_t items = db_pointer(file, header + LIST_ITEMS);
    uint64_t count = db_number(file, header + LIST_COUNT, count_size);

    return db_array(file, header, (struct db_array){items, count, stride}, item_size);
}

static void read_id_kinds(struct db_file *file, struct meta *meta)
{
    static const struct {
        const char *name;
        enum id_kind kind;
    } KINDS[] = {
        {"RANK", ID_RANK}, {"THREAD", ID_THREAD}, {"GPUCONTEXT", ID_GPU}, {"GPUSTREAM", ID_GPU}};
    struct db_array names =
        list_at(file, db_pointer(file, ID_NAMES_SECTION), 1, WORD_SIZE, WORD_SIZE);

    for (uint64_t i = 0; i < names.count; i++) {
        const char *name = db_text(file, db_item(names, i), "");

        for (size_t k = 0; k < COUNT_OF(KINDS); k++) {
            meta->id_kinds[i] =
                strcmp(name, KINDS[k].name) == 0 ? KINDS[k].kind : meta->id_kinds[i];
        }
    }
}

static int32_t add_metric(struct builder *builder, const char *stored_name, bool is_inclusive)
{
    struct metric metric = {.unit = metric_from_name(stored_name).unit,
                            .scope = is_inclusive ? SCOPE_INCLUSIVE : SCOPE_EXCLUSIVE};
    struct vector name = VECTOR_OF(char);

    text_append(&name, strcmp(stored_name, "CPUTIME (sec)") == 0 ? "time" : stored_name);
    text_append(&name, is_inclusive ? " (inc)" : "");
    metric.name = text_string(&name);

    int32_t number = builder_metric(builder, &metric);
    if (is_inclusive) {
        builder_derive(builder, DERIVE_SELF, number);
    }
    vector_free(&name);
    return number;
}

/* A metric is stored once for each scope over which it was summed. Two of those are read. */
static void read_instances(struct db_file *file, struct meta *meta, struct builder *builder,
                           const char *name, struct db_array instances)
{
    for (uint64_t i = 0; i < instances.count && !file->has_failed; i++) {
        uint64_t instance = db_item(instances, i);
        const char *scope = db_text(file, db_pointer(file, instance + INSTANCE_SCOPE), "");
        uint32_t id = (uint32_t)db_number(file, instance + INSTANCE_ID, 2);
        bool is_inclusive = strcmp(scope, "execution") == 0;
        bool is_new = true;

        if (is_inclusive || strcmp(scope, "function") == 0) {
            struct meta_number *metric = map_enter(&meta->metrics, &id, &is_new);
            metric->number = add_metric(builder, name, is_inclusive);
        }
        if (!is_new) {
            db_fail(file, instance, "two metrics have the id %" PRIu32, id);
        }
    }
}

static void read_metrics(struct db_file *file, struct meta *meta, struct builder *builder)
{
    uint64_t header = db_pointer(file, METRICS_SECTION);
    uint64_t stride = db_number(file, header + METRICS_STRIDE, 1);
    struct db_array metrics = list_at(file, header, 4, stride, METRIC_SIZE);
    struct db_array instances = {.stride = db_number(file, header + METRICS_INSTANCE_STRIDE, 1)};
    uint64_t total = 0;

    for (uint64_t i = 0; i < metrics.count && !file->has_failed; i++) {
        uint64_t metric = db_item(metrics, i);
        const char *name = db_text(file, metric + METRIC_NAME, "");

        instances.offset = db_pointer(file, metric + METRIC_INSTANCES);
        instances.count = db_number(file, metric + METRIC_INSTANCE_COUNT, 2);
        total += instances.count;
        if (total > UINT16_MAX + 1) {
            db_fail(file, metric, "there are more metrics than 16-bit ids can number");
        }
        read_instances(file, meta, builder, name, db_array(file, metric, instances, INSTANCE_SIZE));
    }
}

/* The path of the file or module that the pointer at `offset` leads to. */
static const char *path_at(struct db_file *file, uint64_t offset)
{
    uint64_t item = db_pointer(file, offset);

    return item != 0 ? db_text(file, item + PATH_TEXT, "") : "";
}

static int32_t line_at(struct db_file *file, uint64_t offset)
{
    return (int32_t)smaller(db_number(file, offset, 4), INT32_MAX);
}

/* Reads the words that the flags announce. Returns the offset after them. */
static uint64_t read_words(struct db_file *file, uint64_t context, struct node *node,
                           uint64_t *address)
{
    uint64_t flags = db_number(file, context + CONTEXT_FLAGS, 1);
    uint64_t word = context + CONTEXT_SIZE;

    if ((flags & HAS_FUNCTION) != 0) {
        uint64_t function = db_pointer(file, word);
        word += WORD_SIZE;
        if (function != 0) {
            node->name = db_text(file, function + FUNCTION_NAME, node->name);
            node->module = path_at(file, function + FUNCTION_MODULE);
            node->file = path_at(file, function + FUNCTION_FILE);
            node->line = line_at(file, function + FUNCTION_LINE);
        }
    }
    if ((flags & HAS_SOURCE) != 0) {
        node->file = path_at(file, word);
        node->line = line_at(file, word + WORD_SIZE);
        word += 2 * WORD_SIZE;
    }
    if ((flags & HAS_ADDRESS) != 0) {
        node->module = path_at(file, word);
        *address = db_number(file, word + WORD_SIZE, WORD_SIZE);
        word += 2 * WORD_SIZE;
    }
    return word;
}

/* A name holds the whole path, and a label only its last part. */
static void name_by_place(struct tree *tree, uint64_t type, uint64_t address, struct node *node)
{
    tree->name.count = 0;
    tree->label.count = 0;
    if (type == TYPE_INSTRUCTION) {
        text_printf(&tree->name, "%s:0x%" PRIx64, node->module, address);
        text_printf(&tree->label, "%s:0x%" PRIx64, basename(node->module), address);
    } else {
        const char *prefix = type == TYPE_LOOP ? "Loop@" : "";
        text_printf(&tree->name, "%s%s:%d", prefix, node->file, node->line);
        text_printf(&tree->label, "%s%s:%d", prefix, basename(node->file), node->line);
    }
    node->name = text_string(&tree->name);
    node->label = text_string(&tree->label);
}

/* Each id may be met once, which also ends any cycle of pointers. */
static void add_context(struct tree *tree, uint64_t context, int32_t parent,
                        const struct node *node)
{
    struct db_file *file = tree->file;
    uint32_t id = (uint32_t)db_number(file, context + CONTEXT_ID, 4);
    struct db_array children = {db_pointer(file, context + CONTEXT_CHILDREN),
                                db_number(file, context + CONTEXT_CHILDREN_SIZE, 8), 1};
    bool is_new = false;
    struct meta_number *known = map_enter(&tree->meta->nodes, &id, &is_new);

    if (!is_new) {
        db_fail(file, context, "context %" PRIu32 " is reached twice", id);
    }
    known->number = builder_node(tree->builder, parent, node);

    children = db_array(file, context, children, 1);
    *(struct siblings *)vector_push(&tree->pending) =
        (struct siblings){children.offset, children.offset + children.count, known->number};
}

static void read_next_sibling(struct tree *tree, struct siblings *siblings)
{
    static const char *const TYPES[] = {"function", "loop", "statement", "instruction"};
    struct db_file *file = tree->file;
    uint64_t context = siblings->next;
    uint64_t type = db_number(file, context + CONTEXT_TYPE, 1);
    struct node node = {.name = "<unknown function>", .file = "", .module = ""};
    uint64_t address = 0;

    siblings->next += CONTEXT_SIZE + WORD_SIZE * db_number(file, context + CONTEXT_WORD_COUNT, 1);
    if (siblings->next > siblings->end ||
        read_words(file, context, &node, &address) > siblings->next) {
        db_fail(file, context, "a context is larger than the space that it is given");
    }
    if (type >= COUNT_OF(TYPES)) {
        db_fail(file, context + CONTEXT_TYPE, "%" PRIu64 " is not a type of context", type);
        return;
    }

    node.type = TYPES[type];
    if (type != TYPE_FUNCTION) {
        name_by_place(tree, type, address, &node);
    }
    add_context(tree, context, siblings->parent, &node);
}

static void read_tree(struct db_file *file, struct meta *meta, struct builder *builder)
{
    struct tree tree = {file,           meta, builder, VECTOR_OF(struct siblings), VECTOR_OF(char),
                        VECTOR_OF(char)};
    uint64_t header = db_pointer(file, CONTEXTS_SECTION);
    uint64_t stride = db_number(file, header + ENTRIES_STRIDE, 1);
    struct db_array entries = list_at(file, header, 2, stride, CONTEXT_SIZE);

    for (uint64_t i = 0; i < entries.count && !file->has_failed; i++) {
        uint64_t entry = db_item(entries, i);
        const char *name = db_text(file, entry + ENTRY_NAME, "<unknown entry>");

        add_context(&tree, entry, NO_NODE, &(struct node){.name = name, .type = "entry"});
        while (tree.pending.count > 0 && !file->has_failed) {
            struct siblings *siblings = vector_last(&tree.pending);
            if (siblings->next < siblings->end) {
                read_next_sibling(&tree, siblings);
            } else {
                tree.pending.count--;
            }
        }
    }

    vector_free(&tree.pending);
    vector_free(&tree.name);
    vector_free(&tree.label);
}

static bool read_sections(struct db_file *file, struct meta *meta, struct builder *builder,
                          struct error *error)
{
    if (file->input.size > LARGEST_META_FILE) {
        return FAIL(error, "%s: holds more than 1 GiB, the limit for a file that is read whole",
                    file->input.path);
    }
    db_load(file, 0, file->input.size);

    uint64_t general = db_pointer(file, GENERAL_SECTION);
    builder_add_metadata(builder, "title", db_text(file, general + GENERAL_TITLE, ""));
    builder_add_metadata(builder, "description", db_text(file, general + GENERAL_DESCRIPTION, ""));
    read_id_kinds(file, meta);
    read_metrics(file, meta, builder);
    read_tree(file, meta, builder);
    return db_check(file, error);
}

bool meta_read(struct meta *meta, const char *path, struct builder *builder, struct error *error)
{
    struct db_file file;

    *meta = (struct meta){.nodes = MAP_OF(struct meta_number, uint32_t),
                          .metrics = MAP_OF(struct meta_number, uint32_t)};
    bool ok = db_open(&file, path, "meta", error) && read_sections(&file, meta, builder, error);
    db_close(&file);
    return ok;
}

void meta_free(struct meta *meta)
{
    map_free(&meta->nodes);
    map_free(&meta->metrics);
}
