#include "profile/tree/builder.h"

#include <inttypes.h>
#include <math.h>

#include "base/integers.h"
#include "base/memory.h"
#include "profile/tree/batch.h"
#include "tables/common_tables.h"

enum {
    /* Cells are held back up to this, so that a reader that keeps changing thread still makes
     * pieces of some size.
     */
    HELD_CELLS = 1 << 14,
    HELD_CELLS_PER_THREAD = 16,
};

/* Held cells that were added to one thread without a break. */
struct stretch {
    uint32_t thread; /* its place in the local profile */
    uint32_t first;
    uint32_t count;
};

struct builder {
    struct local_profile *local;
    struct outbox *outbox;
    struct origin origin;
    size_t earlier_threads; /* in the local profile before this origin */

    struct vector held;      /* of struct cell */
    struct vector stretches; /* the last is the selected thread's; none if none is selected */
    struct vector gathered;  /* one thread's held cells */
    size_t most_held;

    struct vector batches; /* one for each table that has rows */
    struct map nans;       /* of struct cell_key: those of this origin that have a row */
};

struct builder *builder_create(struct local_profile *local, struct outbox *outbox)
{
    struct builder *builder = allocate(1, sizeof *builder);

    *builder = (struct builder){
        .local = local,
        .outbox = outbox,
        .origin = {.path = ""},
        .held = VECTOR_OF(struct cell),
        .stretches = VECTOR_OF(struct stretch),
        .gathered = VECTOR_OF(struct cell),
        .most_held = HELD_CELLS,
        .batches = VECTOR_OF(struct batch),
        .nans = MAP_OF(struct cell_key, struct cell_key),
    };
    return builder;
}

static int compare_stretches(const void *left, const void *right)
{
    const struct stretch *a = left;
    const struct stretch *b = right;

    return a->thread != b->thread ? THREE_WAY(a->thread, b->thread) : THREE_WAY(a->first, b->first);
}

/* Moves the held cells to the local profile, thread by thread, each thread's in the order added. */
static void release_cells(struct builder *builder)
{
    struct local_profile *local = builder->local;
    const struct stretch *stretches = builder->stretches.items;
    struct vector *gathered = &builder->gathered;

    vector_sort(&builder->stretches, compare_stretches);
    for (size_t i = 0; i < builder->stretches.count; i++) {
        uint32_t thread = stretches[i].thread;

        if (stretches[i].count > 0) {
            vector_append(gathered, vector_at(&builder->held, stretches[i].first),
                          stretches[i].count);
        }
        if (i + 1 == builder->stretches.count || stretches[i + 1].thread != thread) {
            struct thread_tally *tally = vector_at(&local->threads.entries, thread);
            tally->cell_count += gathered->count;
            pieces_add(&local->values, thread, 0, gathered->items, gathered->count);
            gathered->count = 0;
        }
    }
    builder->held.count = 0;
    builder->stretches.count = 0;
}

void builder_begin(struct builder *builder, struct origin origin)
{
    release_cells(builder);
    map_free(&builder->nans);
    builder->origin = origin;
    builder->earlier_threads = builder->local->threads.entries.count;
}

void builder_finish(struct builder *builder)
{
    release_cells(builder);
    for (size_t i = 0; i < builder->batches.count; i++) {
        batch_finish(vector_at(&builder->batches, i));
    }
    map_free(&builder->nans);
    vector_free(&builder->batches);
    vector_free(&builder->held);
    vector_free(&builder->stretches);
    vector_free(&builder->gathered);
    free(builder);
}

int32_t builder_node(struct builder *builder, int32_t parent, const struct node *node)
{
    return call_tree_add_node(&builder->local->tree, parent, node);
}

int32_t builder_parent(const struct builder *builder, int32_t node)
{
    return call_tree_parent(&builder->local->tree, node);
}

void builder_add_attribute(struct builder *builder, int32_t node, const char *key,
                           const char *value)
{
    call_tree_add_attribute(&builder->local->tree, node, key, value);
}

void builder_add_edge(struct builder *builder, int32_t caller, int32_t callee, const char *label)
{
    call_tree_add_edge(&builder->local->tree, caller, callee, label);
}

int32_t builder_metric(struct builder *builder, const struct metric *metric)
{
    return call_tree_add_metric(&builder->local->tree, metric);
}

void builder_select_thread(struct builder *builder, int32_t rank, int32_t thread)
{
    struct thread_id *selected = &builder->origin.thread;
    struct map *threads = &builder->local->threads;
    struct vector *stretches = &builder->stretches;

    if (stretches->count > 0 && rank == selected->rank && thread == selected->thread) {
        return;
    }
    selected->rank = rank;
    selected->thread = thread;

    size_t place = map_index_of(threads, map_enter(threads, selected, NULL));
    size_t new_threads = threads->entries.count - builder->earlier_threads;

    builder->most_held = clamp(new_threads * HELD_CELLS_PER_THREAD, HELD_CELLS, INT32_MAX);
    if (stretches->count > 0 && ((struct stretch *)vector_last(stretches))->count == 0) {
        stretches->count--;
    }
    vector_append(stretches, &(struct stretch){(uint32_t)place, (uint32_t)builder->held.count, 0},
                  1);
}

static void add_nan(struct builder *builder, int32_t node, int32_t metric)
{
    const char *name = call_tree_metric(&builder->local->tree, metric).name;
    bool is_new = false;

    map_enter(&builder->nans, &(struct cell_key){node, metric}, &is_new);
    if (is_new) {
        builder_add_row(builder, &nans_table, &(struct nan_row){0, node, name});
    }
}

void builder_add_value(struct builder *builder, int32_t node, int32_t metric, double value)
{
    if (UNLIKELY(builder->held.count >= builder->most_held)) {
        release_cells(builder);
    }
    if (UNLIKELY(builder->stretches.count == 0)) {
        builder_select_thread(builder, builder->origin.thread.rank, builder->origin.thread.thread);
    }

    if (UNLIKELY(isinf(value))) {
        builder_warn(builder, "infinite_value", "an infinite value is left out", 0);
    } else if (UNLIKELY(isnan(value))) {
        add_nan(builder, node, metric);
    } else if (value != 0 || !call_tree_is_summable(&builder->local->tree, metric)) {
        struct stretch *stretch = vector_last(&builder->stretches);
        struct cell *cell = vector_extend(&builder->held, 1);
        *cell = (struct cell){{node, metric}, value};
        stretch->count++;
    }
}

static void add_rule(struct builder *builder, enum rule_kind kind, int32_t target, int32_t source,
                     int32_t divisor)
{
    struct rule rule = {builder->origin.thread.run, kind, target, source, divisor, 0};

    map_enter(&builder->local->rules, &rule, NULL);
}

int32_t builder_derive(struct builder *builder, enum derivation derivation, int32_t source)
{
    bool is_inclusive = derivation == DERIVE_INCLUSIVE;
    struct metric metric = call_tree_metric(&builder->local->tree, source);
    char *name = format_text("%.*s %s", metric_quantity_length(metric.name), metric.name,
                             is_inclusive ? "(inc)" : "(self)");

    metric.name = name;
    metric.scope = is_inclusive ? SCOPE_INCLUSIVE : SCOPE_EXCLUSIVE;
    metric.is_derived = true;

    int32_t target = builder_metric(builder, &metric);
    builder_derive_into(builder, derivation, source, target);
    free(name);
    return target;
}

void builder_derive_into(struct builder *builder, enum derivation derivation, int32_t source,
                         int32_t target)
{
    add_rule(builder, (enum rule_kind)derivation, target, source, NO_METRIC);
}

void builder_deny_imbalance(struct builder *builder)
{
    add_rule(builder, RULE_NO_IMBALANCE, NO_METRIC, NO_METRIC, NO_METRIC);
}

void builder_take_imbalance(struct builder *builder, int32_t metric, int32_t max, int32_t mean)
{
    add_rule(builder, RULE_IMBALANCE, metric, max, mean);
}

void builder_summarise_ranks(struct builder *builder, int32_t count)
{
    struct rule rule = {
        builder->origin.thread.run, RULE_SUMMARY, NO_METRIC, NO_METRIC, NO_METRIC, count};

    map_enter(&builder->local->rules, &rule, NULL);
}

void builder_add_metadata(struct builder *builder, const char *key, const char *value)
{
    builder_add_row(builder, &metadata_table, &(struct metadata_row){0, key, value});
}

static struct batch *batch_of(struct builder *builder, const struct table_spec *spec)
{
    for (size_t i = 0; i < builder->batches.count; i++) {
        struct batch *batch = vector_at(&builder->batches, i);
        if (batch->table.spec == spec) {
            return batch;
        }
    }

    struct batch *batch = vector_extend(&builder->batches, 1);
    *batch = batch_make(builder->outbox, spec);
    return batch;
}

void builder_add_row(struct builder *builder, const struct table_spec *spec, const void *row)
{
    if (builder->origin.is_repeated) {
        return;
    }

    struct batch *batch = batch_of(builder, spec);
    char *copy = memcpy(batch_add(batch, NO_RANK), row, spec->row_size);

    for (size_t i = 0; i < spec->column_count; i++) {
        const struct column *column = &spec->columns[i];

        if (column->type == COLUMN_TEXT) {
            const char *text = column_text(column, row);
            size_t length = strlen(text);
            text = arena_copy(&batch->table.texts, text, length);
            memcpy(copy + column->offset, &text, sizeof text);
            batch->size += length;
        } else if (column->type == COLUMN_INT32 && strcmp(column->name, "run") == 0) {
            memcpy(copy + column->offset, &builder->origin.thread.run, sizeof(int32_t));
        }
    }
}

void builder_warn(struct builder *builder, const char *kind, const char *message, uint64_t line)
{
    const struct origin *origin = &builder->origin;
    char *place =
        line > 0 ? format_text("%s:%" PRIu64, origin->path, line) : duplicate_text(origin->path);

    builder_warn_at(builder, kind, message, place, 1);
    free(place);
}

void builder_warn_at(struct builder *builder, const char *kind, const char *message,
                     const char *place, uint64_t count)
{
    const struct origin *origin = &builder->origin;

    warnings_add(&builder->local->warnings, (struct warning){kind, message, place, origin->order,
                                                             origin->is_repeated ? 0 : count});
}
