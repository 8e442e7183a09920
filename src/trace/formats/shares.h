/* For formats whose files cannot be cut: deals whole files out to the workers, by their size. */
#ifndef SHARDPROF_TRACE_FORMATS_SHARES_H
#define SHARDPROF_TRACE_FORMATS_SHARES_H

#include "trace/formats/format.h"

/* Collective. Deals the `count` files from `first` on, of those that worker 0 has listed. Each
 * worker gets a range for each of some consecutive ones. Returns how many come before this one's.
 */
size_t shares_deal_files(struct team *team, size_t first, size_t count,
                         struct trace_shares *shares);

#endif
