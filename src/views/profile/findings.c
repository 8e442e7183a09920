#include "views/profile/findings.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "tables/swift_tables.h"
#include "views/writers/numbers.h"

/* What costs less than this share of the total is not worth a sentence. */
#define LEAST_COST 0.01

enum {
    LONGEST_NAME = 80, /* in bytes; a C++ name can fill a screen */
    FEW_FUNCTIONS = 5,
};

static void say(struct vector *sentences, const char *sentence)
{
    if (sentence != NULL) {
        vector_append(sentences, &sentence, 1);
    }
}

static const char *name_of(const struct hot_tree *tree, int32_t node, struct arena *texts)
{
    const char *label = profile_node(tree->profile, node)->label;
    int length = LONGEST_NAME;

    if (strlen(label) <= LONGEST_NAME) {
        return label;
    }
    while (length > 0 && ((unsigned char)label[length] & 0xc0) == 0x80) {
        length--;
    }
    return arena_format(texts, "%.*s...", length, label);
}

/* Swift's drivers and frontends are ranks of one run, but have roots and metrics of their own. */
static int64_t count_measured_jobs(const struct hot_tree *tree)
{
    int64_t jobs = 0;

    for (int32_t root = tree->first_root; root != NO_NODE; root = tree->nodes[root].next_sibling) {
        jobs += hot_tree_tally(tree, root)->present;
    }
    return jobs;
}

static const char *describe_total(const struct hot_tree *tree, struct arena *texts)
{
    const struct measure *measure = &tree->measure;
    const struct run_row *run = profile_run(tree->profile, tree->subset->first_run);
    bool has_runs = tree->measured_run_count > 1;
    int64_t jobs = strcmp(run->format, SWIFT_FORMAT) == 0 ? count_measured_jobs(tree) : 0;
    int64_t ranks = jobs > 0 ? jobs : run->ranks;
    int64_t parts = has_runs ? tree->measured_run_count : ranks;
    const char *noun = jobs > 0 ? "jobs" : "ranks";

    if (!hot_tree_is_summed(tree) || strcmp(measure->unit, "%") == 0) {
        return NULL;
    }
    if (!has_runs && (parts == 1 || tree->subset->rank != NO_RANK || tree->subset->is_per_rank ||
                      tree->subset->run_count > 1)) {
        return arena_format(texts, "The total of '%s' is %s.", measure->name,
                            measure_spell(measure, tree->total).text);
    }
    return arena_format(texts, "The total of '%s' is %s over %s %s, or %s for each.", measure->name,
                        measure_spell(measure, tree->total).text, human_count(parts).text,
                        has_runs ? "runs" : noun,
                        measure_spell(measure, tree->total / (double)parts).text);
}

/* For values that have no self part, or cannot be summed. That the root has most goes unsaid. */
static const char *describe_greatest(const struct hot_tree *tree, const struct vector *list,
                                     struct arena *texts)
{
    const struct hot_function *greatest = list->items;
    bool has_self = tree->measure.self != ABSENT_METRIC;
    const char *below = "";

    if (!has_self && list->count > 1 && tree->nodes[greatest[1].node].depth > 0 &&
        greatest->inclusive >= tree->total &&
        measure_why_no_total(tree->profile, &tree->measure) == NULL) {
        below = arena_format(texts, " below %s", name_of(tree, greatest->node, texts));
        greatest++;
    }
    return arena_format(
        texts, "The greatest value of '%s'%s is that of %s: %s.", tree->measure.name, below,
        name_of(tree, greatest->node, texts),
        measure_spell(&tree->measure, has_self ? greatest->self : greatest->inclusive).text);
}

static const char *describe_costliest(const struct hot_tree *tree, const struct vector *list,
                                      struct arena *texts)
{
    const struct hot_function *functions = list->items;
    const char *rest = ".";
    double few = 0;

    if (tree->measure.self == ABSENT_METRIC || !hot_tree_is_summed(tree)) {
        return describe_greatest(tree, list, texts);
    }

    for (size_t i = 0; i < FEW_FUNCTIONS && i < list->count; i++) {
        few += functions[i].self;
    }
    if (list->count > FEW_FUNCTIONS && functions[FEW_FUNCTIONS].self > 0 &&
        hot_tree_share(tree, few) <= 1) {
        rest = arena_format(texts, "; the first %d take %s.", FEW_FUNCTIONS,
                            human_percent(hot_tree_share(tree, few)).text);
    }
    return arena_format(texts, "The costliest code is %s, which itself takes %s%s",
                        name_of(tree, functions->node, texts),
                        human_percent(hot_tree_share(tree, functions->self)).text, rest);
}

static bool is_mpi_call(const char *label)
{
    return strncasecmp(label + (*label == 'P' || *label == 'p'), "MPI_", strlen("MPI_")) == 0;
}

/* A timer for one value of a parameter repeats a part of the plain timer. */
static bool is_counted_elsewhere(const struct hot_tree *tree, int32_t node)
{
    return hot_tree_is_bare_caller(tree, node) ||
           strcmp(profile_node(tree->profile, node)->type, "parameter") == 0;
}

/* Counts a call once, though the library's own functions below it may have such names too. */
static double sum_mpi_calls(const struct hot_tree *tree)
{
    int32_t call_depth = INT32_MAX;
    double sum = 0;

    for (int32_t node = hot_tree_next(tree, NO_NODE, WHOLE_TREE); node != NO_NODE;
         node = hot_tree_next(tree, node, WHOLE_TREE)) {
        if (tree->nodes[node].depth <= call_depth) {
            bool is_call = is_mpi_call(profile_node(tree->profile, node)->label);
            call_depth = is_call ? tree->nodes[node].depth : INT32_MAX;
            sum += is_call && !is_counted_elsewhere(tree, node) ? tree->nodes[node].subtotal : 0;
        }
    }
    return sum;
}

static const char *describe_mpi(const struct hot_tree *tree, const struct vector *list,
                                struct arena *texts)
{
    const struct hot_function *functions = list->items;
    const struct hot_function *costliest = NULL;
    double share = hot_tree_share(tree, sum_mpi_calls(tree));

    for (size_t i = 0; i < list->count; i++) {
        if (is_mpi_call(profile_node(tree->profile, functions[i].node)->label) &&
            (costliest == NULL || functions[i].inclusive > costliest->inclusive)) {
            costliest = &functions[i];
        }
    }
    if (costliest == NULL || !hot_tree_is_summed(tree) || !(share >= LEAST_COST)) {
        return NULL;
    }
    return arena_format(texts, "MPI calls take %s, most of all %s (%s).", human_percent(share).text,
                        name_of(tree, costliest->node, texts),
                        human_percent(hot_tree_share(tree, costliest->inclusive)).text);
}

/* Sets `excess` to that of the node that it names. */
static const char *describe_imbalance(const struct hot_tree *tree, double *excess,
                                      struct arena *texts)
{
    struct vector uneven = VECTOR_OF(struct uneven_node);
    const char *sentence = NULL;

    hot_tree_uneven_nodes(tree, LEAST_COST, &uneven);
    if (uneven.count > 0) {
        const struct uneven_node *worst = uneven.items;
        *excess = worst->excess;
        sentence = arena_format(texts,
                                "The costliest imbalance is in %s: its slowest rank takes %.2f "
                                "times the mean, an excess worth %s of a mean rank's total.",
                                name_of(tree, hot_tree_function_of(tree, worst->node), texts),
                                tally_rank_imbalance(worst->tally),
                                human_percent(hot_tree_share(tree, worst->excess)).text);
    }
    vector_free(&uneven);
    return sentence;
}

static double on_mean_rank(const struct hot_tree *tree, double total)
{
    double ranks = 0;

    for (int32_t run = 0; table_has_row(&tree->profile->runs, run); run++) {
        ranks += tree->is_measured[run] ? profile_run(tree->profile, run)->ranks : 0;
    }
    return total / ranks;
}

static void add_finding(struct vector *findings, struct profile_finding finding)
{
    if (finding.text != NULL) {
        vector_append(findings, &finding, 1);
    }
}

void profile_findings_with_advice(const struct hot_tree *tree, struct vector *findings,
                                  struct arena *texts)
{
    struct vector functions = VECTOR_OF(struct hot_function);

    hot_tree_functions(tree, &functions);
    if (functions.count == 0) {
        const char *text = arena_format(texts, "No node has a value of '%s'.", tree->measure.name);
        add_finding(findings, (struct profile_finding){NAN, text, "", "nodes"});
        vector_free(&functions);
        return;
    }

    const struct hot_function *costliest = functions.items;
    bool has_cost = tree->measure.self != ABSENT_METRIC && hot_tree_is_summed(tree);
    double excess = NAN;
    const char *imbalance = describe_imbalance(tree, &excess, texts);

    add_finding(findings, (struct profile_finding){NAN, describe_total(tree, texts), "", "flame"});
    add_finding(findings,
                (struct profile_finding){
                    has_cost ? on_mean_rank(tree, costliest->self) : NAN,
                    describe_costliest(tree, &functions, texts),
                    "See who calls it, and make it cheaper or call it less often.", "nodes"});
    add_finding(findings,
                (struct profile_finding){on_mean_rank(tree, sum_mpi_calls(tree)),
                                         describe_mpi(tree, &functions, texts),
                                         "Trace the run, to tell waiting from transfer.", "nodes"});
    add_finding(findings,
                (struct profile_finding){
                    on_mean_rank(tree, excess), imbalance,
                    "Find out why that rank takes longer, and share the work out more evenly.",
                    "imbalance"});
    vector_free(&functions);
}

void profile_finding_texts(const struct vector *findings, struct vector *sentences)
{
    for (size_t i = 0; i < findings->count; i++) {
        say(sentences, ((const struct profile_finding *)vector_at(findings, i))->text);
    }
}

void profile_findings(const struct hot_tree *tree, struct vector *sentences, struct arena *texts)
{
    struct vector findings = VECTOR_OF(struct profile_finding);

    profile_findings_with_advice(tree, &findings, texts);
    profile_finding_texts(&findings, sentences);
    vector_free(&findings);
}

void profile_cautions(const struct hot_tree *tree, struct vector *sentences, struct arena *texts)
{
    const struct measure *measure = &tree->measure;
    const char *why_no_total = measure_why_no_total(tree->profile, measure);

    if (tree->measured_run_count > 0 && tree->measured_run_count < tree->subset->run_count) {
        say(sentences, arena_format(texts, "Only %s of the %s runs %s values of '%s'%s%s.",
                                    human_count(tree->measured_run_count).text,
                                    human_count(tree->subset->run_count).text,
                                    tree->measured_run_count == 1 ? "has" : "have", measure->name,
                                    *measure->unit != '\0' ? " in " : "", measure->unit));
    }
    if (tree->roots_overlap && hot_tree_is_summed(tree)) {
        say(sentences, "Call paths are missing or cut short, so some roots lie within others: only "
                       "the self values add up to the total.");
    }
    if (why_no_total != NULL) {
        say(sentences, arena_format(texts, "'%s' has no total: %s.", measure->name, why_no_total));
    }
    if (measure->is_summable && tree->profile->merge_by != NULL) {
        say(sentences, arena_format(texts, "Values are merged by their %s, and so do not add up.",
                                    tree->profile->merge_by));
    }
}
