/* `export --to perun`: the chosen runs as one profile in the resource-type layout. */
#include <math.h>

#include "base/map.h"
#include "base/string_set.h"
#include "base/text.h"
#include "tables/perun_tables.h"
#include "views/profile/subset.h"
#include "views/writers/json.h"
#include "views/writers/numbers.h"

struct resource_key {
    int32_t run;
    int32_t resource;
};

/* A resource type of one run. Those of several runs that become one type are linked. */
struct part {
    struct resource_key key;
    const struct resource_type_row *type;
    const struct aggregate_row *columns;
    size_t column_count;
    size_t next_sample; /* the first that is not yet written */

    const char *id; /* NULL but for the first part of a type */
    struct part *next;
};

struct merger {
    const struct subset *subset;
    int32_t first_run;
    int32_t run_count; /* of the chosen runs that are Perun's */

    /* Only the rows of those runs. */
    struct table types;
    struct table aggregates;
    struct table samples;
    struct table models;
    struct table keys;

    struct map parts;
    struct arena ids;
};

static bool is_exported(const struct subset *subset, int32_t run)
{
    return subset_has_run(subset, run) &&
           strcmp(profile_run(subset->profile, run)->format, PERUN_FORMAT_NAME) == 0;
}

static bool count_runs(struct merger *merger, struct error *error)
{
    const struct profile *profile = merger->subset->profile;

    for (int32_t run = 0; table_has_row(&profile->runs, run); run++) {
        if (is_exported(merger->subset, run) && merger->run_count++ == 0) {
            merger->first_run = run;
        }
    }
    return merger->run_count > 0 ||
           FAIL_USAGE(error, "%s: has no Perun profile%s, which --to perun needs",
                      result_path(profile->result),
                      profile_has_format(profile, PERUN_FORMAT_NAME) ? " among those runs" : "");
}

/* Every row of Perun's tables begins with its run. */
static bool read_table(const struct subset *subset, struct table *table, struct error *error)
{
    struct vector *rows = &table->rows;
    bool ok = result_read(subset->profile->result, NO_RANK, table, error);
    size_t kept = 0;

    for (size_t i = 0; i < rows->count; i++) {
        if (is_exported(subset, *(const int32_t *)vector_at(rows, i))) {
            memmove(vector_at(rows, kept++), vector_at(rows, i), rows->item_size);
        }
    }
    rows->count = kept;
    return ok;
}

static bool find_parts(struct merger *merger, struct error *error)
{
    size_t sample = 0;

    for (size_t i = 0; i < merger->types.rows.count; i++) {
        const struct resource_type_row *type = vector_at(&merger->types.rows, i);
        struct part *part =
            map_enter(&merger->parts, &(struct resource_key){type->run, type->resource}, NULL);

        part->type = type;
        part->id = type->type;
    }

    for (size_t i = 0; i < merger->aggregates.rows.count; i++) {
        const struct aggregate_row *column = vector_at(&merger->aggregates.rows, i);
        struct part *part =
            map_find(&merger->parts, &(struct resource_key){column->run, column->resource});

        if (part != NULL && part->column_count == 0) {
            part->columns = column;
            part->next_sample = sample;
        }
        if (part == NULL || column != part->columns + part->column_count ||
            (uint64_t)column->count > merger->samples.rows.count - sample) {
            return profile_fail_damaged(merger->subset->profile, &aggregates_table, error);
        }
        part->column_count++;
        sample += (size_t)column->count;
    }
    return true;
}

/* Parts with one signature have the same properties and columns. */
static const char *signature_of(const struct part *part, struct vector *text)
{
    text->count = 0;
    text_append(text, part->type->json);
    for (size_t i = 0; i < part->column_count; i++) {
        text_printf(text, "\n%s", part->columns[i].column);
    }
    return text_string(text);
}

/* As Perun merges: equal types become one, and all are numbered afresh for each uid. */
static void merge_parts(struct merger *merger)
{
    struct string_set signatures = {0};
    struct string_set uids = {0};
    struct vector last_parts = VECTOR_OF(struct part *); /* by signature */
    struct vector type_counts = VECTOR_OF(size_t);       /* by uid */
    struct vector text = VECTOR_OF(char);

    for (size_t i = 0; i < merger->parts.entries.count; i++) {
        struct part *part = vector_at(&merger->parts.entries, i);
        const char *signature = signature_of(part, &text);
        uint32_t kind = string_set_intern(&signatures, signature, text.count);
        uint32_t uid = string_set_intern(&uids, part->type->uid, strlen(part->type->uid));

        vector_resize(&last_parts, signatures.count);
        vector_resize(&type_counts, uids.count);

        /* A type without columns is one row, so joining two would lose one. */
        struct part **last = vector_at(&last_parts, kind);
        if (*last != NULL && part->column_count > 0) {
            (*last)->next = part;
            part->id = NULL;
        } else {
            size_t *count = vector_at(&type_counts, uid);
            part->id = arena_format(&merger->ids, "%s#%zu", part->type->uid, (*count)++);
        }
        *last = part;
    }

    string_set_free(&signatures);
    string_set_free(&uids);
    vector_free(&last_parts);
    vector_free(&type_counts);
    vector_free(&text);
}

/* The header, which names the units, is that of the first run. */
static void warn_of_units(const struct merger *merger)
{
    struct string_set units = {0};
    uint32_t number = 0;

    for (size_t i = 0; i < merger->types.rows.count; i++) {
        const struct resource_type_row *type = vector_at(&merger->types.rows, i);

        if (type->run == merger->first_run) {
            string_set_intern(&units, type->unit, strlen(type->unit));
        } else if (!string_set_find(&units, type->unit, strlen(type->unit), &number)) {
            text_print_notice(stderr, "warning: ",
                              "the runs have different units, and the profile names only those of "
                              "the first; --run and --where choose among them");
            break;
        }
    }
    string_set_free(&units);
}

/* Python reads and writes the bare words that strict JSON lacks. */
static void write_sample(struct json *json, const struct sample_row *sample)
{
    double value = sample->value;

    if (sample->json[0] != '\0') {
        json_verbatim(json, sample->json);
    } else if (!isfinite(value)) {
        json_verbatim(json, isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
    } else if (fabs(value) >= FIRST_INEXACT_INTEGER) {
        /* With an exponent, so that it is not read back as an integer of just these digits. */
        struct human spelt;
        snprintf(spelt.text, sizeof spelt.text, "%.16e", value);
        json_verbatim(json, spelt.text);
    } else {
        json_real(json, value);
    }
}

static void write_columns(const struct merger *merger, struct part *first, struct json *json)
{
    json_begin_object(json);
    for (size_t column = 0; column < first->column_count; column++) {
        json_begin_array(json_key(json, first->columns[column].column));
        for (struct part *part = first; part != NULL; part = part->next) {
            for (int64_t i = 0; i < part->columns[column].count; i++) {
                write_sample(json, vector_at(&merger->samples.rows, part->next_sample++));
            }
        }
        json_end_array(json);
    }
    json_end_object(json);
}

/* The header comes first, since a profile is recognised by its start. */
static void write_profile(const struct merger *merger, FILE *stream)
{
    struct json json = {.stream = stream, .line_depth = 2};
    struct part *parts = merger->parts.entries.items;
    size_t part_count = merger->parts.entries.count;

    json_begin_object(&json);
    for (size_t i = 0; i < merger->keys.rows.count; i++) {
        const struct perun_key_row *row = vector_at(&merger->keys.rows, i);
        if (row->run == merger->first_run) {
            json_verbatim(json_key(&json, row->key), row->json);
        }
    }

    json_begin_object(json_key(&json, "resource_type_map"));
    for (size_t i = 0; i < part_count; i++) {
        if (parts[i].id != NULL) {
            json_verbatim(json_key(&json, parts[i].id), parts[i].type->json);
        }
    }
    json_end_object(&json);

    json_begin_object(json_key(&json, "resources"));
    for (size_t i = 0; i < part_count; i++) {
        if (parts[i].id != NULL) {
            write_columns(merger, &parts[i], json_key(&json, parts[i].id));
        }
    }
    json_end_object(&json);

    json_begin_array(json_key(&json, "models"));
    for (size_t i = 0; i < merger->models.rows.count; i++) {
        json_verbatim(&json, ((const struct model_row *)vector_at(&merger->models.rows, i))->json);
    }
    json_end_array(&json);
    json_end_object(&json);
    json_finish(&json);
}

static bool write_subset(const struct subset *subset, FILE *stream, struct error *error)
{
    struct merger merger = {
        .subset = subset,
        .types = table_make(&resource_types_table),
        .aggregates = table_make(&aggregates_table),
        .samples = table_make(&samples_table),
        .models = table_make(&models_table),
        .keys = table_make(&perun_keys_table),
        .parts = MAP_OF(struct part, struct resource_key),
    };
    struct table *const tables[] = {&merger.types, &merger.aggregates, &merger.samples,
                                    &merger.models, &merger.keys};
    bool ok = count_runs(&merger, error);

    for (size_t i = 0; ok && i < COUNT_OF(tables); i++) {
        ok = read_table(subset, tables[i], error);
    }
    ok = ok && find_parts(&merger, error);
    if (ok && merger.run_count > 1) {
        merge_parts(&merger);
        warn_of_units(&merger);
    }
    if (ok) {
        write_profile(&merger, stream);
    }

    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        table_free(tables[i]);
    }
    map_free(&merger.parts);
    arena_free(&merger.ids);
    return ok;
}

static bool write_perun(struct result *result, const struct view_options *options, FILE *stream,
                        struct error *error)
{
    struct subset_options chosen = subset_options_of(options);
    struct profile profile = {0};
    struct subset subset = {0};
    bool ok = profile_load(&profile, result, error) &&
              subset_make(&subset, &profile, &chosen, error) &&
              write_subset(&subset, stream, error);

    subset_free(&subset);
    profile_free(&profile);
    return ok;
}

const struct view perun_view = {
    .name = "perun",
    .summary = "Perun's profiles as one .perf file",
    .kinds = FOR_PROFILES,
    .flags = "run where",
    .write = write_perun,
};
