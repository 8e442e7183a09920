/* Aligns the clocks of an EZTrace recording, in which each rank counts from its own start.
 *
 * All ranks leave a barrier at about the same moment. So each rank's times are shifted until its
 * end of the first collective that joins all ranks is the latest of them.
 */
#ifndef SHARDPROF_TRACE_FORMATS_OTF2_CLOCKS_H
#define SHARDPROF_TRACE_FORMATS_OTF2_CLOCKS_H

#include "trace/formats/otf2/communicators.h"

#define NO_COMMON_MOMENT UINT64_MAX

/* Reads a rank's first thread up to that collective, and gives the time of its end. */
MUST_CHECK bool clocks_find_common_moment(struct archive *archive,
                                          const struct archive_communicators *communicators,
                                          uint64_t location, uint64_t *time, struct error *error);

/* Turns the moments of all ranks into their shifts. If a rank has none, all shifts become 0, and it
 * returns false.
 */
bool clocks_align(uint64_t *moments, size_t rank_count);

#endif
