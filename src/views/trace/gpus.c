#include "views/trace/gpus.h"

#include <inttypes.h>

#include "base/map.h"
#include "trace/analyses/totals.h"
#include "views/trace/heaviest.h"
#include "views/trace/pop.h"
#include "views/writers/symbols.h"

static double weigh_device(const void *row)
{
    return (double)((const struct device_row *)row)->shared_kernel_ns;
}

static double weigh_kernel(const void *row)
{
    return (double)((const struct kernel_row *)row)->total_ns;
}

static double weigh_call(const void *row)
{
    return (double)((const struct gpu_call_row *)row)->total_ns;
}

static double weigh_gap(const void *row)
{
    return (double)((const struct device_gap_row *)row)->idle_ns;
}

/* For tables whose first column is the rank. */
static void keep_ranks(struct table *table, int32_t first_rank, int32_t last_rank)
{
    size_t kept = 0;

    for (size_t i = 0; i < table->rows.count; i++) {
        const int32_t *rank = vector_at(&table->rows, i);

        if (*rank >= first_rank && *rank <= last_rank) {
            memmove(vector_at(&table->rows, kept++), rank, table->rows.item_size);
        }
    }
    table->rows.count = kept;
}

static void keep_whole_devices(struct trace_gpus *gpus)
{
    struct device_row *rows = gpus->devices.rows.items;
    struct map shared = MAP_OF(int64_t, int64_t);
    size_t kept = 0;

    for (size_t i = 0; i < gpus->devices.rows.count; i++) {
        if (rows[i].rank != rows[i].first_rank) {
            map_enter(&shared, (const int32_t[]){rows[i].first_rank, rows[i].device}, NULL);
            continue;
        }
        gpus->kernel_ns += (double)rows[i].shared_kernel_ns;
        gpus->transfer_ns += (double)rows[i].shared_transfer_ns;
        gpus->hidden_ns += (double)rows[i].shared_hidden_ns;
        rows[kept++] = rows[i];
    }
    gpus->devices.rows.count = kept;
    gpus->shared_count = shared.entries.count;
    map_free(&shared);
}

bool trace_gpus_load(struct trace_gpus *gpus, const struct result *result, int32_t first_rank,
                     int32_t last_rank, struct error *error)
{
    struct table *const tables[] = {&gpus->devices, &gpus->kernels, &gpus->calls, &gpus->gaps,
                                    &gpus->copies};

    *gpus = (struct trace_gpus){
        .devices = table_make(&devices_table),
        .kernels = table_make(&kernels_table),
        .calls = table_make(&gpu_calls_table),
        .gaps = table_make(&device_gaps_table),
        .copies = table_make(&copies_table),
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (!result_read(result, NO_RANK, tables[i], error)) {
            return false;
        }
    }

    keep_ranks(&gpus->devices, first_rank, last_rank);
    keep_ranks(&gpus->gaps, first_rank, last_rank);
    keep_whole_devices(gpus);
    for (size_t i = 0; i < gpus->calls.rows.count; i++) {
        const struct gpu_call_row *call = vector_at(&gpus->calls.rows, i);
        gpus->call_ns += (double)call->total_ns;
        gpus->useful_call_ns += (double)call->useful_ns;
    }
    sort_heaviest_first(&gpus->devices.rows, weigh_device);
    sort_heaviest_first(&gpus->kernels.rows, weigh_kernel);
    sort_heaviest_first(&gpus->calls.rows, weigh_call);
    sort_heaviest_first(&gpus->gaps.rows, weigh_gap);
    return true;
}

void trace_gpus_free(struct trace_gpus *gpus)
{
    table_free(&gpus->devices);
    table_free(&gpus->kernels);
    table_free(&gpus->calls);
    table_free(&gpus->gaps);
    table_free(&gpus->copies);
}

unsigned gpus_traits(const struct trace_gpus *gpus)
{
    bool has_devices = gpus->devices.rows.count > 0;

    if (!has_devices && gpus->calls.rows.count == 0) {
        return 0;
    }
    return POP_GPU | (has_devices ? POP_DEVICES : 0U) |
           (2 * gpus->useful_call_ns > gpus->call_ns ? POP_USEFUL_RUNTIME : 0U);
}

double gpus_time_in(const struct trace_gpus *gpus, const char *role)
{
    const struct gpu_call_row *calls = gpus->calls.rows.items;
    double time_ns = 0;

    for (size_t i = 0; i < gpus->calls.rows.count; i++) {
        time_ns += strcmp(calls[i].role, role) == 0 ? (double)calls[i].total_ns : 0;
    }
    return time_ns;
}

double gpus_hidden_share(const struct trace_gpus *gpus)
{
    return fraction_of(gpus->hidden_ns, gpus->hidden_ns + gpus->transfer_ns);
}

const char *describe_device(struct arena *texts, int32_t rank, int32_t device)
{
    return arena_format(texts, "device %" PRId32 " of rank %" PRId32, device, rank);
}

const char *describe_gap_host(struct arena *texts, const struct device_gap_row *gap)
{
    static const char *const phrases[][2] = {
        {ROLE_USEFUL, "computing"}, {ROLE_MPI, "in MPI"},
        {ROLE_LAUNCH, "launching"}, {ROLE_SYNCHRONISE, "synchronising"},
        {ROLE_COPY, "copying"},     {ROLE_RUNTIME, "in the GPU's runtime"},
    };
    const char *phrase = "in no recorded work";

    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        phrase = strcmp(gap->activity, phrases[i][0]) == 0 ? phrases[i][1] : phrase;
    }
    if (gap->thread < 0) {
        return "not recorded";
    }
    return gap->call[0] != '\0'
               ? arena_format(texts, "%s (%s)", phrase, human_symbol(texts, gap->call))
               : phrase;
}
