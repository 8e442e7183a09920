#include "views/scaling/code_losses.h"

#include <math.h>

#include "base/integers.h"
#include "base/string_set.h"
#include "views/trace/code_names.h"
#include "views/trace/speeds.h"

/* Code is matched between runs by its labels, since each trace numbers it anew. */
struct loading {
    struct code_losses *losses;
    struct string_set keys;
    size_t run;
    struct table rates; /* of that run */
};

static struct code_in_run *enter_code(struct loading *loading, struct code_loss code)
{
    struct code_losses *losses = loading->losses;
    size_t run_count = losses->scaling->traces.count;

    /* A function's line is that of its first region, which need not be the same in each run. */
    const char *key = arena_format(&losses->arena, "%d\n%s\n%s\n%s", code.is_rest, code.call,
                                   code.function, losses->is_by_site ? code.location : "");
    code.order = string_set_intern(&loading->keys, key, strlen(key));

    if (code.order == losses->codes.count) {
        code.call = arena_duplicate(&losses->arena, code.call);
        code.function = arena_duplicate(&losses->arena, code.function);
        code.location = arena_duplicate(&losses->arena, code.location);
        code.runs = arena_allocate(&losses->arena, run_count * sizeof *code.runs);
        memset(code.runs, 0, run_count * sizeof *code.runs);
        vector_append(&losses->codes, &code, 1);
    }
    return &((struct code_loss *)vector_at(&losses->codes, code.order))->runs[loading->run];
}

static void add_counts(struct code_in_run *code, const struct code_rate_row *rates)
{
    code->instructions += rates != NULL ? rates->instructions : 0;
    code->cycles += rates != NULL ? rates->cycles : 0;
}

/* This and the next return the time that they have placed. */
static double add_sites(struct loading *loading, const struct trace_summary *trace,
                        struct table *sites)
{
    double ranks = (double)trace->ranks.count;
    double placed_ns = 0;

    forget_unresolved_callers(sites);
    for (size_t i = 0; i < sites->rows.count; i++) {
        const struct site_row *site = vector_at(&sites->rows, i);
        double time_ns = ((double)site->useful_ns + (double)site->mpi_ns) / ranks;
        struct code_in_run *code = enter_code(
            loading, (struct code_loss){
                         .call = site->call, .function = site->caller, .location = site->location});

        code->time_ns += time_ns;
        code->useful_ns += (double)site->useful_ns / ranks;
        add_counts(code, find_rates(&loading->rates, (uint64_t)site->site));
        placed_ns += time_ns;
    }
    return placed_ns;
}

static double add_functions(struct loading *loading, const struct trace_summary *trace,
                            struct table *functions)
{
    double placed_ns = 0;

    rename_unresolved_functions(functions);
    for (size_t i = 0; i < functions->rows.count; i++) {
        const struct function_row *function = vector_at(&functions->rows, i);
        double time_ns = (double)function->time_ns / (double)trace->ranks.count;
        struct code_in_run *code = enter_code(
            loading, (struct code_loss){
                         .call = "", .function = function->name, .location = function->location});

        code->time_ns += time_ns;
        code->useful_ns += time_ns > 0 ? time_ns * function->efficiency : 0;
        add_counts(code, find_rates(&loading->rates, function->function));
        placed_ns += time_ns;
    }
    return placed_ns;
}

static void warn(struct scaling *scaling, const char *path, const char *what, const char *more)
{
    *(const char **)vector_push(&scaling->warnings) =
        arena_format(&scaling->arena, "%s: %s%s", path, what, more);
}

static bool add_run(struct loading *loading, struct scaling *scaling, struct error *error)
{
    const struct trace_summary *trace = vector_at(&scaling->traces, loading->run);
    bool is_by_site = loading->losses->is_by_site;
    struct table codes = table_make(is_by_site ? &sites_table : &functions_table);
    struct result *result = result_open(trace->path, error);

    table_clear(&loading->rates);
    bool ok = result != NULL && result_read(result, NO_RANK, &codes, error) &&
              result_read(result, NO_RANK, &loading->rates, error);
    if (ok) {
        double placed_ns = (is_by_site ? add_sites : add_functions)(loading, trace, &codes);
        struct code_in_run *rest = enter_code(
            loading,
            (struct code_loss){.call = "", .function = "", .location = "", .is_rest = true});

        rest->time_ns = (double)trace->analysed_ns - placed_ns;
        rest->useful_ns = NAN;
        if (codes.rows.count == 0) {
            warn(scaling, trace->path, "it has no ", is_by_site ? "MPI calls" : "OpenMP regions");
        } else if (result_predates_table(result, loading->rates.spec)) {
            warn(scaling, trace->path,
                 "it has no counters for each piece of code: ", result_remedy(result));
        }
    }
    table_free(&codes);
    result_close(result);
    return ok;
}

static double ratio(double numerator, double denominator)
{
    return numerator > 0 && denominator > 0 ? numerator / denominator : NAN;
}

static void compare_run(const struct code_losses *losses, struct code_loss *code, size_t run)
{
    const struct scaling *scaling = losses->scaling;
    const struct trace_summary *traces = scaling->traces.items;
    const struct trace_summary *first = &traces[scaling->reference];
    const struct code_in_run *reference = &code->runs[scaling->reference];
    struct code_in_run *now = &code->runs[run];

    double growth =
        ratio((double)traces[run].threads.rows.count, (double)first->threads.rows.count);
    double work = scaling->kind == SCALING_WEAK ? growth : 1;
    double ideal = work / growth;

    /* A site counts first threads alone, whose share of the work falls as ranks gain threads. */
    double counted_work = losses->is_by_site ? ideal * ratio((double)traces[run].ranks.count,
                                                             (double)first->ranks.count)
                                             : work;

    now->lost_ns = now->time_ns - ideal * reference->time_ns;
    now->lost_computing_ns = now->useful_ns - ideal * reference->useful_ns;
    now->lost_waiting_ns = now->lost_ns - now->lost_computing_ns;
    now->instruction_scalability = counted_work * ratio(reference->instructions, now->instructions);
    now->ipc_scalability = ratio(ratio(now->instructions, now->cycles),
                                 ratio(reference->instructions, reference->cycles));
}

static int compare_losses(const void *left, const void *right)
{
    const struct code_loss *a = left;
    const struct code_loss *b = right;
    int order = THREE_WAY(b->weight_ns, a->weight_ns);

    return order != 0 ? order : THREE_WAY(a->order, b->order);
}

static void rank_codes(struct code_losses *losses)
{
    for (size_t i = 0; i < losses->codes.count; i++) {
        struct code_loss *code = vector_at(&losses->codes, i);

        for (size_t run = 0; run < losses->scaling->traces.count; run++) {
            compare_run(losses, code, run);
        }
        code->weight_ns = fmax(code->runs[losses->ranked_run].lost_ns, -INFINITY);
    }
    vector_sort(&losses->codes, compare_losses);
}

bool code_losses_load(struct code_losses *losses, struct scaling *scaling, const char *by,
                      struct error *error)
{
    size_t last = scaling->traces.count - 1;

    *losses = (struct code_losses){
        .scaling = scaling,
        .is_by_site = strcmp(by, "site") == 0,
        .ranked_run = scaling->reference == last ? last - 1 : last,
        .codes = VECTOR_OF(struct code_loss),
    };
    if (!losses->is_by_site && strcmp(by, "function") != 0) {
        return FAIL_USAGE(error, "--by takes site or function for traces, not '%s'", by);
    }
    if (last == 0) {
        return FAIL_USAGE(error, "--by compares runs, so name at least two results");
    }

    struct loading loading = {
        .losses = losses,
        .rates = table_make(losses->is_by_site ? &site_rates_table : &function_rates_table),
    };
    bool ok = true;

    for (; ok && loading.run <= last; loading.run++) {
        ok = add_run(&loading, scaling, error);
    }
    string_set_free(&loading.keys);
    table_free(&loading.rates);
    rank_codes(losses);
    return ok;
}

void code_losses_free(struct code_losses *losses)
{
    vector_free(&losses->codes);
    arena_free(&losses->arena);
}
