#include "views/writers/grid.h"

#include <stdarg.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"

#define ELLIPSIS "..."

enum {
    GAP = 2,
    LONGEST_NAME = 72,
    SHORTEST_CUT_NAME = 16,
    LONGEST_NAME_BEFORE_END = 48, /* however long the end is that is never cut */
};

struct grid_column {
    char *title;
    enum grid_style style;
    size_t width;         /* of its widest text so far */
    size_t kept_width;    /* of the widest end that is never cut */
    size_t printed_width; /* in the part that was printed last */
};

struct grid_cell {
    const char *text;
    enum tone tone;
    size_t kept_length; /* of that end, in bytes */
};

struct grid grid_make(void)
{
    return (struct grid){
        .longest_name = LONGEST_NAME,
        .columns = VECTOR_OF(struct grid_column),
        .cells = VECTOR_OF(struct grid_cell),
    };
}

void grid_free(struct grid *grid)
{
    struct grid_column *columns = grid->columns.items;

    for (size_t i = 0; i < grid->columns.count; i++) {
        free(columns[i].title);
    }
    vector_free(&grid->columns);
    vector_free(&grid->cells);
    arena_free(&grid->texts);
}

void grid_column(struct grid *grid, const char *title, enum grid_style style)
{
    struct grid_column *column = vector_push(&grid->columns);
    struct vector printable = VECTOR_OF(char);

    text_append_printable(&printable, title);
    column->title = text_string(&printable);
    column->style = style;
    column->width = text_width(column->title);
}

void grid_cell(struct grid *grid, const char *text)
{
    struct grid_column *column = vector_at(&grid->columns, grid->cells.count % grid->columns.count);
    struct grid_cell *cell = vector_push(&grid->cells);
    struct vector printable = VECTOR_OF(char);

    text_append_printable(&printable, text);
    cell->text = arena_duplicate(&grid->texts, text_string(&printable));
    column->width = larger(column->width, text_width(cell->text));
    vector_free(&printable);
}

void grid_printf(struct grid *grid, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);

    grid_cell(grid, text);
    free(text);
}

void grid_keep(struct grid *grid, const char *end)
{
    struct grid_column *column =
        vector_at(&grid->columns, (grid->cells.count - 1) % grid->columns.count);
    struct grid_cell *cell = vector_last(&grid->cells);
    struct vector printable = VECTOR_OF(char);

    text_append_printable(&printable, end);
    cell->text = arena_format(&grid->texts, "%s%s", cell->text, text_string(&printable));
    cell->kept_length = printable.count;
    column->width = larger(column->width, text_width(cell->text));
    column->kept_width = larger(column->kept_width, text_width(text_string(&printable)));
    vector_free(&printable);
}

void grid_tone(struct grid *grid, enum tone tone)
{
    ((struct grid_cell *)vector_last(&grid->cells))->tone = tone;
}

size_t grid_row_count(const struct grid *grid)
{
    return grid->columns.count > 0 ? grid->cells.count / grid->columns.count : 0;
}

static size_t width_within(const struct grid_column *column, size_t longest_name)
{
    size_t least = column->kept_width + smaller(longest_name, LONGEST_NAME_BEFORE_END);

    return column->style == GRID_NAME ? smaller(column->width, larger(longest_name, least))
                                      : column->width;
}

static size_t line_width(const struct grid *grid, size_t longest_name)
{
    size_t width = grid->indent;

    for (size_t i = 0; i < grid->columns.count; i++) {
        width += (i > 0 ? GAP : 0) + width_within(vector_at(&grid->columns, i), longest_name);
    }
    return width;
}

/* Sets the printed widths, and returns whether any has changed. */
static bool fit_columns(struct grid *grid, const struct screen *screen)
{
    struct grid_column *columns = grid->columns.items;
    size_t longest_name = grid->longest_name;
    bool has_changed = false;

    if (screen->width > 0) {
        longest_name = smaller(longest_name, screen->width);
        while (longest_name > SHORTEST_CUT_NAME && line_width(grid, longest_name) > screen->width) {
            longest_name--;
        }
    }
    for (size_t i = 0; i < grid->columns.count; i++) {
        size_t width = width_within(&columns[i], longest_name);
        has_changed |= width != columns[i].printed_width;
        columns[i].printed_width = width;
    }
    return has_changed;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* Bytes at the start of the text that take at most `room` columns. */
static size_t head_length(const char *text, size_t room)
{
    size_t length = 0;

    for (size_t used = 0; text[length] != '\0';) {
        char character[8] = {text[length]};
        size_t size = 1;
        for (; continues_character(text[length + size]); size++) {
            character[size] = text[length + size];
        }
        used += text_width(character);
        if (used > room) {
            break;
        }
        length += size;
    }
    return length;
}

/* The middle goes, because both ends tell names apart: a path's file, a template's function. */
static char *elide(const char *text, size_t text_columns, size_t room)
{
    size_t kept = room - smaller(room, strlen(ELLIPSIS));
    size_t tail_room = kept / 3;
    const char *tail = text + head_length(text, text_columns - tail_room);

    while (text_width(tail) > tail_room || continues_character(*tail)) {
        tail++;
    }
    return format_text("%.*s" ELLIPSIS "%s", (int)head_length(text, kept - tail_room), text, tail);
}

static char *shorten(struct grid_cell cell, size_t room)
{
    const char *end = cell.text + strlen(cell.text) - cell.kept_length;
    char *name = format_text("%.*s", (int)(end - cell.text), cell.text);
    char *cut = elide(name, text_width(name), room - text_width(end));
    char *text = format_text("%s%s", cut, end);

    free(name);
    free(cut);
    return text;
}

/* Spaces are owed and not written until a text follows, so that no line ends in any. */
static void print_cell(const struct screen *screen, const struct grid_column *column,
                       struct grid_cell cell, size_t *owed)
{
    size_t width = text_width(cell.text);
    char *cut = NULL;

    if (width > column->printed_width) {
        cut = shorten(cell, column->printed_width);
        cell.text = cut;
        width = text_width(cut);
    }

    size_t padding = column->printed_width - smaller(width, column->printed_width);
    *owed += column->style == GRID_NUMBER ? padding : 0;
    if (cell.text[0] != '\0') {
        fprintf(screen->stream, "%*s", (int)*owed, "");
        screen_write(screen, cell.tone, cell.text);
        *owed = 0;
    }
    *owed += GAP + (column->style == GRID_NUMBER ? 0 : padding);
    free(cut);
}

static void print_header(const struct grid *grid, const struct screen *screen)
{
    const struct grid_column *columns = grid->columns.items;
    size_t owed = grid->indent;
    bool has_title = false;

    for (size_t i = 0; i < grid->columns.count; i++) {
        print_cell(screen, &columns[i], (struct grid_cell){columns[i].title, TONE_FAINT, 0}, &owed);
        has_title |= columns[i].title[0] != '\0';
    }
    if (has_title) {
        fputc('\n', screen->stream);
    }
}

void grid_print(struct grid *grid, const struct screen *screen)
{
    const struct grid_column *columns = grid->columns.items;
    const struct grid_cell *cell = grid->cells.items;

    if (fit_columns(grid, screen)) {
        print_header(grid, screen);
    }
    for (size_t row = 0; row < grid_row_count(grid); row++) {
        size_t owed = grid->indent;
        for (size_t i = 0; i < grid->columns.count; i++) {
            print_cell(screen, &columns[i], *cell++, &owed);
        }
        fputc('\n', screen->stream);
    }
    grid->cells.count = 0;
    arena_reset(&grid->texts);
}

void markdown_write(FILE *stream, const char *text)
{
    struct vector printable = VECTOR_OF(char);

    text_append_printable(&printable, text);
    const char *next = text_string(&printable);
    for (; *next == ' '; next++) {
        fputs("&nbsp;", stream);
    }
    for (; *next != '\0'; next++) {
        if (strchr("\\`*_[]<>|&~$#!@", *next) != NULL) {
            fputc('\\', stream);
        }
        fputc(*next, stream);
    }
    vector_free(&printable);
}

static void print_markdown_cell(FILE *stream, struct grid_cell cell)
{
    size_t indent = strspn(cell.text, " ");
    bool is_bold = (cell.tone == TONE_STRONG || cell.tone == TONE_BAD) && cell.text[indent] != '\0';

    fputs(is_bold ? " **" : " ", stream);
    markdown_write(stream, cell.text);
    fputs(is_bold ? "** |" : " |", stream);
}

void grid_print_markdown(const struct grid *grid, FILE *stream)
{
    const struct grid_column *columns = grid->columns.items;
    const struct grid_cell *cell = grid->cells.items;

    fputc('|', stream);
    for (size_t i = 0; i < grid->columns.count; i++) {
        print_markdown_cell(stream, (struct grid_cell){columns[i].title, TONE_PLAIN, 0});
    }
    fputs("\n|", stream);
    for (size_t i = 0; i < grid->columns.count; i++) {
        fputs(columns[i].style == GRID_NUMBER ? " --: |" : " :-- |", stream);
    }
    fputc('\n', stream);

    for (size_t row = 0; row < grid_row_count(grid); row++) {
        fputc('|', stream);
        for (size_t i = 0; i < grid->columns.count; i++) {
            print_markdown_cell(stream, *cell++);
        }
        fputc('\n', stream);
    }
}
