/* What the Swift compiler says in the names of its files and timers. Both hold AUX, which is
 * MODULE-INPUT-TRIPLE-OUT-OPT:
 *
 *     stats-START-swift-KIND-AUX-ID[-anything].json                 a job's counters and timers
 *     profile-START-swift-KIND-AUX-ID[-anything].dir/COUNTER.TYPE   one counter's folded stacks
 *     time.swift-KIND.AUX.CLOCK                                     the timer of a whole job
 */
#ifndef SHARDPROF_PROFILE_FORMATS_SWIFT_NAMES_H
#define SHARDPROF_PROFILE_FORMATS_SWIFT_NAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A part of a name. It does not end in a NUL. */
struct swift_word {
    const char *text;
    size_t length;
};

enum swift_field {
    SWIFT_KIND,
    SWIFT_MODULE,
    SWIFT_INPUT,
    SWIFT_TRIPLE,
    SWIFT_OUT,
    SWIFT_OPT,
    SWIFT_FIELD_COUNT,
};

struct swift_name {
    bool is_profile;
    int64_t start_us;
    uint64_t id;
    struct swift_word fields[SWIFT_FIELD_COUNT];
    struct swift_word identity; /* KIND-AUX, which a job shares with its profile directory */
};

/* Whether this is a job's file or a file of stacks. `name` is the last part of `path`, without any
 * ".gz". The words point into the two.
 */
bool swift_parse_path(const char *path, const char *name, struct swift_name *parsed);

/* Whether the key is the timer of a whole job. If so, sets the job's kind. */
bool swift_parse_job_timer(const char *key, struct swift_word *kind);

bool swift_word_is(struct swift_word word, const char *text);

#endif
