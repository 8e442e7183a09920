/* JSON of any size, read a value at a time in constant memory. This is the one parser:
 * syntax/json.h builds its trees from it.
 *
 *     {"ts": 1.5, "args": [true]}
 *
 * gives JSON_OBJECT, JSON_NUMBER named "ts", JSON_ARRAY named "args", JSON_TRUE, and two JSON_END.
 *
 * Beyond the standard, the bare NaN, Infinity and -Infinity that Python writes are values, and a
 * string may hold control characters. Every error names the file and the line.
 */
#ifndef SHARDPROF_SYNTAX_JSON_STREAM_H
#define SHARDPROF_SYNTAX_JSON_STREAM_H

#include "base/error.h"
#include "base/vector.h"
#include "syntax/decimal.h"

enum {
    DEEPEST_JSON = 1000,         /* levels of arrays and objects */
    LONGEST_JSON_ITEM = 1 << 26, /* bytes of one string or number with its name, in a file */
};

enum json_kind {
    JSON_END, /* of the innermost array or object */
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_STRING,
    JSON_NUMBER,
    JSON_NOT_FINITE,
    JSON_TRUE,
    JSON_FALSE,
    JSON_NULL,
};

/* Its texts last until the stream's next call, or as long as the text that the stream was given. */
struct json_item {
    enum json_kind kind;
    char *name; /* of a member, unescaped and ended by a NUL. NULL outside an object. */
    size_t name_length;
    char *text; /* a string, in the same form; or the spelling of any other value, with no NUL */
    size_t length;
    struct decimal number; /* of a JSON_NUMBER, with all its digits */
};

/* A zeroed struct is a closed stream. Opening a used one reuses its memory. */
struct json_stream {
    const char *path;  /* borrowed */
    uint64_t line;     /* on which the last item ended */
    size_t depth;      /* the arrays and objects that are open */
    bool is_malformed; /* the failure lies in the text, and all the items before it are sound */

    struct source *source; /* NULL once all of it has been read */
    bool is_cut;           /* a gzip file is, which `cut` reports once its text has been taken */
    struct error cut;
    struct vector buffer;
    char *begin;
    char *next;
    char *end;
    uint64_t offset;                /* of `begin` in the contents */
    bool needs_comma;               /* a value has ended at this level */
    char closers[DEEPEST_JSON + 1]; /* for each depth, its closing bracket */
};

/* Opens a plain or gzip file. Free the stream whether or not this succeeds. */
MUST_CHECK bool json_stream_open(struct json_stream *stream, const char *path, struct error *error);

/* Reads `text`, a VECTOR_OF(char), which it borrows and changes. `path` names it in messages. */
void json_stream_open_text(struct json_stream *stream, const char *path, struct vector *text);

void json_stream_free(struct json_stream *stream);

/* Takes the next item. Call it only until the outermost value has ended. */
MUST_CHECK bool json_stream_next(struct json_stream *stream, struct json_item *item,
                                 struct error *error);

/* If `item`, the last one taken, opens an array or object, passes over the rest of that. */
MUST_CHECK bool json_stream_skip(struct json_stream *stream, const struct json_item *item,
                                 struct error *error);

/* After the outermost value, checks that nothing follows it, and that a gzip file is whole. */
MUST_CHECK bool json_stream_finish(struct json_stream *stream, struct error *error);

/* Where the last item ended, in the file's text. */
static inline uint64_t json_stream_offset(const struct json_stream *stream)
{
    return stream->offset + (uint64_t)(stream->next - stream->begin);
}

/* A JSON_NUMBER or JSON_NOT_FINITE as a double. */
double json_item_double(const struct json_item *item);

/* For a reader's own errors: "PATH:LINE: cause", at the last item. `format` is a literal. */
#define JSON_STREAM_FAIL(stream, error, format, ...) \
    FAIL((error), "%s:%ju: " format, (stream)->path, (uintmax_t)(stream)->line, __VA_ARGS__)

#endif
