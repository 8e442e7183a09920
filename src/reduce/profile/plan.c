#include "reduce/profile/plan.h"

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "input/archive.h"
#include "profile/formats/reader.h"

enum {
    OPENING_WEIGHT = 1 << 12 /* a unit costs about as much to begin as this many bytes to read */
};

struct member {
    uint32_t group;
    uint32_t input;
};

/* Worker 0's work on one run after another. */
struct planner {
    struct job *job;
    struct inputs *inputs;
    struct profile_plan *plan;
    size_t run_count;
    uint32_t found_formats;

    struct vector members; /* of struct input *: those of the run that are not skipped */
    struct vector files;   /* of struct run_file: the same */
    struct vector units;
};

struct profile_plan profile_plan_make(void)
{
    return (struct profile_plan){
        .runs = VECTOR_OF(struct planned_run),
        .files = VECTOR_OF(struct run_file),
        .origins = VECTOR_OF(struct planned_file),
        .units = VECTOR_OF(struct planned_unit),
        .packed = VECTOR_OF(char),
    };
}

void profile_plan_free(struct profile_plan *plan)
{
    vector_free(&plan->runs);
    vector_free(&plan->files);
    vector_free(&plan->origins);
    vector_free(&plan->units);
    vector_free(&plan->packed);
    arena_free(&plan->texts);
}

uint32_t owner_by_weight(uint64_t before, uint64_t weight, uint64_t total, int workers)
{
    uint64_t owner = share_start((uint64_t)workers, before + weight / 2, larger(total, 1));

    return (uint32_t)smaller(owner, (uint64_t)workers - 1);
}

static int format_of(const struct input *input)
{
    return __builtin_ctz(input->formats);
}

static const char *run_path_of(const struct input *input, struct arena *texts)
{
    const struct format *format = formats[format_of(input)];
    const char *path = input->path;

    if (format->grouping == RUN_PER_FILE) {
        return path;
    }
    if (format->grouping == RUN_PER_ARGUMENT && input->argument != NULL) {
        return input->argument;
    }

    size_t length = path_directory_length(path, strlen(path));
    char *directory = arena_copy(texts, path, length);
    if (format->part_prefix != NULL && text_starts_with(basename(directory), format->part_prefix)) {
        directory[path_directory_length(path, length)] = '\0';
    }
    return directory[0] != '\0' ? directory : ".";
}

static int compare_members(const void *left, const void *right)
{
    const struct member *a = left;
    const struct member *b = right;

    return a->group != b->group ? THREE_WAY(a->group, b->group) : THREE_WAY(a->input, b->input);
}

/* Lists the inputs that have a format, run by run, in the order of the runs' first files. */
static void group_inputs(const struct inputs *inputs, struct vector *members)
{
    struct string_set groups = {0};
    struct arena texts = {0};

    for (size_t i = 0; i < inputs->files.count; i++) {
        const struct input *input = vector_at(&inputs->files, i);
        if (input->formats != 0 && !input->is_skipped) {
            char *key = arena_format(&texts, "%d %s", format_of(input), run_path_of(input, &texts));
            struct member member = {string_set_intern(&groups, key, strlen(key)), (uint32_t)i};
            vector_append(members, &member, 1);
            arena_reset(&texts);
        }
    }
    vector_sort(members, compare_members);
    arena_free(&texts);
    string_set_free(&groups);
}

static struct input *member_at(const struct planner *planner, size_t index)
{
    return *(struct input **)vector_at(&planner->members, index);
}

static void list_files(struct planner *planner, const struct member *members, size_t count)
{
    planner->members.count = 0;
    planner->files.count = 0;
    planner->units.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct input *input = vector_at(&planner->inputs->files, members[i].input);
        if (!input->is_skipped) {
            struct run_file file = run_file_make(input->path, input->size, &planner->plan->texts);
            vector_append(&planner->members, &input, 1);
            vector_append(&planner->files, &file, 1);
        }
    }
}

static void pack_run(struct planner *planner, const struct run *run, int format)
{
    struct profile_plan *plan = planner->plan;
    const struct input *inputs = planner->inputs->files.items;

    pack_number(&plan->packed, (uint64_t)format);
    pack_number(&plan->packed, plan->units.count);
    pack_text(&plan->packed, run->path);
    pack_number(&plan->packed, run->file_count);
    for (size_t i = 0; i < run->file_count; i++) {
        const struct input *input = member_at(planner, i);
        struct planned_file *origin = vector_push(&plan->origins);

        origin->input = (size_t)(input - inputs);
        origin->must_be_read = input->argument == NULL && input->formats == 1U << format;
        pack_text(&plan->packed, input->path);
        pack_number(&plan->packed, input->size);
    }

    for (size_t i = 0; i < planner->units.count; i++) {
        struct planned_unit planned = {planner->run_count,
                                       *(struct unit *)vector_at(&planner->units, i)};
        struct unit *unit = &planned.unit;
        unit->weight = unit->weight > 0 ? unit->weight : unit->range.end - unit->range.begin;
        unit->weight += OPENING_WEIGHT;
        vector_append(&plan->units, &planned, 1);
    }
    planner->run_count++;
    planner->found_formats |= 1U << format;
}

/* Runs without units are passed over, but the output must not replace their files either. */
static bool accept_run(struct planner *planner, const struct run *run, int format,
                       struct error *error)
{
    struct vector *listed = &planner->job->provenance.inputs.rows;
    size_t listed_before = listed->count;

    for (size_t i = 0; i < run->file_count; i++) {
        if (!job_add_input(planner->job, run->files[i].path, formats[format]->name,
                           run->files[i].size, error)) {
            return false;
        }
    }
    if (planner->units.count > 0) {
        pack_run(planner, run, format);
        return true;
    }
    listed->count = listed_before;
    for (size_t i = 0; i < run->file_count; i++) {
        member_at(planner, i)->formats = 0;
    }
    return true;
}

static bool plan_run(struct planner *planner, const struct member *members, size_t count,
                     struct error *error)
{
    const struct input *first = vector_at(&planner->inputs->files, members[0].input);
    const char *path = run_path_of(first, &planner->plan->texts);
    int format = format_of(first);
    struct format_options options = profile_options_of(&planner->job->options->profile, format);

    for (list_files(planner, members, count); planner->files.count > 0;
         list_files(planner, members, count)) {
        struct run run = {(int32_t)planner->run_count, path, planner->files.items,
                          planner->files.count};
        struct planning planning = {&run, &options, &planner->units, NULL};

        if (format_plan(formats[format], &planning, error)) {
            return accept_run(planner, &run, format, error);
        }
        if (error->is_usage ||
            !inputs_skip_bad(planner->job, planning.culprit != NULL ? planning.culprit->path : path,
                             error)) {
            return false;
        }
        for (size_t i = 0; i < run.file_count; i++) {
            member_at(planner, i)->is_skipped =
                planning.culprit == NULL || planning.culprit == &run.files[i];
        }
    }
    return true;
}

static bool fail_without_runs(const struct job *job, const struct inputs *inputs,
                              struct error *error)
{
    const char *first = *(const char **)vector_at(&job->options->inputs, 0);
    const char *others = job->options->inputs.count > 1 ? " or the other inputs" : "";
    const struct input *files = inputs->files.items;
    struct vector warnings = VECTOR_OF(struct warning);

    error_set(error, "no profile of a known format is in %s%s (files examined: %zu)", first, others,
              inputs->files.count);
    for (size_t i = 0; i < inputs->files.count; i++) {
        if (files[i].is_trace) {
            return FAIL(error, "%s; to reduce the trace %s, name it", error->text, files[i].path);
        }
    }
    for (size_t i = 0; i < inputs->files.count; i++) {
        struct error advice;

        if (files[i].is_archive && !archive_refuse(files[i].path, &advice)) {
            return FAIL(error, "%s; %s", error->text, advice.text);
        }
    }

    /* They are listed by kind, which puts the bad files first. */
    warnings_list(&job->warnings, &warnings);
    const struct warning *warning = warnings.count > 0 ? warnings.items : NULL;
    if (warning != NULL && strcmp(warning->kind, "bad_file") == 0) {
        error_set(error, "no profile in %s%s could be read; the first was %s", first, others,
                  warning->message);
    } else if (warning != NULL) {
        error_set(error, "%s; %s: %s", error->text, warning->place, warning->message);
    }
    vector_free(&warnings);
    return false;
}

static bool plan_runs(struct job *job, struct inputs *inputs, struct profile_plan *plan,
                      struct error *error)
{
    struct planner planner = {
        .job = job,
        .inputs = inputs,
        .plan = plan,
        .members = VECTOR_OF(struct input *),
        .files = VECTOR_OF(struct run_file),
        .units = VECTOR_OF(struct unit),
    };
    struct vector list = VECTOR_OF(struct member);
    bool ok = true;

    table_clear(&job->provenance.inputs);
    group_inputs(inputs, &list);

    const struct member *members = list.items;
    for (size_t first = 0, end = 0; ok && first < list.count; first = end) {
        while (end < list.count && members[end].group == members[first].group) {
            end++;
        }
        ok = plan_run(&planner, members + first, end - first, error);
    }

    vector_free(&list);
    vector_free(&planner.members);
    vector_free(&planner.files);
    vector_free(&planner.units);
    return ok && (planner.run_count > 0 || fail_without_runs(job, inputs, error)) &&
           profile_options_check(&job->options->profile, planner.found_formats, error);
}

static void unpack_runs(struct profile_plan *plan)
{
    struct unpacker packed = unpacker_of(&plan->packed);

    /* The runs point into it, so it must not move. */
    vector_reserve(&plan->files, plan->origins.count);
    while (unpacker_has_more(&packed)) {
        struct planned_run *planned = vector_push(&plan->runs);

        planned->format = (int)unpack_number(&packed);
        planned->first_unit = unpack_number(&packed);
        planned->first_file = plan->files.count;
        planned->run.number = (int32_t)plan->runs.count - 1;
        planned->run.path = unpack_text(&packed);
        planned->run.file_count = unpack_number(&packed);

        struct run_file *files = vector_extend(&plan->files, planned->run.file_count);
        for (size_t i = 0; i < planned->run.file_count; i++) {
            const char *path = unpack_text(&packed);
            files[i] = run_file_make(path, unpack_number(&packed), &plan->texts);
        }
        planned->run.files = files;
    }
}

static void find_share(const struct team *team, struct profile_plan *plan)
{
    const struct planned_unit *units = plan->units.items;
    uint32_t worker = (uint32_t)team_worker(team);
    uint64_t total = 0;
    uint64_t before = 0;

    for (size_t i = 0; i < plan->units.count; i++) {
        total += units[i].unit.weight;
    }
    plan->first_unit = 0;
    plan->end_unit = 0;
    for (size_t i = 0; i < plan->units.count; i++) {
        uint32_t owner = owner_by_weight(before, units[i].unit.weight, total, team_size(team));
        plan->first_unit += owner < worker;
        plan->end_unit += owner <= worker;
        before += units[i].unit.weight;
    }
}

bool profile_plan(struct job *job, struct inputs *inputs, struct profile_plan *plan,
                  struct error *error)
{
    provenance_enter(&job->provenance, "plan");
    profile_plan_free(plan);
    if (!team_agree(job->team, !team_leads(job->team) || plan_runs(job, inputs, plan, error),
                    error)) {
        return false;
    }

    team_broadcast(job->team, &plan->packed);
    team_broadcast(job->team, &plan->origins);
    team_broadcast(job->team, &plan->units);
    unpack_runs(plan);
    find_share(job->team, plan);
    return true;
}

static const char *why_unread(const struct input *input)
{
    if (input->is_trace) {
        return "passed over: a trace is reduced alone, by naming it";
    }
    return input->is_archive ? "passed over: an archive, which must be unpacked to be read"
                             : "passed over: not a profile of a known format";
}

void profile_plan_note_unread(struct job *job, const struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->files.count; i++) {
        const struct input *input = vector_at(&inputs->files, i);

        if (input->formats == 0 && !input->is_skipped) {
            warnings_add(&job->warnings,
                         (struct warning){"unrelated_file", why_unread(input), input->path, i, 1});
        }
    }
}
