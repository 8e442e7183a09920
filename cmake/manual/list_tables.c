/* list_tables common|trace|profile: prints that part of the catalog, for the awk scripts. */
#include <stdio.h>
#include <stdlib.h>

#include "tables/catalog.h"

static const char *const type_names[] = {
    [COLUMN_INT32] = "int32",    [COLUMN_INT64] = "int64", [COLUMN_UINT64] = "uint64",
    [COLUMN_DOUBLE] = "float64", [COLUMN_TEXT] = "text",
};

static void print_table(const struct table_spec *spec)
{
    printf("Table: %s%s\n%s.\n\nColumns:\n", spec->is_per_rank ? "/ranks/N/" : "/", spec->name,
           spec->description);
    for (size_t i = 0; i < spec->column_count; i++) {
        const struct column *column = &spec->columns[i];
        printf("  %s (%s%s%s%s)  %s\n", column->name, column->implied != NULL ? "optional " : "",
               type_names[column->type], column->unit[0] != '\0' ? ", " : "", column->unit,
               column->description);
    }
    putchar('\n');
}

static bool is_common(const struct table_spec *spec)
{
    return catalog_find(RESULT_TRACE, spec->name) == spec &&
           catalog_find(RESULT_PROFILE, spec->name) == spec;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: list_tables common|trace|profile\n", stderr);
        return EXIT_FAILURE;
    }

    bool wants_common = strcmp(argv[1], "common") == 0;
    bool wants_profile = strcmp(argv[1], catalog_kind_name(RESULT_PROFILE)) == 0;
    struct vector list = VECTOR_OF(const struct table_spec *);

    catalog_list(wants_profile ? RESULT_PROFILE : RESULT_TRACE, &list);
    const struct table_spec *const *specs = list.items;
    for (size_t i = 0; i < list.count; i++) {
        if (is_common(specs[i]) == wants_common) {
            print_table(specs[i]);
        }
    }
    vector_free(&list);
    return EXIT_SUCCESS;
}
