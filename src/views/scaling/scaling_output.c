#include "views/scaling/scaling_output.h"

#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "views/writers/csv.h"
#include "views/writers/numbers.h"

char *scaling_caption(const struct scaling *scaling)
{
    const struct trace_summary *reference = vector_at(&scaling->traces, scaling->reference);

    return format_text("Model %s, against %s, with %s scaling (%s).",
                       pop_model_name(scaling->model), reference->path, scaling_kind_name(scaling),
                       scaling->reason);
}

/* The length of the directories that all traces' paths begin with. */
static size_t shared_directory_length(const struct scaling *scaling)
{
    const struct trace_summary *traces = scaling->traces.items;
    size_t length = strlen(traces[0].path);

    for (size_t i = 0; i < scaling->traces.count; i++) {
        while (length > 0 && (traces[0].path[length - 1] != '/' ||
                              strncmp(traces[0].path, traces[i].path, length) != 0)) {
            length--;
        }
    }
    return length;
}

void scaling_add_run_column(struct grid *grid, const struct scaling *scaling, size_t run)
{
    const struct trace_summary *trace = vector_at(&scaling->traces, run);
    const char *name = trace->path + shared_directory_length(scaling);
    size_t length = strlen(name) - (text_ends_with(name, ".h5") ? strlen(".h5") : 0);
    char *title = format_text("%.*s", (int)length, name);

    grid_column(grid, title, GRID_NUMBER);
    free(title);
}

static void add_traces(struct grid *grid, const struct scaling *scaling)
{
    const struct trace_summary *traces = scaling->traces.items;

    grid_column(grid, "", GRID_TEXT);
    for (size_t i = 0; i < scaling->traces.count; i++) {
        scaling_add_run_column(grid, scaling, i);
    }

    grid_cell(grid, "Ranks");
    for (size_t i = 0; i < scaling->traces.count; i++) {
        grid_printf(grid, "%zu", traces[i].ranks.count);
    }
    grid_cell(grid, "Threads");
    for (size_t i = 0; i < scaling->traces.count; i++) {
        grid_printf(grid, "%zu", traces[i].threads.rows.count);
    }
}

static void add_value(struct grid *grid, double value, const char *unit, bool marks_in_bold)
{
    if (unit[0] == '\0' && !isnan(value)) {
        grid_printf(grid, "%.2f", value);
    } else {
        grid_cell(grid, human_quantity(value, unit).text);
    }
    if (strcmp(unit, "fraction") == 0) {
        grid_tone(grid, marks_in_bold && value < POP_ACCEPTABLE ? TONE_STRONG : pop_tone(value));
    }
}

static struct grid make_grid(const struct scaling *scaling, bool marks_in_bold)
{
    const struct scaling_row *rows = scaling->shown.items;
    struct grid grid = grid_make();

    add_traces(&grid, scaling);
    for (size_t row = 0; row < scaling->shown.count; row++) {
        grid_printf(&grid, "%*s%s", 2 * rows[row].depth, "", rows[row].label);
        for (size_t i = 0; i < scaling->traces.count; i++) {
            add_value(&grid, rows[row].values[i], rows[row].unit, marks_in_bold);
        }
    }
    return grid;
}

static char *make_footnote(const struct scaling *scaling)
{
    const struct scaling_row *rows = scaling->shown.items;
    bool has_absent = false;

    for (size_t row = 0; row < scaling->shown.count; row++) {
        for (size_t i = 0; i < scaling->traces.count; i++) {
            has_absent |= isnan(rows[row].values[i]) != 0;
        }
    }

    char *caption = scaling_caption(scaling);
    char *footnote = format_text(
        "%s An efficiency below %.0f%% needs attention.%s", caption, 100 * POP_ACCEPTABLE,
        has_absent ? " A dash is a metric that the trace cannot give; 'shardprof show' says why."
                   : "");
    free(caption);
    return footnote;
}

void scaling_print_table(const struct scaling *scaling, struct grid *grid, const char *footnote,
                         enum scaling_format format, FILE *stream)
{
    const char *const *warnings = scaling->warnings.items;

    if (format == SCALING_AS_TEXT) {
        struct screen screen = screen_make(stream);

        grid_print(grid, &screen);
        fputc('\n', stream);
        screen_paragraph(&screen, TONE_PLAIN, "", footnote);
        for (size_t i = 0; i < scaling->notes.count; i++) {
            screen_paragraph(&screen, TONE_PLAIN, "",
                             *(const char **)vector_at(&scaling->notes, i));
        }
        return;
    }

    grid_print_markdown(grid, stream);
    fputc('\n', stream);
    markdown_write(stream, footnote);
    fputc('\n', stream);
    for (size_t i = 0; i < scaling->notes.count; i++) {
        fputc('\n', stream);
        markdown_write(stream, *(const char **)vector_at(&scaling->notes, i));
        fputc('\n', stream);
    }
    for (size_t i = 0; i < scaling->warnings.count; i++) {
        fputs("\nWarning: ", stream);
        markdown_write(stream, warnings[i]);
        fputc('\n', stream);
    }
}

static void write_for_people(const struct scaling *scaling, enum scaling_format format,
                             FILE *stream)
{
    struct grid grid = make_grid(scaling, format == SCALING_AS_MARKDOWN);
    char *footnote = make_footnote(scaling);

    scaling_print_table(scaling, &grid, footnote, format, stream);
    free(footnote);
    grid_free(&grid);
}

static void write_json_trace(const struct scaling *scaling, size_t index, struct json *json)
{
    const struct trace_summary *trace = vector_at(&scaling->traces, index);
    const struct scaling_row *rows = scaling->rows.items;

    json_begin_object(json);
    json_string(json_key(json, "file"), trace->path);
    json_unsigned(json_key(json, "ranks"), trace->ranks.count);
    json_unsigned(json_key(json, "threads"), trace->threads.rows.count);
    json_string(json_key(json, "window"), trace->window);

    json_begin_object(json_key(json, "metrics"));
    for (size_t row = 0; row < scaling->rows.count; row++) {
        json_real(json_key(json, rows[row].metric), rows[row].values[index]);
    }
    json_end_object(json);
    json_end_object(json);
}

void scaling_write_json_members(const struct scaling *scaling, struct json *json)
{
    const struct trace_summary *reference = vector_at(&scaling->traces, scaling->reference);
    const char *const *warnings = scaling->warnings.items;

    json_string(json_key(json, "model"), pop_model_name(scaling->model));
    json_string(json_key(json, "scaling"), scaling_kind_name(scaling));
    json_string(json_key(json, "reference"), reference->path);

    json_begin_array(json_key(json, "runs"));
    for (size_t i = 0; i < scaling->traces.count; i++) {
        write_json_trace(scaling, i, json);
    }
    json_end_array(json);

    json_begin_array(json_key(json, "warnings"));
    for (size_t i = 0; i < scaling->warnings.count; i++) {
        json_string(json, warnings[i]);
    }
    json_end_array(json);
}

void scaling_write_json(const struct scaling *scaling, struct json *json)
{
    json_begin_object(json);
    scaling_write_json_members(scaling, json);
    json_end_object(json);
}

static void write_json(const struct scaling *scaling, FILE *stream)
{
    struct json json = {.stream = stream, .line_depth = 4};

    scaling_write_json(scaling, &json);
    json_finish(&json);
}

static void write_csv(const struct scaling *scaling, FILE *stream)
{
    static const char *const titles[] = {"file", "ranks", "threads", "metric", "value", NULL};
    const struct trace_summary *traces = scaling->traces.items;
    const struct scaling_row *rows = scaling->rows.items;
    struct csv csv = {.stream = stream};

    csv_header(&csv, titles);
    for (size_t i = 0; i < scaling->traces.count; i++) {
        for (size_t row = 0; row < scaling->rows.count; row++) {
            csv_text(&csv, traces[i].path);
            csv_unsigned(&csv, traces[i].ranks.count);
            csv_unsigned(&csv, traces[i].threads.rows.count);
            csv_text(&csv, rows[row].metric);
            csv_real(&csv, rows[row].values[i]);
            csv_end_row(&csv);
        }
    }
}

void scaling_write(const struct scaling *scaling, enum scaling_format format, FILE *stream)
{
    if (format == SCALING_AS_JSON) {
        write_json(scaling, stream);
    } else if (format == SCALING_AS_CSV) {
        write_csv(scaling, stream);
    } else {
        write_for_people(scaling, format, stream);
    }
}
