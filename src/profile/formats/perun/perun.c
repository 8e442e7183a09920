/* Perun's profiles: a .perf file, or an object in a .perun directory. Each is one run. */

#include "base/text.h"
#include "input/source.h"
#include "profile/formats/perun/models.h"
#include "profile/formats/perun/object.h"
#include "profile/formats/perun/resources.h"
#include "profile/formats/perun/stats.h"
#include "profile/formats/perun/text.h"
#include "profile/formats/registry.h"
#include "syntax/json_head.h"
#include "tables/perun_tables.h"

#define INDEX_MARK "pidx"

/* The top-level keys that become resources and models. */
static const char *const TABULATED[] = {
    "resources", "resource_type_map", "snapshots", "global", "models", NULL};

/* By its place, so that an empty or damaged object is reported and not passed over. Only their
 * first bytes tell the commits' indexes apart, which every repository has among its objects.
 */
static bool has_name(const struct candidate *candidate)
{
    struct vector mark = VECTOR_OF(char);
    struct error ignored;
    bool is_profile = perun_is_object_path(candidate->path) &&
                      !(source_peek(candidate->path, HEAD_SIZE, &mark, &ignored) &&
                        text_starts_with(text_string(&mark), INDEX_MARK));

    vector_free(&mark);
    return is_profile;
}

/* Whether the head holds the name of a type of resources, or the keys of one resource. */
static bool shows_resource(const char *head)
{
    return strstr(head, "#0\"") != NULL ||
           (strstr(head, "\"uid\"") != NULL && strstr(head, "\"amount\"") != NULL);
}

static bool has_content(const struct candidate *candidate)
{
    const char *head = candidate->head;

    if (json_head_has_member(head, "{", "resource_type_map") ||
        json_head_has_member(head, "{", "collector_info")) {
        return true;
    }

    /* Resources can fill the head, and other programs use their keys too. */
    bool has_resources = json_head_has_member(head, "{", "resources") ||
                         json_head_has_member(head, "{", "snapshots") ||
                         json_head_has_member(head, "{", "global");
    return (has_resources && shows_resource(head)) ||
           perun_object_begins(head, candidate->head_size);
}

static bool load(struct reading *reading, struct json_document *document, struct error *error)
{
    const char *path = reading->path;
    struct vector contents = VECTOR_OF(char);
    bool ok = source_peek(path, HEAD_SIZE, &contents, error);
    const char *head = text_string(&contents);
    char first = head[strspn(head, " \t\r\n")];

    if (ok && !text_starts_with(head, INDEX_MARK) &&
        (perun_is_object_path(path) || perun_object_begins(head, contents.count))) {
        ok = source_load(path, LARGEST_JSON_FILE, &contents, error) &&
             perun_object_unpack(path, &contents, error) &&
             json_parse(document, path, contents.items, contents.count, error);
    } else if (ok && first != '{' && first != '\0') {
        /* The output of Linux's `perf script` is often called .perf too. */
        reading->is_foreign = true;
        ok = FAIL(error, "%s: is not a Perun profile, which is a JSON object in UTF-8", path);
    } else {
        ok = ok && json_load(document, path, error);
    }
    vector_free(&contents);
    return ok && (cJSON_IsObject(document->root) ||
                  JSON_FAIL(document, document->root, error, "the profile is not a JSON object"));
}

/* One row for each scalar or list in the value. */
static void add_metadata(struct perun_profile *profile, const char *key, const cJSON *value)
{
    struct vector items = VECTOR_OF(struct flat_item);

    if (!perun_flatten(key, value, &items, &profile->texts)) {
        builder_add_metadata(profile->builder, key, perun_json(value, &profile->texts));
    }
    for (size_t i = 0; i < items.count; i++) {
        const struct flat_item *item = vector_at(&items, i);
        if (!item->is_joined) {
            builder_add_metadata(profile->builder, item->key, item->value);
        }
    }
    vector_free(&items);
}

/* A user's entry goes by its name: {name: gcc, value: 10} is the key "gcc". */
static void add_user_metadata(struct perun_profile *profile, const cJSON *entry)
{
    const char *name = json_text(entry, "name", NULL);

    if (name == NULL) {
        add_metadata(profile, "metadata", entry);
        return;
    }
    for (const cJSON *member = entry->child; member != NULL; member = member->next) {
        bool is_blank = cJSON_IsString(member) && member->valuestring[0] == '\0';

        if (strcmp(member->string, "value") == 0) {
            add_metadata(profile, name, member);
        } else if (strcmp(member->string, "name") != 0 && !is_blank) {
            add_metadata(profile, arena_format(&profile->texts, "%s:%s", name, member->string),
                         member);
        }
    }
}

static void add_top_level_key(struct perun_profile *profile, const cJSON *member)
{
    const char *key = member->string;

    builder_add_row(profile->builder, &perun_keys_table,
                    &(struct perun_key_row){0, key, perun_json(member, &profile->texts)});

    if (strcmp(key, "header") == 0 && cJSON_IsObject(member)) {
        for (const cJSON *fact = member->child; fact != NULL; fact = fact->next) {
            add_metadata(profile, fact->string, fact);
        }
    } else if (strcmp(key, "metadata") == 0 && cJSON_IsArray(member)) {
        for (const cJSON *entry = member->child; entry != NULL; entry = entry->next) {
            add_user_metadata(profile, entry);
        }
    } else if (strcmp(key, "stats") != 0 || !cJSON_IsArray(member)) {
        add_metadata(profile, key, member);
    }
}

static void note_stacks_and_exclusive_column(struct perun_profile *profile)
{
    for (size_t i = 0; i < profile->types.count; i++) {
        const struct perun_type *type = vector_at(&profile->types, i);
        const cJSON *trace = json_member(&type->properties, "trace");

        profile->has_stacks |= cJSON_IsArray(trace) && trace->child != NULL;
        profile->has_exclusive_column |= perun_type_column(type, "exclusive") != NULL;
    }
}

/* Old memory profiles do. cJSON_Compare() would take time exponential in the depth. */
static bool repeats_last_snapshot(const cJSON *root, struct arena *texts)
{
    const cJSON *snapshots = json_member(root, "snapshots");
    const cJSON *last = cJSON_GetArrayItem(snapshots, cJSON_GetArraySize(snapshots) - 1);
    const cJSON *repeated = json_member(json_member(root, "global"), "resources");
    const cJSON *original = json_member(last, "resources");
    int count = cJSON_GetArraySize(repeated);

    return count > 0 && count == cJSON_GetArraySize(original) &&
           strcmp(perun_json(repeated, texts), perun_json(original, texts)) == 0;
}

static bool interpret(struct perun_profile *profile, struct error *error)
{
    const cJSON *root = profile->document->root;

    if (!perun_types_read(profile->document, &profile->types, error)) {
        return false;
    }
    note_stacks_and_exclusive_column(profile);

    if (repeats_last_snapshot(root, &profile->texts)) {
        builder_warn(profile->builder, "repeated_snapshot",
                     "\"global\" repeats the last snapshot, and both count, as they do in Perun",
                     0);
    }

    builder_select_thread(profile->builder, 0, 0);
    for (const cJSON *member = root->child; member != NULL; member = member->next) {
        if (!text_is_one_of(member->string, TABULATED)) {
            add_top_level_key(profile, member);
        }
    }
    return perun_add_resources(profile, error) && perun_add_models(profile, error) &&
           perun_add_stats(profile, error);
}

static bool read_unit(struct reading *reading, struct error *error)
{
    struct json_document document = {.keeps_spellings = true};
    struct perun_profile profile = {
        .builder = reading->builder, .document = &document, .types = VECTOR_OF(struct perun_type)};
    bool ok = load(reading, &document, error) && interpret(&profile, error);

    perun_types_free(&profile.types);
    arena_free(&profile.texts);
    json_free(&document);
    return ok;
}

const struct format perun_format = {
    .name = PERUN_FORMAT_NAME,
    .has_name = has_name,
    .has_content = has_content,
    .extensions = (const char *const[]){".perf", NULL},
    .read = read_unit,
};
