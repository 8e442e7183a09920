/* The hooks of HTGS, which views/formats/hooks.h describes. Each is in the file of its view. */
#ifndef SHARDPROF_VIEWS_FORMATS_HTGS_HTGS_H
#define SHARDPROF_VIEWS_FORMATS_HTGS_HTGS_H

#include "views/formats/hooks.h"

MUST_CHECK bool htgs_print_sections(const struct profile_page *page, struct error *error);
MUST_CHECK bool htgs_report(const struct chapter *chapter, const struct profile *profile,
                            struct error *error);

#endif
