#include "profile/formats/htgs/dump.h"

#include "base/map.h"
#include "base/text.h"
#include "base/units.h"
#include "profile/formats/htgs/grouping.h"
#include "profile/formats/unit_lines.h"

static const char LINE_MARK[] = " Profile: computeTime: ";
static const char BLOCK_START[] = "===================== ";
static const char BLOCK_MARK[] = " Thread id: ";
static const char BLOCK_END[] = "-------------------------- ";

struct dump {
    struct htgs_profile *profile;
    struct unit_lines lines;
    struct map copies;       /* of struct copy */
    struct vector of_lines;  /* of struct htgs_record, from printProfiles() */
    struct vector of_blocks; /* the same from printProfile() */
    bool is_in_block;
};

struct copy_key {
    int64_t parent;
    int64_t index;
};

/* One copy of a pipeline's graph. */
struct copy {
    struct copy_key key;
    int32_t graph;
};

bool htgs_head_is_dump(const char *head)
{
    return strstr(head, LINE_MARK) != NULL ||
           (strstr(head, BLOCK_MARK) != NULL && strstr(head, "); Pipeline id ") != NULL);
}

/* Moves past `before` and the number after it. */
static bool scan_figure(const char **next, const char *before, int64_t *figure)
{
    uint64_t number = 0;

    if (!text_starts_with(*next, before)) {
        return false;
    }
    *next += strlen(before);
    if (!scan_unsigned(next, &number) || number > INT64_MAX) {
        return false;
    }
    *figure = (int64_t)number;
    return true;
}

/* Names hold anything, so a line is taken apart from the right. */
static const char *find_last(const char *text, const char *part)
{
    const char *last = NULL;

    for (const char *found = text; (found = strstr(found, part)) != NULL; found++) {
        last = found;
    }
    return last;
}

/* A bookkeeper lists its rules after its name. They become its text, and its name is as in DOT. */
static struct htgs_record make_record(struct dump *dump, const char *name, const char *end)
{
    static const char bookkeeper[] = "Bookkeeper -- ";
    struct htgs_record record = {.thread = htgs_blank_thread()};

    record.title = arena_copy(&dump->profile->texts, name, (size_t)(end - name));
    record.thread.name = record.title;
    if (text_starts_with(record.title, bookkeeper)) {
        record.thread.name = "Bookkeeper";
        record.thread.text = record.title + strlen(bookkeeper);
    }
    return record;
}

/* Moves `graph` to that copy of a pipeline within it. */
static bool enter_copy(struct dump *dump, int64_t index, int32_t *graph, struct error *error)
{
    struct htgs_profile *profile = dump->profile;
    bool is_new = false;
    struct copy *copy = map_enter(&dump->copies, &(struct copy_key){*graph, index}, &is_new);

    if (is_new) {
        if (!htgs_add_graph(profile, *graph, &copy->graph, error)) {
            return unit_lines_fail(&dump->lines, error, "%s", error->text);
        }
        struct task_graph_row *row = vector_last(&profile->graphs);
        row->name = arena_format(&profile->texts, "pipeline %lld", (long long)index);
    }
    *graph = copy->graph;
    return true;
}

/* What follows the queue size is ignored: HTGS prints stray bytes there for a memory wait. */
static bool read_line(struct dump *dump, struct error *error)
{
    const char *line = dump->lines.text;
    const char *next = find_last(line, " addr: ");
    struct htgs_record record = make_record(dump, line, next != NULL ? next : line);
    struct task_row *thread = &record.thread;
    int64_t index = 0;
    bool ok = next != NULL && scan_figure(&next, " addr: ", &index);

    while (ok && *next == ':') {
        ok = scan_figure(&next, ":", &index);
        if (ok && !enter_copy(dump, index, &thread->graph, error)) {
            return false;
        }
    }
    if (!ok || !scan_figure(&next, " id: ", &record.id) ||
        !scan_figure(&next, LINE_MARK, &thread->compute_us) ||
        !scan_figure(&next, " waitTime: ", &thread->wait_us) ||
        !scan_figure(&next, " maxQueueSize: ", &thread->max_queue)) {
        return unit_lines_fail(&dump->lines, error,
                               "expected 'NAME addr: ADDRESS id: N Profile: computeTime: N "
                               "waitTime: N maxQueueSize: N'");
    }
    unit_lines_warn_if_cut(&dump->lines);
    vector_append(&dump->of_lines, &record, 1);
    return true;
}

static bool begin_block(struct dump *dump, const char *name, struct error *error)
{
    const char *next = find_last(name, BLOCK_MARK);
    struct htgs_record record = make_record(dump, name, next);
    int64_t copy = 0;
    int64_t copy_count = 0;

    if (dump->is_in_block) {
        return unit_lines_fail(&dump->lines, error,
                               "the thread before has no closing line of dashes");
    }
    if (!scan_figure(&next, BLOCK_MARK, &record.id) ||
        !scan_figure(&next, " (out of ", &record.thread_count) ||
        !scan_figure(&next, "); Pipeline id ", &copy) ||
        !scan_figure(&next, " (out of ", &copy_count)) {
        return unit_lines_fail(&dump->lines, error,
                               "expected 'Thread id: N (out of N); Pipeline id N (out of N'");
    }
    if (copy_count > 1 && !enter_copy(dump, copy, &record.thread.graph, error)) {
        return false;
    }

    record.thread.max_queue = 0; /* a task with no input has no line for it */
    vector_append(&dump->of_blocks, &record, 1);
    dump->is_in_block = true;
    return true;
}

static bool continue_block(struct dump *dump, struct error *error)
{
    struct task_row *thread = &((struct htgs_record *)vector_last(&dump->of_blocks))->thread;
    const char *next = dump->lines.text;

    if (thread->compute_us == HTGS_HIDDEN) {
        return (scan_figure(&next, "COMPUTE TIME: ", &thread->compute_us) &&
                scan_figure(&next, " us   WAIT TIME: ", &thread->wait_us) &&
                strcmp(next, " us") == 0) ||
               unit_lines_fail(&dump->lines, error,
                               "expected 'COMPUTE TIME: N us   WAIT TIME: N us'");
    }
    if (text_starts_with(next, "Input connector:")) {
        /* Without -DPROFILE nothing follows on the line, not even its end. */
        if (!scan_figure(&next,
                         "Input connector: consume largest queue size: ", &thread->max_queue)) {
            thread->max_queue = HTGS_HIDDEN;
        }
    } else if (text_starts_with(next, "Mem getter:")) {
        thread->memory_wait_us = HTGS_HIDDEN;
    }
    dump->is_in_block = strstr(dump->lines.text, BLOCK_END) == NULL;
    return true;
}

static bool read_any_line(struct dump *dump, struct error *error)
{
    const char *line = dump->lines.text;
    const char *start = strstr(line, BLOCK_START);

    if (start != NULL && strstr(start + strlen(BLOCK_START), BLOCK_MARK) != NULL) {
        return begin_block(dump, start + strlen(BLOCK_START), error);
    }
    if (dump->is_in_block) {
        return line[0] == '\0' || continue_block(dump, error);
    }
    if (text_starts_with(line, "COMPUTE TIME: ") && strstr(line, "WAIT TIME: ") != NULL) {
        return unit_lines_fail(&dump->lines, error,
                               "these times have no line that names their thread");
    }

    bool is_profile = strstr(line, LINE_MARK) != NULL ||
                      (dump->lines.lacks_line_end && strstr(line, " addr: ") != NULL);
    return !is_profile || read_line(dump, error);
}

/* The blocks tell more tasks apart, because they give the number of threads. */
static void choose_records(struct dump *dump, const struct reading *reading)
{
    if (dump->of_blocks.count > 0 && dump->of_lines.count > 0) {
        builder_warn(
            reading->builder, "two_dumps",
            "an HTGS dump has both printProfile() and printProfiles(); the latter is left out", 0);
    }
    htgs_group_records(dump->of_blocks.count > 0 ? &dump->of_blocks : &dump->of_lines,
                       dump->profile, reading->builder);
}

bool htgs_read_dump(struct htgs_profile *profile, const struct reading *reading,
                    struct error *error)
{
    struct dump dump = {
        .profile = profile,
        .copies = MAP_OF(struct copy, struct copy_key),
        .of_lines = VECTOR_OF(struct htgs_record),
        .of_blocks = VECTOR_OF(struct htgs_record),
    };
    bool ok = unit_lines_open(&dump.lines, reading, error);

    while (ok && (ok = unit_lines_next(&dump.lines, error)) && dump.lines.text != NULL) {
        ok = read_any_line(&dump, error);
    }
    if (ok && dump.is_in_block) {
        ok =
            unit_lines_fail(&dump.lines, error,
                            "the last thread has no closing line of dashes; the file is cut short");
    }
    if (ok) {
        choose_records(&dump, reading);
    }

    unit_lines_close(&dump.lines);
    map_free(&dump.copies);
    vector_free(&dump.of_lines);
    vector_free(&dump.of_blocks);
    return ok;
}
