/* TAU profiles: from the timers of each file (lines.h) to values of the call tree. */
#include "base/memory.h"
#include "base/text.h"
#include "profile/formats/registry.h"
#include "profile/formats/tau/files.h"
#include "profile/formats/tau/lines.h"
#include "profile/formats/tau/timers.h"

enum timer_column {
    CALLS,
    SUBROUTINES,
    EXCLUSIVE,
    INCLUSIVE,
};

struct timer_line {
    int32_t path;
    uint32_t group; /* its number in `groups` plus 1, or 0 */
    double numbers[TAU_NUMBERS];
};

struct tau {
    struct tau_timers timers;
    struct string_set groups;
    struct vector
        lines;     /* of struct timer_line: the file's, since a later one can void an earlier */
    uint64_t file; /* counts from 1 */
};

struct timer_metrics {
    int32_t exclusive;
    int32_t inclusive;
    int32_t self;
    int32_t calls;
    int32_t subroutines;
};

static void *create_state(void)
{
    struct tau *tau = allocate(1, sizeof *tau);

    tau->timers = tau_timers_make();
    tau->lines = VECTOR_OF(struct timer_line);
    return tau;
}

static void destroy_state(void *state)
{
    struct tau *tau = state;

    tau_timers_free(&tau->timers);
    string_set_free(&tau->groups);
    vector_free(&tau->lines);
    free(tau);
}

static int32_t add_metric(struct builder *builder, struct metric metric, const char *ending)
{
    char *name = format_text("%s%s", metric.name, ending);

    metric.name = name;
    int32_t number = builder_metric(builder, &metric);
    free(name);
    return number;
}

static struct timer_metrics add_metrics(const struct reading *reading, const char *counter)
{
    struct builder *builder = reading->builder;
    bool is_time = strcmp(counter, "TIME") == 0 || (strcmp(counter, "CPU_TIME") == 0 &&
                                                    (reading->unit->first & TAU_BESIDE_TIME) == 0);
    struct metric metric = {
        .name = is_time ? "time" : counter,
        .unit = strstr(counter, "TIME") != NULL ? "us" : NULL,
        .scope = SCOPE_EXCLUSIVE,
    };
    struct timer_metrics metrics = {.exclusive = add_metric(builder, metric, "")};

    metric.scope = SCOPE_INCLUSIVE;
    metrics.inclusive = add_metric(builder, metric, " (inc)");
    metric.scope = SCOPE_EXCLUSIVE;
    metric.is_derived = true;
    metrics.self = add_metric(builder, metric, " (self)");
    metrics.calls = builder_metric(builder, &(struct metric){.name = "Calls"});
    metrics.subroutines = builder_metric(builder, &(struct metric){.name = "Subrs"});
    return metrics;
}

static bool read_timers(struct tau *tau, struct unit_lines *lines, uint64_t count,
                        struct error *error)
{
    tau->file++;
    tau->lines.count = 0;
    for (uint64_t i = 0; i < count; i++) {
        struct tau_fields fields;

        if (!tau_read_fields(lines, "timer", i, count, &fields, error)) {
            return false;
        }

        struct timer_line *line = vector_push(&tau->lines);
        line->path = tau_timers_enter(&tau->timers, fields.name, fields.name_length, tau->file);
        memcpy(line->numbers, fields.numbers, sizeof line->numbers);
        if (fields.group != NULL) {
            line->group = string_set_intern(&tau->groups, fields.group, strlen(fields.group)) + 1;
        }
    }
    return true;
}

/* Drops the flat totals of timers that the call paths account for. */
static void drop_flat_totals(struct tau *tau, struct builder *builder)
{
    struct timer_line *lines = tau->lines.items;
    bool has_cut_paths = false;
    size_t kept = 0;

    for (size_t i = 0; i < tau->lines.count; i++) {
        int32_t root = tau_path_at(&tau->timers, lines[i].path)->root;
        bool is_root_called = tau_name_of(&tau->timers, root)->called_in == tau->file;

        if (!is_root_called || root != lines[i].path) {
            has_cut_paths = has_cut_paths || is_root_called;
            lines[kept++] = lines[i];
        }
    }
    tau->lines.count = kept;

    if (has_cut_paths) {
        builder_warn(builder, "cut_call_paths",
                     "TAU_CALLPATH_DEPTH has cut call paths, which appear as further roots; raise "
                     "it for a whole tree",
                     0);
    }
}

/* Sums, for each timer, its exclusive value and that of the samples taken in it. */
static void weigh_samples(struct tau *tau)
{
    const struct timer_line *lines = tau->lines.items;

    for (size_t i = 0; i < tau->lines.count; i++) {
        int32_t timer = tau_path_at(&tau->timers, lines[i].path)->timer;
        if (timer != NO_PATH) {
            tau_path_at(&tau->timers, timer)->exclusive = 0;
            tau_path_at(&tau->timers, timer)->sampled = 0;
        }
    }
    for (size_t i = 0; i < tau->lines.count; i++) {
        int32_t timer = tau_path_at(&tau->timers, lines[i].path)->timer;
        if (timer == lines[i].path) {
            tau_path_at(&tau->timers, timer)->exclusive += lines[i].numbers[EXCLUSIVE];
        } else if (timer != NO_PATH) {
            tau_path_at(&tau->timers, timer)->sampled += lines[i].numbers[EXCLUSIVE];
        }
    }
}

/* Samples take their time out of their timer's, and are scaled down if they claim more. */
static double self_value(const struct tau *tau, const struct timer_line *line)
{
    int32_t number = tau_path_at(&tau->timers, line->path)->timer;
    double own = line->numbers[EXCLUSIVE];

    if (number == NO_PATH || tau_name_of(&tau->timers, number)->kind == TAU_PARAMETER) {
        return 0;
    }

    const struct tau_path *timer = tau_path_at(&tau->timers, number);
    bool is_sample = number != line->path;
    if (timer->sampled <= 0) {
        return is_sample ? 0 : own;
    }
    if (timer->sampled >= timer->exclusive) {
        return is_sample ? own * timer->exclusive / timer->sampled : 0;
    }
    return is_sample ? own : own - timer->sampled * (own / timer->exclusive);
}

static void add_timers(struct tau *tau, const struct reading *reading,
                       const struct timer_metrics *metrics)
{
    struct builder *builder = reading->builder;

    drop_flat_totals(tau, builder);
    weigh_samples(tau);
    for (size_t i = 0; i < tau->lines.count; i++) {
        const struct timer_line *line = vector_at(&tau->lines, i);
        int32_t node = tau_timers_node(&tau->timers, builder, line->path);
        struct tau_path *path = tau_path_at(&tau->timers, line->path);

        builder_add_value(builder, node, metrics->exclusive, line->numbers[EXCLUSIVE]);
        builder_add_value(builder, node, metrics->inclusive, line->numbers[INCLUSIVE]);
        builder_add_value(builder, node, metrics->self, self_value(tau, line));
        if (reading->unit->first & TAU_HAS_COUNTS) {
            builder_add_value(builder, node, metrics->calls, line->numbers[CALLS]);
            builder_add_value(builder, node, metrics->subroutines, line->numbers[SUBROUTINES]);
        }
        if (line->group != 0 && line->group != path->group) {
            builder_add_attribute(builder, node, "group",
                                  string_set_text(&tau->groups, line->group - 1));
            path->group = line->group;
        }
    }
}

static bool read_file(struct reading *reading, struct error *error)
{
    struct vector counter = VECTOR_OF(char);
    struct unit_lines lines;
    uint64_t count = 0;

    builder_select_thread(reading->builder, reading->unit->rank, reading->unit->thread);
    if (reading->unit->first & TAU_OTHER_CONTEXT) {
        builder_warn(reading->builder, "tau_context", "the contexts of a rank are added together",
                     0);
    }

    bool ok = unit_lines_open(&lines, reading, error) &&
              tau_read_header(&lines, &count, &counter, error) &&
              read_timers(reading->state, &lines, count, error);
    if (ok) {
        struct timer_metrics metrics = add_metrics(reading, text_string(&counter));
        add_timers(reading->state, reading, &metrics);
        ok = tau_read_tail(&lines, count, error);
    }
    unit_lines_close(&lines);
    vector_free(&counter);
    return ok;
}

const struct format tau_format = {
    .name = "tau",
    .has_name = tau_has_name,
    .grouping = RUN_PER_DIRECTORY,
    .part_prefix = TAU_METRIC_DIRECTORY,
    .plan = tau_plan,
    .create_state = create_state,
    .destroy_state = destroy_state,
    .read = read_file,
};
