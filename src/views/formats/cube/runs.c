#include "views/formats/cube/runs.h"

#include <math.h>

#include "base/text.h"
#include "tables/cube_tables.h"
#include "trace/analyses/efficiency.h"

struct scan {
    const struct profile *profile;
    cube_run_visitor *visit;
    void *context;
    struct vector rows; /* of struct thread_time_row: one run's, so far */
};

static struct trace_summary make_summary(const struct profile *profile, int32_t run)
{
    static const char usual_name[] = "/profile.cubex";

    if (profile->runs.rows.count == 1) {
        return trace_summary_make(result_path(profile->result));
    }

    const char *path = profile_run(profile, run)->path;
    size_t length = strlen(path) - (text_ends_with(path, usual_name) ? strlen(usual_name) : 0);
    struct trace_summary summary = trace_summary_make("");

    summary.path = arena_copy(&summary.texts, path, length);
    return summary;
}

/* A counter that only some threads have would give a false sum. */
static void add_threads(struct trace_summary *summary, const struct vector *rows)
{
    const struct thread_time_row *times = rows->items;
    bool has_instructions = true;
    bool has_cycles = true;

    for (size_t i = 0; i < rows->count; i++) {
        has_instructions &= times[i].useful_instructions >= 0;
        has_cycles &= times[i].useful_cycles >= 0;
    }
    for (size_t i = 0; i < rows->count; i++) {
        *(struct thread_row *)vector_push(&summary->threads.rows) = (struct thread_row){
            .kind = CPU_KIND,
            .rank = times[i].rank,
            .thread = times[i].thread,
            .host = "",
            .name = "",
            .useful_ns = times[i].useful_ns,
            .omp_useful_ns = times[i].omp_useful_ns,
            .mpi_ns = times[i].mpi_ns,
            .disabled_ns = times[i].disabled_ns,
            .useful_instructions = has_instructions ? times[i].useful_instructions : 0,
            .useful_cycles = has_cycles ? times[i].useful_cycles : 0,
            .active_ns = times[i].active_ns,
            .region_ns = times[i].region_ns,
            .instructions_live_ns = times[i].useful_ns,
            .cycles_live_ns = times[i].useful_ns,
        };
    }
}

/* A profile has no common clock, so the run lasts as long as its longest thread. */
static void measure_run(struct trace_summary *summary)
{
    const struct thread_row *threads = summary->threads.rows.items;
    size_t count = summary->threads.rows.count;
    struct state_times *states = &summary->states;

    for (size_t i = 0; i < count; i++) {
        if (threads[i].active_ns > summary->duration_ns) {
            summary->duration_ns = threads[i].active_ns;
        }
        summary->has_unnamed_regions |= threads[i].region_ns > 0;
        states->busiest.useful_ns = fmax(states->busiest.useful_ns, (double)threads[i].useful_ns);
        states->mean.useful_ns += (double)threads[i].useful_ns / (double)count;
    }
    summary->analysed_ns = summary->duration_ns;
    summary->has_states = true;
    summary->is_profile = true;
    trace_summary_add_up(summary);
}

static void end_run(struct scan *scan)
{
    int32_t run = ((const struct thread_time_row *)scan->rows.items)->run;
    struct trace_summary summary = make_summary(scan->profile, run);

    add_threads(&summary, &scan->rows);
    measure_run(&summary);

    struct efficiency_inputs inputs = {
        .threads = summary.threads.rows.items,
        .thread_count = summary.threads.rows.count,
        .has_mpi = (summary.traits & POP_MPI) != 0,
        .analysed_ns = (double)summary.analysed_ns,
        .ideal_duration_ns = NAN,
        .ideal_compute_ns = NAN,
    };
    efficiency_compute(&inputs, &summary.efficiency);
    scan->visit(scan->context, run, &summary);
    scan->rows.count = 0;
}

static bool add_rows(void *context, const struct table *piece, struct error *error)
{
    struct scan *scan = context;
    const struct thread_time_row *rows = piece->rows.items;

    for (size_t i = 0; i < piece->rows.count; i++) {
        const struct thread_time_row *last = scan->rows.count > 0 ? vector_last(&scan->rows) : NULL;

        if (!table_has_row(&scan->profile->runs, rows[i].run) ||
            (last != NULL && rows[i].run < last->run)) {
            return profile_fail_damaged(scan->profile, &thread_times_table, error);
        }
        if (last != NULL && rows[i].run != last->run) {
            end_run(scan);
        }
        vector_append(&scan->rows, &rows[i], 1);
    }
    return true;
}

bool cube_scan_runs(const struct profile *profile, cube_run_visitor *visit, void *context,
                    struct error *error)
{
    struct scan scan = {profile, visit, context, VECTOR_OF(struct thread_time_row)};
    bool ok = result_scan(profile->result, &thread_times_table, NO_RANK, add_rows, &scan, error);

    if (ok && scan.rows.count > 0) {
        end_run(&scan);
    }
    vector_free(&scan.rows);
    return ok;
}
