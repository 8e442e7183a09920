/* The steps that the replay plays, cut into stretches that it can play side by side.
 *
 * An operation in which every rank waits for every other gives them all the same ideal time, and
 * nothing before it can delay anything after it. So each *stretch* between two of those has a clock
 * of its own that starts at 0, and the ideal time is the sum of their lengths.
 */
#ifndef SHARDPROF_TRACE_REPLAY_SCRIPT_H
#define SHARDPROF_TRACE_REPLAY_SCRIPT_H

#include "trace/replay/collectives.h"

/* One rank's steps in one stretch. */
struct part {
    uint32_t rank;
    uint32_t stretch;
    struct packed_records blocks; /* from that of its first step to the rank's last */
    uint64_t skipped;             /* steps of the first block */
    uint64_t count;
    uint64_t start; /* as measured */
    uint64_t first_compute;
    uint64_t last_compute;
};

struct script {
    struct storage *storage; /* borrowed */
    struct spool *spool;
    struct vector parts;  /* by rank and stretch */
    struct vector wholes; /* of struct part: the same steps, with all of a rank's in stretch 0 */
    struct step_writer writer;
    struct part part;  /* that is being written */
    size_t first_part; /* of its rank */
};

struct script script_make(struct storage *storage);
void script_free(struct script *script);

/* Marks the operations that end a stretch, to give up to `most` stretches of about as many
 * operations. All workers with ranks choose the same.
 */
void script_choose_stretches(struct collectives *collectives, uint64_t most);

/* A rank's steps go to `writer` between these calls. */
void script_begin_rank(struct script *script, uint32_t rank);
void script_end_stretch(struct script *script, const struct step *last);
void script_end_rank(struct script *script, uint64_t compute);

#endif
