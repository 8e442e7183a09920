#include "profile/formats/swift/merge.h"

#include "tables/swift_tables.h"

/* Beyond every value, so that it marks a total that has none yet. */
#define NO_VALUE (-((swift_value)1 << 126))

struct swift_merge swift_merge_make(void)
{
    return (struct swift_merge){.totals = VECTOR_OF(swift_value)};
}

void swift_merge_free(struct swift_merge *merge)
{
    string_set_free(&merge->names);
    vector_free(&merge->totals);
}

uint32_t swift_merge_enter(struct swift_merge *merge, const char *name)
{
    uint32_t number = string_set_intern(&merge->names, name, strlen(name));

    if (number == merge->totals.count) {
        vector_append(&merge->totals, &(swift_value){NO_VALUE}, 1);
    }
    return number;
}

static swift_value combine(swift_value total, swift_value value, enum merge_by rule)
{
    switch (rule) {
    case MERGE_BY_MIN:
        /* A job that never reached a phase counts 0 for it, which is no minimum. */
        return total == 0 || (value != 0 && value < total) ? value : total;
    case MERGE_BY_MAX:
        return value > total ? value : total;
    default:
        return total + value;
    }
}

void swift_merge_add(struct swift_merge *merge, uint32_t name, swift_value value,
                     enum merge_by rule)
{
    swift_value *total = (swift_value *)merge->totals.items + name;

    *total = *total == NO_VALUE ? value : combine(*total, value, rule);
}

void swift_merge_pack(const struct swift_merge *merge, struct vector *bytes)
{
    pack_number(bytes, merge->names.count);
    for (uint32_t i = 0; i < merge->names.count; i++) {
        pack_text(bytes, string_set_text(&merge->names, i));
        vector_append(bytes, vector_at(&merge->totals, i), sizeof(swift_value));
    }
}

void swift_merge_add_packed(struct swift_merge *merge, struct unpacker *packed, enum merge_by rule)
{
    for (uint64_t count = unpack_number(packed); count > 0; count--) {
        uint32_t name = swift_merge_enter(merge, unpack_text(packed));
        swift_value value = 0;

        unpack_bytes(packed, &value, sizeof value);
        swift_merge_add(merge, name, value, rule);
    }
}

static int compare_rows(const void *left, const void *right)
{
    return strcmp(((const struct swift_merged_row *)left)->name,
                  ((const struct swift_merged_row *)right)->name);
}

void swift_merge_add_rows(const struct swift_merge *merge, double divisor, struct builder *builder)
{
    const swift_value *totals = merge->totals.items;
    struct vector rows = VECTOR_OF(struct swift_merged_row);

    for (uint32_t i = 0; i < merge->names.count; i++) {
        struct swift_merged_row row = {string_set_text(&merge->names, i),
                                       (double)totals[i] / divisor};
        vector_append(&rows, &row, 1);
    }
    vector_sort(&rows, compare_rows);
    for (size_t i = 0; i < rows.count; i++) {
        builder_add_row(builder, &swift_merged_table, vector_at(&rows, i));
    }
    vector_free(&rows);
}
