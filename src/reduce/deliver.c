#include "reduce/deliver.h"

#include <inttypes.h>
#include <limits.h>

#include "base/memory.h"
#include "base/staged_file.h"
#include "base/text.h"
#include "reduce/gather.h"
#include "tables/common_tables.h"

enum {
    MOST_SAID_OF_A_KIND = 5
};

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

    if (job->options->layout == LAYOUT_FLAT) {
        writer_set_integer(writer, "format_version", FLAT_FORMAT_VERSION);
        writer_set_text(writer, "layout", "flat");
    } else {
        writer_set_integer(writer, "format_version", FORMAT_VERSION);
    }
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
}

/* Collective. Writes all tables but those of /provenance. */
static bool write_tables(struct job *job, struct writer *writer, struct error *error)
{
    bool is_flat = job->options->layout == LAYOUT_FLAT;
    struct flat_writer *flat = writer != NULL && is_flat ? flat_writer_create(writer) : NULL;
    bool ok = gather(job, writer, flat, error);

    if (flat != NULL) {
        flat_writer_finish(flat, job->rank_count);
    } else if (writer != NULL) {
        writer_add_ranks(writer, job->rank_count);
    }
    return ok;
}

static bool write_result(struct job *job, struct vector *temporary, struct error *error)
{
    struct writer *writer = create_result(job, temporary);

    if (writer != NULL) {
        begin_result(job, writer);
    }

    bool ok = write_tables(job, writer, error);
    if (ok) {
        /* Second, so that it can tell what the first gather took. */
        provenance_post(&job->provenance, job->team, job->options, &job->outbox);
        ok = gather(job, writer, NULL, error);
    }
    if (writer != NULL && ok) {
        ok = writer_commit(writer, error);
    } else if (writer != NULL) {
        writer_discard(writer);
    }
    staged_file_guard(NULL);
    return team_agree(job->team, ok, error);
}

void deliver_warnings(struct job *job)
{
    struct vector warnings = VECTOR_OF(struct warning);

    gather_warnings(job, &warnings);
    progress_clear(&job->progress);
    if (!job->options->quiet) {
        say_warnings(&warnings);
    }
    vector_free(&warnings);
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
