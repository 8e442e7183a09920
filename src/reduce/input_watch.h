/* Notices an input that changes while it is reduced. Its parts might then come from two versions,
 * and make a result that is true of neither.
 */
#ifndef SHARDPROF_REDUCE_INPUT_WATCH_H
#define SHARDPROF_REDUCE_INPUT_WATCH_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"
#include "input/file.h"

struct input_watch {
    struct vector files;
    struct arena paths;
};

struct input_watch input_watch_make(void);
void input_watch_free(struct input_watch *watch);

/* Remembers the file as it is now, but with the size that a plan found earlier, unless that is
 * ANY_SIZE. A path that leads to no regular file is passed over.
 */
void input_watch_add(struct input_watch *watch, const char *path, uint64_t size);

/* Fails for the first file that has since been written to, replaced or removed. */
MUST_CHECK bool input_watch_check(const struct input_watch *watch, struct error *error);

#endif
