#include "trace/records/omissions.h"

#include "base/compiler.h"
#include "base/text.h"

/* Those of Extrae's newer OpenMP library lie among the programs' own. */
enum {
    FIRST_OPENMP_TYPE = 60000,
    LAST_OPENMP_TYPE = 60099,
};

struct family {
    uint32_t first_type;
    uint32_t last_type;
    const char *name;
};

static const struct family families[] = {
    {1, 29999999, "the program's or its runtime's own events without labelled values"},
    {30000001, 30999999, "the callers of samples"},
    {40000004, 40000004, "I/O calls"},
    {48000001, 48000004, "Java events"},
    {61000000, 61999999, "pthread calls"},
    {64000000, 64999999, "OpenCL calls"},
};

uint32_t omission_of(uint32_t type)
{
    if (type >= FIRST_OPENMP_TYPE && type <= LAST_OPENMP_TYPE) {
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (type >= families[i].first_type && type <= families[i].last_type) {
            return 1U << i;
        }
    }
    return 0;
}

void omissions_describe(uint32_t omissions, struct vector *text)
{
    const char *separator = "";

    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (omissions & 1U << i) {
            text_printf(text, "%s%s", separator, families[i].name);
            separator = ", ";
        }
    }
}
