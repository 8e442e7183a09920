/* Clips one thread's sorted records to the window, as the analyses do under the same window. */
#ifndef SHARDPROF_CUT_CLIP_H
#define SHARDPROF_CUT_CLIP_H

#include "cut/record_writer.h"
#include "trace/sort/shard.h"

struct clip_setup {
    const struct excerpt *excerpt;
    const struct windows *windows; /* the excerpt's one */
    struct shard *shard;           /* filled through cut/window_filter.h */
    size_t buffer_budget;          /* for each lane */
    struct record_writer *writer;
};

/* Gives the writer all that the cut holds of the shard's selected thread. */
void clip_thread(const struct clip_setup *setup);

#endif
