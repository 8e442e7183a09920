/* What a profile format adds to the views that every format has.
 *
 * To give a format more, define its `struct format_hooks` in a folder here, declare it below, and
 * list it in registry.c. Any hook may be NULL. It is called only for results that have a run of the
 * format, unless its comment says otherwise.
 */
#ifndef SHARDPROF_VIEWS_FORMATS_HOOKS_H
#define SHARDPROF_VIEWS_FORMATS_HOOKS_H

#include "views/compare/comparison.h"
#include "views/profile/sections/sections.h"
#include "views/report/chapter.h"

struct format_hooks {
    const char *format; /* as in /runs */

    /* show */

    /* Called for results without the format: refuses the flags that only it takes. */
    bool (*refuse_flags)(const struct profile *profile, const struct view_options *options,
                         struct error *error);

    /* Follows the common sections, and leaves out the runs that are not in the subset. */
    bool (*print_sections)(const struct profile_page *page, struct error *error);

    /* Its nodes' times do not add up, so its call tree is shown only on request. */
    bool hides_call_tree;

    /* export --to dot */

    /* Called for any profile. It may draw in place of the call tree, and then sets `is_drawn`. */
    bool (*draw)(struct result *result, const struct view_options *options, FILE *stream,
                 bool *is_drawn, struct error *error);

    /* compare: each array has one member for each side, of which one has the format */

    /* It may compare in place of the call trees, and then sets `is_compared`. */
    bool (*compare_instead)(struct comparison *comparison, const struct profile *profiles,
                            bool *is_compared, struct error *error);

    /* Enters more quantities, after those of the call trees. A side is a VECTOR_OF(struct subset).
     */
    bool (*compare_more)(struct comparison *comparison, const struct vector *subsets,
                         struct error *error);

    /* Called for any NEW, if OLD is no HDF5 file. `error` says so already, and is left as it is
     * unless a baseline of this format was meant.
     */
    bool (*compare_to_baseline)(struct comparison *comparison, const struct result *result,
                                struct error *error);

    /* report */

    /* Adds members to the result's object, which report/page/types.js describes. */
    bool (*report)(const struct chapter *chapter, const struct profile *profile,
                   struct error *error);
};

extern const struct format_hooks swift_hooks;
extern const struct format_hooks htgs_hooks;
extern const struct format_hooks perun_hooks;

#endif
