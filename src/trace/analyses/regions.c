/* Useful time in OpenMP regions: a rank's `regions`, that column of its `functions`, and
 * /functions. */
#include "base/memory.h"
#include "trace/analyses/analysis.h"
#include "trace/analyses/function_summary.h"

enum {
    REGIONS_IN_A_PIECE = 1 << 14
};

/* What another owner's threads did in a region. */
struct region_share {
    uint64_t useful_sum;
    uint64_t useful_max;
    uint64_t max_thread;
};

struct regions {
    struct region_list *list;
    struct analysis_output output;

    uint64_t first; /* the first region that does not end before the latest burst */
    uint64_t packed;
    struct vector useful; /* of uint64_t: the thread's, for each function of the list */
    struct function_summary summary;
    struct table region_rows;
};

static void *create(const struct analysis_setup *setup)
{
    struct regions *regions = allocate(1, sizeof *regions);

    regions->list = setup->regions;
    regions->output = setup->output;
    regions->useful = VECTOR_OF(uint64_t);
    regions->summary = function_summary_make(setup);
    regions->region_rows = table_make(&regions_table);
    return regions;
}

static void destroy(void *state)
{
    struct regions *regions = state;

    vector_free(&regions->useful);
    function_summary_free(&regions->summary);
    table_free(&regions->region_rows);
    free(regions);
}

static void begin_thread(void *state, const struct place *place)
{
    struct regions *regions = state;

    (void)place;
    regions->first = 0;
    regions->packed = 0;
    regions->useful.count = 0;
    vector_resize(&regions->useful, regions->list->functions.entries.count);
}

/* Threads come in rising order, so a tie stays with the lowest. */
static inline void add_useful(struct region *region, uint32_t thread, uint64_t time)
{
    region->thread_useful = (region->thread == thread ? region->thread_useful : 0) + time;
    region->thread = thread;
    region->useful_sum += time;
    region->max_thread = region->thread_useful > region->useful_max ? thread : region->max_thread;
    region->useful_max = larger(region->useful_max, region->thread_useful);
}

static void visit(void *state, const struct slice *slice)
{
    struct regions *regions = state;
    struct region_list *list = regions->list;
    uint64_t *useful = regions->useful.items;
    uint64_t first = regions->first;
    uint64_t count = list->count;
    uint32_t thread = slice->place.thread;

    for (size_t i = 0; i < slice->burst_count && first < count; i++) {
        struct interval burst = slice->bursts[i];

        for (uint64_t index = first; index < count; index++) {
            struct region *region = region_list_at(list, index);

            if (region->end <= burst.start) {
                first = index + 1;
                continue;
            }
            if (region->start >= burst.end) {
                break;
            }

            uint64_t time = smaller(region->end, burst.end) - larger(region->start, burst.start);
            add_useful(region, thread, time);
            useful[region->function] += time;
            if (region->end >= burst.end) {
                break;
            }
        }
    }
    regions->first = first;
}

static void end_thread(void *state, const struct place *place, struct thread_summary *summary)
{
    struct regions *regions = state;
    const struct region_list *list = regions->list;
    const uint64_t *by_function = regions->useful.items;
    uint64_t useful = 0;

    for (size_t i = 0; i < regions->useful.count; i++) {
        summary->functions[i].useful_ns = table_sum(by_function[i]);
        useful += by_function[i];
    }
    summary->row.omp_useful_ns = table_sum(useful);
    summary->row.region_ns = table_sum(list->total_length);

    if (place->thread == 0) {
        uint64_t leading = list->leading_time > place->start ? list->leading_closes : 0;

        output_warn(regions->output, place, "unopened_region",
                    "a region closes without opening, and is ignored", leading + list->unopened,
                    leading > 0 ? list->leading_time : list->unopened_time);
        output_warn(regions->output, place, "unfinished_region",
                    "a region never closes, and ends with the trace", list->ends_open,
                    list->open_time);
    }
}

static bool pack_rank(void *state, struct vector *bytes)
{
    struct regions *regions = state;
    uint64_t end = smaller(regions->packed + REGIONS_IN_A_PIECE, regions->list->count);

    pack_number(bytes, regions->packed);
    for (; regions->packed < end; regions->packed++) {
        const struct region *region = region_list_at(regions->list, regions->packed);
        struct region_share share = {region->useful_sum, region->useful_max, region->max_thread};
        vector_append(bytes, &share, sizeof share);
    }
    return end < regions->list->count;
}

static void merge_rank(void *state, struct unpacker *bytes)
{
    struct regions *regions = state;

    for (uint64_t index = unpack_number(bytes);
         unpacker_has_more(bytes) && index < regions->list->count; index++) {
        struct region *region = region_list_at(regions->list, index);
        struct region_share share;

        unpack_bytes(bytes, &share, sizeof share);
        region->useful_sum += share.useful_sum;
        if (share.useful_max > region->useful_max) {
            region->useful_max = share.useful_max;
            region->max_thread = (uint32_t)share.max_thread;
        }
    }
}

static struct region_row row_of(const struct region *region, uint64_t number, uint64_t function,
                                uint32_t thread_count)
{
    double mean = (double)region->useful_sum / thread_count;

    return (struct region_row){
        .region = (int64_t)number,
        .start_ns = (int64_t)region->start,
        .end_ns = (int64_t)region->end,
        .function = function,
        .useful_sum_ns = table_sum(region->useful_sum),
        .useful_mean_ns = mean,
        .useful_max_ns = table_sum(region->useful_max),
        .load_balance = fraction_of(mean, (double)region->useful_max),
        .efficiency = fraction_of(mean, (double)(region->end - region->start)),
        .max_thread = (int32_t)region->max_thread,
        .complete = region->is_complete,
    };
}

static void finish_rank(void *state, const struct place *place)
{
    struct regions *regions = state;
    struct region_list *list = regions->list;
    const struct region_function *functions = list->functions.entries.items;
    struct function_total *totals = allocate(list->functions.entries.count, sizeof *totals);

    for (uint64_t index = 0; index < list->count; index++) {
        const struct region *region = region_list_at(list, index);
        struct function_total *total = &totals[region->function];

        *(struct region_row *)vector_extend(&regions->region_rows.rows, 1) =
            row_of(region, index, functions[region->function].value, place->thread_count);
        output_post_if_full(regions->output, &regions->region_rows, place);
        total->instances++;
        total->time += region->end - region->start;
        total->useful += region->useful_sum;
        total->useful_max += region->useful_max;
    }
    output_post(regions->output, &regions->region_rows, place);

    for (size_t i = 0; place->is_in_application && i < list->functions.entries.count; i++) {
        totals[i].function = functions[i];
        function_summary_add_rank(&regions->summary, totals[i], place);
    }
    free(totals);
}

static bool pack_trace(void *state, struct vector *bytes)
{
    pack_items(bytes, &((struct regions *)state)->summary.totals.entries);
    return false;
}

static void merge_trace(void *state, struct unpacker *bytes)
{
    while (unpacker_has_more(bytes)) {
        struct function_total total;
        unpack_bytes(bytes, &total, sizeof total);
        function_summary_merge(&((struct regions *)state)->summary, &total);
    }
}

static void finish_trace(void *state)
{
    function_summary_post(&((struct regions *)state)->summary);
}

const struct analysis regions_analysis = {
    .create = create,
    .destroy = destroy,
    .begin_thread = begin_thread,
    .visit = visit,
    .end_thread = end_thread,
    .rank = {pack_rank, merge_rank},
    .finish_rank = finish_rank,
    .trace = {pack_trace, merge_trace},
    .finish_trace = finish_trace,
};
