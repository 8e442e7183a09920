#include "views/row_names.h"

#include <stdalign.h>

#include "base/map.h"
#include "base/memory.h"
#include "base/text.h"

enum {
    MOST_KEYS = 2,
    MOST_SOURCES = 2,
    MOST_NAMED = 3, /* tables of one rule */
};

struct name_source {
    const char *table;
    const char *column;
};

/* The key columns have the same names in the table and in each source. */
static const struct naming {
    const char *tables[MOST_NAMED + 1];
    const char *title;
    const char *keys[MOST_KEYS];
    struct name_source sources[MOST_SOURCES];
} NAMINGS[] = {
    {{"statistics", "ensemble", "values"}, "node_name", {"node"}, {{"nodes", "label"}}},
    {{"statistics", "ensemble", "values"}, "metric_name", {"metric"}, {{"metrics", "name"}}},
    {{"records/states"}, "state_name", {"state"}, {{"states", "name"}}},
    {{"records/events"},
     "type_name",
     {"type"},
     {{"events", "type_name"}, {"ranks/counters", "name"}}},
    {{"records/events"}, "value_name", {"type", "value"}, {{"events", "name"}}},
};

struct name_key {
    uint64_t naming; /* an index of NAMINGS */
    uint64_t numbers[MOST_KEYS];
};

struct name {
    struct name_key key;
    const char *text;
};

/* Where the rows of one table hold a naming's keys. */
struct key_columns {
    size_t naming;
    const struct column *columns[MOST_KEYS];
};

struct row_names {
    const struct table_spec *stored;
    struct table_spec spec;
    struct column columns[MOST_COLUMNS + COUNT_OF(NAMINGS)];
    struct key_columns keys[COUNT_OF(NAMINGS)]; /* for each added column */
    struct map names;
    struct arena texts;
    char *row;
};

struct source_scan {
    struct row_names *names;
    struct key_columns keys;
    const struct column *text;
};

static struct key_columns find_keys(size_t naming, const struct table_spec *spec)
{
    struct key_columns keys = {.naming = naming};

    for (size_t i = 0; i < MOST_KEYS && NAMINGS[naming].keys[i] != NULL; i++) {
        keys.columns[i] = table_column(spec, NAMINGS[naming].keys[i]);
    }
    return keys;
}

static struct name_key key_of(const struct key_columns *keys, const void *row)
{
    struct name_key key = {.naming = keys->naming};

    for (size_t i = 0; i < MOST_KEYS && keys->columns[i] != NULL; i++) {
        const struct column *column = keys->columns[i];

        if (column->type == COLUMN_INT32) {
            key.numbers[i] = (uint64_t)(int64_t)column_number(column, row);
        } else {
            memcpy(&key.numbers[i], (const char *)row + column->offset, sizeof key.numbers[i]);
        }
    }
    return key;
}

static bool take_names(void *context, const struct table *piece, struct error *error)
{
    const struct source_scan *scan = context;

    (void)error;
    for (size_t i = 0; i < piece->rows.count; i++) {
        const void *row = vector_at(&piece->rows, i);
        struct name_key key = key_of(&scan->keys, row);
        struct name *name = MAP_ENTER(&scan->names->names, &key);

        if (name->text == NULL) {
            name->text = arena_duplicate(&scan->names->texts, column_text(scan->text, row));
        }
    }
    return true;
}

/* Ranks may count different things, so a table of their groups is read in all that are wanted. */
static bool read_source(struct row_names *names, const struct result *result, size_t naming,
                        const struct name_source *source, int32_t rank, struct error *error)
{
    const struct table_spec *spec = catalog_find(result_kind(result), source->table);
    struct source_scan scan = {names, find_keys(naming, spec), table_column(spec, source->column)};
    struct vector ranks = VECTOR_OF(int32_t);
    bool ok = true;

    if (spec->is_per_rank && rank == NO_RANK) {
        ok = result_ranks(result, &ranks, error);
    } else {
        *(int32_t *)vector_push(&ranks) = spec->is_per_rank ? rank : NO_RANK;
    }
    for (size_t i = 0; ok && i < ranks.count; i++) {
        ok = result_scan(result, spec, *(int32_t *)vector_at(&ranks, i), take_names, &scan, error);
    }
    vector_free(&ranks);
    return ok;
}

static void add_column(struct row_names *names, size_t naming)
{
    struct table_spec *spec = &names->spec;
    size_t alignment = alignof(const char *);
    size_t offset = (spec->row_size + alignment - 1) / alignment * alignment;

    names->keys[spec->column_count - names->stored->column_count] =
        find_keys(naming, names->stored);
    names->columns[spec->column_count++] =
        (struct column){NAMINGS[naming].title, COLUMN_TEXT, offset, "", "", NULL};
    spec->row_size = offset + sizeof(const char *);
}

struct row_names *row_names_load(const struct result *result, const struct table_spec *stored,
                                 int32_t rank, struct error *error)
{
    struct row_names *names = allocate(1, sizeof *names);

    names->stored = stored;
    names->spec = *stored;
    names->spec.columns =
        memcpy(names->columns, stored->columns, stored->column_count * sizeof *stored->columns);
    names->names = MAP_OF(struct name, struct name_key);

    for (size_t naming = 0; naming < COUNT_OF(NAMINGS); naming++) {
        const struct name_source *sources = NAMINGS[naming].sources;

        if (!text_is_one_of(stored->name, NAMINGS[naming].tables)) {
            continue;
        }
        add_column(names, naming);
        for (size_t i = 0; i < MOST_SOURCES && sources[i].table != NULL; i++) {
            if (!read_source(names, result, naming, &sources[i], rank, error)) {
                row_names_free(names);
                return NULL;
            }
        }
    }
    names->row = allocate(1, names->spec.row_size);
    return names;
}

void row_names_free(struct row_names *names)
{
    if (names != NULL) {
        map_free(&names->names);
        arena_free(&names->texts);
        free(names->row);
        free(names);
    }
}

const struct table_spec *row_names_spec(const struct row_names *names)
{
    return &names->spec;
}

const void *row_names_apply(struct row_names *names, const void *stored)
{
    size_t first = names->stored->column_count;

    memcpy(names->row, stored, names->stored->row_size);
    for (size_t i = first; i < names->spec.column_count; i++) {
        struct name_key key = key_of(&names->keys[i - first], stored);
        const struct name *name = MAP_FIND(&names->names, &key);
        const char *text = name != NULL ? name->text : "";

        memcpy(names->row + names->columns[i].offset, (const void *)&text, sizeof text);
    }
    return names->row;
}
