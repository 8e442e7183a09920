/* Useful time in OpenMP regions: a rank's `regions` and `functions`, and /functions. */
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
    uint64_t first; /* the first region that does not end before the latest burst */
    uint64_t packed;
    struct map summary;
    struct table region_rows;
    struct table function_rows;
};

static void *create(const struct survey *survey)
{
    struct regions *regions = allocate(1, sizeof *regions);

    (void)survey;
    regions->summary = MAP_OF(struct function_total, uint64_t);
    regions->region_rows = table_make(&regions_table);
    regions->function_rows = table_make(&thread_functions_table);
    return regions;
}

static void destroy(void *state)
{
    struct regions *regions = state;

    map_free(&regions->summary);
    table_free(&regions->region_rows);
    table_free(&regions->function_rows);
    free(regions);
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

static void visit(void *state, struct survey *survey, const struct slice *slice)
{
    struct regions *regions = state;
    struct region_list *list = survey->regions;
    struct function_work *functions = survey->functions.items;
    uint64_t first = regions->first;
    uint64_t count = list->count;

    for (size_t i = 0; i < slice->burst_count && first < count; i++) {
        struct interval burst = slice->bursts[i];

        while (first < count && region_list_at(list, first)->end <= burst.start) {
            first++;
        }
        for (uint64_t index = first; index < count; index++) {
            struct region *region = region_list_at(list, index);
            if (region->start >= burst.end) {
                break;
            }

            uint64_t time = smaller(region->end, burst.end) - larger(region->start, burst.start);
            add_useful(region, survey->thread, time);
            functions[region->function].useful += time;
            if (region->end >= burst.end) {
                break;
            }
        }
    }
    regions->first = first;
}

static int compare_function_rows(const void *left, const void *right)
{
    const struct thread_function_row *a = left;
    const struct thread_function_row *b = right;

    return a->thread != b->thread ? THREE_WAY(a->thread, b->thread)
                                  : THREE_WAY(a->function, b->function);
}

static void end_thread(void *state, struct survey *survey)
{
    struct regions *regions = state;
    const struct region_list *list = survey->regions;
    struct vector *rows = &regions->function_rows.rows;
    size_t earlier_rows = rows->count;
    uint64_t useful = 0;

    for (size_t i = 0; i < survey->functions.count; i++) {
        const struct function_work *work = vector_at(&survey->functions, i);
        const struct region_function *function = vector_at(&list->functions.entries, i);
        struct thread_function_row row = {survey->row.thread, function->value,
                                          table_sum(work->useful), table_sum(work->counts[0]),
                                          table_sum(work->counts[1])};
        vector_append(rows, &row, 1);
        useful += work->useful;
    }
    if (rows->count > earlier_rows) {
        qsort(vector_at(rows, earlier_rows), rows->count - earlier_rows, rows->item_size,
              compare_function_rows);
    }
    survey_post_if_full(survey, &regions->function_rows);
    survey->row.omp_useful_ns = table_sum(useful);
    survey->row.region_ns = table_sum(list->total_length);
    regions->first = 0;

    if (survey->thread == 0) {
        survey_warn(survey, "unopened_region", "a region closes without opening, and is ignored",
                    list->unopened, list->unopened_time);
        survey_warn(survey, "unfinished_region", "a region never closes, and ends with the trace",
                    list->ends_open, list->open_time);
    }
}

static void leave_rank(void *state, struct survey *survey)
{
    struct regions *regions = state;

    survey_post(survey, &regions->function_rows);
    regions->packed = 0;
}

static bool pack_rank(void *state, struct survey *survey, struct vector *bytes)
{
    struct regions *regions = state;
    uint64_t end = smaller(regions->packed + REGIONS_IN_A_PIECE, survey->regions->count);

    pack_number(bytes, regions->packed);
    for (; regions->packed < end; regions->packed++) {
        const struct region *region = region_list_at(survey->regions, regions->packed);
        struct region_share share = {region->useful_sum, region->useful_max, region->max_thread};
        vector_append(bytes, &share, sizeof share);
    }
    return end < survey->regions->count;
}

static void merge_rank(void *state, struct survey *survey, struct unpacker *bytes)
{
    (void)state;
    for (uint64_t index = unpack_number(bytes);
         unpacker_has_more(bytes) && index < survey->regions->count; index++) {
        struct region *region = region_list_at(survey->regions, index);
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

static void finish_rank(void *state, struct survey *survey)
{
    struct regions *regions = state;
    struct region_list *list = survey->regions;
    const struct region_function *functions = list->functions.entries.items;
    struct function_total *totals = allocate(list->functions.entries.count, sizeof *totals);

    for (uint64_t index = 0; index < list->count; index++) {
        const struct region *region = region_list_at(list, index);
        struct function_total *total = &totals[region->function];

        *(struct region_row *)vector_extend(&regions->region_rows.rows, 1) =
            row_of(region, index, functions[region->function].value, survey->thread_count);
        survey_post_if_full(survey, &regions->region_rows);
        total->instances++;
        total->time += region->end - region->start;
        total->useful += region->useful_sum;
        total->useful_max += region->useful_max;
    }
    survey_post(survey, &regions->region_rows);

    for (size_t i = 0; survey->is_in_application && i < list->functions.entries.count; i++) {
        totals[i].function = functions[i];
        function_summary_add_rank(&regions->summary, totals[i], survey);
    }
    free(totals);
}

static bool pack_run(void *state, struct survey *survey, struct vector *bytes)
{
    (void)survey;
    pack_items(bytes, &((struct regions *)state)->summary.entries);
    return false;
}

static void merge_run(void *state, struct survey *survey, struct unpacker *bytes)
{
    (void)survey;
    while (unpacker_has_more(bytes)) {
        struct function_total total;
        unpack_bytes(bytes, &total, sizeof total);
        function_summary_merge(&((struct regions *)state)->summary, &total);
    }
}

static void finish_run(void *state, struct survey *survey)
{
    function_summary_post(&((struct regions *)state)->summary, survey);
}

const struct analysis regions_analysis = {
    .create = create,
    .destroy = destroy,
    .visit = visit,
    .end_thread = end_thread,
    .leave_rank = leave_rank,
    .rank = {pack_rank, merge_rank, finish_rank},
    .run = {pack_run, merge_run, finish_run},
};
