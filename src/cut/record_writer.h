/* Spells one thread's records as the lines of a .prv, in the form of cut/timed_lines.h.
 *
 * It is given times of the input that lie in the window, and writes them from the window's start.
 * The records must come in the order of time. Events of one moment share a line.
 */
#ifndef SHARDPROF_CUT_RECORD_WRITER_H
#define SHARDPROF_CUT_RECORD_WRITER_H

#include "cut/excerpt.h"
#include "cut/timed_lines.h"

struct record_writer;

/* The excerpt is borrowed. */
struct record_writer *record_writer_create(const struct excerpt *excerpt, uint32_t rank,
                                           uint32_t thread) NEVER_NULL;
void record_writer_destroy(struct record_writer *writer);

void record_writer_add_state(struct record_writer *writer, const struct whole_record *state);
void record_writer_add_events(struct record_writer *writer, const struct whole_record *events,
                              size_t count);
void record_writer_add_message(struct record_writer *writer, const struct whole_message *message);

/* The bytes that it holds. */
size_t record_writer_size(const struct record_writer *writer);

/* Its lines, but for one that events may still join, unless these are the last. They are valid
 * until record_writer_drop_taken(), which must come before more is added.
 */
struct timed_lines record_writer_take(struct record_writer *writer, bool are_last);
void record_writer_drop_taken(struct record_writer *writer);

#endif
