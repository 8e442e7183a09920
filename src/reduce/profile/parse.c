#include "reduce/profile/parse.h"

#include "profile/formats/reader.h"
#include "tables/common_tables.h"

struct parsing {
    struct job *job;
    const struct profile_plan *plan;
    struct builder *builder;
    struct format_options options[MOST_FORMATS];
    struct reader readers[MOST_FORMATS];
    struct vector rejections; /* packed: the unit, the status and the error's text */
};

static const struct planned_unit *unit_at(const struct profile_plan *plan, size_t index)
{
    return vector_at(&plan->units, index);
}

static const struct planned_run *run_of(const struct profile_plan *plan, size_t unit)
{
    return vector_at(&plan->runs, unit_at(plan, unit)->run);
}

/* The place in the plan of a unit's file. */
static size_t file_of(const struct profile_plan *plan, size_t unit)
{
    return run_of(plan, unit)->first_file + unit_at(plan, unit)->unit.file;
}

static enum unit_status read_unit(struct parsing *parsing, size_t index, struct error *error)
{
    const struct profile_plan *plan = parsing->plan;
    const struct planned_run *run = run_of(plan, index);
    const struct planned_file *origin = vector_at(&plan->origins, file_of(plan, index));
    const struct run_file *files = run->run.files;
    size_t own = unit_at(plan, index)->unit.file;

    host_look_at(&parsing->job->host, files[own].path, files[own].size);

    enum unit_status status =
        reader_read(&parsing->readers[run->format], &run->run, &unit_at(plan, index)->unit, index,
                    index == run->first_unit, error);

    /* The reader may have missed a file that the run's units share. */
    for (size_t i = 0; status == UNIT_BAD_RUN && i < run->run.file_count; i++) {
        host_look_at(&parsing->job->host, files[i].path, files[i].size);
    }
    return status == UNIT_FOREIGN && origin->must_be_read ? UNIT_BAD_FILE : status;
}

/* Whether the failure of one unit holds for another too. */
static bool is_covered(const struct profile_plan *plan, size_t judged, enum unit_status status,
                       size_t other)
{
    return status == UNIT_BAD_RUN ? run_of(plan, judged) == run_of(plan, other)
                                  : file_of(plan, judged) == file_of(plan, other);
}

static bool read_share(struct parsing *parsing, struct error *error)
{
    const struct profile_plan *plan = parsing->plan;
    struct job *job = parsing->job;
    uint64_t bytes = 0;

    for (size_t i = 0; i < plan->units.count; i++) {
        bytes += unit_at(plan, i)->unit.range.end - unit_at(plan, i)->unit.range.begin;
    }
    progress_begin(&job->progress, "reading", bytes);

    for (size_t next = plan->first_unit; next < plan->end_unit;) {
        size_t index = next++;
        enum unit_status status = read_unit(parsing, index, error);

        progress_update(&job->progress, next, plan->end_unit);
        if (status == UNIT_READ) {
            continue;
        }
        if (status != UNIT_FOREIGN && (!job->options->profile.skips_bad_files || error->is_usage)) {
            error->order = index;
            return false;
        }
        pack_number(&parsing->rejections, index);
        pack_number(&parsing->rejections, status);
        pack_text(&parsing->rejections, error->text);
        while (next < plan->end_unit && is_covered(plan, index, status, next)) {
            next++;
        }
    }
    return true;
}

static struct input *input_of(const struct profile_plan *plan, struct inputs *inputs, size_t file)
{
    const struct planned_file *origin = vector_at(&plan->origins, file);

    return vector_at(&inputs->files, origin->input);
}

/* On worker 0. Several workers may have rejected one file: the first of them speaks for it. */
static void strike_rejected(const struct parsing *parsing, struct inputs *inputs)
{
    const struct profile_plan *plan = parsing->plan;

    for (struct unpacker packed = unpacker_of(&parsing->rejections); unpacker_has_more(&packed);) {
        size_t unit = unpack_number(&packed);
        enum unit_status status = (enum unit_status)unpack_number(&packed);
        const struct planned_run *run = run_of(plan, unit);
        struct input *input = input_of(plan, inputs, file_of(plan, unit));
        uint32_t format = 1U << run->format;
        struct error cause;

        error_set(&cause, "%s", unpack_text(&packed));
        if (input->is_skipped || (input->formats & format) == 0) {
            continue;
        }
        if (status == UNIT_FOREIGN) {
            input->formats &= ~format;
            continue;
        }

        bool is_whole_run = status == UNIT_BAD_RUN;
        input->is_skipped =
            inputs_skip_bad(parsing->job, is_whole_run ? run->run.path : input->path, &cause);
        for (size_t i = 0; is_whole_run && i < run->run.file_count; i++) {
            input_of(plan, inputs, run->first_file + i)->is_skipped = true;
        }
    }
}

static const struct planned_run *first_run_of(const struct profile_plan *plan, int format)
{
    for (size_t i = 0; i < plan->runs.count; i++) {
        const struct planned_run *run = vector_at(&plan->runs, i);
        if (run->format == format) {
            return run;
        }
    }
    return NULL;
}

/* Collective. The last step of each format that has one. */
static bool merge_states(struct parsing *parsing, struct error *error)
{
    struct team *team = parsing->job->team;
    struct vector states = VECTOR_OF(char);
    bool ok = true;

    for (int i = 0; formats[i] != NULL; i++) {
        const struct planned_run *first = first_run_of(parsing->plan, i);
        if (formats[i]->merge_states == NULL || first == NULL) {
            continue;
        }

        states.count = 0;
        if (parsing->readers[i].state != NULL) {
            formats[i]->pack_state(parsing->readers[i].state, &states);
        }
        team_gather(team, &states);
        if (ok && team_leads(team)) {
            struct origin origin = {.path = first->run.path,
                                    .order = parsing->plan->units.count,
                                    .thread.run = first->run.number};
            builder_begin(parsing->builder, origin);
            ok = formats[i]->merge_states(unpacker_of(&states), &parsing->options[i],
                                          parsing->builder, error);
        }
    }
    vector_free(&states);
    return team_agree(team, ok, error);
}

/* Adjoining ranges of one file make one row. */
static void note_ranges(struct provenance *provenance, const struct profile_plan *plan)
{
    for (size_t next = plan->first_unit; next < plan->end_unit;) {
        size_t file = file_of(plan, next);
        struct byte_range range = unit_at(plan, next++)->unit.range;

        while (next < plan->end_unit && file_of(plan, next) == file &&
               unit_at(plan, next)->unit.range.begin == range.end) {
            range.end = unit_at(plan, next++)->unit.range.end;
        }
        provenance_add_range(provenance, (int32_t)file, range);
    }
}

static void keep_notes(struct job *job, const struct profile_plan *plan,
                       const struct local_profile *local)
{
    struct vector packed = VECTOR_OF(char);

    warnings_pack(&local->warnings, &packed);
    warnings_add_packed(&job->warnings, &packed);
    vector_free(&packed);

    note_ranges(&job->provenance, plan);
    for (size_t i = 0; i < local->values.list.count; i++) {
        job->provenance.records += ((struct piece *)vector_at(&local->values.list, i))->count;
    }
}

bool profile_parse(struct job *job, const struct profile_plan *plan, struct inputs *inputs,
                   struct local_profile *local, bool *is_complete, struct error *error)
{
    struct parsing parsing = {
        .job = job,
        .plan = plan,
        .builder = builder_create(local, &job->outbox),
        .rejections = VECTOR_OF(char),
    };

    provenance_enter(&job->provenance, "parse");
    for (int i = 0; formats[i] != NULL; i++) {
        parsing.options[i] = profile_options_of(&job->options->profile, i);
        parsing.readers[i] = reader_make(formats[i], &parsing.options[i], parsing.builder);
    }

    bool is_read = read_share(&parsing, error);
    bool ok = host_check_inputs(&job->host, error) && team_agree(job->team, is_read, error);
    *is_complete = team_combine_one(job->team, TEAM_SUM, parsing.rejections.count) == 0;
    ok = ok && (!*is_complete || merge_states(&parsing, error));

    for (int i = 0; formats[i] != NULL; i++) {
        reader_free(&parsing.readers[i]);
    }
    builder_finish(parsing.builder);

    if (ok && *is_complete) {
        keep_notes(job, plan, local);
    } else if (ok) {
        team_gather(job->team, &parsing.rejections);
        if (team_leads(job->team)) {
            strike_rejected(&parsing, inputs);
        }
        outbox_clear(&job->outbox);
        job->outbox.repaired_texts = 0;
    }
    vector_free(&parsing.rejections);
    return ok && team_agree(job->team,
                            spool_check(local->values.spool, error) &&
                                spool_check(job->outbox.spool, error),
                            error);
}
