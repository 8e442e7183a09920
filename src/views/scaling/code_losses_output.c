#include "views/scaling/code_losses_output.h"

#include <math.h>

#include "base/memory.h"
#include "views/trace/sections/sections.h"
#include "views/writers/csv.h"

/* The forms for people sum up all further rows in one. */
enum {
    MOST_ROWS_SHOWN = 10
};

static const struct column figures[] = {
    COLUMN(code_in_run, time_ns, "ns", ""),
    COLUMN(code_in_run, lost_ns, "ns", ""),
    COLUMN(code_in_run, lost_computing_ns, "ns", ""),
    COLUMN(code_in_run, lost_waiting_ns, "ns", ""),
    COLUMN(code_in_run, instruction_scalability, "fraction", ""),
    COLUMN(code_in_run, ipc_scalability, "fraction", ""),
};

static const char *function_of(const struct code_losses *losses, const struct code_loss *code)
{
    if (!code->is_rest) {
        return code->function;
    }
    return losses->is_by_site ? "(neither useful nor in MPI)" : "(outside the regions)";
}

static bool has_counters(const struct code_losses *losses)
{
    const struct code_loss *codes = losses->codes.items;

    for (size_t i = 0; i < losses->codes.count; i++) {
        if (!isnan(codes[i].runs[losses->ranked_run].instruction_scalability)) {
            return true;
        }
    }
    return false;
}

/* One row for the codes from `first` to before `end`, but for its name. */
static void add_figures(struct grid *grid, const struct code_losses *losses, size_t first,
                        size_t end)
{
    const struct code_loss *codes = losses->codes.items;
    const struct code_in_run *ranked = &codes[first].runs[losses->ranked_run];
    bool is_one = end - first == 1;

    for (size_t run = 0; run < losses->scaling->traces.count; run++) {
        double lost_ns = 0;

        for (size_t i = first; i < end; i++) {
            lost_ns += codes[i].runs[run].lost_ns;
        }
        if (run != losses->scaling->reference) {
            add_time_cell(grid, lost_ns);
        }
    }
    add_time_cell(grid, is_one ? ranked->lost_computing_ns : NAN);
    add_time_cell(grid, is_one ? ranked->lost_waiting_ns : NAN);
    if (has_counters(losses)) {
        add_efficiency_cell(grid, is_one ? ranked->instruction_scalability : NAN);
        add_efficiency_cell(grid, is_one ? ranked->ipc_scalability : NAN);
    }
}

static struct grid make_grid(const struct code_losses *losses)
{
    const struct code_loss *codes = losses->codes.items;
    size_t count = losses->codes.count;
    size_t shown = count > MOST_ROWS_SHOWN + 1 ? MOST_ROWS_SHOWN : count;
    struct grid grid = grid_make();

    for (size_t run = 0; run < losses->scaling->traces.count; run++) {
        if (run != losses->scaling->reference) {
            scaling_add_run_column(&grid, losses->scaling, run);
        }
    }
    grid_column(&grid, "computing", GRID_NUMBER);
    grid_column(&grid, losses->is_by_site ? "in call" : "idle", GRID_NUMBER);
    if (has_counters(losses)) {
        grid_column(&grid, "instructions", GRID_NUMBER);
        grid_column(&grid, "IPC", GRID_NUMBER);
    }
    grid_column(&grid, losses->is_by_site ? "site" : "function", GRID_NAME);

    for (size_t i = 0; i < shown; i++) {
        add_figures(&grid, losses, i, i + 1);
        add_code_cell(&grid, codes[i].call, function_of(losses, &codes[i]), codes[i].location);
    }
    if (shown < count) {
        add_figures(&grid, losses, shown, count);
        grid_printf(&grid, "(%zu others)", count - shown);
    }
    if (count > 1) {
        add_figures(&grid, losses, 0, count);
        grid_cell(&grid, "(the whole run)");
    }
    return grid;
}

static void write_for_people(const struct code_losses *losses, enum scaling_format format,
                             FILE *stream)
{
    const struct scaling *scaling = losses->scaling;
    const struct trace_summary *traces = scaling->traces.items;
    struct grid grid = make_grid(losses);
    char *footnote = format_text(
        "The time that the mean rank loses in each run, against %s with perfect %s scaling (%s). "
        "The other columns are for %s: %s%s.",
        traces[scaling->reference].path, scaling_kind_name(scaling), scaling->reason,
        traces[losses->ranked_run].path,
        losses->is_by_site ? "what is lost before the call and in it"
                           : "what is lost in useful time and beside it",
        has_counters(losses) ? ", and the scalability of instructions and of IPC" : "");

    scaling_print_table(scaling, &grid, footnote, format, stream);
    free(footnote);
    grid_free(&grid);
}

static void write_json_code(const struct code_losses *losses, const struct code_loss *code,
                            struct json *json)
{
    const struct trace_summary *traces = losses->scaling->traces.items;

    json_begin_object(json);
    json_string(json_key(json, "call"), code->call);
    json_string(json_key(json, "function"), function_of(losses, code));
    json_string(json_key(json, "location"), code->location);
    json_begin_array(json_key(json, "runs"));
    for (size_t run = 0; run < losses->scaling->traces.count; run++) {
        json_begin_object(json);
        json_string(json_key(json, "file"), traces[run].path);
        for (size_t i = 0; i < COUNT_OF(figures); i++) {
            json_cell(json_key(json, figures[i].name), &figures[i], &code->runs[run]);
        }
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_json(const struct code_losses *losses, FILE *stream)
{
    struct json json = {.stream = stream, .line_depth = 4};

    json_begin_object(&json);
    scaling_write_json_members(losses->scaling, &json);
    json_string(json_key(&json, "by"), losses->is_by_site ? "site" : "function");
    json_begin_array(json_key(&json, "code"));
    for (size_t i = 0; i < losses->codes.count; i++) {
        write_json_code(losses, vector_at(&losses->codes, i), &json);
    }
    json_end_array(&json);
    json_end_object(&json);
    json_finish(&json);
}

static void write_csv(const struct code_losses *losses, FILE *stream)
{
    static const char *const titles[] = {"call", "function", "location",
                                         "file", "ranks",    "threads"};
    const struct trace_summary *traces = losses->scaling->traces.items;
    struct csv csv = {.stream = stream};

    for (size_t i = 0; i < COUNT_OF(titles) + COUNT_OF(figures); i++) {
        csv_text(&csv, i < COUNT_OF(titles) ? titles[i] : figures[i - COUNT_OF(titles)].name);
    }
    csv_end_row(&csv);

    for (size_t place = 0; place < losses->codes.count; place++) {
        const struct code_loss *code = vector_at(&losses->codes, place);

        for (size_t run = 0; run < losses->scaling->traces.count; run++) {
            csv_text(&csv, code->call);
            csv_text(&csv, function_of(losses, code));
            csv_text(&csv, code->location);
            csv_text(&csv, traces[run].path);
            csv_unsigned(&csv, traces[run].ranks.count);
            csv_unsigned(&csv, traces[run].threads.rows.count);
            for (size_t i = 0; i < COUNT_OF(figures); i++) {
                csv_cell(&csv, &figures[i], &code->runs[run]);
            }
            csv_end_row(&csv);
        }
    }
}

void code_losses_write(const struct code_losses *losses, enum scaling_format format, FILE *stream)
{
    if (format == SCALING_AS_JSON) {
        write_json(losses, stream);
    } else if (format == SCALING_AS_CSV) {
        write_csv(losses, stream);
    } else {
        write_for_people(losses, format, stream);
    }
}
