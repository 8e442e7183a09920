#include "trace/analyses/efficiency.h"

#include "tables/gpu_tables.h"
#include "trace/analyses/totals.h"

struct quantities {
    double useful;     /* the mean over threads */
    double useful_max; /* of a thread */
    double omp_useful; /* the mean over threads */
    double active_max; /* of a thread */
    bool has_threads;  /* whether a rank has several */

    /* A rank's time outside MPI: the mean, in which a rank weighs as its threads, and the most. */
    double outside_mpi;
    double outside_mpi_max;

    /* Means over ranks. */
    double serial;        /* useful time of the first thread outside regions */
    double regions;       /* their length */
    double region_useful; /* the mean over the rank's threads */
    double serial_idle;   /* what the other threads lose meanwhile, as a mean over all */
    double process;       /* serial + regions */
    double process_max;
};

struct metric {
    const char *name;
    double value;
};

/* Adds the rank that begins at `threads`, and returns its number of threads. */
static size_t add_rank(struct quantities *sums, const struct thread_row *threads, size_t most,
                       double analysed)
{
    double omp_useful = 0;
    size_t count = 0;

    for (; count < most && threads[count].rank == threads[0].rank; count++) {
        sums->useful += (double)threads[count].useful_ns;
        sums->useful_max = fmax(sums->useful_max, (double)threads[count].useful_ns);
        sums->active_max = fmax(sums->active_max, (double)threads[count].active_ns);
        omp_useful += (double)threads[count].omp_useful_ns;
    }

    double outside_mpi = analysed - (double)threads[0].mpi_ns;
    sums->has_threads |= count > 1;
    sums->outside_mpi += outside_mpi * (double)count;
    sums->outside_mpi_max = fmax(sums->outside_mpi_max, outside_mpi);

    double serial = (double)threads[0].useful_ns - (double)threads[0].omp_useful_ns;
    sums->omp_useful += omp_useful;
    sums->serial += serial;
    sums->regions += (double)threads[0].region_ns;
    sums->region_useful += omp_useful / (double)count;
    sums->serial_idle += serial * (1 - 1 / (double)count);
    sums->process_max = fmax(sums->process_max, serial + (double)threads[0].region_ns);
    return count;
}

static struct quantities measure(const struct efficiency_inputs *inputs)
{
    struct quantities times = {0};
    double ranks = 0;

    for (size_t next = 0; next < inputs->thread_count;) {
        next += add_rank(&times, inputs->threads + next, inputs->thread_count - next,
                         inputs->analysed_ns);
        ranks++;
    }
    times.useful = fraction_of(times.useful, (double)inputs->thread_count);
    times.omp_useful = fraction_of(times.omp_useful, (double)inputs->thread_count);
    times.outside_mpi = fraction_of(times.outside_mpi, (double)inputs->thread_count);
    times.serial = fraction_of(times.serial, ranks);
    times.regions = fraction_of(times.regions, ranks);
    times.region_useful = fraction_of(times.region_useful, ranks);
    times.serial_idle = fraction_of(times.serial_idle, ranks);
    times.process = times.serial + times.regions;
    return times;
}

/* Metrics that do not apply keep their rows, as NaN. */
static void add_rows(struct table *table, const char *model, const struct metric *metrics,
                     size_t count, bool applies)
{
    for (size_t i = 0; i < count; i++) {
        bool is_known = applies && !isnan(metrics[i].value);
        struct efficiency_row row = {model, metrics[i].name, is_known ? metrics[i].value : NAN};
        vector_append(&table->rows, &row, 1);
    }
}

static bool offloads(const struct devices *devices)
{
    return devices != NULL && (devices->has_calls || devices->rows.count > 0);
}

static void add_bsc(const struct quantities *times, const struct efficiency_inputs *inputs,
                    struct table *table)
{
    bool has_states = times->active_max > 0;
    bool is_threaded = times->regions > 0 || times->has_threads;
    bool is_hybrid = inputs->has_mpi && (is_threaded || offloads(inputs->devices));
    double parallel = fraction_of(times->useful, inputs->analysed_ns);
    double balance = fraction_of(times->useful, times->useful_max);
    double communication = fraction_of(times->useful_max, inputs->analysed_ns);
    double mpi_parallel = fraction_of(times->outside_mpi, inputs->analysed_ns);
    double mpi_balance = fraction_of(times->outside_mpi, times->outside_mpi_max);
    double mpi_communication = fraction_of(times->outside_mpi_max, inputs->analysed_ns);
    double serialisation = fraction_of(inputs->ideal_compute_ns, inputs->ideal_duration_ns);

    struct metric overall[] = {
        {"parallel_efficiency", parallel},
        {"load_balance", balance},
        {"communication_efficiency", communication},
    };
    struct metric replayed[] = {
        {"serialisation_efficiency", serialisation},
        {"transfer_efficiency",
         fraction_of(is_hybrid ? mpi_communication : communication, serialisation)},
    };
    struct metric hybrid[] = {
        {"mpi_parallel_efficiency", mpi_parallel},
        {"mpi_load_balance", mpi_balance},
        {"mpi_communication_efficiency", mpi_communication},
    };
    struct metric threaded[] = {
        {"openmp_parallel_efficiency", fraction_of(parallel, mpi_parallel)},
        {"openmp_load_balance", fraction_of(balance, mpi_balance)},
        {"openmp_communication_efficiency", fraction_of(communication, mpi_communication)},
    };
    add_rows(table, "bsc", overall, COUNT_OF(overall), has_states);
    add_rows(table, "bsc", replayed, COUNT_OF(replayed), has_states && inputs->has_mpi);
    add_rows(table, "bsc", hybrid, is_hybrid || times->regions > 0 ? COUNT_OF(hybrid) : 0,
             has_states && is_hybrid);
    add_rows(table, "bsc", threaded,
             (is_hybrid && is_threaded) || times->regions > 0 ? COUNT_OF(threaded) : 0,
             has_states && is_hybrid);
}

/* A device that ranks share has a row for each, and counts once. */
static void add_devices(const struct quantities *times, const struct efficiency_inputs *inputs,
                        struct table *table)
{
    const struct device_row *rows = inputs->devices->rows.items;
    double count = 0;
    double kernel = 0;
    double kernel_max = 0;
    double busy_max = 0;

    for (size_t i = 0; i < inputs->devices->rows.count; i++) {
        if (rows[i].rank == rows[i].first_rank) {
            count++;
            kernel += (double)rows[i].shared_kernel_ns;
            kernel_max = fmax(kernel_max, (double)rows[i].shared_kernel_ns);
            busy_max =
                fmax(busy_max, (double)(rows[i].shared_kernel_ns + rows[i].shared_transfer_ns));
        }
    }
    kernel = fraction_of(kernel, count);

    double in_calls =
        fraction_of((double)inputs->devices->useful_call_time, (double)inputs->thread_count);
    struct metric offload = {"device_offload_efficiency",
                             fraction_of(times->useful - in_calls, times->outside_mpi)};
    struct metric factors[] = {
        {"device_parallel_efficiency", fraction_of(kernel, inputs->analysed_ns)},
        {"device_load_balance", fraction_of(kernel, kernel_max)},
        {"device_communication_efficiency", fraction_of(kernel_max, busy_max)},
        {"device_orchestration_efficiency", fraction_of(busy_max, inputs->analysed_ns)},
    };
    add_rows(table, "bsc", &offload, 1, times->active_max > 0);
    add_rows(table, "bsc", factors, count > 0 ? COUNT_OF(factors) : 0, true);
}

/* These see a rank through its first thread and its regions, and so cannot split other threading.
 */
static void add_pypop_models(const struct quantities *times, double ideal, struct table *table)
{
    double runtime = times->active_max;
    double region_loss = times->regions - times->region_useful;
    double busy = times->omp_useful + times->serial;
    bool can_split = runtime > 0 && (times->regions > 0 || !times->has_threads);

    struct metric parallel = {"parallel_efficiency", fraction_of(times->useful, runtime)};
    struct metric shared[] = {
        {"process_efficiency", fraction_of(times->process, runtime)},
        {"communication_efficiency", fraction_of(times->process_max, runtime)},
        {"transfer_efficiency", fraction_of(ideal, runtime)},
    };
    struct metric additive[] = {
        {"serialisation_efficiency", 1 - fraction_of(ideal - times->process_max, runtime)},
        {"load_balance", 1 - fraction_of(times->process_max - times->process, runtime)},
        {"thread_efficiency",
         1 - fraction_of(times->regions - times->omp_useful + times->serial_idle, runtime)},
        {"openmp_region_efficiency", 1 - fraction_of(region_loss, runtime)},
        {"serial_region_efficiency", 1 - fraction_of(times->serial_idle, runtime)},
    };
    struct metric multiplicative[] = {
        {"serialisation_efficiency", fraction_of(times->process_max, ideal)},
        {"load_balance", fraction_of(times->process, times->process_max)},
        {"thread_efficiency", fraction_of(times->useful, times->process)},
        {"openmp_region_efficiency",
         fraction_of(times->region_useful + times->serial, times->process)},
        {"serial_region_efficiency", fraction_of(times->useful, busy)},
    };
    add_rows(table, "additive", &parallel, 1, runtime > 0);
    add_rows(table, "additive", shared, COUNT_OF(shared), can_split);
    add_rows(table, "additive", additive, COUNT_OF(additive), can_split);
    add_rows(table, "multiplicative", &parallel, 1, runtime > 0);
    add_rows(table, "multiplicative", shared, COUNT_OF(shared), can_split);
    add_rows(table, "multiplicative", multiplicative, COUNT_OF(multiplicative), can_split);
}

void efficiency_compute(const struct efficiency_inputs *inputs, struct table *table)
{
    struct quantities times = {0};

    if (!inputs->has_only_operators) {
        times = measure(inputs);
    }
    add_bsc(&times, inputs, table);
    if (offloads(inputs->devices)) {
        add_devices(&times, inputs, table);
    }
    add_pypop_models(&times, inputs->ideal_duration_ns, table);
}
