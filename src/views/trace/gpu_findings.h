/* What a trace shows of its GPUs, as findings. */
#ifndef SHARDPROF_VIEWS_TRACE_GPU_FINDINGS_H
#define SHARDPROF_VIEWS_TRACE_GPU_FINDINGS_H

#include "views/trace/verdict.h"

/* Appends to a VECTOR_OF(struct finding) the devices' efficiency with its largest loss, and then
 * the device, the gap and the calls behind the losses. Nothing for a run without GPUs.
 */
void add_gpu_findings(const struct trace_summary *summary, struct vector *findings,
                      struct arena *texts);

/* The device that computes longest, if that costs the others; else NULL. */
const struct device_row *trace_awaited_device(const struct trace_summary *summary);

/* A time summed over the devices, as a share of all the time that they had. */
double trace_device_share(const struct trace_summary *summary, double time_ns);

/* That ranks are taken to share devices. */
const char *describe_shared_devices(const struct trace_summary *summary, struct arena *texts);

#endif
