/* Text in a DOT file for Graphviz. */
#ifndef SHARDPROF_VIEWS_WRITERS_DOT_TEXT_H
#define SHARDPROF_VIEWS_WRITERS_DOT_TEXT_H

#include <stdio.h>

/* Writes it in quotes. Line feeds stay line feeds; other control characters are spelt out. In what
 * Graphviz draws it still reads HTML entities, which are the caller's to escape.
 */
void dot_write_text(FILE *stream, const char *text);

#endif
