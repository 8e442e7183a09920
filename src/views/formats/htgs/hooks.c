#include "views/formats/htgs/dot.h"
#include "views/formats/htgs/graph.h"
#include "views/formats/htgs/htgs.h"

const struct format_hooks htgs_hooks = {
    .format = HTGS_FORMAT,
    .print_sections = htgs_print_sections,
    .hides_call_tree = true, /* tasks work at the same time */
    .draw = htgs_offer_dot,
    .report = htgs_report,
};
