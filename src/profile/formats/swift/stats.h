/* The counters and timers in one Swift job's file, a flat JSON object of numbers.
 *
 * One parser takes file after file, and numbers the keys through all of them. Every value becomes
 * an integer as in Swift's jobstats.py: a timer's seconds are multiplied by 1e6 as a double and
 * truncated. But the ".instr" of a timer counts instructions, and stays as it is.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_SWIFT_STATS_H
#define SHARDPROF_PROFILE_FORMATS_SWIFT_STATS_H

#include "base/string_set.h"
#include "syntax/json_stream.h"

/* A value is below 2^64 in size, so no sum of them overflows this. */
__extension__ typedef __int128 swift_value;

struct swift_stat {
    swift_value value;
    uint32_t key;
};

struct swift_stats {
    struct string_set keys;
    struct vector stats; /* of struct swift_stat: the last file's, in order, with repeated keys */

    struct vector key_facts;
    struct json_stream stream;
};

struct swift_stats swift_stats_make(void);
void swift_stats_free(struct swift_stats *parser);

/* Reads a plain or gzip file. */
MUST_CHECK bool swift_stats_load(struct swift_stats *parser, const char *path, struct error *error);

bool swift_key_is_timer(const char *key);

#endif
