/* The first finding of a trace: its efficiency and the true cause of its largest loss. */
#ifndef SHARDPROF_VIEWS_TRACE_VERDICT_H
#define SHARDPROF_VIEWS_TRACE_VERDICT_H

#include "views/trace/summary.h"

/* A cause that costs less than this share of the runtime is not worth a sentence. */
#define LEAST_COST 0.01

struct finding {
    double loss_ns;      /* of the analysed time, on the mean thread; NaN if unknown */
    const char *text;    /* whole sentences, each with its number */
    const char *advice;  /* what to try next, or "" */
    const char *section; /* the id of the report's section that shows it */
};

struct finding trace_verdict(const struct trace_summary *summary, enum pop_model model,
                             struct arena *texts);

/* What to try about time in a state of views/trace/state_times.h. */
const char *advice_on_state(size_t state);

/* That the records stop early, and the window that leaves the rest out. */
const char *describe_lost_tail(const struct trace_summary *summary, struct arena *texts);

#endif
