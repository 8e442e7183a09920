/* What the views say of a trace, loaded from the root tables alone and put in order of interest.
 *
 * Everything is for the analysed application. Ties keep the order of the file.
 */
#ifndef SHARDPROF_VIEWS_TRACE_SUMMARY_H
#define SHARDPROF_VIEWS_TRACE_SUMMARY_H

#include "store/result.h"
#include "tables/common_tables.h"
#include "tables/trace_tables.h"
#include "trace/analyses/rates.h"
#include "views/trace/gpus.h"
#include "views/trace/main_loop.h"
#include "views/trace/pop.h"
#include "views/trace/state_times.h"

struct rank_load {
    int32_t rank;
    int32_t threads;
    const char *host;
    double useful_ns; /* the mean of its threads */
    double mpi_ns;    /* the largest of its threads */
};

/* Sums over the application's threads. */
struct trace_totals {
    double useful_ns;
    double disabled_ns;
    double longest_active_ns; /* of any one thread */
    double serial_ns;         /* first threads' useful time outside regions */
    double serial_idle_ns;    /* the same, times the other threads of each rank */
    struct rates rates;
};

struct trace_summary {
    const char *path;
    const char *window;       /* the window flags of `reduce`, or "" */
    const char *not_analysed; /* families of events, or NULL */
    int64_t duration_ns;
    int64_t analysed_ns;
    int64_t ideal_duration_ns; /* negative if absent */
    int64_t application;
    int64_t application_count;
    int64_t host_count;
    int64_t cpu_count;      /* of the header; 0 if unknown */
    int64_t all_threads;    /* of all applications */
    int64_t records_end_ns; /* negative in a whole trace */
    unsigned traits;        /* of enum pop_trait */
    bool has_lost_tail;     /* within the analysed time */
    bool has_unresolved_callers;
    bool has_states;
    bool is_profile;    /* a Cube run, which has no timeline */
    const char *remedy; /* if the result predates the counters by code and the events; or NULL */
    bool is_burst_mode;
    bool has_only_operators; /* then `totals` has no useful time, since too little of it is known */
    bool has_unnamed_regions; /* OpenMP regions, though `functions` is empty */
    struct trace_totals totals;
    struct trace_phases phases;
    struct trace_gpus gpus;
    struct state_times states;

    struct vector ranks;     /* struct rank_load, the most useful time first */
    struct table threads;    /* struct thread_row: the CPU threads, by rank and thread */
    struct table windows;    /* struct window_row */
    struct table efficiency; /* struct efficiency_row; see trace_efficiency() */
    struct table functions;  /* struct function_row, the most time lost first */
    struct table calls;      /* struct call_row, of all kinds, the most time first */
    struct table late_ranks; /* struct late_rank_row, the most waited for first */
    struct table sites;      /* struct site_row, the largest site_excess_ns() first */
    struct table site_rates; /* struct code_rate_row, as is the next; see find_rates() */
    struct table function_rates;
    struct table hosts;    /* struct host_row, the most useful time first */
    struct table warnings; /* struct warning_row */
    struct arena texts;
};

/* An empty summary. The path is copied. */
struct trace_summary trace_summary_make(const char *path);

/* Computes the ranks, the totals and the traits from the threads and the other tables. */
void trace_summary_add_up(struct trace_summary *summary);

/* Refuses a profile. The summary outlives the result. Free it after a failure too. */
MUST_CHECK bool trace_summary_load(struct trace_summary *summary, struct result *result,
                                   struct error *error);
void trace_summary_free(struct trace_summary *summary);

/* Whether its efficiencies are worth showing. */
bool trace_has_efficiency(const struct trace_summary *summary);

/* NaN if the trace cannot give it. */
double trace_efficiency(const struct trace_summary *summary, enum pop_model model,
                        const char *metric);

/* The T that the model divides by. */
double trace_runtime_ns(const struct trace_summary *summary, enum pop_model model);

/* A time summed over the ranks, or over the threads, as a share of all the time that they had. */
double trace_rank_share(const struct trace_summary *summary, double time_ns);
double trace_thread_share(const struct trace_summary *summary, double time_ns);

bool trace_has_regions(const struct trace_summary *summary);

/* Whether the header has more threads than CPUs. */
bool trace_is_oversubscribed(const struct trace_summary *summary);

/* The MPI call with the most time, or NULL. */
const struct call_row *trace_costliest_mpi_call(const struct trace_summary *summary);

bool call_is_mpi(const struct call_row *call);
bool call_is_init(const char *name);

/* How much longer the slowest rank computes before a call site than the mean rank does. */
double site_excess_ns(const struct site_row *site);

#endif
