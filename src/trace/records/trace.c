#include "trace/records/trace.h"

#include "trace/records/counter_sets.h"

struct trace trace_make(void)
{
    return (struct trace){
        .header = header_make(),
        .labels = labels_make(),
        .names = names_make(),
        .counter_sets = VECTOR_OF(struct counter_set),
        .communicators = {VECTOR_OF(struct communicator), VECTOR_OF(uint64_t)},
        .cuts = VECTOR_OF(struct cut),
    };
}

void trace_free(struct trace *trace)
{
    header_free(&trace->header);
    labels_free(&trace->labels);
    names_free(&trace->names);
    vector_free(&trace->counter_sets);
    vector_free(&trace->communicators.list);
    vector_free(&trace->communicators.members);
    vector_free(&trace->cuts);
}
