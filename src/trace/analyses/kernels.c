/* /kernels: the kernels of the application's streams, by name. */
#include "base/memory.h"
#include "tables/gpu_tables.h"
#include "trace/analyses/analysis.h"
#include "trace/analyses/gpu_kinds.h"

struct kernel_total {
    struct event_key key;
    uint64_t count;
    uint64_t time;
    uint64_t min;
    uint64_t max;
};

struct kernels {
    const struct trace *trace;
    const struct windows *windows;
    struct analysis_output output;

    struct map totals;
    struct event open[TYPED_KIND_COUNT]; /* the latest of each kind */
};

struct named_total {
    const char *name;
    bool communicates;
    struct kernel_total total;
};

static void *create(const struct analysis_setup *setup)
{
    struct kernels *kernels = allocate(1, sizeof *kernels);

    kernels->trace = setup->trace;
    kernels->windows = setup->windows;
    kernels->output = setup->output;
    kernels->totals = MAP_OF(struct kernel_total, struct event_key);
    return kernels;
}

static void destroy(void *state)
{
    map_free(&((struct kernels *)state)->totals);
    free(state);
}

static void add_total(struct kernel_total *total, const struct kernel_total *more)
{
    total->min = total->count > 0 ? smaller(total->min, more->min) : more->min;
    total->max = larger(total->max, more->max);
    total->count += more->count;
    total->time = saturating_add(total->time, more->time);
}

static void end_kernel(struct kernels *kernels, enum event_kind kind, uint64_t end)
{
    struct event *opened = &kernels->open[kind];

    if (opened->value != 0 && windows_meet(kernels->windows, opened->time, end)) {
        uint64_t time = windows_measure(kernels->windows, opened->time, end);
        struct kernel_total one = {event_key_of(opened), 1, time, time, time};

        add_total(MAP_ENTER(&kernels->totals, &one.key), &one);
    }
    opened->value = 0;
}

static void visit(void *state, const struct slice *slice)
{
    struct kernels *kernels = state;
    const struct event *events = slice->lanes[LANE_EVENTS].records;

    if (slice->place.kind != THREAD_STREAM || !slice->place.is_in_application) {
        return;
    }
    for (size_t i = 0; i < slice->lanes[LANE_EVENTS].count; i++) {
        if (kind_is_kernel(events[i].kind)) {
            end_kernel(kernels, events[i].kind, events[i].time);
            kernels->open[events[i].kind] = events[i];
        } else if (events[i].kind == KIND_GPU_LENGTH) {
            end_kernel(kernels, KIND_CUDA_KERNEL, saturating_add(events[i].time, events[i].value));
        }
    }
    for (enum event_kind kind = KIND_CUDA_KERNEL; slice->is_last && kind_is_kernel(kind); kind++) {
        end_kernel(kernels, kind, kernels->windows->duration);
    }
}

static bool pack_trace(void *state, struct vector *bytes)
{
    pack_items(bytes, &((struct kernels *)state)->totals.entries);
    return false;
}

static void merge_trace(void *state, struct unpacker *bytes)
{
    struct kernels *kernels = state;

    while (unpacker_has_more(bytes)) {
        struct kernel_total more;

        unpack_bytes(bytes, &more, sizeof more);
        add_total(map_enter(&kernels->totals, &more.key, NULL), &more);
    }
}

static int compare_names(const void *left, const void *right)
{
    const struct named_total *a = left;
    const struct named_total *b = right;
    int order = strcmp(a->name, b->name);

    return order != 0 ? order : THREE_WAY(a->communicates, b->communicates);
}

/* One kernel may have another value in every rank. */
static void finish_trace(void *state)
{
    struct kernels *kernels = state;
    size_t count = kernels->totals.entries.count;
    struct named_total *named = allocate(count, sizeof *named);
    struct table table = table_make(&kernels_table);

    for (size_t i = 0; i < count; i++) {
        const struct kernel_total *total = vector_at(&kernels->totals.entries, i);
        named[i] =
            (struct named_total){event_key_label(kernels->trace, total->key),
                                 kernel_key_communicates(kernels->trace, total->key), *total};
    }
    qsort(named, count, sizeof *named, compare_names);

    for (size_t first = 0, next = 0; first < count; first = next) {
        struct kernel_total total = {0};

        for (; next < count && compare_names(&named[first], &named[next]) == 0; next++) {
            add_total(&total, &named[next].total);
        }
        *(struct kernel_row *)vector_push(&table.rows) = (struct kernel_row){
            .name = named[first].name,
            .count = (int64_t)total.count,
            .total_ns = table_sum(total.time),
            .min_ns = (int64_t)total.min,
            .max_ns = (int64_t)total.max,
            .kind = named[first].communicates ? KERNEL_COMMUNICATION : KERNEL_COMPUTATION,
        };
    }
    output_post(kernels->output, &table, NULL);
    table_free(&table);
    free(named);
}

const struct analysis kernels_analysis = {
    .create = create,
    .destroy = destroy,
    .visit = visit,
    .trace = {pack_trace, merge_trace},
    .finish_trace = finish_trace,
};
