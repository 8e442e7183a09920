/* What `show` and `export` share: the flags, the choice of a view, and writing it. */
#ifndef SHARDPROF_CLI_VIEW_CALL_H
#define SHARDPROF_CLI_VIEW_CALL_H

#include "cli/command.h"
#include "views/view.h"

struct view_call {
    struct view_options options;
    const char *to;         /* the name of the view */
    const char *output;     /* or NULL */
    struct vector operands; /* const char *; the first is the result */
    struct vector given;    /* const char *: the name of each flag that was given, or NULL */
};

/* --top, --rank, --sort and --reverse, for a `struct view_options`. */
extern const struct flag row_flags[];

/* --metric, --where and the rest that choose a part of a profile, for the same struct. */
extern const struct flag call_tree_flags[];

struct view_call view_call_make(void);
void view_call_free(struct view_call *call);

/* As flags_parse(). It wants one result, and refuses more than `most_operands` in all. */
MUST_CHECK bool view_call_parse(struct view_call *call, const struct flag_group *groups,
                                struct arguments arguments, size_t most_operands,
                                struct error *error);

/* Writes the view that has the name `call->to` and takes the result's kind. The list ends in NULL.
 */
MUST_CHECK bool view_call_write(const struct view_call *call, const struct view *const *views,
                                struct error *error);

#endif
