#include "views/trace/main_loop.h"

#include <math.h>

#include "tables/trace_tables.h"
#include "views/trace/pop.h"

#define MOST_SHARE 0.75
#define LARGE_DIFFERENCE 0.05
#define VISIBLE_DIFFERENCE 0.01

static const char *explain_absence(struct trace_phases *phases, struct result *result)
{
    const char *reason = result_text(result, ATTRIBUTE_NO_LOOP);

    if (!phases->is_recorded) {
        return arena_format(&phases->table.texts, "No phases or main loop in this result: %s.",
                            result_remedy(result));
    }
    return reason != NULL ? arena_format(&phases->table.texts, "No main loop: %s.", reason) : NULL;
}

bool trace_phases_load(struct trace_phases *phases, struct result *result, struct error *error)
{
    *phases = (struct trace_phases){
        .table = table_make(&run_phases_table),
        .is_recorded = !result_predates_table(result, &run_phases_table),
    };
    if (!result_read(result, NO_RANK, &phases->table, error)) {
        return false;
    }

    for (size_t i = 0; i < phases->table.rows.count; i++) {
        const struct run_phase_row *phase = vector_at(&phases->table.rows, i);
        if (phase->iterations > 0 &&
            (phases->loop == NULL || phase_length_ns(phase) > phase_length_ns(phases->loop))) {
            phases->loop = phase;
        }
    }
    if (phases->loop == NULL) {
        phases->why_no_loop = explain_absence(phases, result);
    }
    return true;
}

void trace_phases_free(struct trace_phases *phases)
{
    table_free(&phases->table);
}

const struct run_phase_row *trace_analysed_loop(const struct trace_phases *phases,
                                                const struct table *windows)
{
    for (size_t i = 0; phases->loop != NULL && i < windows->rows.count; i++) {
        const struct window_row *window = vector_at(&windows->rows, i);
        if (window->start_ns <= phases->loop->start_ns && window->end_ns >= phases->loop->end_ns) {
            return phases->loop;
        }
    }
    return NULL;
}

const char *trace_outside_loop(const struct trace_phases *phases)
{
    const struct run_phase_row *rows = phases->table.rows.items;
    double outside = 0;

    for (size_t i = 0; i < phases->table.rows.count; i++) {
        outside += &rows[i] != phases->loop ? phase_length_ns(&rows[i]) : 0;
    }
    for (size_t i = 0; i < phases->table.rows.count; i++) {
        bool is_at_an_end =
            strcmp(rows[i].kind, PHASE_STARTUP) == 0 || strcmp(rows[i].kind, PHASE_WINDDOWN) == 0;
        if (is_at_an_end && phase_length_ns(&rows[i]) >= MOST_SHARE * outside) {
            return phase_label(&rows[i]);
        }
    }
    return "the time outside the main loop";
}

bool loop_changes_verdict(double whole, double in_loop)
{
    double difference = fabs(whole - in_loop);

    return difference >= LARGE_DIFFERENCE ||
           (difference >= VISIBLE_DIFFERENCE && pop_tone(whole) != pop_tone(in_loop));
}

const char *phase_label(const struct run_phase_row *phase)
{
    if (strcmp(phase->kind, PHASE_STARTUP) == 0) {
        return "start-up";
    }
    return strcmp(phase->kind, PHASE_WINDDOWN) == 0 ? "wind-down" : phase->kind;
}
