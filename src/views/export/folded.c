/* Folded stacks, the input of flame graphs: "main;solve 12.5", with a node's self value. */
#include <ctype.h>
#include <math.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "views/export/tree_export.h"
#include "views/writers/numbers.h"

struct stack_key {
    int32_t group;
    int32_t place;
};

struct stack {
    struct stack_key key;
    double value;
};

struct folding {
    const struct tree_export *export;
    struct map stacks;
    const char **frames; /* by place, once a stack has needed one */
    struct arena texts;
    int64_t changed_names;
    int64_t negative_values;
    int64_t overdrawn_jobs;
};

static void add_to_stack(struct folding *folding, int32_t group, int32_t place, double value)
{
    if (place != NOT_KEPT) {
        struct stack *stack = map_enter(&folding->stacks, &(struct stack_key){group, place}, NULL);
        stack->value += value;
    }
}

/* What the limits cut off counts for the nearest node that they keep, so totals hold. */
static void fold_self_values(struct folding *folding)
{
    const struct tree_export *export = folding->export;
    const struct pivot *pivot = &export->pivot;
    int32_t *places = allocate(profile_node_count(&export->profile), sizeof *places);

    for (int32_t node = 0; table_has_row(&export->profile.nodes, node); node++) {
        int32_t parent = profile_node(&export->profile, node)->parent;
        bool is_cut = export->places[node] == NOT_KEPT && parent != NO_NODE;
        places[node] = is_cut ? places[parent] : export->places[node];
    }
    for (size_t i = 0; i < pivot->cells.entries.count; i++) {
        const struct pivot_cell *cell = vector_at(&pivot->cells.entries, i);
        const struct pivot_column *column = pivot_column(pivot, cell->key.metric, cell->key.group);
        add_to_stack(folding, cell->key.group, places[cell->node],
                     pivot_value(pivot, cell->node, column));
    }
    free(places);
}

/* For a quantity that has no self values: each node's is taken from the nearest measured above. */
static void fold_inclusive_values(struct folding *folding)
{
    const struct tree_export *export = folding->export;
    const struct pivot *pivot = &export->pivot;

    for (size_t i = 0; i < pivot->cells.entries.count; i++) {
        const struct pivot_cell *cell = vector_at(&pivot->cells.entries, i);
        const struct pivot_column *column = pivot_column(pivot, cell->key.metric, cell->key.group);
        double value = pivot_value(pivot, cell->node, column);
        int32_t above = profile_node(&export->profile, cell->node)->parent;

        while (above != NO_NODE && pivot_cell(pivot, above, column) == NULL) {
            above = profile_node(&export->profile, above)->parent;
        }
        add_to_stack(folding, cell->key.group, export->places[cell->node], value);
        if (above != NO_NODE && export->places[cell->node] != NOT_KEPT) {
            add_to_stack(folding, cell->key.group, export->places[above], -value);
        }
    }
}

/* Swift's phase timers nest, so what they leave of their job is below zero and no time at all. */
static void drop_overdrawn_jobs(struct folding *folding)
{
    const struct tree_export *export = folding->export;

    for (size_t i = 0; i < folding->stacks.entries.count; i++) {
        struct stack *stack = vector_at(&folding->stacks.entries, i);
        int32_t node = export_node(export, (size_t)stack->key.place);

        if (stack->value < 0 && strcmp(profile_node(&export->profile, node)->type, "job") == 0) {
            stack->value = 0;
            folding->overdrawn_jobs++;
        }
    }
}

/* The format has no escapes: ';' ends a frame, blanks end a stack, and "# " begins a comment. */
static const char *make_frame(struct folding *folding, const char *label)
{
    struct vector text = VECTOR_OF(char);

    text_append_printable(&text, *label != '\0' ? label : "[unknown]");
    char *frame = text_string(&text);
    for (size_t i = 0; i < text.count; i++) {
        bool is_at_end = i == 0 || i == text.count - 1;
        if (frame[i] == ';') {
            frame[i] = ':';
        } else if (frame[i] == ' ' && (is_at_end || (i == 1 && frame[0] == '#'))) {
            frame[i] = '_';
        }
    }

    const char *kept = arena_duplicate(&folding->texts, strcmp(frame, "#") != 0 ? frame : "#_");
    folding->changed_names += strcmp(kept, label) != 0;
    vector_free(&text);
    return kept;
}

static void write_frames(struct folding *folding, int32_t node, struct vector *path, FILE *stream)
{
    const struct tree_export *export = folding->export;

    for (; node != NO_NODE; node = profile_node(&export->profile, node)->parent) {
        const char **frame = &folding->frames[export->places[node]];
        if (*frame == NULL) {
            *frame = make_frame(folding, profile_node(&export->profile, node)->label);
        }
        vector_append(path, frame, 1);
    }
    for (; path->count > 0; path->count--) {
        fputs(*(const char **)vector_last(path), stream);
        fputc(path->count > 1 ? ';' : ' ', stream);
    }
}

/* With every digit, but no exponent, which flamegraph.pl does not read. */
static void write_value(double value, FILE *stream)
{
    struct human exact = exact_real(value);
    const char *exponent = strchr(exact.text, 'e');

    if (exponent == NULL) {
        fprintf(stream, "%s\n", exact.text);
        return;
    }

    long decimals = -1 - strtol(exponent + 1, NULL, 10);
    for (const char *next = exact.text; next < exponent; next++) {
        decimals += isdigit((unsigned char)*next) != 0;
    }
    fprintf(stream, "%.*f\n", decimals > 0 ? (int)decimals : 0, value);
}

static int compare_stacks(const void *left, const void *right)
{
    const struct stack_key *a = left;
    const struct stack_key *b = right;

    return a->group != b->group ? THREE_WAY(a->group, b->group) : THREE_WAY(a->place, b->place);
}

/* A group is the first frame of its stacks, which sets the groups side by side in a flame graph. */
static void write_stacks(struct folding *folding, FILE *stream)
{
    const struct stack *stacks = folding->stacks.entries.items;
    struct vector path = VECTOR_OF(const char *);
    const char *group_frame = NULL;

    for (size_t i = 0; i < folding->stacks.entries.count; i++) {
        if (i == 0 || stacks[i].key.group != stacks[i - 1].key.group) {
            const char *name = export_group_name(folding->export, stacks[i].key.group);
            group_frame = name != NULL ? make_frame(folding, name) : NULL;
        }
        if (stacks[i].value == 0) {
            continue;
        }

        if (group_frame != NULL) {
            fprintf(stream, "%s;", group_frame);
        }
        write_frames(folding, export_node(folding->export, (size_t)stacks[i].key.place), &path,
                     stream);
        write_value(stacks[i].value, stream);
        folding->negative_values += stacks[i].value < 0;
    }
    vector_free(&path);
}

static void warn_of(int64_t count, const char *what)
{
    if (count > 0) {
        char *message = format_text("%s (%s)", what, human_count(count).text);
        text_print_notice(stderr, "warning: ", message);
        free(message);
    }
}

static bool check_values(const struct tree_export *export, struct error *error)
{
    const struct measure *measure = &export->tree.measure;
    const struct pivot_cell *cells = export->pivot.cells.entries.items;
    const char *why_no_total = measure_why_no_total(&export->profile, measure);

    if (why_no_total != NULL) {
        text_print_notice(stderr, "warning: these stacks may overlap: ", why_no_total);
    } else if (!measure->is_summable) {
        return FAIL_USAGE(error, "folded stacks are added up, and '%s' cannot be", measure->name);
    }
    for (size_t i = 0; i < export->pivot.cells.entries.count; i++) {
        if (!isfinite(cells[i].tally.value)) {
            return FAIL(error, "%s: '%s' of %s is not finite, which folded stacks cannot hold",
                        result_path(export->profile.result), measure->name,
                        profile_node(&export->profile, cells[i].node)->label);
        }
    }
    return true;
}

static bool write_folded(const struct tree_export *export, FILE *stream, struct error *error)
{
    if (!check_values(export, error)) {
        return false;
    }

    struct folding folding = {.export = export,
                              .stacks = MAP_OF(struct stack, struct stack_key),
                              .frames = allocate(export->order.count, sizeof(const char *))};
    if (export->tree.measure.self != ABSENT_METRIC) {
        fold_self_values(&folding);
    } else {
        fold_inclusive_values(&folding);
        drop_overdrawn_jobs(&folding);
    }
    map_sort(&folding.stacks, compare_stacks);
    write_stacks(&folding, stream);

    warn_of(folding.changed_names,
            "names are changed: a frame cannot hold ';', control characters or blanks at its ends");
    warn_of(folding.overdrawn_jobs, "Swift's phase timers nest, so they add up to more than their "
                                    "job; for true stacks, compile with -profile-stats-events");
    warn_of(folding.negative_values, "values are negative, and flame graphs pass over those");
    if (folding.stacks.entries.count == 0) {
        text_print_notice(stderr, "warning: ", "there are no values, and so no stacks");
    } else if (profile_is_graph(&export->profile)) {
        text_print_notice(stderr,
                          "warning: ", "a call graph has no stacks, so each function stands alone");
    }

    arena_free(&folding.texts);
    free(folding.frames);
    map_free(&folding.stacks);
    return true;
}

static bool write_view(struct result *result, const struct view_options *options, FILE *stream,
                       struct error *error)
{
    return export_tree(result, options, ADDITIVE_METRIC, write_folded, stream, error);
}

const struct view folded_view = {
    .name = "folded",
    .summary = "the stacks of one metric, for flame graphs",
    .kinds = FOR_PROFILES,
    .flags = TREE_EXPORT_FLAGS " per-rank",
    .write = write_view,
};
