#include "views/writers/screen.h"

#include <stdarg.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"

enum {
    PARAGRAPH_WIDTH = 100
};

/* Select Graphic Rendition parameters. */
static const char *const renditions[] = {
    [TONE_STRONG] = "1", [TONE_FAINT] = "2",  [TONE_GOOD] = "32",
    [TONE_WEAK] = "33",  [TONE_BAD] = "1;31",
};

static bool colour_is_welcome(void)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");

    return (refusal == NULL || refusal[0] == '\0') &&
           (terminal == NULL || strcmp(terminal, "dumb") != 0);
}

struct screen screen_make(FILE *stream)
{
    struct screen screen = {.stream = stream};
    struct winsize size;

    if (isatty(fileno(stream))) {
        screen.has_colour = colour_is_welcome();
        screen.width = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
    }
    return screen;
}

void screen_write(const struct screen *screen, enum tone tone, const char *text)
{
    struct vector printable = VECTOR_OF(char);

    text_append_printable(&printable, text);
    if (screen->has_colour && tone != TONE_PLAIN && printable.count > 0) {
        fprintf(screen->stream, "\033[%sm%s\033[0m", renditions[tone], text_string(&printable));
    } else {
        fputs(text_string(&printable), screen->stream);
    }
    vector_free(&printable);
}

void screen_heading(const struct screen *screen, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *title = format_text_list(format, arguments);
    va_end(arguments);

    fputc('\n', screen->stream);
    screen_write(screen, TONE_STRONG, title);
    fputc('\n', screen->stream);
    free(title);
}

/* Cuts as many words as fit, and at least one, out of `*rest`, which is NULL after the last. */
static const char *take_line(char **rest, size_t room)
{
    char *line = *rest;
    size_t used = text_width(strsep(rest, " "));

    while (*rest != NULL) {
        char *word = strsep(rest, " ");
        used += 1 + text_width(word);
        if (used > room) {
            if (*rest != NULL) {
                (*rest)[-1] = ' ';
            }
            *rest = word;
            break;
        }
        word[-1] = ' ';
    }
    return line;
}

void screen_paragraph(const struct screen *screen, enum tone tone, const char *lead,
                      const char *text)
{
    size_t width = screen->width > 0 ? smaller(screen->width, PARAGRAPH_WIDTH) : PARAGRAPH_WIDTH;
    size_t indent = text_width(lead);
    struct vector printable = VECTOR_OF(char);

    text_append_printable(&printable, text);
    for (char *rest = text_string(&printable); rest != NULL; lead = "") {
        fprintf(screen->stream, "%-*s", (int)(lead[0] != '\0' ? 0 : indent), lead);
        screen_write(screen, tone, take_line(&rest, width - smaller(indent, width)));
        fputc('\n', screen->stream);
    }
    vector_free(&printable);
}
