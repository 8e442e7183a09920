/* Takes a format's records in the recorder's place, and files only those that a cut needs.
 *
 * Those in the window go to the lanes of whole records. Of the events outside it, the edges need
 * for each thread and type only the last one before and the first one after. These wait in two
 * small caches, where the next one replaces them, and go to the lanes when the round ends or their
 * entry is wanted for another. So every round offers its candidates, and the sort picks among them
 * whatever the order of the input. Only nested events before the window are all kept.
 */
#ifndef SHARDPROF_CUT_WINDOW_FILTER_H
#define SHARDPROF_CUT_WINDOW_FILTER_H

#include "cut/excerpt.h"
#include "trace/records/recorder.h"

/* The excerpt is borrowed. */
struct record_filter *window_filter_create(const struct excerpt *excerpt) NEVER_NULL;
void window_filter_destroy(struct record_filter *base);

#endif
