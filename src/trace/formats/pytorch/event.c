#include "trace/formats/pytorch/event.h"

#include <inttypes.h>

#include "base/integers.h"
#include "base/text.h"

#define FIRST_TEXT_ID (NO_NUMBER + 1)
#define LAST_TEXT_ID (FIRST_TEXT_ID + UINT32_MAX)

enum {
    MICROSECOND_DECIMALS = 3 /* whatever "displayTimeUnit" says */
};

static const struct category CATEGORIES[] = {
    {"cpu_op", SPAN_OPERATOR, .is_telltale = true},
    {"ac2g", .is_skipped = true},
    {"cuda_runtime", SPAN_RUNTIME_CALL, .is_telltale = true},
    {"kernel", SPAN_KERNEL, .is_telltale = false},
    {"python_function", SPAN_ANNOTATION, .is_telltale = true},
    {"user_annotation", SPAN_ANNOTATION, .is_telltale = true},
    {"cuda_driver", SPAN_RUNTIME_CALL, .is_telltale = true},
    {"gpu_memcpy", SPAN_COPY, .is_telltale = true},
    {"gpu_memset", SPAN_COPY, .is_telltale = true},
    {"gpu_user_annotation", .is_skipped = true},
    {"cuda_sync", .is_skipped = true},
    {"cuda_profiler_range", .is_skipped = true},
    {"overhead", .is_skipped = true},
    {"Trace", .is_skipped = true},

    /* Before 2022. */
    {"Operator", SPAN_OPERATOR, .is_telltale = false},
    {"Runtime", SPAN_RUNTIME_CALL, .is_telltale = false},
    {"Kernel", SPAN_KERNEL, .is_telltale = false},
    {"Memcpy", SPAN_COPY, .is_telltale = false},
    {"Memset", SPAN_COPY, .is_telltale = false},
};

/* Such as "xpu_runtime": each further kind of device brings its own. */
static const struct category OTHER_RUNTIME = {"", SPAN_RUNTIME_CALL, .is_telltale = false};

struct chrome_event chrome_event_make(void)
{
    return (struct chrome_event){
        .name = VECTOR_OF(char),
        .title = VECTOR_OF(char),
    };
}

void chrome_event_free(struct chrome_event *event)
{
    vector_free(&event->name);
    string_set_free(&event->id_texts);
    vector_free(&event->title);
}

int64_t number_of(const struct json_item *item, int decimals)
{
    int64_t value = 0;

    return item->kind == JSON_NUMBER && decimal_to_integer(&item->number, decimals, &value)
               ? value
               : NO_NUMBER;
}

static const struct category *category_of(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(CATEGORIES); i++) {
        if (name[0] == CATEGORIES[i].name[0] && strcmp(name, CATEGORIES[i].name) == 0) {
            return &CATEGORIES[i];
        }
    }
    return text_ends_with(name, "_runtime") || text_ends_with(name, "_driver") ? &OTHER_RUNTIME
                                                                               : NULL;
}

/* Old releases quote the numbers of some events, and not of others on the same thread. */
static int64_t id_of(struct chrome_event *event, struct json_item *item)
{
    if (item->kind == JSON_STRING) {
        const char *end = item->text + item->length;

        if (decimal_scan(item->text, end, &item->number) != end) {
            return FIRST_TEXT_ID + string_set_intern(&event->id_texts, item->text, item->length);
        }
        item->kind = JSON_NUMBER;
    }

    int64_t id = number_of(item, 0);
    return id > LAST_TEXT_ID ? id : NO_NUMBER;
}

void chrome_event_spell_id(const struct chrome_event *event, int64_t id, struct vector *text)
{
    if (id > LAST_TEXT_ID) {
        text_printf(text, "%" PRId64, id);
    } else {
        text_append(text, string_set_text(&event->id_texts, (uint32_t)(id - FIRST_TEXT_ID)));
    }
}

static void copy_text(const struct json_item *item, struct vector *text)
{
    text->count = 0;
    vector_append(text, item->text, item->length);
}

static inline void take_argument(struct chrome_event *event, const struct json_item *item)
{
    if (IS_MEMBER(item, "device")) {
        event->device = number_of(item, 0);
    } else if (IS_MEMBER(item, "stream")) {
        event->stream = number_of(item, 0);
    } else if (IS_MEMBER(item, "bytes")) {
        event->bytes = number_of(item, 0);
    } else if (IS_MEMBER(item, "name") && item->kind == JSON_STRING) {
        copy_text(item, &event->title);
    }
}

static inline void take_member(struct chrome_event *event, struct json_item *item)
{
    if (IS_MEMBER(item, "ts")) {
        event->start = number_of(item, MICROSECOND_DECIMALS);
    } else if (IS_MEMBER(item, "dur")) {
        event->length = number_of(item, MICROSECOND_DECIMALS);
    } else if (IS_MEMBER(item, "pid")) {
        event->process = id_of(event, item);
    } else if (IS_MEMBER(item, "tid")) {
        event->thread = id_of(event, item);
    } else if (item->kind != JSON_STRING) {
        return;
    } else if (IS_MEMBER(item, "ph")) {
        event->phase = item->text[0];
    } else if (IS_MEMBER(item, "cat")) {
        event->category = category_of(item->text);
    } else if (IS_MEMBER(item, "name")) {
        event->has_name = true;
        copy_text(item, &event->name);
    }
}

static void clear(struct chrome_event *event)
{
    event->phase = '\0';
    event->category = NULL;
    event->has_name = false;
    event->start = NO_NUMBER;
    event->length = NO_NUMBER;
    event->process = NO_NUMBER;
    event->thread = NO_NUMBER;
    event->device = NO_NUMBER;
    event->stream = NO_NUMBER;
    event->bytes = NO_NUMBER;
    event->title.count = 0;
}

bool chrome_event_read(struct chrome_event *event, struct json_stream *stream, struct error *error)
{
    size_t own_depth = stream->depth;
    bool is_in_arguments = false;

    clear(event);
    while (stream->depth >= own_depth) {
        size_t depth = stream->depth;
        struct json_item item;

        if (!json_stream_next(stream, &item, error)) {
            return false;
        }
        if (item.name != NULL && depth == own_depth) {
            is_in_arguments = IS_MEMBER(&item, "args");
            take_member(event, &item);
        } else if (item.name != NULL && depth == own_depth + 1 && is_in_arguments) {
            take_argument(event, &item);
        }
    }
    return true;
}
