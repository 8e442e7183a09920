/* Text for people: headings, wrapped sentences and colour.
 *
 * Every text passes through text_append_printable(), so a name from an input may be given as it
 * is. Colour is used only on a terminal, and not with NO_COLOR or TERM=dumb.
 */
#ifndef SHARDPROF_VIEWS_WRITERS_SCREEN_H
#define SHARDPROF_VIEWS_WRITERS_SCREEN_H

#include <stdbool.h>
#include <stdio.h>

#include "base/compiler.h"

enum tone {
    TONE_PLAIN,
    TONE_STRONG,
    TONE_FAINT,
    TONE_GOOD,
    TONE_WEAK,
    TONE_BAD,
};

struct screen {
    FILE *stream;
    bool has_colour;
    size_t width; /* of the terminal; 0 for a file or a pipe, where no name is cut to fit */
};

struct screen screen_make(FILE *stream);

/* Writes the text and no line end. */
void screen_write(const struct screen *screen, enum tone tone, const char *text);

/* A blank line, then the title. */
void screen_heading(const struct screen *screen, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whole lines, broken at spaces. `lead`, such as "  - ", begins the first and indents the rest. */
void screen_paragraph(const struct screen *screen, enum tone tone, const char *lead,
                      const char *text);

#endif
