#include "trace/formats/pytorch/rows.h"

#include <inttypes.h>

#include "base/packing.h"
#include "base/text.h"

struct used_row {
    struct row_key key;
    uint32_t number;
    bool has_steps;
};

struct title {
    struct row_key key;
    const char *text;
};

struct rows rows_make(void)
{
    return (struct rows){
        .used = MAP_OF(struct used_row, struct row_key),
        .titles = MAP_OF(struct title, struct row_key),
    };
}

void rows_free(struct rows *rows)
{
    map_free(&rows->used);
    map_free(&rows->titles);
    arena_free(&rows->texts);
}

bool rows_enter(struct rows *rows, const struct row_key *key, bool has_step, uint16_t *number)
{
    struct used_row *row = MAP_FIND(&rows->used, key);

    if (row == NULL) {
        if (rows->used.entries.count == MOST_ROWS) {
            return false;
        }
        row = map_enter(&rows->used, key, NULL);
        row->number = (uint32_t)rows->used.entries.count - 1;
    }
    row->has_steps |= has_step;
    *number = (uint16_t)row->number;
    return true;
}

void rows_note_title(struct rows *rows, struct chrome_event *event)
{
    struct row_key key = {THREAD_CPU, event->process, event->thread};

    if (event->title.count > 0 && rows->titles.entries.count < MOST_ROWS) {
        struct title *title = map_enter(&rows->titles, &key, NULL);

        if (title->text == NULL) {
            title->text = arena_duplicate(&rows->texts, text_trim(text_string(&event->title)));
        }
    }
}

/* The thread that makes the steps, and then the one that the process began with. */
static int precedence_of(const struct used_row *row)
{
    if (row->key.kind == THREAD_STREAM) {
        return 3;
    }
    if (row->has_steps) {
        return 0;
    }
    return row->key.thread == row->key.process ? 1 : 2;
}

static int compare_rows(const void *left, const void *right)
{
    const struct used_row *a = left;
    const struct used_row *b = right;

    if (precedence_of(a) != precedence_of(b)) {
        return THREE_WAY(precedence_of(a), precedence_of(b));
    }
    return a->key.process != b->key.process ? THREE_WAY(a->key.process, b->key.process)
                                            : THREE_WAY(a->key.thread, b->key.thread);
}

static void name_row(const struct rows *rows, const struct row_key *key,
                     const struct chrome_event *event, struct vector *name)
{
    const struct title *title = map_find(&rows->titles, key);

    if (key->kind == THREAD_STREAM) {
        text_printf(name, "GPU %" PRId64 " stream %" PRId64, key->process, key->thread);
    } else if (title != NULL) {
        text_append(name, title->text);
    } else {
        text_append(name, "thread ");
        chrome_event_spell_id(event, key->thread, name);
    }
}

void rows_list(struct rows *rows, const struct chrome_event *event, struct rank_files *files)
{
    struct file_row *listed = vector_extend(&files->rows, rows->used.entries.count);
    struct vector name = VECTOR_OF(char);

    map_sort(&rows->used, compare_rows);
    for (uint32_t thread = 0; thread < rows->used.entries.count; thread++) {
        const struct used_row *row = vector_at(&rows->used.entries, thread);
        int32_t device = row->key.kind == THREAD_STREAM ? (int32_t)row->key.process : NO_DEVICE;

        listed[row->number] = (struct file_row){{(enum thread_kind)row->key.kind, device}, thread};
        name.count = 0;
        name_row(rows, &row->key, event, &name);
        pack_text(&files->texts, text_string(&name));
    }
    vector_free(&name);
}
