/* A node's label in gprof2dot's graphs: lines of names, and then lines of figures. */
#ifndef SHARDPROF_PROFILE_FORMATS_DOT_LABEL_H
#define SHARDPROF_PROFILE_FORMATS_DOT_LABEL_H

#include "profile/tree/model.h"

enum figure {
    FIGURE_TOTAL_PERCENT,
    FIGURE_SELF_PERCENT,
    FIGURE_CALLS,
    FIGURE_TOTAL, /* these two are absolute times */
    FIGURE_SELF,
    FIGURE_COUNT,
};

/* What --time-format puts round an absolute time, without blanks. Zeros stand for an unknown one.
 */
struct time_format {
    bool is_known;
    char before[32];
    char after[32];
};

struct dot_label {
    const char *process; /* these three may be NULL */
    const char *module;
    const char *function;
    bool has_value[FIGURE_COUNT];
    double values[FIGURE_COUNT];
    bool has_time;
};

/* The format of the label's last absolute time, if it seems to have one. */
struct time_format dot_label_time_format(const char *text);

/* The names point into `text`, which is changed. */
struct dot_label dot_label_parse(char *text, const struct time_format *format);

/* Its unit may point into the format. */
struct metric dot_figure_metric(enum figure figure, const struct time_format *format);

#endif
