#include "views/scaling/table.h"

#include <math.h>

#include "base/text.h"

double scaling_value(const struct scaling *scaling, const char *prefix, const char *metric,
                     size_t trace)
{
    const struct scaling_row *rows = scaling->rows.items;

    for (size_t i = 0; i < scaling->rows.count; i++) {
        if (text_starts_with(rows[i].metric, prefix) &&
            strcmp(rows[i].metric + strlen(prefix), metric) == 0) {
            return rows[i].values[trace];
        }
    }
    return NAN;
}
