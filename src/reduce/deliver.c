#include "reduce/deliver.h"

#include <inttypes.h>
#include <limits.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/staged_file.h"
#include "base/text.h"
#include "store/writer.h"
#include "tables/common_tables.h"

enum {
    BATCH_SIZE = 1 << 20, /* small chunks travel together, up to this */
    MOST_SAID_OF_A_KIND = 5,
};

struct dataset_key {
    uint32_t table;
    int32_t rank;
};

struct dataset_entry {
    struct dataset_key key;
    struct dataset dataset;
};

/* Worker 0's side of the gather. */
struct delivery {
    struct job *job;
    struct writer *writer;
    struct map datasets;
    uint64_t total_size;
    uint64_t written_size;
};

/* One past the last chunk of the batch that begins at `first`. Both ends compute it. */
static size_t batch_end(const struct row_chunk *chunks, size_t first, size_t count, size_t *size)
{
    size_t end = first;

    *size = 0;
    do {
        *size += chunks[end++].size;
    } while (end < count && *size + chunks[end].size <= BATCH_SIZE);
    return end;
}

static void send_chunks(struct job *job)
{
    const struct row_chunk *chunks = job->outbox.chunks.items;
    size_t count = job->outbox.chunks.count;
    struct vector buffer = VECTOR_OF(char);

    /* Sending before worker 0 asks would pile every worker's small messages up in its memory. */
    team_receive(job->team, 0, &buffer);
    for (size_t first = 0; first < count;) {
        size_t size = 0;
        size_t end = batch_end(chunks, first, count, &size);
        team_send(job->team, 0, spool_view(job->outbox.spool, chunks[first].offset, size, &buffer),
                  size);
        first = end;
    }
    vector_free(&buffer);
}

static struct dataset *dataset_of(struct delivery *delivery, const struct row_chunk *chunk)
{
    struct dataset_key key = {chunk->table, chunk->rank};
    struct dataset_entry *entry = map_enter(&delivery->datasets, &key, NULL);

    entry->dataset.spec = outbox_spec(&delivery->job->outbox, chunk);
    entry->dataset.rank = chunk->rank;
    return &entry->dataset;
}

static void size_datasets(struct delivery *delivery, const struct vector *chunks)
{
    for (size_t i = 0; i < chunks->count; i++) {
        const struct row_chunk *chunk = vector_at(chunks, i);
        struct dataset *dataset = dataset_of(delivery, chunk);
        dataset->row_count += chunk->row_count;
        for (size_t column = 0; column < MOST_COLUMNS; column++) {
            dataset->text_widths[column] =
                (uint8_t)larger(dataset->text_widths[column], chunk->text_widths[column]);
        }
        delivery->total_size += chunk->size;
    }
}

static void write_chunks(struct delivery *delivery, int worker, const struct row_chunk *chunks,
                         size_t count)
{
    struct job *job = delivery->job;
    struct vector buffer = VECTOR_OF(char);
    struct vector restored = VECTOR_OF(char);

    if (worker > 0) {
        team_send(job->team, worker, NULL, 0);
    }
    for (size_t next = 0; next < count;) {
        size_t size = 0;
        size_t end = batch_end(chunks, next, count, &size);
        char *bytes = NULL;

        if (worker == 0) {
            bytes = spool_view(job->outbox.spool, chunks[next].offset, size, &buffer);
        } else {
            buffer.count = 0;
            team_receive(job->team, worker, &buffer);
            bytes = buffer.items;
        }
        for (; next < end; next++) {
            struct dataset *dataset = dataset_of(delivery, &chunks[next]);
            void *rows = row_chunk_unpack(&chunks[next], dataset->spec, bytes, &restored);
            writer_append(delivery->writer, dataset, rows, chunks[next].row_count);
            bytes += chunks[next].size;
        }
        delivery->written_size += size;
        progress_update(&job->progress, delivery->written_size, delivery->total_size);
    }
    vector_free(&restored);
    vector_free(&buffer);
}

/* Collective. Empties every outbox into the writer, which only worker 0 has. */
static bool gather(struct job *job, struct writer *writer, struct error *error)
{
    struct vector *chunks = &job->outbox.chunks;
    struct vector counts = VECTOR_OF(size_t);

    vector_append(&counts, &chunks->count, 1);
    team_gather(job->team, &counts);
    team_gather(job->team, chunks);

    if (team_leads(job->team)) {
        struct delivery delivery = {job, writer, MAP_OF(struct dataset_entry, struct dataset_key),
                                    0, 0};
        size_t first = 0;

        size_datasets(&delivery, chunks);
        for (int worker = 0; worker < team_size(job->team); worker++) {
            size_t count = *(size_t *)vector_at(&counts, (size_t)worker);
            write_chunks(&delivery, worker, vector_at(chunks, first), count);
            first += count;
        }
        map_free(&delivery.datasets);
    } else {
        send_chunks(job);
    }
    vector_free(&counts);

    bool ok = team_agree(job->team, spool_check(job->outbox.spool, error), error);
    job->provenance.spilled_bytes += spool_spilled_size(job->outbox.spool);
    outbox_clear(&job->outbox);
    return ok;
}

/* Collective. Worker 0 gets everyone's warnings, in `list` and in its outbox. */
static void gather_warnings(struct job *job, struct vector *list)
{
    struct vector packed = VECTOR_OF(char);
    struct table table = table_make(&warnings_table);

    warnings_add(&job->warnings,
                 (struct warning){"not_utf8", "bytes of names that are not UTF-8 are spelt \\xNN",
                                  "the result's tables", 0, job->outbox.repaired_texts});
    if (!team_leads(job->team)) {
        warnings_pack(&job->warnings, &packed);
    }
    team_gather(job->team, &packed);
    if (team_leads(job->team)) {
        warnings_add_packed(&job->warnings, &packed);
        warnings_list(&job->warnings, list);
    }

    for (size_t i = 0; i < list->count; i++) {
        const struct warning *warning = vector_at(list, i);
        struct warning_row row = {warning->kind, (int64_t)warning->count, warning->place,
                                  warning->message};
        vector_append(&table.rows, &row, 1);
    }
    outbox_take(&job->outbox, &table, NO_RANK);
    table_free(&table);
    vector_free(&packed);
}

static void say_warnings(const struct vector *list)
{
    const struct warning *warnings = list->items;
    size_t of_this_kind = 0;

    for (size_t i = 0; i < list->count; i++) {
        const struct warning *warning = &warnings[i];
        bool continues = i > 0 && strcmp(warning->kind, warnings[i - 1].kind) == 0;

        of_this_kind = continues ? of_this_kind + 1 : 1;
        if (of_this_kind <= MOST_SAID_OF_A_KIND) {
            struct vector line = VECTOR_OF(char);
            text_printf(&line, "%s: %s", warning->place, warning->message);
            if (warning->count > 1) {
                text_printf(&line, " (the first of %" PRIu64 ")", warning->count);
            }
            text_print_notice(stderr, "warning: ", text_string(&line));
            vector_free(&line);
        } else if (of_this_kind == MOST_SAID_OF_A_KIND + 1) {
            text_print_notice(stderr, "warning: ", "the table 'warnings' lists more like these");
        }
    }
}

/* Collective. Worker 0 gets the writer, and the others the name of its unfinished file. */
static struct writer *create_result(struct job *job, struct vector *temporary)
{
    struct writer *writer = team_leads(job->team) ? writer_create(job->options->output) : NULL;

    if (writer != NULL && staged_file_pending() != NULL) {
        text_append(temporary, staged_file_pending());
    }
    team_broadcast(job->team, temporary);
    if (writer == NULL) {
        staged_file_guard(text_string(temporary));
    }
    return writer;
}

static void begin_result(const struct job *job, struct writer *writer)
{
    char *tables = catalog_names(job->kind);

    writer_list_tables(writer, tables);
    free(tables);

    writer_set_integer(writer, "format_version", FORMAT_VERSION);
    writer_set_text(writer, "kind", catalog_kind_name(job->kind));
    writer_set_text(writer, "generator", "shardprof " SHARDPROF_VERSION);
    for (size_t i = 0; i < job->attributes.count; i++) {
        const struct root_attribute *attribute = vector_at(&job->attributes, i);
        if (attribute->text != NULL) {
            writer_set_text(writer, attribute->name, attribute->text);
        } else {
            writer_set_integer(writer, attribute->name, attribute->integer);
        }
    }
    writer_add_ranks(writer, job->rank_count);
}

static bool write_result(struct job *job, struct vector *temporary, struct error *error)
{
    struct writer *writer = create_result(job, temporary);

    if (writer != NULL) {
        begin_result(job, writer);
    }

    bool ok = gather(job, writer, error);
    if (ok) {
        /* Second, so that it can tell what the first gather took. */
        provenance_post(&job->provenance, job->team, job->options, &job->outbox);
        ok = gather(job, writer, error);
    }
    if (writer != NULL && ok) {
        ok = writer_commit(writer, error);
    } else if (writer != NULL) {
        writer_discard(writer);
    }
    staged_file_guard(NULL);
    return team_agree(job->team, ok, error);
}

bool deliver(struct job *job, struct error *error)
{
    struct vector warnings = VECTOR_OF(struct warning);
    struct vector temporary = VECTOR_OF(char);

    provenance_enter(&job->provenance, "write");
    progress_begin(&job->progress, "writing", 0);
    gather_warnings(job, &warnings);

    /* So that no worker can run out of memory while the file exists and it lacks the name. */
    vector_reserve(&temporary, PATH_MAX);
    bool ok = team_agree(job->team, spool_check(job->outbox.spool, error), error) &&
              write_result(job, &temporary, error);

    progress_clear(&job->progress);
    if (ok && !job->options->quiet) {
        say_warnings(&warnings);
    }
    vector_free(&temporary);
    vector_free(&warnings);
    return ok;
}
