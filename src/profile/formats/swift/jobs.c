#include "profile/formats/swift/jobs.h"

#include <math.h>

#include "base/text.h"
#include "profile/formats/swift/options.h"
#include "tables/swift_tables.h"

/* What a key says of its job, besides its value. */
enum role {
    ROLE_NONE,
    ROLE_DURATION,
    ROLE_FAILURES,
    ROLE_JOBS_RUN,
    ROLE_JOBS_SKIPPED,
};

static const struct {
    const char *key;
    enum role role;
} ROLES[] = {
    {"Frontend.NumProcessFailures", ROLE_FAILURES},
    {"Driver.NumProcessFailures", ROLE_FAILURES},
    {"Driver.NumDriverJobsRun", ROLE_JOBS_RUN},
    {"Driver.NumDriverJobsSkipped", ROLE_JOBS_SKIPPED},
};

/* The last takes any other ending, which then stays in the node's name. */
static const struct clock {
    const char *ending;
    struct metric metric;
} CLOCKS[] = {
    {".wall", {"wall time", "us", SCOPE_INCLUSIVE, COMBINE_SUM, false}},
    {".user", {"user time", "us", SCOPE_INCLUSIVE, COMBINE_SUM, false}},
    {".sys", {"system time", "us", SCOPE_INCLUSIVE, COMBINE_SUM, false}},
    {".instr", {"instructions", NULL, SCOPE_INCLUSIVE, COMBINE_SUM, false}},
    {"", {"other timer", "us", SCOPE_INCLUSIVE, COMBINE_SUM, false}},
};

/* A driver waits for its frontend jobs, so in "wall time" it would count them twice. */
static const struct metric DRIVER_TIME = {"driver time", "us", SCOPE_INCLUSIVE, COMBINE_SUM, false};

static const struct metric COUNT = {.name = "count"};

/* All that depends on a key alone is worked out once. Kinds and modules come from keep_word(), and
 * are compared by address.
 */
struct key {
    bool is_selected;
    enum role role;
    uint32_t slot;
    const char *timed_kind; /* of a job's timer, or NULL */

    /* Its place in the tree under jobs of one kind, or NULL if it has had no value. */
    const char *placed_kind;
    int32_t node;
    int32_t metric;
};

/* A name after --merge-timers. Of a job's values for it, the last counts. */
struct slot {
    size_t last_stat;
    const char *prefix; /* under which it was last merged, or NULL */
    uint32_t total;
};

struct job {
    struct swift_jobs *jobs;
    const struct reading *reading;
    const struct swift_options *options;
    struct swift_job_row row;
    const char *prefix; /* the module under --group-by-module, or else "" */
};

struct swift_jobs swift_jobs_make(void)
{
    return (struct swift_jobs){
        .merge = swift_merge_make(),
        .parser = swift_stats_make(),
        .keys = VECTOR_OF(struct key),
        .slots = VECTOR_OF(struct slot),
        .scratch = VECTOR_OF(char),
    };
}

void swift_jobs_free(struct swift_jobs *jobs)
{
    swift_merge_free(&jobs->merge);
    swift_stats_free(&jobs->parser);
    vector_free(&jobs->keys);
    string_set_free(&jobs->names);
    vector_free(&jobs->slots);
    string_set_free(&jobs->words);
    vector_free(&jobs->scratch);
}

/* Equal words get one address. */
static const char *keep_word(struct swift_jobs *jobs, struct swift_word word)
{
    return string_set_text(&jobs->words, string_set_intern(&jobs->words, word.text, word.length));
}

static struct vector *empty_scratch(struct swift_jobs *jobs)
{
    jobs->scratch.count = 0;
    return &jobs->scratch;
}

static struct key describe_key(const struct job *job, const char *text)
{
    struct swift_jobs *jobs = job->jobs;
    struct key key = {0};
    struct swift_word kind;
    const char *name = text;

    for (size_t i = 0; i < COUNT_OF(ROLES); i++) {
        key.role = strcmp(text, ROLES[i].key) == 0 ? ROLES[i].role : key.role;
    }
    if (swift_parse_job_timer(text, &kind)) {
        key.timed_kind = keep_word(jobs, kind);
        key.role = text_ends_with(text, ".wall") ? ROLE_DURATION : ROLE_NONE;
        if (job->options->merges_timers) {
            text_printf(empty_scratch(jobs), "time.swift-%s%s", key.timed_kind, strrchr(text, '.'));
            name = text_string(&jobs->scratch);
        }
    }

    key.is_selected = swift_selects_stat(job->options, text, name) &&
                      !(job->options->excludes_timers && swift_key_is_timer(text));
    key.slot = string_set_intern(&jobs->names, name, strlen(name));
    vector_resize(&jobs->slots, jobs->names.count);
    return key;
}

static void describe_new_keys(const struct job *job)
{
    struct swift_jobs *jobs = job->jobs;

    while (jobs->keys.count < jobs->parser.keys.count) {
        struct key key =
            describe_key(job, string_set_text(&jobs->parser.keys, (uint32_t)jobs->keys.count));
        vector_append(&jobs->keys, &key, 1);
    }
}

static void place_timer(const struct job *job, struct key *key, const char *text)
{
    static const char phase_prefix[] = "time.swift.";
    struct builder *builder = job->reading->builder;
    struct vector *name = empty_scratch(job->jobs);
    const struct clock *clock = CLOCKS;

    while (!text_ends_with(text, clock->ending)) {
        clock++;
    }
    text_printf(name, "swift-%s", key->timed_kind != NULL ? key->timed_kind : job->row.kind);
    bool is_waiting = key->role == ROLE_DURATION && strcmp(key->timed_kind, "driver") == 0;
    key->metric = builder_metric(builder, is_waiting ? &DRIVER_TIME : &clock->metric);
    key->node =
        builder_node(builder, NO_NODE, &(struct node){.name = text_string(name), .type = "job"});
    if (key->timed_kind != NULL) {
        return;
    }

    vector_append(empty_scratch(job->jobs), text, strlen(text) - strlen(clock->ending));
    const char *phase = text_string(name);
    phase += text_starts_with(phase, phase_prefix) ? strlen(phase_prefix) : 0;
    key->node = builder_node(builder, key->node, &(struct node){.name = phase, .type = "phase"});
}

static void add_value(const struct job *job, struct key *key, const struct swift_stat *stat)
{
    struct builder *builder = job->reading->builder;

    if (key->placed_kind != job->row.kind) {
        const char *text = string_set_text(&job->jobs->parser.keys, stat->key);

        if (swift_key_is_timer(text)) {
            place_timer(job, key, text);
        } else {
            key->metric = builder_metric(builder, &COUNT);
            key->node =
                builder_node(builder, NO_NODE, &(struct node){.name = text, .type = "counter"});
        }
        key->placed_kind = job->row.kind;
    }
    builder_add_value(builder, key->node, key->metric, (double)stat->value);
}

static void merge_value(const struct job *job, const struct key *key, swift_value value)
{
    struct swift_jobs *jobs = job->jobs;
    struct slot *slot = (struct slot *)jobs->slots.items + key->slot;

    if (slot->prefix != job->prefix) {
        struct vector *name = empty_scratch(jobs);

        text_append(name, job->prefix);
        text_append(name, job->prefix[0] != '\0' ? "." : "");
        text_append(name, string_set_text(&jobs->names, key->slot));
        slot->total = swift_merge_enter(&jobs->merge, text_string(name));
        slot->prefix = job->prefix;
    }
    swift_merge_add(&jobs->merge, slot->total, value,
                    (enum merge_by)job->reading->options->merge_by);
}

static void note_role(struct swift_job_row *row, const struct key *key, swift_value value)
{
    int64_t number = value > INT64_MAX ? INT64_MAX : (int64_t)(value > 0 ? value : 0);

    if (key->role == ROLE_DURATION && key->timed_kind == row->kind) {
        row->wall_us = number;
        row->duration_us = key->is_selected ? number : row->duration_us;
    } else if (key->role == ROLE_FAILURES) {
        row->failures = number > row->failures ? number : row->failures;
    } else if (key->role == ROLE_JOBS_RUN) {
        row->jobs_run = number;
    } else if (key->role == ROLE_JOBS_SKIPPED) {
        row->jobs_skipped = number;
    }
}

static void add_stats(struct job *job)
{
    const struct swift_stat *stats = job->jobs->parser.stats.items;
    size_t count = job->jobs->parser.stats.count;
    struct key *keys = job->jobs->keys.items;
    struct slot *slots = job->jobs->slots.items;

    for (size_t i = 0; i < count; i++) {
        const struct key *key = &keys[stats[i].key];

        if (key->role != ROLE_NONE) {
            note_role(&job->row, key, stats[i].value);
        }
        if (key->is_selected) {
            slots[key->slot].last_stat = i;
        }
    }
    for (size_t i = 0; i < count; i++) {
        struct key *key = &keys[stats[i].key];

        if (key->is_selected && slots[key->slot].last_stat == i) {
            merge_value(job, key, stats[i].value);
            if (stats[i].value != 0) {
                add_value(job, key, &stats[i]);
            }
        }
    }
}

static struct swift_job_row row_of_name(struct swift_jobs *jobs, const struct reading *reading)
{
    struct swift_name name = {0};

    swift_parse_path(reading->path, reading->file->name, &name);
    return (struct swift_job_row){
        .rank = reading->unit->rank,
        .kind = keep_word(jobs, name.fields[SWIFT_KIND]),
        .module = keep_word(jobs, name.fields[SWIFT_MODULE]),
        .input = keep_word(jobs, name.fields[SWIFT_INPUT]),
        .triple = keep_word(jobs, name.fields[SWIFT_TRIPLE]),
        .out = keep_word(jobs, name.fields[SWIFT_OUT]),
        .opt = keep_word(jobs, name.fields[SWIFT_OPT]),
        .id = name.id,
        .start_us = name.start_us,
        .duration_us = 1,
        .incrementality = NAN,
        .wall_us = -1,
    };
}

bool swift_jobs_read(struct swift_jobs *jobs, const struct reading *reading, struct error *error)
{
    struct job job = {
        .jobs = jobs,
        .reading = reading,
        .options = swift_options_of(reading->options->own),
        .row = row_of_name(jobs, reading),
    };

    if (!swift_stats_load(&jobs->parser, reading->path, error)) {
        return false;
    }

    job.prefix = job.options->groups_by_module ? job.row.module
                                               : keep_word(jobs, (struct swift_word){"", 0});
    builder_select_thread(reading->builder, job.row.rank, 0);
    describe_new_keys(&job);
    add_stats(&job);

    if (strcmp(job.row.kind, "driver") == 0) {
        job.row.incrementality = swift_incrementality(job.row.jobs_run, job.row.jobs_skipped);
    }
    builder_add_row(reading->builder, &swift_jobs_table, &job.row);
    return true;
}
