/* The main loop beside the other phases, and the pace of its iterations. */
#include "views/trace/pace.h"
#include "views/trace/sections/sections.h"
#include "views/writers/numbers.h"

static void print_table(const struct trace_page *page)
{
    static const struct heading headings[] = {
        {"", GRID_TEXT},          {"start", GRID_NUMBER},
        {"time", GRID_NUMBER},    {"parallel", GRID_NUMBER},
        {"balance", GRID_NUMBER}, {"iterations", GRID_NUMBER},
        {"marked by", GRID_NAME}, {0},
    };
    const struct trace_phases *phases = &page->summary->phases;
    struct grid grid = section_grid(headings);

    for (size_t i = 0; i < phases->table.rows.count; i++) {
        const struct run_phase_row *phase = vector_at(&phases->table.rows, i);

        grid_cell(&grid, phase == phases->loop ? "main loop" : phase_label(phase));
        add_time_cell(&grid, (double)phase->start_ns);
        add_time_cell(&grid, phase_length_ns(phase));
        add_efficiency_cell(&grid, phase->parallel_efficiency);
        add_efficiency_cell(&grid, phase->load_balance);
        grid_cell(&grid, phase->iterations > 0 ? human_count(phase->iterations).text : "");
        grid_cell(&grid, phase->marker);
    }
    section_finish(&page->screen, &grid, "Phases of the whole trace, and their efficiency",
                   phases->table.rows.count);
}

bool print_trace_phases(const struct trace_page *page, struct error *error)
{
    const struct run_phase_row *loop = page->summary->phases.loop;
    struct pace pace;

    if (loop == NULL) {
        return true;
    }
    if (!pace_measure(&pace, page->result, loop, error)) {
        return false;
    }

    struct vector sentences = VECTOR_OF(const char *);
    struct arena texts = {0};

    print_table(page);
    pace_describe(&pace, &sentences, &texts);
    for (size_t i = 0; i < sentences.count; i++) {
        screen_paragraph(&page->screen, TONE_PLAIN, "  - ",
                         *(const char **)vector_at(&sentences, i));
    }
    arena_free(&texts);
    vector_free(&sentences);
    return true;
}
