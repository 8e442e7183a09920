#include "trace/analyses/output.h"

#include <inttypes.h>

#include "base/text.h"

enum {
    FULL_TABLE_SIZE = 1 << 19
};

void output_post(struct analysis_output output, struct table *table, const struct place *place)
{
    outbox_take(output.outbox, table, table->spec->is_per_rank ? (int32_t)place->rank : NO_RANK);
}

void output_post_if_full(struct analysis_output output, struct table *table,
                         const struct place *place)
{
    if (table->rows.count * table->rows.item_size >= FULL_TABLE_SIZE) {
        output_post(output, table, place);
    }
}

void output_warn(struct analysis_output output, const struct place *place, const char *kind,
                 const char *message, uint64_t count, uint64_t time)
{
    if (count == 0) {
        return;
    }

    struct vector text = VECTOR_OF(char);
    uint64_t order = (uint64_t)place->rank << 32 | place->thread;

    text_printf(&text, "rank %" PRIu32 ", thread %" PRIu32, place->rank, place->thread);
    if (time != UINT64_MAX) {
        text_printf(&text, ", at %" PRIu64 " ns", time);
    }
    warnings_add(output.warnings,
                 (struct warning){kind, message, text_string(&text), order, count});
    vector_free(&text);
}
