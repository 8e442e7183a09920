/* A comparison in each form of `shardprof compare --to`. */
#ifndef SHARDPROF_VIEWS_COMPARE_COMPARISON_OUTPUT_H
#define SHARDPROF_VIEWS_COMPARE_COMPARISON_OUTPUT_H

#include "views/compare/comparison.h"

enum comparison_format {
    COMPARISON_AS_TEXT,
    COMPARISON_AS_CSV,
    COMPARISON_AS_JSON,
    COMPARISON_AS_MARKDOWN,
    COMPARISON_AS_JUNIT,
    COMPARISON_AS_HTML, /* not for comparison_write(): views/report/report.h writes it */
};

/* For flag_choice, in the order of the enum. */
#define COMPARISON_FORMAT_CHOICES "text|csv|json|markdown|junit|html"

struct comparison_style {
    int format;  /* an enum comparison_format */
    int64_t top; /* rows of each status, or NOT_GIVEN */
    bool includes_unchanged;
};

void comparison_write(const struct comparison *comparison, const struct comparison_style *style,
                      FILE *stream);

#endif
