#include "cut/side_files.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "base/integers.h"
#include "base/text.h"

enum level {
    LEVEL_APPLICATION,
    LEVEL_TASK,
    LEVEL_THREAD,
    LEVEL_OTHER,
};

/* Each level's word in a heading, and the name that Paraver gives an object that has none. */
static const struct {
    const char *word;
    const char *pattern;
} levels[] = {
    [LEVEL_APPLICATION] = {"APPL", "APPL [0-9]*"},
    [LEVEL_TASK] = {"TASK", "TASK [0-9]*.[0-9]*"},
    [LEVEL_THREAD] = {"THREAD", "THREAD [0-9]*.[0-9]*.[0-9]*"},
};

static void write_name(const char *name, struct vector *text)
{
    text_append_without_controls(text, name);
    text_append(text, "\n");
}

static void write_labels(const struct vector *labels, const char *heading, struct vector *text)
{
    for (size_t i = 0; i < labels->count; i++) {
        const struct numbered_label *label = vector_at(labels, i);

        text_printf(text, "%s%" PRIu64 "    ", i == 0 ? heading : "", label->number);
        write_name(label->text, text);
    }
}

void pcf_write(const struct labels *labels, struct vector *text)
{
    struct vector states = labels_list_states(labels);
    struct vector types = labels_list_types(labels);

    text_append(text, "DEFAULT_OPTIONS\n\nLEVEL               THREAD\nUNITS               NANOSEC\n"
                      "\n\nDEFAULT_SEMANTIC\n\nTHREAD_FUNC          State As Is\n");
    write_labels(&states, "\n\nSTATES\n", text);
    for (size_t i = 0; i < types.count; i++) {
        const struct numbered_label *type = vector_at(&types, i);
        struct vector values = labels_list_values(labels, (uint32_t)type->number);

        text_printf(text, "\n\nEVENT_TYPE\n0    %" PRIu64 "    ", type->number);
        write_name(type->text, text);
        write_labels(&values, "VALUES\n", text);
        vector_free(&values);
    }
    vector_free(&states);
    vector_free(&types);
}

static void write_default_name(enum level level, struct new_rank rank, uint32_t thread,
                               struct vector *text)
{
    const uint32_t numbers[] = {rank.application, rank.task, thread + 1};

    text_append(text, levels[level].word);
    for (size_t i = 0; i <= level; i++) {
        text_printf(text, "%c%" PRIu32, i == 0 ? ' ' : '.', numbers[i]);
    }
    text_append(text, "\n");
}

void row_write(const struct trace *trace, struct vector *text)
{
    const struct trace_header *header = &trace->header;
    const struct names *names = &trace->names;

    if (names->nodes.count > 0) {
        text_printf(text, "LEVEL NODE SIZE %zu\n", names->nodes.count);
        for (size_t node = 0; node < names->nodes.count; node++) {
            write_name(names_at(&names->nodes, node), text);
        }
        text_append(text, "\n");
    }
    text_printf(text, "LEVEL THREAD SIZE %" PRIu32 "\n", header->thread_count);
    for (uint32_t index = 0; index < header->ranks.count; index++) {
        const struct rank *rank = header_rank(header, index);
        uint32_t task = index - header_application(header, rank->application)->first_rank;

        for (uint32_t thread = 0; thread < rank->thread_count; thread++) {
            const char *name = names_at(&names->threads, rank->first_thread + thread);
            struct thread_role role = header_role(header, index, thread);

            /* Only a name like Extrae's marks a stream. */
            if (role.kind == THREAD_STREAM) {
                text_printf(text, "GPU-D%" PRId32 ".S%" PRIu32 " ", role.device, thread);
            }
            if (name != NULL && name[0] != '\0') {
                write_name(name, text);
            } else {
                write_default_name(LEVEL_THREAD, (struct new_rank){rank->application + 1, task + 1},
                                   thread, text);
            }
        }
    }
}

/* The new numbers of the object at that place in a level. Returns whether the cut has it. */
static bool find_object(const struct kept_ranks *ranks, enum level level, uint32_t index,
                        struct new_rank *rank, uint32_t *thread)
{
    const struct trace_header *header = ranks->header;

    if (level == LEVEL_APPLICATION && index < header->applications.count) {
        rank->application = ranks->applications[index];
    } else if (level == LEVEL_TASK && index < header->ranks.count) {
        *rank = ranks->ranks[index];
    } else if (level == LEVEL_THREAD && index < header->thread_count) {
        *rank = ranks->ranks[header_rank_of(header, index)];
        *thread = index - header_rank(header, header_rank_of(header, index))->first_thread;
    }
    return rank->application != 0;
}

/* A name that only spells the object's numbers gets the new ones. */
static void narrow_level(const struct kept_ranks *ranks, enum level level,
                         const struct vector *names, struct vector *text)
{
    struct vector kept = VECTOR_OF(char);
    size_t count = 0;

    for (uint32_t index = 0; index < names->count; index++) {
        const char *name = *(const char **)vector_at(names, index);
        struct new_rank rank = {0};
        uint32_t thread = 0;

        if (!find_object(ranks, level, index, &rank, &thread)) {
            continue;
        }
        if (fnmatch(levels[level].pattern, name, 0) == 0 &&
            strspn(strchr(name, ' '), " .0123456789") == strlen(strchr(name, ' '))) {
            write_default_name(level, rank, thread, &kept);
        } else {
            text_printf(&kept, "%s\n", name);
        }
        count++;
    }
    if (count > 0) {
        text_printf(text, "LEVEL %s SIZE %zu\n%s\n", levels[level].word, count, text_string(&kept));
    }
    vector_free(&kept);
}

static enum level level_of(const char *heading)
{
    enum level level = 0;

    while (level < LEVEL_OTHER && strstr(heading, levels[level].word) == NULL) {
        level++;
    }
    return level;
}

void row_narrow(const struct kept_ranks *ranks, struct vector *text)
{
    struct vector result = VECTOR_OF(char);
    struct vector names = VECTOR_OF(const char *);
    enum level level = LEVEL_OTHER;
    char *rest = text_string(text);

    for (char *line = text_next_line(&rest);; line = text_next_line(&rest)) {
        const char *name = line != NULL ? text_trim(line) : NULL;
        bool is_heading =
            name != NULL && text_starts_with(name, "LEVEL") && strstr(name, "SIZE") != NULL;

        if (name == NULL || is_heading) {
            narrow_level(ranks, level, &names, &result);
            names.count = 0;
        }
        if (name == NULL) {
            break;
        }
        level = is_heading ? level_of(name) : level;
        if (level == LEVEL_OTHER) {
            text_printf(&result, "%s\n", name);
        } else if (!is_heading) {
            vector_append(&names, &name, 1);
        }
    }
    vector_free(&names);
    vector_free(text);
    *text = result;
}
