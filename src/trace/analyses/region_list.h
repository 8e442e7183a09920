/* The OpenMP regions of one rank, with each region's running sums.
 *
 * A region is an outermost open-to-close span of the parallel event on the rank's first thread.
 * Its function is the first outlined function that this thread enters within it. Regions are cut
 * to the windows, so one that spans two windows becomes two. There can be more than fit in memory:
 * the list lies in a spool, and is reached through one cached page.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_REGION_LIST_H
#define SHARDPROF_TRACE_ANALYSES_REGION_LIST_H

#include "base/map.h"
#include "trace/records/windows.h"
#include "trace/sort/cursor.h"

struct region {
    uint64_t start;
    uint64_t end;
    uint64_t uncut_end; /* what the end would be without windows */
    uint64_t useful_sum;
    uint64_t useful_max;
    uint64_t thread_useful; /* of `thread`, which was the last to add to it */
    uint32_t thread;
    uint32_t max_thread;
    uint32_t function; /* a place in the list's `functions` */
    bool is_complete;
};

struct region_function {
    uint64_t value; /* 0 for regions with none */
    uint64_t line;  /* of its first region that has one */
    uint32_t type;
    uint32_t line_type;
};

struct region_list {
    struct spool *spool; /* borrowed */
    uint64_t count;
    uint64_t total_length;
    struct map functions;

    /* Repairs, and the time of the first of each. */
    uint64_t leading_closes; /* at the time of the first event, which may be a cutter's */
    uint64_t leading_time;
    uint64_t unopened;
    uint64_t unopened_time;
    bool ends_open;
    uint64_t open_time;

    struct region *page;
    uint64_t page_first;
    uint64_t page_count;
    struct vector buffer;
};

struct region_list region_list_make(struct spool *spool);
void region_list_free(struct region_list *list);

/* Replaces the list by the regions of a LANE_REGIONS cursor. */
void region_list_build(struct region_list *list, struct cursor *events,
                       const struct meanings *meanings, const struct windows *windows);

/* Replaces it by the spans in which each value of a LANE_BY_EVENT cursor holds. The values take the
 * place of functions.
 */
void region_list_build_from_values(struct region_list *list, struct cursor *events,
                                   const struct windows *windows);

void region_list_turn_page(struct region_list *list, uint64_t index);

/* May be changed. Valid until the next call. */
static inline struct region *region_list_at(struct region_list *list, uint64_t index)
{
    if (UNLIKELY(index - list->page_first >= list->page_count)) {
        region_list_turn_page(list, index);
    }
    return &list->page[index - list->page_first];
}

#endif
