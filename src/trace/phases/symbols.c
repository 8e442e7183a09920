#include "trace/phases/symbols.h"

#include "base/memory.h"
#include "base/text.h"

enum {
    FIRST_RESOLVED = 3 /* of functions and lines: 1 is "Unresolved", and 2 is "_NOT_Found" */
};

bool symbol_is_vague(const struct symbol *symbol)
{
    return (symbol->line_type != 0 ? symbol->line : symbol->value) < FIRST_RESOLVED;
}

/* Extrae's "94 (stencil.c, stencil)" becomes "stencil.c:94". A label that it has shortened is
 * followed by the whole one, in brackets.
 */
static void append_caller(struct vector *name, const struct labels *labels, uint32_t type,
                          uint64_t value)
{
    if (value < FIRST_RESOLVED) {
        return;
    }

    const char *label = labels_value(labels, type, value);
    const char *bracket = strstr(label, " [");
    const char *whole = bracket != NULL ? bracket + strlen(" [") : label;
    int digits = (int)strspn(whole, "0123456789");

    if (digits > 0 && text_starts_with(whole + digits, " (")) {
        const char *file = whole + digits + strlen(" (");
        text_printf(name, " < %.*s:%.*s", (int)strcspn(file, ",)"), file, digits, whole);
    } else {
        text_printf(name, " < %s", label);
    }
}

char *symbol_name(const struct symbol *symbol, const struct labels *labels)
{
    if (symbol->value == 0) {
        return duplicate_text("a parallel region");
    }

    struct vector name = VECTOR_OF(char);

    text_append(&name, labels_value(labels, symbol->type, symbol->value));
    append_caller(&name, labels, symbol->line_type, symbol->line);
    for (uint32_t slot = 0; slot < NAMED_OUTER_CALLERS; slot++) {
        append_caller(&name, labels, symbol->line_type + 1 + slot, symbol->outer_lines[slot]);
    }
    return text_string(&name);
}

uint32_t symbol_set_count(const struct symbol_set *set)
{
    uint32_t count = 0;

    for (size_t word = 0; word < SYMBOL_SET_WORDS; word++) {
        count += (uint32_t)__builtin_popcountll(set->words[word]);
    }
    return count;
}

bool symbol_set_includes(const struct symbol_set *set, const struct symbol_set *part)
{
    uint64_t missing = 0;

    for (size_t word = 0; word < SYMBOL_SET_WORDS; word++) {
        missing |= part->words[word] & ~set->words[word];
    }
    return missing == 0;
}
