#include "reduce/job.h"

#include "base/packing.h"
#include "input/file.h"
#include "tables/common_tables.h"
#include "trace/formats/format.h"

enum {
    OUTBOX_DIVISOR = 8
};

struct reduce_options job_settle_options(struct team *team, const struct reduce_options *options)
{
    struct reduce_options settled = *options;

    if (settled.memory == 0) {
        settled.memory = team_combine_one(team, TEAM_MIN,
                                          reduce_options_default_memory(team_count_on_node(team)));
    }
    return settled;
}

struct job job_make(struct team *team, const struct reduce_options *options)
{
    struct job job = {
        .team = team,
        .options = options,
        .outbox = outbox_make(options->memory / OUTBOX_DIVISOR, options->scratch),
        .warnings = warnings_make(),
        .host = host_make(team),
        .watch = input_watch_make(),
        .provenance = provenance_make(team_worker(team)),
        .progress = progress_make(team_leads(team) && !options->quiet),
        .attributes = VECTOR_OF(struct root_attribute),
        .trace_parts = VECTOR_OF(struct trace_file),
    };

    /* Already now, since a plan reads a file before it adds it to the inputs. */
    for (size_t i = 0; team_leads(team) && i < options->inputs.count; i++) {
        input_watch_add(&job.watch, *(const char **)vector_at(&options->inputs, i), ANY_SIZE);
    }
    return job;
}

void job_free(struct job *job)
{
    progress_clear(&job->progress);
    outbox_free(&job->outbox);
    warnings_free(&job->warnings);
    host_free(&job->host);
    input_watch_free(&job->watch);
    provenance_free(&job->provenance);
    vector_free(&job->attributes);
    vector_free(&job->trace_parts);
    arena_free(&job->texts);
}

void job_set_kind(struct job *job, enum result_kind kind)
{
    job->kind = kind;
    catalog_list(kind, &job->outbox.specs);
}

void job_set_integer(struct job *job, const char *name, int64_t value)
{
    vector_append(&job->attributes, &(struct root_attribute){name, NULL, value}, 1);
}

void job_set_text(struct job *job, const char *name, const char *value)
{
    struct root_attribute attribute = {name, arena_duplicate(&job->texts, value), 0};

    vector_append(&job->attributes, &attribute, 1);
}

bool job_add_input(struct job *job, const char *path, const char *format, uint64_t size,
                   struct error *error)
{
    if (job->options->output != NULL && are_one_file(job->options->output, path)) {
        return FAIL(error, "%s: the output would replace the input %s; choose another with -o",
                    job->options->output, path);
    }
    provenance_add_input(&job->provenance, path, format, size);
    input_watch_add(&job->watch, path, size);
    return true;
}

bool job_check_scratch(const struct job *job, struct error *error)
{
    bool ok = spool_check_directory(job->options->scratch, error);

    if (!ok && !job->host.is_alone) {
        error_set(error, "%s (on node %s)", error->text, job->host.name);
    }
    return ok;
}

bool job_check_ranges(struct job *job, struct error *error)
{
    if (job->host.is_alone) {
        return true;
    }

    const struct vector *listed = &job->provenance.inputs.rows;
    struct vector packed = VECTOR_OF(char);
    for (size_t i = 0; i < listed->count; i++) {
        const struct input_row *input = vector_at(listed, i);
        pack_text(&packed, input->path);
        pack_number(&packed, (uint64_t)input->size_bytes);
    }
    team_broadcast(job->team, &packed);

    struct vector inputs = VECTOR_OF(struct input_row);
    for (struct unpacker unpacker = unpacker_of(&packed); unpacker_has_more(&unpacker);) {
        struct input_row input = {.path = unpack_text(&unpacker)};
        input.size_bytes = (int64_t)unpack_number(&unpacker);
        vector_append(&inputs, &input, 1);
    }

    for (size_t i = 0; i < job->provenance.ranges.rows.count; i++) {
        const struct range_row *range = vector_at(&job->provenance.ranges.rows, i);
        const struct input_row *input = vector_at(&inputs, (size_t)range->input);
        if (range->begin_byte < range->end_byte) {
            host_look_at(&job->host, input->path, (uint64_t)input->size_bytes);
        }
    }
    vector_free(&inputs);
    vector_free(&packed);
    return host_check_inputs(&job->host, error);
}

bool job_check_unchanged(struct job *job, bool ok, struct error *error)
{
    return team_agree(job->team, input_watch_check(&job->watch, error), error) && ok;
}

struct spool *job_create_spool(const struct job *job, size_t divisor)
{
    return spool_create(job->options->memory / divisor, job->options->scratch);
}

void job_destroy_spool(struct job *job, struct spool *spool)
{
    if (spool != NULL) {
        job->provenance.spilled_bytes += spool_spilled_size(spool);
        spool_destroy(spool);
    }
}
