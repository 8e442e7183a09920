/* The rows of one file, as they are met: its CPU threads and its streams. */
#ifndef SHARDPROF_TRACE_FORMATS_PYTORCH_ROWS_H
#define SHARDPROF_TRACE_FORMATS_PYTORCH_ROWS_H

#include "base/map.h"
#include "trace/formats/pytorch/event.h"
#include "trace/formats/pytorch/rank_file.h"

struct row_key {
    int64_t kind;    /* an enum thread_kind */
    int64_t process; /* or the device */
    int64_t thread;  /* or the stream */
};

struct rows {
    struct map used;
    struct map titles;
    struct arena texts;
};

struct rows rows_make(void);
void rows_free(struct rows *rows);

/* Sets the number of the row, which may be new. False if there would be more than MOST_ROWS. */
MUST_CHECK bool rows_enter(struct rows *rows, const struct row_key *key, bool has_step,
                           uint16_t *number);

/* Keeps the name that an 'M' event gives to a CPU thread. */
void rows_note_title(struct rows *rows, struct chrome_event *event);

/* Appends the rows and their names. The main thread is the first, and the streams are the last.
 * `event` is the one that the file was read with. No row may be entered afterwards.
 */
void rows_list(struct rows *rows, const struct chrome_event *event, struct rank_files *files);

#endif
