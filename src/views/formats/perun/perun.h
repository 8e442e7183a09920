/* The hooks of Perun, which views/formats/hooks.h describes. Each is in the file of its view. */
#ifndef SHARDPROF_VIEWS_FORMATS_PERUN_PERUN_H
#define SHARDPROF_VIEWS_FORMATS_PERUN_PERUN_H

#include "views/formats/hooks.h"

MUST_CHECK bool perun_refuse_flags(const struct profile *profile,
                                   const struct view_options *options, struct error *error);
MUST_CHECK bool perun_print_sections(const struct profile_page *page, struct error *error);
MUST_CHECK bool perun_compare_stats(struct comparison *comparison, const struct vector *subsets,
                                    struct error *error);
MUST_CHECK bool perun_report(const struct chapter *chapter, const struct profile *profile,
                             struct error *error);

#endif
