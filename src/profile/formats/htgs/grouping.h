/* Which threads of an HTGS text dump make one task.
 *
 * They share their title, pipeline copy and count of threads. If a thread's id comes twice among
 * such, the graph has namesakes. These are told apart by the queue that a task's threads share, and
 * failing that by their order, with a warning.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_HTGS_GROUPING_H
#define SHARDPROF_PROFILE_FORMATS_HTGS_GROUPING_H

#include "profile/formats/htgs/profile.h"

struct htgs_record {
    struct task_row thread;
    const char *title;    /* the name as printed */
    int64_t id;           /* of the thread within its task */
    int64_t thread_count; /* of the task, or 0 if the dump does not say */
};

/* Fills the profile's threads from a VECTOR_OF(struct htgs_record), which it reorders. */
void htgs_group_records(struct vector *records, struct htgs_profile *profile,
                        struct builder *builder);

#endif
