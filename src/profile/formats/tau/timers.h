/* TAU's timer names and call paths, such as "main => int f(int) C [{f.c} {3,1}-{7,1}]".
 *
 * The files of a run repeat the same names, so a worker takes each apart only once.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_TAU_TIMERS_H
#define SHARDPROF_PROFILE_FORMATS_TAU_TIMERS_H

#include "base/map.h"
#include "base/string_set.h"
#include "profile/tree/builder.h"

enum {
    NO_PATH = -1
};

enum tau_kind {
    TAU_TIMER,
    TAU_SAMPLE,    /* estimates time that the timer above it has counted already */
    TAU_PARAMETER, /* repeats its base timer's time, for one value of a parameter */
};

/* One part of a path. */
struct tau_name {
    struct node node;
    enum tau_kind kind;
    uint64_t called_in; /* the last file in which it followed a "=>" */
};

struct tau_path_key {
    int32_t parent; /* a path, or NO_PATH */
    uint32_t name;
};

struct tau_path {
    struct tau_path_key key;
    int32_t root;  /* the path of its first part */
    int32_t timer; /* the nearest path that is no sample: itself, an ancestor, or NO_PATH */
    int32_t node;  /* the builder's, or NO_NODE until it is needed */

    /* The reader's own. */
    uint32_t group;
    double exclusive;
    double sampled;
};

struct tau_timers {
    struct string_set texts;
    struct vector names; /* of struct tau_name, for each text */
    struct map paths;
    struct arena arena;
    struct vector missing; /* paths that wait for their node */

    /* The last call path, with which the next one mostly begins. */
    uint64_t last_file;
    struct vector last_text;
    struct vector last_callers;
};

struct tau_timers tau_timers_make(void);
void tau_timers_free(struct tau_timers *timers);

/* The number of the path that a timer's quoted name spells, in the file numbered `file`. */
int32_t tau_timers_enter(struct tau_timers *timers, const char *text, size_t length, uint64_t file);

/* The path's node, made with its ancestors if need be. */
int32_t tau_timers_node(struct tau_timers *timers, struct builder *builder, int32_t number);

static inline struct tau_path *tau_path_at(const struct tau_timers *timers, int32_t number)
{
    return vector_at(&timers->paths.entries, (size_t)number);
}

static inline struct tau_name *tau_name_of(const struct tau_timers *timers, int32_t number)
{
    return vector_at(&timers->names, tau_path_at(timers, number)->key.name);
}

#endif
