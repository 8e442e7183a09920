/* The scaling table in each form of `shardprof scaling --to`. */
#ifndef SHARDPROF_VIEWS_SCALING_SCALING_OUTPUT_H
#define SHARDPROF_VIEWS_SCALING_SCALING_OUTPUT_H

#include "views/scaling/scaling.h"
#include "views/writers/grid.h"
#include "views/writers/json.h"

enum scaling_format {
    SCALING_AS_TEXT,
    SCALING_AS_MARKDOWN,
    SCALING_AS_JSON,
    SCALING_AS_CSV,
};

/* For flag_choice, in the order of the enum. */
#define SCALING_FORMAT_CHOICES "text|markdown|json|csv"

void scaling_write(const struct scaling *scaling, enum scaling_format format, FILE *stream);

/* The object of `--to json`, as a value within other JSON. */
void scaling_write_json(const struct scaling *scaling, struct json *json);

/* The parts that the tables of --by share: the members of that object, a column that is titled by a
 * run's name, and a grid with its footnote as text or as Markdown.
 */
void scaling_write_json_members(const struct scaling *scaling, struct json *json);
void scaling_add_run_column(struct grid *grid, const struct scaling *scaling, size_t run);
void scaling_print_table(const struct scaling *scaling, struct grid *grid, const char *footnote,
                         enum scaling_format format, FILE *stream);

/* One sentence: the model, the kind of scaling and why, and the reference. Free it. */
char *scaling_caption(const struct scaling *scaling);

#endif
