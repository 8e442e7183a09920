/* Writes JSON as it goes, and places the commas.
 *
 * Begin with `struct json json = {.stream = stream}`; there is nothing to free. Within an object,
 * call json_key() before each value. It returns its argument, for use as
 * `json_integer(json_key(json, "ranks"), ranks)`.
 */
#ifndef SHARDPROF_VIEWS_WRITERS_JSON_H
#define SHARDPROF_VIEWS_WRITERS_JSON_H

#include <stdio.h>

#include "base/table.h"

struct json {
    FILE *stream;
    int line_depth;    /* values nested up to this deep get a line each; 0 gives one line */
    bool is_in_script; /* spell out <, > and &, so that no text can end an HTML <script> */

    int depth;
    bool follows_value;
    bool follows_key;
};

void json_begin_object(struct json *json);
void json_end_object(struct json *json);
void json_begin_array(struct json *json);
void json_end_array(struct json *json);

struct json *json_key(struct json *json, const char *key) NEVER_NULL;

/* A byte that is not UTF-8 is spelt \xNN within the text. NULL gives null. */
void json_string(struct json *json, const char *text);

/* With every digit. JavaScript rounds those above 2^53 when it reads them. */
void json_integer(struct json *json, int64_t value);
void json_unsigned(struct json *json, uint64_t value);

/* Reads back as the same double. NaN and the infinities give null. */
void json_real(struct json *json, double value);

void json_boolean(struct json *json, bool value);
void json_null(struct json *json);

/* A value that is JSON already. Nothing in it is escaped, so it is not for an HTML page. */
void json_verbatim(struct json *json, const char *value);

/* One cell of a table's row, by its type. */
void json_cell(struct json *json, const struct column *column, const void *row);

/* A key and a value for each column of the row, within an object that the caller has begun. */
void json_members(struct json *json, const struct table_spec *spec, const void *row);

/* Ends the line after the outermost value. */
void json_finish(struct json *json);

#endif
