/* What the edges of a cut do to the events of each type. */
#ifndef SHARDPROF_CUT_EVENT_ROLES_H
#define SHARDPROF_CUT_EVENT_ROLES_H

#include "trace/records/meanings.h"

enum event_role {
    ROLE_MOMENT,    /* says nothing of any other time, like a sample */
    ROLE_SETTING,   /* holds until the next of its type; any type that is not known */
    ROLE_CALL,      /* an MPI call: a setting that must end within the cut */
    ROLE_DETAIL,    /* of the MPI call that starts at the same time */
    ROLE_NESTED,    /* opens a function or region, and 0 closes the innermost of its type */
    ROLE_COUNTER,   /* the count since the previous event of its type */
    ROLE_STATISTIC, /* of burst mode: the sum since the previous moment that has its type */
};

enum event_role event_role_of(const struct meanings *meanings, uint32_t type);

#endif
