/* `export --to dot` for an HTGS task graph. */
#ifndef SHARDPROF_VIEWS_FORMATS_HTGS_DOT_H
#define SHARDPROF_VIEWS_FORMATS_HTGS_DOT_H

#include "base/flags.h"
#include "views/view.h"

/* They fill a struct view_options. */
extern const struct flag htgs_dot_flags[];

/* Draws the run that the options choose, if it is a task graph and they do not ask for a call tree.
 * Otherwise it writes nothing, and refuses the flags above.
 */
MUST_CHECK bool htgs_offer_dot(struct result *result, const struct view_options *options,
                               FILE *stream, bool *is_drawn, struct error *error);

#endif
