/* The directories that `swiftc -stats-output-dir` fills. All jobs under one argument are a run. */
#include "base/memory.h"
#include "base/text.h"
#include "profile/formats/folded/folded.h"
#include "profile/formats/registry.h"
#include "profile/formats/swift/jobs.h"
#include "profile/formats/swift/options.h"
#include "profile/formats/swift/plan.h"

struct state {
    struct swift_jobs jobs;
    struct string_set modules; /* of the units that were read */
};

static bool has_name(const struct candidate *candidate)
{
    struct swift_name name;

    return swift_parse_path(candidate->path, candidate->name, &name);
}

static void *create_state(void)
{
    struct state *state = allocate(1, sizeof *state);

    state->jobs = swift_jobs_make();
    return state;
}

static void destroy_state(void *state)
{
    struct state *own = state;

    swift_jobs_free(&own->jobs);
    string_set_free(&own->modules);
    free(own);
}

/* A counter's events and its entities tell the same total, so each file is a metric of its own. */
static bool read_stacks(const struct reading *reading, struct error *error)
{
    const char *name = reading->file->name;
    struct metric description = {.name = name,
                                 .unit = text_starts_with(name, "Time.") ? "us" : NULL,
                                 .scope = SCOPE_EXCLUSIVE};
    int32_t metric = builder_metric(reading->builder, &description);

    if (reading->unit->first == SWIFT_UNIT_STRAY_STACKS && reading->unit->range.begin == 0) {
        builder_warn(reading->builder, "profile_without_job",
                     "a Swift profile has no job file beside it; its rank is not in /jobs", 0);
    }
    builder_derive(reading->builder, DERIVE_INCLUSIVE, metric);
    return folded_read_stacks(reading, metric, error);
}

static bool read_unit(struct reading *reading, struct error *error)
{
    struct state *state = reading->state;
    struct swift_name name;

    if (reading->unit->first == SWIFT_UNIT_NOTHING ||
        !swift_parse_path(reading->path, reading->file->name, &name)) {
        return true;
    }

    struct swift_word module = name.fields[SWIFT_MODULE];
    string_set_intern(&state->modules, module.text, module.length);
    builder_deny_imbalance(reading->builder);
    return name.is_profile ? read_stacks(reading, error)
                           : swift_jobs_read(&state->jobs, reading, error);
}

static void pack_state(void *state, struct vector *bytes)
{
    const struct state *own = state;

    pack_number(bytes, own->modules.count);
    for (uint32_t i = 0; i < own->modules.count; i++) {
        pack_text(bytes, string_set_text(&own->modules, i));
    }
    swift_merge_pack(&own->jobs.merge, bytes);
}

static void unpack_modules(struct unpacker *packed, struct string_set *modules)
{
    for (uint64_t count = unpack_number(packed); count > 0; count--) {
        const char *module = unpack_text(packed);
        string_set_intern(modules, module, strlen(module));
    }
}

/* A misspelt selection would otherwise look like a build that did less work. */
static bool check_selection(const struct swift_options *options, const struct string_set *modules,
                            const struct swift_merge *merge, struct builder *builder,
                            struct error *error)
{
    const char *const *wanted = options->modules.items;
    uint32_t number = 0;

    if (modules->count == 0) {
        return FAIL(error, "no Swift job is selected: check the names after --select-module");
    }
    for (size_t i = 0; i < options->modules.count; i++) {
        if (!string_set_find(modules, wanted[i], strlen(wanted[i]), &number)) {
            char *message = format_text("no Swift job has the module '%s'", wanted[i]);
            builder_warn(builder, "empty_selection", message, 0);
            free(message);
        }
    }
    if (merge->names.count == 0 && options->stats.count + options->baseline.names.count > 0) {
        builder_warn(builder, "empty_selection",
                     "no counter or timer of a Swift job is selected; /merged is empty", 0);
    }
    return true;
}

static bool merge_states(struct unpacker states, const struct format_options *options,
                         struct builder *builder, struct error *error)
{
    struct swift_merge merge = swift_merge_make();
    struct string_set modules = {0};

    while (unpacker_has_more(&states)) {
        unpack_modules(&states, &modules);
        swift_merge_add_packed(&merge, &states, (enum merge_by)options->merge_by);
    }
    swift_merge_add_rows(&merge, options->divide_by, builder);

    bool ok = check_selection(swift_options_of(options->own), &modules, &merge, builder, error);
    string_set_free(&modules);
    swift_merge_free(&merge);
    return ok;
}

static const char *file_of_options(const void *options)
{
    return swift_options_of(options)->baseline.path;
}

const struct format swift_format = {
    .name = "swift",
    .has_name = has_name,
    .grouping = RUN_PER_ARGUMENT,
    .plan = swift_plan,
    .create_state = create_state,
    .destroy_state = destroy_state,
    .read = read_unit,
    .pack_state = pack_state,
    .merge_states = merge_states,
    .flags_title = "For Swift stats directories",
    .flags = swift_flags,
    .create_options = swift_options_create,
    .destroy_options = swift_options_destroy,
    .file_of_options = file_of_options,
};
