/* The hooks of Swift, which views/formats/hooks.h describes. Each is in the file of its view. */
#ifndef SHARDPROF_VIEWS_FORMATS_SWIFT_SWIFT_H
#define SHARDPROF_VIEWS_FORMATS_SWIFT_SWIFT_H

#include "views/formats/hooks.h"

MUST_CHECK bool swift_print_sections(const struct profile_page *page, struct error *error);
MUST_CHECK bool swift_compare(struct comparison *comparison, const struct profile *profiles,
                              bool *is_compared, struct error *error);
MUST_CHECK bool swift_compare_to_baseline(struct comparison *comparison,
                                          const struct result *result, struct error *error);
MUST_CHECK bool swift_report(const struct chapter *chapter, const struct profile *profile,
                             struct error *error);

#endif
