/* The one pass over a file's JSON, a stretch at a time. It leaves spans, names and a rank_file. */
#ifndef SHARDPROF_TRACE_FORMATS_PYTORCH_PARSER_H
#define SHARDPROF_TRACE_FORMATS_PYTORCH_PARSER_H

#include "base/string_set.h"
#include "trace/formats/format.h"
#include "trace/formats/pytorch/rank_file.h"
#include "trace/formats/pytorch/spans.h"

/* What the files of one worker add up to. */
struct parsed_files {
    struct rank_files files;
    struct span_writer spans;
    struct string_set names;
    uint64_t event_count;
};

struct file_parser;

/* All is borrowed. `order` is the file's place among all files. Destroying accepts NULL. */
struct file_parser *file_parser_create(const struct trace_source *source, const char *path,
                                       uint64_t order, struct parsed_files *parsed) NEVER_NULL;
void file_parser_destroy(struct file_parser *parser);

/* Reads about `size` more bytes of text. With READ_ENDED, the file and its warnings are added. */
MUST_CHECK enum read_status file_parser_read(struct file_parser *parser, size_t size,
                                             struct error *error);

/* How far reading has come, in stored bytes; 0 if that is not known. */
uint64_t file_parser_position(const struct file_parser *parser);

#endif
