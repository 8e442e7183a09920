#include "views/trace/code_names.h"

#include "base/text.h"

static bool replace_unresolved(const char **label, const char *replacement)
{
    static const char *const unresolved[] = {"Unresolved", "_NOT_Found", NULL};
    bool is_unresolved = text_is_one_of(*label, unresolved) ||
                         text_starts_with(*label, "0 (Unresolved") ||
                         text_starts_with(*label, "0 (_NOT_Found");

    *label = is_unresolved ? replacement : *label;
    return is_unresolved;
}

bool forget_unresolved_callers(struct table *sites)
{
    bool has_any = false;

    for (size_t i = 0; i < sites->rows.count; i++) {
        struct site_row *site = vector_at(&sites->rows, i);

        has_any |= replace_unresolved(&site->caller, "");
        has_any |= replace_unresolved(&site->location, "");

        /* An OTF2 region without a line is placed by its name alone. */
        if (strcmp(site->location, site->caller) == 0) {
            site->location = "";
        }
    }
    return has_any;
}

void rename_unresolved_functions(struct table *functions)
{
    for (size_t i = 0; i < functions->rows.count; i++) {
        struct function_row *function = vector_at(&functions->rows, i);

        replace_unresolved(&function->name, "(unknown)");
        replace_unresolved(&function->location, "");
    }
}
