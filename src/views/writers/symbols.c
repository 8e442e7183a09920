#include "views/writers/symbols.h"

#include <stdlib.h>

#include "base/text.h"

/* The C++ ABI gives it C linkage, but only a C++ header declares it. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

#define FORTRAN_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_"

/* Each compiler writes a module and its procedure in lower case, with these around them. */
static const struct {
    const char *before;
    const char *between;
    const char *after;
} fortran_forms[] = {
    {"__", "_MOD_", ""}, /* GNU */
    {"_QM", "P", ""},    /* LLVM */
    {"", "_mp_", "_"},   /* Intel */
};

static const char *fortran_name(struct arena *texts, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(fortran_forms); i++) {
        if (!text_starts_with(name, fortran_forms[i].before)) {
            continue;
        }

        const char *module = name + strlen(fortran_forms[i].before);
        const char *between = strstr(module, fortran_forms[i].between);
        if (between == NULL || between == module ||
            module + strspn(module, FORTRAN_LETTERS) < between) {
            continue;
        }

        const char *procedure = between + strlen(fortran_forms[i].between);
        size_t after = strlen(fortran_forms[i].after);
        if (strlen(procedure) > after && text_ends_with(procedure, fortran_forms[i].after)) {
            return arena_format(texts, "%.*s::%.*s", (int)(between - module), module,
                                (int)(strlen(procedure) - after), procedure);
        }
    }
    return name;
}

const char *human_symbol(struct arena *texts, const char *name)
{
    /* The library also reads the codes of types, and would make "float" of a function f. */
    if (!text_starts_with(name, "_Z")) {
        return fortran_name(texts, name);
    }

    char *demangled = __cxa_demangle(name, NULL, NULL, NULL);
    const char *kept = demangled != NULL ? arena_duplicate(texts, demangled) : name;
    free(demangled);
    return kept;
}
