#include "trace/analyses/hosts.h"

#include "base/string_set.h"
#include "trace/analyses/rates.h"

static struct host_row row_of(const struct thread_row *threads, size_t count)
{
    struct rates rates = rates_of(threads, count);
    struct host_row row = {
        .host = threads[0].host,
        .threads = (int32_t)count,
        .instructions_mean = rates.instructions / (double)count,
        .ipc = rates.ipc,
        .frequency_ghz = rates.gigahertz,
    };

    for (size_t i = 0; i < count; i++) {
        row.ranks += threads[i].thread == 0;
        row.useful_mean_ns += (double)threads[i].useful_ns;
    }
    row.useful_mean_ns /= (double)count;
    return row;
}

struct table hosts_of(const struct vector *threads, int64_t application)
{
    struct table table = table_make(&hosts_table);
    struct vector groups = VECTOR_OF(struct vector); /* the threads of each host */
    struct string_set names = {0};

    for (size_t i = 0; i < threads->count; i++) {
        const struct thread_row *thread = vector_at(threads, i);
        if (thread->application != application || strcmp(thread->kind, CPU_KIND) != 0) {
            continue;
        }

        uint32_t number = string_set_intern(&names, thread->host, strlen(thread->host));
        if (number == groups.count) {
            *(struct vector *)vector_push(&groups) = VECTOR_OF(struct thread_row);
        }
        vector_append(vector_at(&groups, number), thread, 1);
    }
    for (size_t i = 0; i < groups.count; i++) {
        struct vector *group = vector_at(&groups, i);

        *(struct host_row *)vector_push(&table.rows) = row_of(group->items, group->count);
        vector_free(group);
    }
    vector_free(&groups);
    string_set_free(&names);
    return table;
}
