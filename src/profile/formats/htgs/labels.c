#include "profile/formats/htgs/labels.h"

#include "base/text.h"
#include "base/units.h"

enum form {
    FORM_TEXT,    /* const char * */
    FORM_COUNT,   /* int64_t */
    FORM_SECONDS, /* int64_t, in microseconds */
};

/* A line of a label. A list ends with {0}. */
struct field {
    const char *prefix;
    size_t offset;
    enum form form;
    bool may_follow_text;
};

static const struct field TASK_FIELDS[] = {
    {"in: ", offsetof(struct task_row, input_type), FORM_TEXT, false},
    {"out: ", offsetof(struct task_row, output_type), FORM_TEXT, false},
    {"computeTime: ", offsetof(struct task_row, compute_us), FORM_SECONDS, false},
    {"waitTime: ", offsetof(struct task_row, wait_us), FORM_SECONDS, false},
    {"maxQueueSize: ", offsetof(struct task_row, max_queue), FORM_COUNT, false},
    {"memoryWaitTime: ", offsetof(struct task_row, memory_wait_us), FORM_SECONDS, false},
    {"Living threads: ", offsetof(struct task_row, living_threads), FORM_COUNT, true},
    {0},
};

static const struct field GRAPH_FIELDS[] = {
    {"Compute time: ", offsetof(struct task_graph_row, compute_us), FORM_SECONDS, false},
    {"Creation time: ", offsetof(struct task_graph_row, creation_us), FORM_SECONDS, false},
    {0},
};

/* A label is a name, then fields in the order of their list, then text. The user writes the name
 * and the text, and either may have several lines.
 */
struct label {
    struct vector name;
    struct vector text;
    const struct field *pending; /* the fields that may still come */
    bool has_ended_name;
    bool has_ended_fields;
};

static bool parse_figure(char *text, enum form form, int64_t *figure)
{
    uint64_t number = 0;

    if (form == FORM_COUNT) {
        bool ok = parse_unsigned(text, &number) && number <= INT64_MAX;
        *figure = (int64_t)number;
        return ok;
    }

    /* "0.25 s" or "0.25 sec" becomes "0.25s", which is read in integers. */
    char *unit = strchr(text, ' ');
    if (unit == NULL || (strcmp(unit, " s") != 0 && strcmp(unit, " sec") != 0)) {
        return false;
    }
    memcpy(unit, "s", sizeof "s");

    /* std::to_string() follows the locale of the measured program. */
    char *comma = strchr(text, ',');
    if (comma != NULL) {
        *comma = '.';
    }

    bool ok = parse_duration(text, &number);
    *figure = (int64_t)(number / 1000);
    return ok;
}

static bool store_field(const struct field *field, const char *line, char *row, struct arena *texts,
                        struct error *error)
{
    char *value = arena_duplicate(texts, line + strlen(field->prefix));
    int64_t figure = 0;

    if (field->form == FORM_TEXT) {
        memcpy(row + field->offset, &value, sizeof value);
        return true;
    }
    if (!parse_figure(text_trim(value), field->form, &figure)) {
        return FAIL(error, "'%s' in a label does not end in %s", line,
                    field->form == FORM_COUNT ? "a count" : "a time, such as '0.250000 s'");
    }
    memcpy(row + field->offset, &figure, sizeof figure);
    return true;
}

static const struct field *find_field(const struct label *label, const char *line)
{
    for (const struct field *field = label->pending; field->prefix != NULL; field++) {
        if (text_starts_with(line, field->prefix) &&
            (!label->has_ended_fields || field->may_follow_text)) {
            return field;
        }
    }
    return NULL;
}

static void add_free_line(struct label *label, const char *line)
{
    struct vector *lines = label->has_ended_name ? &label->text : &label->name;

    label->has_ended_fields |= label->has_ended_name;
    if (line[0] == '\0') {
        label->has_ended_name = true;
    } else {
        text_printf(lines, "%s%s", lines->count > 0 ? "\n" : "", line);
    }
}

/* Old files have real line ends in their labels, before which an editor may have left blanks. */
static char *without_trailing_blanks(char *line)
{
    size_t length = strlen(line);

    while (length > 0 && (line[length - 1] == ' ' || line[length - 1] == '\t')) {
        length--;
    }
    line[length] = '\0';
    return line;
}

static bool parse_label(const char *source, const struct field *fields, void *row,
                        const char **name, const char **text, struct arena *texts,
                        struct error *error)
{
    struct label label = {.name = VECTOR_OF(char), .text = VECTOR_OF(char), .pending = fields};
    char *rest = arena_duplicate(texts, source);
    bool ok = true;

    for (char *line = NULL; ok && (line = strsep(&rest, "\r\n")) != NULL;) {
        const struct field *field = find_field(&label, line);

        if (field == NULL) {
            add_free_line(&label, without_trailing_blanks(line));
        } else {
            ok = store_field(field, line, row, texts, error);
            label.pending = field + 1;
            label.has_ended_name = true;
        }
    }
    *name = arena_duplicate(texts, text_string(&label.name));
    *text = arena_duplicate(texts, text_string(&label.text));
    vector_free(&label.name);
    vector_free(&label.text);
    return ok;
}

bool htgs_parse_task_label(const char *label, struct task_row *task, struct arena *texts,
                           struct error *error)
{
    return parse_label(label, TASK_FIELDS, task, &task->name, &task->text, texts, error);
}

bool htgs_parse_graph_label(const char *label, struct task_graph_row *graph, struct arena *texts,
                            struct error *error)
{
    return parse_label(label, GRAPH_FIELDS, graph, &graph->name, &graph->text, texts, error);
}

bool htgs_split_thread_count(const char *name, int32_t *threads, size_t *length)
{
    const char *suffix = strrchr(name, 'x');
    uint64_t count = 0;

    if (suffix == NULL || (suffix > name && suffix[-1] != ' ') ||
        !parse_unsigned(suffix + 1, &count) || count == 0 || count > INT32_MAX) {
        return false;
    }
    *threads = (int32_t)count;
    *length = suffix > name ? (size_t)(suffix - 1 - name) : 0;
    return true;
}
