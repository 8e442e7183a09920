/* The record of how a result was made: inputs, byte ranges, phases and resources. */
#ifndef SHARDPROF_REDUCE_PROVENANCE_H
#define SHARDPROF_REDUCE_PROVENANCE_H

#include "base/outbox.h"
#include "input/file.h"
#include "parallel/team.h"
#include "reduce/options.h"

struct provenance {
    int worker;
    struct table inputs;
    struct table ranges;
    struct table phases;
    size_t phase; /* the row of the one that is running */
    double phase_started_s;

    /* For the drivers to add to. */
    uint64_t records;
    uint64_t spilled_bytes;
    uint64_t received_bytes; /* of records, steps and values, from other workers */
    uint64_t replayed_steps;
};

/* Starts the clock, in the phase "plan". */
struct provenance provenance_make(int worker);
void provenance_free(struct provenance *provenance);

/* Ends the running phase and starts this one. A phase may be entered many times. The name is
 * borrowed.
 */
void provenance_enter(struct provenance *provenance, const char *phase);

/* On worker 0. Inputs are numbered from 0, in the order added. */
void provenance_add_input(struct provenance *provenance, const char *path, const char *format,
                          uint64_t size);

/* On the worker that reads it. */
void provenance_add_range(struct provenance *provenance, int32_t input, struct byte_range range);

/* Adds this worker's rows of /provenance to an outbox. */
void provenance_post(struct provenance *provenance, const struct team *team,
                     const struct reduce_options *options, struct outbox *outbox);

#endif
