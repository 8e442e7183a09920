/* A file's contents as a stream: inflated if the file is gzip, whatever its name. */
#ifndef SHARDPROF_INPUT_SOURCE_H
#define SHARDPROF_INPUT_SOURCE_H

#include "base/vector.h"
#include "input/file.h"

struct source;

/* Opens the whole file. `path` is borrowed. */
struct source *source_open(const char *path, struct error *error);

/* Opens a range of the file that may be gzip data of its own, such as a member of an archive. */
struct source *source_open_part(const char *path, struct byte_range range, struct error *error);

/* Accepts NULL. */
void source_close(struct source *source);

const struct input_file *source_file(const struct source *source);
bool source_is_gzip(const struct source *source);

/* How far reading has come, in stored bytes. */
uint64_t source_position(const struct source *source);

/* Before the first read, narrows the stream to a range of the stored bytes. In a gzip file, both
 * ends must lie between members.
 */
void source_narrow(struct source *source, struct byte_range range);

/* Lets reading go on past the end of that range. */
void source_widen(struct source *source);

/* Fills `bytes`; `*got` is less than `size` only at the end, or on failure. */
MUST_CHECK bool source_read(struct source *source, void *bytes, size_t size, size_t *got,
                            struct error *error);

/* Whether the failure was a gzip stream that stops early, like that of a killed job. */
bool source_was_cut(const struct source *source);

/* Replaces `text`, a VECTOR_OF(char), by the whole contents, without a byte-order mark. A NUL
 * follows them, outside the count. Contents over `limit` bytes are refused.
 */
MUST_CHECK bool source_load(const char *path, size_t limit, struct vector *text,
                            struct error *error);

/* The same for the first `size` bytes at most, by which a format is recognised. */
MUST_CHECK bool source_peek(const char *path, size_t size, struct vector *text,
                            struct error *error);

/* The length of the UTF-8 byte-order mark that these bytes begin with: 3 or 0. */
size_t byte_order_mark_size(const char *bytes, size_t size);

#endif
