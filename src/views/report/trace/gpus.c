/* The GPUs' ranked lists, as `show` has them. */
#include "views/report/trace/sections.h"

static void write_gaps(struct json *json, const struct table *gaps, size_t most)
{
    struct table described = table_make(gaps->spec);

    vector_append(&described.rows, gaps->rows.items, gaps->rows.count);
    for (size_t i = 0; i < described.rows.count && i < most; i++) {
        struct device_gap_row *gap = vector_at(&described.rows, i);
        gap->activity = describe_gap_host(&described.texts, gap);
    }
    put_list(json, &described, most);
    table_free(&described);
}

bool report_gpus(const struct chapter *chapter, const struct trace_summary *trace,
                 struct error *error)
{
    struct json *json = chapter->json;
    const struct trace_gpus *gpus = &trace->gpus;
    size_t most = chapter_limit(chapter, MOST_TRACE_ROWS);

    (void)error;
    if (!(trace->traits & POP_GPU)) {
        return true;
    }
    json_begin_object(json_key(json, "gpus"));
    put_list(json_key(json, "devices"), &gpus->devices, most);
    put_list(json_key(json, "kernels"), &gpus->kernels, most);
    put_list(json_key(json, "copies"), &gpus->copies, most);
    put_list(json_key(json, "calls"), &gpus->calls, most);
    write_gaps(json_key(json, "gaps"), &gpus->gaps, most);
    json_end_object(json);
    return true;
}
