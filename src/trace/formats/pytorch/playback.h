/* Gives the recorder the spans of one file, once the whole trace has been described. */
#ifndef SHARDPROF_TRACE_FORMATS_PYTORCH_PLAYBACK_H
#define SHARDPROF_TRACE_FORMATS_PYTORCH_PLAYBACK_H

#include "base/string_set.h"
#include "trace/formats/pytorch/ranks.h"
#include "trace/formats/pytorch/spans.h"

/* By the numbers that spans have for this worker's names. */
struct name_meanings {
    const struct string_set *texts;
    uint32_t *values;
    uint32_t *runtime_states; /* 0 until first needed */
};

struct playback {
    const struct placed_file *file; /* NULL if none is open */
    struct name_meanings *names;
    struct vector *steps; /* of struct interval, to append to; NULL if they are not wanted */
    struct span_reader spans;
    struct vector threads;    /* for each row, though only those of the CPU use theirs */
    uint64_t shortened_calls; /* once it has ended */
};

/* All is borrowed. Freeing accepts a zeroed struct, and leaves one. */
struct playback playback_make(struct spool *spool, const struct rank_file *file,
                              const struct placed_file *placed, struct name_meanings *names,
                              struct vector *steps);
void playback_free(struct playback *playback);

/* Records `most` spans and returns that, or fewer at the end of the file, which it records too. */
size_t playback_record(struct playback *playback, struct recorder *recorder, size_t most);

#endif
