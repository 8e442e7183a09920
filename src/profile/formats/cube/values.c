#include "profile/formats/cube/values.h"

#include "base/integers.h"
#include "base/memory.h"
#include "profile/formats/metric_names.h"

enum {
    BLOCK_VALUES = 1 << 19,

    /* What a block holds of one thread is listed in memory, so it must not be too little. */
    FEWEST_BLOCK_ROWS = 64,

    /* Doubles between two rows of a block, so that a column does not fall into one cache set. */
    ROW_PADDING = 8,
};

struct namesake {
    int32_t node;
    int32_t cnode;
};

/* A row of the matrix, while the rows are sorted. */
struct grouped_row {
    int32_t namesake;
    struct matrix_row row;
};

static size_t row_stride(const struct anchor *anchor)
{
    return anchor->locations.count + ROW_PADDING;
}

size_t rows_in_a_block(const struct anchor *anchor)
{
    return larger(BLOCK_VALUES / row_stride(anchor), FEWEST_BLOCK_ROWS);
}

static int32_t add_node(const struct value_reader *reader, const struct cnode *cnode)
{
    const struct cube_region *region = anchor_region_of(&reader->archive->anchor, cnode);
    char *label = cnode->parameters[0] != '\0'
                      ? format_text("%s [%s]", region->name, cnode->parameters)
                      : NULL;
    struct node node = {
        .name = region->name,
        .label = label,
        .type = "function",
        .file = region->file,
        .line = region->line,
    };
    int32_t parent = cnode->parent != NO_CNODE ? reader->nodes[cnode->parent] : NO_NODE;
    int32_t number = builder_node(reader->builder, parent, &node);

    if (region->paradigm[0] != '\0') {
        builder_add_attribute(reader->builder, number, "paradigm", region->paradigm);
    }
    if (region->role[0] != '\0') {
        builder_add_attribute(reader->builder, number, "role", region->role);
    }
    free(label);
    return number;
}

static void add_tree(struct value_reader *reader)
{
    const struct vector *cnodes = &reader->archive->anchor.cnodes;
    struct map firsts = MAP_OF(struct namesake, int32_t);

    for (size_t i = 0; i < cnodes->count; i++) {
        bool is_new = false;

        reader->nodes[i] = add_node(reader, vector_at(cnodes, i));
        struct namesake *first = map_enter(&firsts, &reader->nodes[i], &is_new);
        if (is_new) {
            first->cnode = (int32_t)i;
        }
        reader->namesakes[i] = first->cnode;
    }
    map_free(&firsts);
}

static int32_t add_metric(struct builder *builder, struct metric_pairs *pairs,
                          const struct cube_metric *source)
{
    const struct encoding *encoding = encoding_of(source);

    if (encoding == NULL) {
        builder_warn(builder, "unread_metric",
                     "a Cube metric is left out, as it is a formula or has no single number", 0);
        return NO_METRIC;
    }

    bool is_inclusive = cube_metric_is_inclusive(source);
    bool is_count = strcmp(source->unit, "occ") == 0 || strcmp(source->unit, "#") == 0;
    char *name = format_text("%s%s", source->name, is_inclusive ? " (inc)" : "");
    struct metric metric = {
        .name = name,
        .unit = is_count ? NULL : standard_unit(source->unit),
        .scope = is_inclusive ? SCOPE_INCLUSIVE : SCOPE_EXCLUSIVE,
        .combine = encoding->combine,
    };

    /* The shortest and the longest visit include the callees, whatever their type says. */
    if (metric.combine != COMBINE_SUM) {
        metric.scope = SCOPE_NONE;
    }

    int32_t number = metric_pairs_add(pairs, builder, &metric);
    free(name);
    return number;
}

struct value_reader value_reader_make(const struct cube_archive *archive, struct builder *builder)
{
    const struct anchor *anchor = &archive->anchor;
    const struct cube_attribute *attributes = anchor->attributes.items;
    struct metric_pairs pairs = metric_pairs_make();
    struct value_reader reader = {
        .archive = archive,
        .builder = builder,
        .nodes = allocate(anchor->cnodes.count, sizeof(int32_t)),
        .metrics = allocate(anchor->metrics.entries.count, sizeof(int32_t)),
        .namesakes = allocate(anchor->cnodes.count, sizeof(int32_t)),
        .block = VECTOR_OF(double),
        .block_nodes = VECTOR_OF(int32_t),
    };

    for (size_t i = 0; i < anchor->attributes.count; i++) {
        builder_add_metadata(builder, attributes[i].key, attributes[i].value);
    }
    add_tree(&reader);
    for (size_t i = 0; i < anchor->metrics.entries.count; i++) {
        reader.metrics[i] = add_metric(builder, &pairs, vector_at(&anchor->metrics.entries, i));
    }
    metric_pairs_complete(&pairs, builder);
    metric_pairs_free(&pairs);
    return reader;
}

void value_reader_free(struct value_reader *reader)
{
    free(reader->nodes);
    free(reader->metrics);
    free(reader->namesakes);
    matrix_close(&reader->matrix);
    vector_free(&reader->block);
    vector_free(&reader->block_nodes);
}

static int compare_grouped(const void *left, const void *right)
{
    const struct grouped_row *a = left;
    const struct grouped_row *b = right;

    return a->namesake != b->namesake ? THREE_WAY(a->namesake, b->namesake)
                                      : THREE_WAY(a->row.cnode, b->row.cnode);
}

/* The builder sums the values of one node. So the rows of a minimum or a maximum are sorted by
 * node, and whichever block has a node's first row combines the others with it.
 */
static void group_rows(struct value_reader *reader)
{
    struct matrix_row *rows = reader->matrix.rows.items;
    size_t count = reader->matrix.rows.count;
    struct grouped_row *grouped = allocate(count, sizeof *grouped);

    for (size_t i = 0; i < count; i++) {
        grouped[i] = (struct grouped_row){reader->namesakes[rows[i].cnode], rows[i]};
    }
    qsort(grouped, count, sizeof *grouped, compare_grouped);
    for (size_t i = 0; i < count; i++) {
        rows[i] = grouped[i].row;
    }
    free(grouped);
}

static bool joins_previous(const struct value_reader *reader, size_t row)
{
    const struct matrix *matrix = &reader->matrix;
    const struct matrix_row *rows = matrix->rows.items;

    return matrix->encoding->combine != COMBINE_SUM && row > 0 && row < matrix->rows.count &&
           reader->namesakes[rows[row].cnode] == reader->namesakes[rows[row - 1].cnode];
}

/* A location that never came to a call path has 0 there, which is no reading. */
static void combine_extremes(enum combine combine, const double *more, size_t count, double *values)
{
    for (size_t i = 0; i < count; i++) {
        bool is_beyond = combine == COMBINE_MIN ? more[i] < values[i] : more[i] > values[i];

        if (more[i] != 0 && (values[i] == 0 || is_beyond)) {
            values[i] = more[i];
        }
    }
}

/* Reads a row, with those that join it. The block has room for one more row after `values`. */
static bool read_group(struct value_reader *reader, size_t first, double *values,
                       struct error *error)
{
    const struct anchor *anchor = &reader->archive->anchor;
    struct matrix *matrix = &reader->matrix;
    double *more = values + row_stride(anchor);

    if (!matrix_read_row(matrix, vector_at(&matrix->rows, first), values, error)) {
        return false;
    }
    for (size_t row = first + 1; joins_previous(reader, row); row++) {
        if (!matrix_read_row(matrix, vector_at(&matrix->rows, row), more, error)) {
            return false;
        }
        combine_extremes(matrix->encoding->combine, more, anchor->locations.count, values);
    }
    return true;
}

static bool read_block(struct value_reader *reader, size_t first, size_t end, struct error *error)
{
    const struct matrix_row *rows = reader->matrix.rows.items;
    size_t stride = row_stride(&reader->archive->anchor);

    vector_reserve(&reader->block, (end - first + 1) * stride);
    reader->block_nodes.count = 0;
    for (size_t row = first; row < end; row++) {
        if (joins_previous(reader, row)) {
            continue;
        }
        if (!read_group(reader, row, vector_at(&reader->block, reader->block_nodes.count * stride),
                        error)) {
            return false;
        }
        vector_append(&reader->block_nodes, &reader->nodes[rows[row].cnode], 1);
    }
    return true;
}

/* A location that is no CPU thread thus becomes a thread only if it has a value. */
static void add_block(const struct value_reader *reader, int32_t metric)
{
    const struct anchor *anchor = &reader->archive->anchor;
    const struct cube_location *locations = anchor->locations.items;
    const int32_t *nodes = reader->block_nodes.items;
    const double *block = reader->block.items;
    size_t stride = row_stride(anchor);

    for (size_t column = 0; column < anchor->locations.count; column++) {
        bool is_selected = false;

        for (size_t row = 0; row < reader->block_nodes.count; row++) {
            double value = block[row * stride + column];

            if (value == 0) {
                continue;
            }
            if (!is_selected) {
                builder_select_thread(reader->builder, locations[column].rank,
                                      locations[column].thread);
                is_selected = true;
            }
            builder_add_value(reader->builder, nodes[row], metric, value);
        }
    }
}

static bool open_metric(struct value_reader *reader, const struct cube_metric *metric,
                        struct error *error)
{
    struct matrix *matrix = &reader->matrix;

    if (matrix->metric == metric) {
        return true;
    }
    matrix_close(matrix);
    if (!matrix_open(matrix, reader->archive, metric, error)) {
        matrix_close(matrix);
        return false;
    }
    if (matrix->rows.count > 0 && matrix->encoding->combine != COMBINE_SUM) {
        group_rows(reader);
    }
    return true;
}

bool value_reader_add(struct value_reader *reader, size_t metric, size_t first, size_t end,
                      struct error *error)
{
    const struct anchor *anchor = &reader->archive->anchor;
    struct matrix *matrix = &reader->matrix;
    size_t step = rows_in_a_block(anchor);

    if (!open_metric(reader, vector_at(&anchor->metrics.entries, metric), error)) {
        return false;
    }

    matrix->negative_count = 0;
    end = smaller(end, matrix->rows.count);
    for (size_t row = first; row < end; row += step) {
        if (!read_block(reader, row, smaller(row + step, end), error)) {
            return false;
        }
        add_block(reader, reader->metrics[metric]);
    }
    builder_warn_at(reader->builder, "negative_count", "a count just below zero is taken as 0",
                    reader->archive->tar.file.path, matrix->negative_count);
    return true;
}
