/* The message matrix, summed in bands of ranks. */
#include <math.h>

#include "views/report/trace/sections.h"

enum {
    MOST_CELLS = 128 * 128
};

struct traffic {
    double count;
    double bytes; /* NaN if a sum overflowed */
};

struct matrix {
    struct bands ranks;
    struct vector cells; /* struct traffic, by sender and then receiver */
};

static bool add_messages(void *context, const struct table *piece, struct error *error)
{
    struct matrix *matrix = context;
    const struct message_row *pairs = piece->rows.items;
    size_t sender = 0;
    size_t receiver = 0;

    (void)error;
    for (size_t i = 0; i < piece->rows.count; i++) {
        if (bands_find(&matrix->ranks, pairs[i].sender, &sender) &&
            bands_find(&matrix->ranks, pairs[i].receiver, &receiver)) {
            struct traffic *cell =
                vector_at(&matrix->cells, sender * matrix->ranks.count + receiver);
            cell->count += (double)pairs[i].count;
            cell->bytes += pairs[i].bytes == SUM_OVERFLOWED ? NAN : (double)pairs[i].bytes;
        }
    }
    return true;
}

static void write_matrix(struct json *json, const struct matrix *matrix)
{
    const struct traffic *cells = matrix->cells.items;

    json_begin_object(json);
    bands_write(json_key(json, "ranks"), &matrix->ranks);
    json_begin_array(json_key(json, "cells"));
    for (size_t i = 0; i < matrix->cells.count; i++) {
        if (cells[i].count > 0) {
            json_begin_array(json);
            json_unsigned(json, i);
            json_real(json, cells[i].count);
            json_real(json, cells[i].bytes);
            json_end_array(json);
        }
    }
    json_end_array(json);
    json_end_object(json);
}

bool report_messages(const struct chapter *chapter, const struct trace_summary *trace,
                     struct error *error)
{
    size_t side = (size_t)sqrt((double)chapter_limit(chapter, MOST_CELLS));
    struct matrix matrix = {trace_rank_bands(trace, side), VECTOR_OF(struct traffic)};

    vector_resize(&matrix.cells, matrix.ranks.count * matrix.ranks.count);
    bool ok = result_scan(chapter->result, &messages_table, NO_RANK, add_messages, &matrix, error);

    write_matrix(json_key(chapter->json, "messages"), &matrix);
    vector_free(&matrix.cells);
    return ok;
}
