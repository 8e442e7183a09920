/* Clips one thread's sorted records to the window, as the analyses do under the same window. */
#ifndef SHARDPROF_CUT_CLIP_H
#define SHARDPROF_CUT_CLIP_H

#include "cut/excerpt.h"
#include "cut/timed_lines.h"
#include "trace/sort/shard.h"

struct clip_setup {
    const struct excerpt *excerpt;
    const struct windows *windows; /* the excerpt's one */
    struct shard *shard;           /* filled through cut/window_filter.h */
    size_t buffer_budget;          /* for each lane */
};

struct clipper;

/* For the shard's selected thread, which this one is. It may go on once another is selected, unless
 * threads share their lanes. What the setup points to is borrowed.
 */
struct clipper *clipper_create(const struct clip_setup *setup, uint32_t rank,
                               uint32_t thread) NEVER_NULL;
void clipper_destroy(struct clipper *clipper);

/* A line_source: the next of the lines that the cut holds of the thread. */
struct timed_lines clipper_next_lines(void *context);

#endif
