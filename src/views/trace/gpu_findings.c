#include "views/trace/gpu_findings.h"

#include "trace/analyses/totals.h"
#include "views/writers/numbers.h"

/* A shorter gap is one of many, and no finding. */
#define LEAST_GAP_SHARE 0.05

static const char SECTION[] = "devices";

double trace_device_share(const struct trace_summary *summary, double time_ns)
{
    return fraction_of(time_ns,
                       (double)summary->analysed_ns * (double)summary->gpus.devices.rows.count);
}

static double mean_kernel_ns(const struct trace_gpus *gpus)
{
    return gpus->kernel_ns / (double)gpus->devices.rows.count;
}

const struct device_row *trace_awaited_device(const struct trace_summary *summary)
{
    const struct device_row *busiest = summary->gpus.devices.rows.items;

    if (summary->gpus.devices.rows.count < 2) {
        return NULL;
    }

    double excess_ns = (double)busiest->shared_kernel_ns - mean_kernel_ns(&summary->gpus);
    return excess_ns > 0 && excess_ns >= LEAST_COST * (double)summary->analysed_ns ? busiest : NULL;
}

static const char *advice_on(enum pop_loss loss)
{
    if (loss == LOSS_UNEVEN_DEVICES) {
        return "Share the kernels out more evenly between the devices.";
    }
    return loss == LOSS_DEVICE_TRANSFERS
               ? "Move less data, or overlap it with kernels on another stream."
               : "Launch work sooner and in larger pieces, and synchronise less often.";
}

static struct finding judge_devices(const struct trace_summary *summary, struct arena *texts)
{
    double efficiency = trace_efficiency(summary, POP_BSC, "device_parallel_efficiency");
    const struct pop_factor *worst = NULL;
    double lowest = 1 - LEAST_COST;

    for (const struct pop_factor *factor = pop_device_tree(POP_BSC, summary->traits);
         factor->metric != NULL; factor++) {
        double value = trace_efficiency(summary, POP_BSC, factor->metric);

        if (factor->depth > 0 && value < lowest) {
            lowest = value;
            worst = factor;
        }
    }

    const char *loss = worst == NULL
                           ? ""
                           : arena_format(texts, " The largest loss is %s (%s %s).", worst->meaning,
                                          worst->label, human_percent(lowest).text);
    return (struct finding){
        (1 - efficiency) * (double)summary->analysed_ns,
        arena_format(texts, "Device parallel efficiency is %s.%s", human_percent(efficiency).text,
                     loss),
        worst != NULL ? advice_on(worst->loss) : "",
        SECTION,
    };
}

static struct finding blame_device(const struct trace_summary *summary, struct arena *texts)
{
    const struct device_row *device = trace_awaited_device(summary);

    if (device == NULL) {
        return (struct finding){0};
    }

    double kernel_ns = (double)device->shared_kernel_ns;
    double mean_ns = mean_kernel_ns(&summary->gpus);
    return (struct finding){
        kernel_ns - mean_ns,
        arena_format(texts, "The others wait for %s: it computes for %s, against a mean of %s.",
                     describe_device(texts, device->rank, device->device),
                     human_duration(kernel_ns).text, human_duration(mean_ns).text),
        "Give that device less work, or look at its clock and at what shares it.",
        SECTION,
    };
}

static struct finding blame_transfers(const struct trace_summary *summary, struct arena *texts)
{
    double share = trace_device_share(summary, summary->gpus.transfer_ns);

    return (struct finding){
        share * (double)summary->analysed_ns,
        arena_format(texts,
                     "Devices only transfer during %s of the run; kernels hide %s of their "
                     "transfers.",
                     human_percent(share).text,
                     human_percent(gpus_hidden_share(&summary->gpus)).text),
        advice_on(LOSS_DEVICE_TRANSFERS),
        SECTION,
    };
}

static struct finding blame_gap(const struct trace_summary *summary, struct arena *texts)
{
    const struct device_gap_row *gap = summary->gpus.gaps.rows.items;

    if (summary->gpus.gaps.rows.count == 0 ||
        (double)gap->idle_ns < LEAST_GAP_SHARE * (double)summary->analysed_ns) {
        return (struct finding){0};
    }
    return (struct finding){
        (double)gap->idle_ns / (double)summary->gpus.devices.rows.count,
        arena_format(texts,
                     "The longest idle gap is that of %s: %s from %s, with the host mostly %s.",
                     describe_device(texts, gap->rank, gap->device),
                     human_duration((double)gap->idle_ns).text,
                     human_duration((double)gap->start_ns).text, describe_gap_host(texts, gap)),
        gap->start_ns == 0 ? "This is paid once in a run: leave it out with 'reduce --focus'."
                           : "Queue work for the device before the host does that.",
        SECTION,
    };
}

static struct finding blame_runtime(const struct trace_summary *summary, struct arena *texts)
{
    const struct trace_gpus *gpus = &summary->gpus;
    double share = trace_thread_share(summary, gpus->call_ns);
    double waiting = trace_thread_share(summary, gpus_time_in(gpus, ROLE_SYNCHRONISE));
    double copying = trace_thread_share(summary, gpus_time_in(gpus, ROLE_COPY));
    double launching = trace_thread_share(summary, gpus_time_in(gpus, ROLE_LAUNCH));
    double other = share - waiting - copying - launching;
    const char *rest = other >= LEAST_COST ? arena_format(texts, " Its other calls take %s.",
                                                          human_percent(other).text)
                                           : "";
    const char *advice =
        "This is no loss if the devices are busy meanwhile and the host has nothing to do.";

    if (other > waiting + copying + launching) {
        advice =
            "Look at the costliest of those calls. Set up and allocate once, outside the loop.";
    } else if (launching > waiting + copying) {
        advice = "Launch fewer and larger kernels, or a graph of them.";
    }

    return (struct finding){
        share * (double)summary->analysed_ns,
        arena_format(texts,
                     "The host spends %s of the run in the GPU's runtime: %s synchronising, %s "
                     "copying and %s launching.%s",
                     human_percent(share).text, human_percent(waiting).text,
                     human_percent(copying).text, human_percent(launching).text, rest),
        advice,
        SECTION,
    };
}

void add_gpu_findings(const struct trace_summary *summary, struct vector *findings,
                      struct arena *texts)
{
    if (!(summary->traits & POP_GPU)) {
        return;
    }
    if (summary->traits & POP_DEVICES) {
        *(struct finding *)vector_push(findings) = judge_devices(summary, texts);
    }
    if (summary->gpus.shared_count > 0) {
        *(struct finding *)vector_push(findings) =
            (struct finding){NAN, describe_shared_devices(summary, texts), "", SECTION};
    }

    const struct finding causes[] = {blame_device(summary, texts), blame_transfers(summary, texts),
                                     blame_gap(summary, texts), blame_runtime(summary, texts)};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        if (causes[i].loss_ns >= LEAST_COST * (double)summary->analysed_ns) {
            vector_append(findings, &causes[i], 1);
        }
    }
}

const char *describe_shared_devices(const struct trace_summary *summary, struct arena *texts)
{
    return arena_format(texts,
                        "Ranks of one node name the same device, and are taken to share it (%zu of "
                        "%zu). If each saw another GPU under that number, the device factors are "
                        "wrong, and the table 'devices' has each rank's own times.",
                        summary->gpus.shared_count, summary->gpus.devices.rows.count);
}
