#include "trace/records/header.h"

#include <time.h>

#include "base/integers.h"

struct trace_header header_make(void)
{
    return (struct trace_header){
        .node_cpus = VECTOR_OF(uint64_t),
        .applications = VECTOR_OF(struct application),
        .ranks = VECTOR_OF(struct rank),
        .roles = VECTOR_OF(struct thread_role),
    };
}

void header_set_date(struct trace_header *header, uint64_t time)
{
    time_t seconds = (time_t)(time / 1000000000U);
    struct tm date;

    if (gmtime_r(&seconds, &date) != NULL) {
        strftime(header->date, sizeof header->date, "%d/%m/%Y at %H:%M", &date);
    }
}

void header_add_rank(struct trace_header *header, uint32_t thread_count, uint32_t node)
{
    struct rank rank = {
        .first_thread = header->thread_count,
        .thread_count = thread_count,
        .application = (uint32_t)header->applications.count,
        .node = node,
    };

    vector_append(&header->ranks, &rank, 1);
    header->thread_count += thread_count;
    header->widest_rank = (uint32_t)larger(header->widest_rank, thread_count);
}

void header_end_application(struct trace_header *header)
{
    struct application application = {0};

    if (header->applications.count > 0) {
        const struct application *previous = vector_last(&header->applications);
        application.first_rank = previous->first_rank + previous->rank_count;
    }
    for (uint32_t rank = application.first_rank; rank < header->ranks.count; rank++) {
        application.rank_count++;
        application.live_rank_count += header_rank(header, rank)->thread_count > 0;
    }
    vector_append(&header->applications, &application, 1);
}

void header_set_role(struct trace_header *header, uint32_t thread, struct thread_role role)
{
    if (role.kind == THREAD_CPU && header->roles.count == 0) {
        return;
    }
    while (header->roles.count < header->thread_count) {
        vector_append(&header->roles, &(struct thread_role){THREAD_CPU, NO_DEVICE}, 1);
    }
    *(struct thread_role *)vector_at(&header->roles, thread) = role;
}

void header_free(struct trace_header *header)
{
    vector_free(&header->node_cpus);
    vector_free(&header->applications);
    vector_free(&header->ranks);
    vector_free(&header->roles);
}

uint32_t header_rank_of(const struct trace_header *header, uint32_t thread)
{
    uint32_t low = 0;
    uint32_t high = (uint32_t)header->ranks.count;

    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (header_rank(header, middle)->first_thread <= thread) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}
