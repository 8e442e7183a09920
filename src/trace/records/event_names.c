#include "trace/records/event_names.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"

enum {
    LISTED_CHOICES = 4
};

static void add_choice(struct vector *choices, uint32_t type, uint64_t value, bool takes_any_value)
{
    *(struct event_choice *)vector_push(choices) =
        (struct event_choice){.type = type, .value = value, .takes_any_value = takes_any_value};
}

/* Those of one type, or of all if that is NULL. */
static void add_labelled_values(const struct labels *labels, const uint32_t *type,
                                const char *label, struct vector *choices)
{
    struct vector values = VECTOR_OF(struct labelled_value);

    labels_find_values(labels, label, &values);
    for (size_t i = 0; i < values.count; i++) {
        const struct labelled_value *found = vector_at(&values, i);
        if (type == NULL || found->type == *type) {
            add_choice(choices, found->type, found->value, false);
        }
    }
    vector_free(&values);
}

/* `value` may be NULL, for any. */
static void add_pairs(const struct labels *labels, const char *type, const char *value,
                      struct vector *choices)
{
    struct vector types = VECTOR_OF(uint32_t);
    uint64_t number = 0;

    if (!parse_unsigned(type, &number)) {
        labels_find_types(labels, type, &types);
    } else if (number <= UINT32_MAX) {
        vector_append(&types, &(uint32_t){(uint32_t)number}, 1);
    }
    for (size_t i = 0; i < types.count; i++) {
        const uint32_t *found = vector_at(&types, i);
        if (value == NULL || parse_unsigned(value, &number)) {
            add_choice(choices, *found, number, value == NULL);
        } else {
            add_labelled_values(labels, found, value, choices);
        }
    }
    vector_free(&types);
}

/* Labels may hold equals signs of their own, so each is tried in turn. */
static void find_choices(const struct labels *labels, const char *name, struct vector *choices)
{
    for (const char *sign = strchr(name, '='); sign != NULL && choices->count == 0;
         sign = strchr(sign + 1, '=')) {
        char *type = format_text("%.*s", (int)(sign - name), name);
        add_pairs(labels, type, sign + 1, choices);
        free(type);
    }
    if (choices->count == 0 && name[strspn(name, "0123456789")] != '\0') {
        add_labelled_values(labels, NULL, name, choices);
    }
    if (choices->count == 0) {
        add_pairs(labels, name, NULL, choices);
    }
}

static bool fail_ambiguous(const struct labels *labels, const struct vector *choices,
                           struct error *error)
{
    struct vector list = VECTOR_OF(char);

    for (size_t i = 0; i < choices->count && i < LISTED_CHOICES; i++) {
        const struct event_choice *choice = vector_at(choices, i);

        text_printf(&list, "%s%" PRIu32, i > 0 ? ", " : "", choice->type);
        if (!choice->takes_any_value) {
            text_printf(&list, "=%" PRIu64 " (%s)", choice->value,
                        labels_type(labels, choice->type));
        }
    }
    error_set(error, "fits %zu events, so name one of them: %s%s", choices->count,
              text_string(&list), choices->count > LISTED_CHOICES ? ", ..." : "");
    vector_free(&list);
    return false;
}

bool event_name_look_up(const struct labels *labels, const char *name, struct event_choice *choice,
                        struct error *error)
{
    struct vector choices = VECTOR_OF(struct event_choice);

    find_choices(labels, name, &choices);

    bool ok = choices.count > 0 || FAIL(error, "is not among the trace's labels of events");
    ok = ok && (choices.count == 1 || fail_ambiguous(labels, &choices, error));
    if (ok) {
        const struct event_choice *found = choices.items;
        choice->type = found->type;
        choice->value = found->value;
        choice->takes_any_value = found->takes_any_value;
    }
    vector_free(&choices);
    return ok;
}
