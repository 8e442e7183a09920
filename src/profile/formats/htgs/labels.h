/* The labels in HTGS's DOT files, which hold all that was measured.
 *
 * Texts that are kept go to the arena. An error has no place: the caller knows it.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_HTGS_LABELS_H
#define SHARDPROF_PROFILE_FORMATS_HTGS_LABELS_H

#include "base/error.h"
#include "tables/htgs_tables.h"

/* Sets the name, which keeps any " xTHREADS", the text, and whatever else the label gives. */
MUST_CHECK bool htgs_parse_task_label(const char *label, struct task_row *task, struct arena *texts,
                                      struct error *error);

/* Sets the name, the text and the times. */
MUST_CHECK bool htgs_parse_graph_label(const char *label, struct task_graph_row *graph,
                                       struct arena *texts, struct error *error);

/* Whether the name ends in " xTHREADS". If so, sets the count and the length of what precedes. */
bool htgs_split_thread_count(const char *name, int32_t *threads, size_t *length);

#endif
