#include "tables/perun_tables.h"
#include "views/formats/perun/perun.h"

const struct format_hooks perun_hooks = {
    .format = PERUN_FORMAT_NAME,
    .refuse_flags = perun_refuse_flags,
    .print_sections = perun_print_sections,
    .compare_more = perun_compare_stats,
    .report = perun_report,
};
