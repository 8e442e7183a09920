#include "views/writers/dot_text.h"

#include "base/text.h"

enum {
    LONGEST_STRING = 4000 /* Graphviz refuses a quoted text of 16 KiB, but joins several */
};

void dot_write_text(FILE *stream, const char *text)
{
    struct vector copy = VECTOR_OF(char);
    struct vector line = VECTOR_OF(char);
    size_t length = 0;

    text_append(&copy, text);
    fputc('"', stream);
    for (char *rest = text_string(&copy); rest != NULL; line.count = 0) {
        text_append_printable(&line, strsep(&rest, "\n"));
        for (const char *next = text_string(&line); *next != '\0'; next++, length++) {
            if (length >= LONGEST_STRING && ((unsigned char)*next & 0xc0) != 0x80) {
                fputs("\" + \"", stream);
                length = 0;
            }
            if (*next == '"' || *next == '\\') {
                fputc('\\', stream);
            }
            fputc(*next, stream);
        }
        fputs(rest != NULL ? "\\n" : "\"", stream);
        length++;
    }
    vector_free(&line);
    vector_free(&copy);
}
