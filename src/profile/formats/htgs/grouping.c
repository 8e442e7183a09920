#include "profile/formats/htgs/grouping.h"

#include "base/integers.h"
#include "base/map.h"
#include "base/string_set.h"

/* A thread's place among the records, ever more exactly: unused members are 0. */
struct thread_key {
    int64_t graph;
    int64_t title;
    int64_t thread_count;
    int64_t queue;
    int64_t turn; /* its id, or how many with that id came before */
};

struct tally {
    struct thread_key key;
    int64_t count;
};

struct sorter {
    struct string_set titles;
    struct map namesakes; /* of struct tally: keys without queue and turn */
    struct map ids;       /* keys whose turn is an id */
    struct map tasks;     /* keys whose turn counts repeats */
};

static struct thread_key key_of(struct sorter *sorter, const struct htgs_record *record)
{
    uint32_t title = string_set_intern(&sorter->titles, record->title, strlen(record->title));

    return (struct thread_key){record->thread.graph, title, record->thread_count, 0, 0};
}

/* How many came before with this key and id. */
static int64_t count_repeats(struct map *ids, struct thread_key key, int64_t id)
{
    key.turn = id;
    return ((struct tally *)map_enter(ids, &key, NULL))->count++;
}

static void find_namesakes(struct sorter *sorter, const struct vector *records)
{
    for (size_t i = 0; i < records->count; i++) {
        const struct htgs_record *record = vector_at(records, i);
        struct thread_key key = key_of(sorter, record);

        if (count_repeats(&sorter->ids, key, record->id) > 0) {
            map_enter(&sorter->namesakes, &key, NULL);
        }
    }
    map_free(&sorter->ids);
}

static void number_tasks(struct sorter *sorter, const struct vector *records)
{
    for (size_t i = 0; i < records->count; i++) {
        struct htgs_record *record = vector_at(records, i);
        struct thread_key key = key_of(sorter, record);

        if (map_find(&sorter->namesakes, &key) != NULL) {
            key.queue = record->thread.max_queue;
            key.turn = count_repeats(&sorter->ids, key, record->id);
        }

        struct tally *task = map_enter(&sorter->tasks, &key, NULL);
        task->count++;
        record->thread.task = (int32_t)map_index_of(&sorter->tasks, task);
    }
}

static void warn_of_doubts(const struct sorter *sorter, struct builder *builder)
{
    for (size_t i = 0; i < sorter->namesakes.entries.count; i++) {
        builder_warn(builder, "tasks_guessed",
                     "an HTGS dump has tasks of one name; their threads are told apart by queue "
                     "size and order",
                     0);
    }
    for (size_t i = 0; i < sorter->tasks.entries.count; i++) {
        const struct tally *task = vector_at(&sorter->tasks.entries, i);

        if (task->count < task->key.thread_count) {
            builder_warn(builder, "missing_threads",
                         "an HTGS dump lacks threads of a task; its means are over the others", 0);
        }
    }
}

static int compare_records(const void *left, const void *right)
{
    const struct htgs_record *a = left;
    const struct htgs_record *b = right;

    return a->thread.task != b->thread.task ? THREE_WAY(a->thread.task, b->thread.task)
                                            : THREE_WAY(a->id, b->id);
}

void htgs_group_records(struct vector *records, struct htgs_profile *profile,
                        struct builder *builder)
{
    struct sorter sorter = {
        .namesakes = MAP_OF(struct tally, struct thread_key),
        .ids = MAP_OF(struct tally, struct thread_key),
        .tasks = MAP_OF(struct tally, struct thread_key),
    };

    find_namesakes(&sorter, records);
    number_tasks(&sorter, records);
    warn_of_doubts(&sorter, builder);

    vector_sort(records, compare_records);
    for (size_t i = 0; i < records->count; i++) {
        vector_append(&profile->threads, &((struct htgs_record *)vector_at(records, i))->thread, 1);
    }

    string_set_free(&sorter.titles);
    map_free(&sorter.namesakes);
    map_free(&sorter.ids);
    map_free(&sorter.tasks);
}
