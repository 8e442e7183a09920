/* The list of a trace's sections. */
#include "views/report/parts.h"
#include "views/report/trace/sections.h"

/* clang-format off */
static trace_report_section *const sections[] = {
    report_overview,
    report_phases,
    report_gpus,
    report_loads,
    report_timeline,
    report_regions,
    report_code,
    report_messages,
};
/* clang-format on */

bool report_trace(const struct chapter *chapter, const struct trace_summary *trace,
                  struct error *error)
{
    bool ok = true;

    for (size_t i = 0; ok && i < COUNT_OF(sections); i++) {
        ok = sections[i](chapter, trace, error);
    }
    return ok;
}
