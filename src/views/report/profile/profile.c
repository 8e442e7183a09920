/* A profile's findings, and its call tree in each measure, pruned to the costliest nodes. */
#include <math.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/string_set.h"
#include "views/formats/registry.h"
#include "views/profile/findings.h"
#include "views/profile/formula.h"
#include "views/report/parts.h"
#include "views/report/profile/findings.h"
#include "views/report/profile/spreads.h"

enum {
    TREE_BYTES = 4500000, /* for all measures, with the names of their nodes */
    NODE_BYTES = 100,     /* at most, without its texts */
    MEASURE_BYTES = 2000, /* about, without its nodes */
    MOST_NODES = 20000,   /* of one measure */
    MOST_FUNCTIONS = 500, /* likewise */
    MOST_UNEVEN_NODES = 200,
    MOST_RUNS = 500,

    /* Each measure costs a scan of /statistics, so a large one allows fewer. */
    MOST_SCANNED_ROWS = 50000000,
    FEWEST_MEASURES = 8,
    MOST_MEASURES = 400,
};

struct trees_writer {
    const struct chapter *chapter;
    const struct subset *subset;
    struct string_set texts;
    struct spreads spreads;
    size_t bytes_left;
};

struct candidate {
    double weight;
    int32_t depth;
    int32_t node;
};

/* A node never outweighs its parent, so parents come first. */
static int compare_candidates(const void *left_candidate, const void *right_candidate)
{
    const struct candidate *left = left_candidate;
    const struct candidate *right = right_candidate;

    if (left->weight != right->weight) {
        return THREE_WAY(right->weight, left->weight);
    }
    return left->depth != right->depth ? THREE_WAY(left->depth, right->depth)
                                       : THREE_WAY(left->node, right->node);
}

static struct vector rank_nodes(const struct hot_tree *tree)
{
    struct vector candidates = VECTOR_OF(struct candidate);

    for (int32_t node = 0; table_has_row(&tree->profile->nodes, node); node++) {
        const struct hot_node *hot = &tree->nodes[node];
        if (hot->weight > 0) {
            vector_append(&candidates, &(struct candidate){hot->weight, hot->depth, node}, 1);
        }
    }
    vector_sort(&candidates, compare_candidates);
    return candidates;
}

/* Writes the text's number, and returns the bytes that the text will add to the page. */
static size_t refer_to_text(struct trees_writer *writer, const char *text)
{
    uint32_t known = writer->texts.count;
    uint32_t number = string_set_intern(&writer->texts, text, strlen(text));

    json_unsigned(writer->chapter->json, number);
    return number == known ? put_text_size(text) : 0;
}

static int32_t rank_with_most(const struct hot_tree *tree, const struct tally *tally)
{
    bool is_known = tally->run_count > 0 && !profile_run(tree->profile, tally->max_run)->summarised;

    return is_known ? tally->max_rank : NO_RANK;
}

/* A PackedNode of page/types.js. Returns the bytes that it costs. */
static size_t write_node(struct trees_writer *writer, const struct hot_tree *tree, int32_t node)
{
    struct json *json = writer->chapter->json;
    const struct node_row *row = profile_node(tree->profile, node);
    const struct hot_node *hot = &tree->nodes[node];
    const struct tally *tally = hot_tree_tally(tree, node);
    bool is_bare = hot_tree_is_bare_caller(tree, node);

    json_begin_array(json);
    json_integer(json, node);
    json_integer(json, hot->parent);
    size_t size = refer_to_text(writer, row->label);
    size += refer_to_text(writer, row->file[0] != '\0' ? row->file : row->module);
    json_integer(json, row->line);
    put_rounded(json, is_bare ? NAN : hot->subtotal);
    put_rounded(json, is_bare ? NAN : hot->self.value);
    put_rounded(json, tally_rank_imbalance(tally));
    put_rounded(json, tally_rank_imbalance(&hot->self));
    put_rounded(json, tally_thread_imbalance(tally));
    json_integer(json, rank_with_most(tree, tally));
    json_end_array(json);
    return NODE_BYTES + size;
}

static void write_findings(struct json *json, const struct hot_tree *tree)
{
    struct vector sentences = VECTOR_OF(const char *);
    struct vector findings = VECTOR_OF(struct profile_finding);
    struct arena texts = {0};

    profile_cautions(tree, &sentences, &texts);
    put_sentences(json_key(json, "cautions"), &sentences);

    profile_findings_with_advice(tree, &findings, &texts);
    report_profile_findings(json, &findings);
    arena_free(&texts);
}

/* In about so many bytes. Returns the bytes that they cost. */
static size_t write_uneven_nodes(struct json *json, const struct hot_tree *tree, size_t budget)
{
    struct vector uneven = VECTOR_OF(struct uneven_node);

    hot_tree_uneven_nodes(tree, 0, &uneven);
    size_t count = smaller(uneven.count, clamp(budget / NODE_BYTES, 1, MOST_UNEVEN_NODES));

    json_begin_array(json_key(json, "uneven"));
    for (size_t i = 0; i < count; i++) {
        const struct uneven_node *node = vector_at(&uneven, i);
        json_begin_object(json);
        json_integer(json_key(json, "node"), node->node);
        put_rounded(json_key(json, "excess"), node->excess);
        put_rounded(json_key(json, "imbalance"), tally_rank_imbalance(node->tally));
        json_integer(json_key(json, "rank"), rank_with_most(tree, node->tally));
        json_end_object(json);
    }
    json_end_array(json);
    vector_free(&uneven);
    return count * NODE_BYTES;
}

/* PackedFunctions of page/types.js, in about so many bytes. Returns the bytes that they cost. */
static size_t write_functions(struct trees_writer *writer, const struct hot_tree *tree,
                              size_t budget)
{
    struct json *json = writer->chapter->json;
    struct vector functions = VECTOR_OF(struct hot_function);
    size_t spent = 0;

    hot_tree_functions(tree, &functions);
    json_unsigned(json_key(json, "function_count"), functions.count);
    json_begin_array(json_key(json, "functions"));
    for (size_t i = 0; i < smaller(functions.count, MOST_FUNCTIONS) && spent <= budget; i++) {
        const struct hot_function *function = vector_at(&functions, i);
        json_begin_array(json);
        spent +=
            NODE_BYTES + refer_to_text(writer, profile_node(tree->profile, function->node)->label);
        put_rounded(json, function->inclusive);
        put_rounded(json, function->self);
        json_integer(json, function->node_count);
        json_end_array(json);
    }
    json_end_array(json);
    vector_free(&functions);
    return spent;
}

/* The measure may take one of so many parts of what is left of the page. */
static void write_measure(struct trees_writer *writer, const struct hot_tree *tree, size_t parts)
{
    struct json *json = writer->chapter->json;
    const struct measure *measure = &tree->measure;
    struct vector candidates = rank_nodes(tree);
    size_t spreads_end = writer->spreads.wanted.entries.count + writer->spreads.room / parts;
    size_t budget = writer->bytes_left / parts;

    json_begin_object(json);
    put_text(json_key(json, "name"), measure->name);
    put_text(json_key(json, "unit"), measure->unit);
    json_integer(json_key(json, "inclusive"), measure->inclusive);
    json_integer(json_key(json, "self"), measure->self);
    json_boolean(json_key(json, "adds_up"),
                 measure->is_summable && tree->profile->merge_by == NULL);
    json_real(json_key(json, "total"), tree->total);
    json_unsigned(json_key(json, "node_count"), candidates.count);
    write_findings(json, tree);

    size_t spent = MEASURE_BYTES + write_functions(writer, tree, budget / 4);
    spent += write_uneven_nodes(json, tree, budget / 8);
    json_begin_array(json_key(json, "nodes"));
    for (size_t i = 0; i < smaller(candidates.count, MOST_NODES); i++) {
        int32_t node = ((const struct candidate *)vector_at(&candidates, i))->node;
        spent += write_node(writer, tree, node);
        if (writer->spreads.wanted.entries.count < spreads_end) {
            spreads_want(&writer->spreads, node, measure->inclusive);
            spreads_want(&writer->spreads, node, measure->self);
        }
        if (spent > budget) {
            break;
        }
    }
    json_end_array(json);
    json_end_object(json);

    writer->bytes_left -= smaller(spent, writer->bytes_left);
    vector_free(&candidates);
}

/* Those with values, but for that of `first`. */
static struct vector list_other_measures(const struct hot_tree *first)
{
    struct vector measures = VECTOR_OF(struct measure);
    size_t kept = 0;

    measure_list(first->profile, &measures);
    struct measure *items = measures.items;
    for (size_t i = 0; i < measures.count; i++) {
        int32_t metric = items[i].inclusive != ABSENT_METRIC ? items[i].inclusive : items[i].self;
        if (first->has_values[metric] && metric != first->measure.inclusive &&
            metric != first->measure.self) {
            items[kept++] = items[i];
        }
    }
    measures.count = kept;
    return measures;
}

static bool write_measures(struct trees_writer *writer, const struct hot_tree *first,
                           struct error *error)
{
    const struct chapter *chapter = writer->chapter;
    struct vector others = list_other_measures(first);
    uint64_t row_count = 0;
    bool ok = result_count(chapter->result, &statistics_table, NO_RANK, &row_count, error);
    size_t most = clamp(MOST_SCANNED_ROWS / (row_count + 1), FEWEST_MEASURES, MOST_MEASURES);
    size_t count = smaller(others.count, chapter_limit(chapter, most) - 1);

    /* Those of --derive are the last, and were asked for. */
    size_t derived = smaller(first->profile->formulas.count, count);
    if (derived > 0) {
        memmove(vector_at(&others, count - derived), vector_at(&others, others.count - derived),
                derived * others.item_size);
    }

    json_unsigned(json_key(chapter->json, "measure_count"), others.count + 1);
    json_begin_array(json_key(chapter->json, "measures"));
    write_measure(writer, first, count > 0 ? 2 : 1);
    for (size_t i = 0; ok && i < count; i++) {
        struct hot_tree tree = {0};
        ok = hot_tree_load_measure(&tree, writer->subset, vector_at(&others, i), error);
        if (ok) {
            write_measure(writer, &tree, count - i);
        }
        hot_tree_free(&tree);
    }
    json_end_array(chapter->json);
    vector_free(&others);
    return ok;
}

static void write_shape(const struct chapter *chapter, const struct profile *profile)
{
    struct json *json = chapter->json;
    int64_t ranks = 0;
    int64_t threads = 0;

    for (int32_t run = 0; table_has_row(&profile->runs, run); run++) {
        ranks += profile_run(profile, run)->ranks;
        threads += profile_run(profile, run)->threads;
    }
    json_integer(json_key(json, "ranks"), ranks);
    json_integer(json_key(json, "threads"), threads);
    json_unsigned(json_key(json, "node_count"), profile_node_count(profile));
    json_boolean(json_key(json, "is_graph"), profile_is_graph(profile));
    put_list(json_key(json, "runs"), &profile->runs, chapter_limit(chapter, MOST_RUNS));
}

static void write_texts(struct json *json, const struct string_set *texts)
{
    json_begin_array(json);
    for (uint32_t i = 0; i < texts->count; i++) {
        put_text(json, string_set_text(texts, i));
    }
    json_end_array(json);
}

static bool write_format_sections(const struct chapter *chapter, const struct profile *profile,
                                  struct error *error)
{
    for (const struct format_hooks *const *hooks = all_format_hooks; *hooks != NULL; hooks++) {
        if ((*hooks)->report != NULL && profile_has_format(profile, (*hooks)->format) &&
            !(*hooks)->report(chapter, profile, error)) {
            return false;
        }
    }
    return true;
}

bool report_profile(const struct chapter *chapter, struct error *error)
{
    struct profile profile = {0};
    struct subset subset = {0};
    struct hot_tree first = {0};
    struct trees_writer writer = {chapter, &subset,
                                  .bytes_left = chapter_limit(chapter, TREE_BYTES)};
    bool ok = profile_load(&profile, chapter->result, error) &&
              formulas_add(&profile, chapter->derive, error);

    profile_demangle(&profile);
    ok = ok && subset_make(&subset, &profile, &ALL_RUNS, error) &&
         hot_tree_load(&first, &subset, NULL, error) &&
         spreads_begin(&writer.spreads, chapter, &profile, error) &&
         write_measures(&writer, &first, error) &&
         spreads_write(&writer.spreads, chapter->json, error) &&
         write_format_sections(chapter, &profile, error);

    if (ok) {
        write_shape(chapter, &profile);
        write_texts(json_key(chapter->json, "texts"), &writer.texts);
    }
    spreads_free(&writer.spreads);
    string_set_free(&writer.texts);
    hot_tree_free(&first);
    subset_free(&subset);
    profile_free(&profile);
    return ok;
}
