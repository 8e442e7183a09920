#include "views/label_tree.h"

#include "base/text.h"
#include "views/writers/symbols.h"

struct item_key {
    int32_t parent;
    uint32_t name;
};

struct item {
    struct item_key key;
    int32_t root;
};

struct label_tree label_tree_make(void)
{
    return (struct label_tree){.items = MAP_OF(struct item, struct item_key)};
}

void label_tree_free(struct label_tree *tree)
{
    map_free(&tree->items);
    string_set_free(&tree->names);
}

static const struct item *item_at(const struct label_tree *tree, int32_t item)
{
    return vector_at(&tree->items.entries, (size_t)item);
}

int32_t label_tree_enter(struct label_tree *tree, int32_t parent, const char *name)
{
    struct item_key key = {parent, string_set_intern(&tree->names, name, strlen(name))};
    struct item *item = map_enter(&tree->items, &key, NULL);
    int32_t number = (int32_t)map_index_of(&tree->items, item);

    item->root = parent == NO_ITEM ? number : label_tree_root(tree, parent);
    return number;
}

int32_t label_tree_parent(const struct label_tree *tree, int32_t item)
{
    return item_at(tree, item)->key.parent;
}

int32_t label_tree_root(const struct label_tree *tree, int32_t item)
{
    return item_at(tree, item)->root;
}

const char *label_tree_name(const struct label_tree *tree, int32_t item)
{
    return string_set_text(&tree->names, item_at(tree, item)->key.name);
}

/* Names are demangled into `texts`, unless that is NULL. */
static const char *spell_path(const struct label_tree *tree, int32_t item, const char *separator,
                              size_t most, struct arena *texts, struct vector *path)
{
    struct vector names = VECTOR_OF(const char *);
    int32_t root = label_tree_root(tree, item);

    for (; item != root && names.count <= most; item = label_tree_parent(tree, item)) {
        const char *name = names.count < most ? label_tree_name(tree, item) : "...";

        *(const char **)vector_push(&names) = texts != NULL ? human_symbol(texts, name) : name;
    }

    path->count = 0;
    for (size_t i = names.count; i-- > 0;) {
        text_append(path, *(const char **)vector_at(&names, i));
        text_append(path, i > 0 ? separator : "");
    }
    vector_free(&names);
    return text_string(path);
}

const char *label_tree_path(const struct label_tree *tree, int32_t item, const char *separator,
                            size_t most, struct vector *path)
{
    return spell_path(tree, item, separator, most, NULL, path);
}

const char *label_tree_caption(const struct label_tree *tree, int32_t item, size_t most,
                               struct vector *path)
{
    struct arena texts = {0};
    const char *caption = spell_path(tree, item, " > ", most, &texts, path);

    arena_free(&texts);
    return caption;
}
