#include "cut/preamble.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/text.h"
#include "trace/formats/paraver/notes.h"

/* A communicator that has members left, as an intercommunicator's line needs it. */
struct kept_communicator {
    uint64_t id;
    int64_t first_task;
};

struct communicator_lines {
    const struct trace *trace;
    const struct kept_ranks *ranks;
    struct map kept;
    struct vector text;
    size_t count;
};

/* A format that knows nodes but no CPUs gets one for each thread. */
static void write_resources(const struct trace_header *header, struct vector *text)
{
    struct vector cpus = VECTOR_OF(uint64_t);

    vector_append(&cpus, header->node_cpus.items, header->node_cpus.count);
    if (header->cpu_count == 0) {
        vector_resize(&cpus, smaller(header->node_count, MOST_THREADS));
        for (uint32_t i = 0; i < header->ranks.count; i++) {
            const struct rank *rank = header_rank(header, i);
            if (rank->node > 0 && rank->node <= cpus.count) {
                *(uint64_t *)vector_at(&cpus, rank->node - 1) += rank->thread_count;
            }
        }
    }
    text_printf(text, "%" PRIu64, header->node_count);
    for (size_t i = 0; i < cpus.count; i++) {
        text_printf(text, "%c%" PRIu64 "%s", i == 0 ? '(' : ',', *(uint64_t *)vector_at(&cpus, i),
                    i + 1 == cpus.count ? ")" : "");
    }
    vector_free(&cpus);
}

static void write_application(const struct kept_ranks *ranks, const struct application *application,
                              struct vector *text)
{
    uint32_t end = application->first_rank + application->rank_count;
    uint32_t count = 0;

    for (uint32_t rank = application->first_rank; rank < end; rank++) {
        count += kept_ranks_has(ranks, rank);
    }
    text_printf(text, "%" PRIu32, count);
    for (uint32_t rank = application->first_rank; rank < end; rank++) {
        const struct rank *declared = header_rank(ranks->header, rank);
        if (kept_ranks_has(ranks, rank)) {
            text_printf(text, "%c%" PRIu32 ":%" PRIu32, ranks->ranks[rank].task == 1 ? '(' : ',',
                        declared->thread_count, declared->node);
        }
    }
    text_append(text, "),");
}

/* Members are unchecked, and a cut of all ranks leaves them as they are. Otherwise this is 0 for
 * one that is gone.
 */
static int64_t new_task(const struct kept_ranks *ranks, uint64_t application, uint64_t member)
{
    if (kept_ranks_are_all(ranks)) {
        return (int64_t)(member + 1);
    }
    if (application >= ranks->header->applications.count) {
        return 0;
    }

    const struct application *owner = header_application(ranks->header, (uint32_t)application);
    return member < owner->rank_count ? ranks->ranks[owner->first_rank + member].task : 0;
}

static void begin_communicator(struct communicator_lines *lines,
                               const struct communicator *communicator)
{
    int64_t application = kept_ranks_are_all(lines->ranks)
                              ? (int64_t)(communicator->application + 1)
                              : lines->ranks->applications[communicator->application];

    text_printf(&lines->text, "%c:%" PRId64 ":%" PRIu64, communicator->is_inter ? 'i' : 'c',
                application, communicator->id);
    lines->count++;
}

static void write_communicator(struct communicator_lines *lines,
                               const struct communicator *communicator, const uint64_t *members)
{
    bool keeps_all = kept_ranks_are_all(lines->ranks);
    struct vector tasks = VECTOR_OF(int64_t);

    for (size_t i = 0; i < communicator->member_count; i++) {
        int64_t task = new_task(lines->ranks, communicator->application, members[i]);
        if (keeps_all || task != 0) {
            vector_append(&tasks, &task, 1);
        }
    }
    if (tasks.count > 0) {
        struct kept_communicator *kept = map_enter(&lines->kept, &communicator->id, NULL);

        kept->first_task = *(int64_t *)tasks.items;
        begin_communicator(lines, communicator);
        text_printf(&lines->text, ":%zu", tasks.count);
        for (size_t i = 0; i < tasks.count; i++) {
            text_printf(&lines->text, ":%" PRId64, *(int64_t *)vector_at(&tasks, i));
        }
        text_append(&lines->text, "\n");
    }
    vector_free(&tasks);
}

/* A side whose leader is gone is led by its first member. */
static void write_intercommunicator(struct communicator_lines *lines,
                                    const struct communicator *communicator, const uint64_t *sides)
{
    const struct kept_ranks *ranks = lines->ranks;
    const struct kept_communicator *kept[] = {map_find(&lines->kept, &sides[0]),
                                              map_find(&lines->kept, &sides[1])};

    if (!kept_ranks_are_all(ranks) &&
        (kept[0] == NULL || kept[1] == NULL ||
         communicator->application >= ranks->header->applications.count ||
         ranks->applications[communicator->application] == 0)) {
        return;
    }
    begin_communicator(lines, communicator);
    for (size_t side = 0; side < COUNT_OF(kept); side++) {
        int64_t leader = new_task(ranks, communicator->application, communicator->leaders[side]);

        text_printf(&lines->text, ":%" PRIu64 ":%" PRId64, sides[side],
                    leader == 0 && kept[side] != NULL ? kept[side]->first_task : leader);
    }
    text_append(&lines->text, "\n");
}

static void write_communicators(struct communicator_lines *lines, bool is_inter)
{
    const struct communicators *all = &lines->trace->communicators;

    for (size_t i = 0; i < all->list.count; i++) {
        const struct communicator *communicator = vector_at(&all->list, i);

        if (communicator->is_inter == is_inter && communicator->member_count > 0) {
            (is_inter ? write_intercommunicator : write_communicator)(
                lines, communicator, vector_at(&all->members, communicator->first_member));
        }
    }
}

/* The date is left at zero, so that the same command always gives the same bytes. */
static void write_note(struct cut cut, const char *name, struct vector *text)
{
    text_append(text, "#00000000000000:CUTTER:ORIGINAL:\"");

    size_t start = text->count;
    text_append_without_controls(text, name);
    for (char *quote = text_string(text) + start; (quote = strchr(quote, '"')) != NULL;) {
        *quote = '\'';
    }
    text_printf(text, "\":%" PRIu64 ":%" PRIu64 ":%" PRIu64 "\n", cut.offset, cut.begin, cut.end);
}

static void write_notes(const struct trace *trace, struct interval window, const char *path,
                        struct vector *text)
{
    const char *slash = strrchr(path, '/');

    if (trace->header.has_only_operators) {
        text_append(text, NOTE_ONLY_OPERATORS "\n");
    }
    for (size_t i = 0; i < trace->cuts.count; i++) {
        write_note(*(const struct cut *)vector_at(&trace->cuts, i), "an earlier trace", text);
    }
    if (window.end - window.start < trace->duration) {
        write_note((struct cut){window.start, window.start, window.end},
                   slash != NULL && slash[1] != '\0' ? slash + 1 : path, text);
    }
}

void preamble_write(const struct trace *trace, const struct excerpt *excerpt, const char *path,
                    struct vector *text)
{
    const struct trace_header *header = &trace->header;
    const struct kept_ranks *ranks = &excerpt->ranks;
    struct communicator_lines lines = {trace, ranks, MAP_OF(struct kept_communicator, uint64_t),
                                       VECTOR_OF(char), 0};

    write_communicators(&lines, false);
    write_communicators(&lines, true);

    text_printf(text, "#Paraver (%s):%" PRIu64 "_ns:",
                header->date[0] != '\0' ? header->date : "01/01/1970 at 00:00",
                excerpt->window.end - excerpt->window.start);
    write_resources(header, text);
    text_printf(text, ":%" PRIu32 ":", ranks->application_count);
    for (uint32_t i = 0; i < header->applications.count; i++) {
        if (ranks->applications[i] != 0) {
            write_application(ranks, header_application(header, i), text);
        }
    }
    text_printf(text, "%zu\n", lines.count);
    vector_append(text, lines.text.items, lines.text.count);
    write_notes(trace, excerpt->window, path, text);

    map_free(&lines.kept);
    vector_free(&lines.text);
}
