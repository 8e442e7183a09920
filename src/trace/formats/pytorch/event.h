/* One element of "traceEvents", whose members may come in any order. */
#ifndef SHARDPROF_TRACE_FORMATS_PYTORCH_EVENT_H
#define SHARDPROF_TRACE_FORMATS_PYTORCH_EVENT_H

#include "base/string_set.h"
#include "syntax/json_stream.h"
#include "trace/formats/pytorch/spans.h"

/* In place of a number that is missing, is no number, or does not fit. */
#define NO_NUMBER INT64_MIN

struct category {
    const char *name;
    enum span_kind kind;
    bool is_skipped;  /* it spans other events, and is no work itself */
    bool is_telltale; /* no other producer of Chrome traces is known to use it */
};

struct chrome_event {
    char phase;                      /* 'X' has a length, and 'M' names a row; NUL if missing */
    const struct category *category; /* NULL if unknown */
    bool has_name;
    struct vector name;
    int64_t start; /* in nanoseconds, like the length */
    int64_t length;

    /* Those that are text stand for their numbers in `id_texts`. */
    int64_t process;
    int64_t thread;
    struct string_set id_texts;

    /* From "args". */
    int64_t device;
    int64_t stream;
    int64_t bytes;
    struct vector title; /* "name", which an 'M' gives to a row */
};

/* One serves for all events of a file. */
struct chrome_event chrome_event_make(void);
void chrome_event_free(struct chrome_event *event);

/* Reads the rest of the object that the stream has just opened. Only its syntax can fail. */
MUST_CHECK bool chrome_event_read(struct chrome_event *event, struct json_stream *stream,
                                  struct error *error);

/* Appends a process's or thread's id to a text, as the file has it. */
void chrome_event_spell_id(const struct chrome_event *event, int64_t id, struct vector *text);

/* The item's value times 10^decimals, or NO_NUMBER. */
int64_t number_of(const struct json_item *item, int decimals);

#define IS_MEMBER(item, literal)                   \
    ((item)->name_length == sizeof(literal) - 1 && \
     memcmp((item)->name, literal, sizeof(literal) - 1) == 0)

#endif
