/* Makes messages of the sends and receives that a format recorded as halves.
 *
 * Both halves were routed to the owner of the receiver, and come out of its shard in the order in
 * which they were posted. MPI lets no message overtake another, so the k-th send with one sender,
 * communicator and tag meets the k-th such receive. Halves that queue behind another wait in a
 * spool.
 */
#ifndef SHARDPROF_TRACE_SORT_MATCHER_H
#define SHARDPROF_TRACE_SORT_MATCHER_H

#include "base/map.h"
#include "base/warnings.h"
#include "trace/records/recorder.h"
#include "trace/sort/cursor.h"

struct matcher {
    struct shard *shard; /* these three are borrowed */
    struct spool *spool;
    struct warnings *warnings;
    size_t buffer_budget;

    uint32_t next_thread;
    uint32_t end_thread;
    bool has_receiver;
    uint32_t receiver;
    struct cursor halves;
    struct map channels; /* those on which halves wait */
    uint64_t free_node;  /* in the spool */
};

/* For the threads from `first` to before `end`, which the shard owns. Rewinds it. */
struct matcher matcher_make(struct shard *shard, uint32_t first, uint32_t end, struct spool *spool,
                            struct warnings *warnings, size_t buffer_budget);
void matcher_free(struct matcher *matcher);

/* Takes about `count` halves, and records their messages. Returns whether more may follow. A send
 * that is never received is a message too, but one that is not replayed.
 */
bool matcher_match(struct matcher *matcher, struct recorder *recorder, size_t count);

#endif
