/* Deals the threads of an archive out to the workers, by the size of their event files. */
#ifndef SHARDPROF_TRACE_FORMATS_OTF2_SHARES_H
#define SHARDPROF_TRACE_FORMATS_OTF2_SHARES_H

#include "trace/formats/format.h"
#include "trace/formats/otf2/threads.h"

/* One worker's threads, which are consecutive. */
struct thread_share {
    size_t first;
    size_t end;
    bool has_local_definitions; /* of the whole archive */
};

/* Collective. Worker 0 looks at the files. The shares get one range for each of this worker's
 * threads.
 */
MUST_CHECK bool shares_deal(struct team *team, struct archive *archive,
                            const struct vector *threads, struct trace_shares *shares,
                            struct thread_share *own, struct error *error);

#endif
