/* Spells records as the lines of a .prv, and appends them to a spool: cut/timed_lines.h.
 *
 * It is given times of the input that lie in the window, and writes them from the window's start.
 * A thread's records must come in the order of time. Its events of one moment share a line.
 */
#ifndef SHARDPROF_CUT_RECORD_WRITER_H
#define SHARDPROF_CUT_RECORD_WRITER_H

#include "base/spool.h"
#include "cut/excerpt.h"
#include "trace/records/records.h"

struct record_writer;

/* Both are borrowed. */
struct record_writer *record_writer_create(const struct excerpt *excerpt,
                                           struct spool *spool) NEVER_NULL;
void record_writer_destroy(struct record_writer *writer);

/* A thread's lines are all in the spool once it has ended. */
void record_writer_begin_thread(struct record_writer *writer, uint32_t rank, uint32_t thread);
void record_writer_end_thread(struct record_writer *writer);

void record_writer_add_state(struct record_writer *writer, const struct whole_record *state);
void record_writer_add_event(struct record_writer *writer, const struct whole_record *event);
void record_writer_add_message(struct record_writer *writer, const struct whole_message *message);

#endif
