/* The cluster node that a worker runs on, and whether it has the inputs that worker 0's has.
 *
 * A file on a disk of one node is missing on the others, or is another file there. A reader would
 * take that for a bad input, or not notice it. So a worker looks at each file that it reads, and
 * worker 0 judges what differs. On worker 0's own node, looking costs nothing.
 */
#ifndef SHARDPROF_REDUCE_HOST_H
#define SHARDPROF_REDUCE_HOST_H

#include <limits.h>

#include "input/file.h"
#include "parallel/team.h"

struct host {
    struct team *team; /* borrowed */
    char name[HOST_NAME_MAX + 1];
    bool is_remote; /* worker 0 runs on another */
    bool is_alone;  /* all workers run on this one */
    struct vector surprises;
};

/* Collective. */
struct host host_make(struct team *team);
void host_free(struct host *host);

/* Notes it if this node cannot read the file, or finds another size than that expected. */
void host_look_at(struct host *host, const char *path, uint64_t size);

/* Collective. Fails, and names the node, if worker 0 finds a noted file otherwise than the node
 * did. A file that is bad on both is left to its reader. On success the error is not touched.
 */
MUST_CHECK bool host_check_inputs(struct host *host, struct error *error);

#endif
