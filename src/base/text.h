/* Building text, and making bytes from an input safe to store or to print. */
#ifndef SHARDPROF_BASE_TEXT_H
#define SHARDPROF_BASE_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/vector.h"

/* These append to a VECTOR_OF(char), whose count never includes a NUL. */
void text_append(struct vector *text, const char *more);
void text_printf(struct vector *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* Appends `bytes` as valid UTF-8: any other byte is spelt \xNN. Returns whether one was. */
bool text_append_utf8(struct vector *text, const char *bytes);

/* The same, with control characters spelt out too. */
void text_append_without_controls(struct vector *text, const char *bytes);

/* The same, with direction controls spelt out as well, so that a terminal obeys none of it. */
void text_append_printable(struct vector *text, const char *bytes);

/* The code point if `bytes` begins with an invisible character that reorders a line, such
 * as U+202E, and then `size` is its number of bytes. Otherwise 0.
 */
uint32_t text_direction_control(const char *bytes, size_t *size);

/* The contents as a C string, valid until the vector next changes. */
char *text_string(struct vector *text) NEVER_NULL;

/* Terminal columns that printable text takes. */
size_t text_width(const char *printable);

/* Prints "shardprof: PREFIX" and the printable form of `message` as one line. */
void text_print_notice(FILE *stream, const char *prefix, const char *message);

bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* Whether the text is in the list, which ends with NULL. */
bool text_is_one_of(const char *text, const char *const *list);

/* Cuts white space from both ends, in place. */
char *text_trim(char *text);

/* Cuts the next line out of `*rest` in place, without its LF or CRLF. NULL after the last. */
char *text_next_line(char **rest);

#endif
