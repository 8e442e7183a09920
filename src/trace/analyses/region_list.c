#include "trace/analyses/region_list.h"

enum {
    PAGE_REGIONS = 1024
};

struct builder {
    struct region_list *list;
    const struct meanings *meanings;
    const struct windows *windows;
    uint64_t depth;
    uint64_t start;
    struct region_function function;
};

struct region_list region_list_make(struct spool *spool)
{
    return (struct region_list){
        .spool = spool,
        .functions = MAP_OF(struct region_function, uint64_t),
        .buffer = VECTOR_OF(struct region),
    };
}

void region_list_free(struct region_list *list)
{
    map_free(&list->functions);
    vector_free(&list->buffer);
}

static void add_region(struct builder *builder, struct interval span, uint64_t uncut_end,
                       bool is_complete)
{
    struct region_list *list = builder->list;
    struct region_function *function = MAP_ENTER(&list->functions, &builder->function.value);

    if (function->line == 0) {
        *function = builder->function;
    }
    *(struct region *)spool_extend(list->spool, sizeof(struct region)) = (struct region){
        .start = span.start,
        .end = span.end,
        .uncut_end = uncut_end,
        .function = (uint32_t)(function - (struct region_function *)list->functions.entries.items),
        .is_complete = is_complete,
    };
    list->count++;
    list->total_length += span.end - span.start;
}

static void close_region(struct builder *builder, uint64_t end, bool is_complete)
{
    const struct windows *windows = builder->windows;
    const struct interval *intervals = windows->intervals.items;
    uint64_t start = builder->start;

    if (windows_first_holds(windows, start, end)) {
        add_region(builder, (struct interval){start, end}, end, is_complete);
        return;
    }
    if (start == end) {
        if (windows_hold(windows, start)) {
            add_region(builder, (struct interval){start, end}, end, is_complete);
        }
        return;
    }
    for (size_t i = windows_find(windows, start + 1);
         i < windows->intervals.count && intervals[i].start < end; i++) {
        struct interval span = {larger(start, intervals[i].start), smaller(end, intervals[i].end)};
        add_region(builder, span, end, is_complete && span.start == start && span.end == end);
    }
}

static void take_parallel_event(struct builder *builder, const struct event *event)
{
    struct region_list *list = builder->list;

    if (event->value != 0) {
        if (builder->depth++ == 0) {
            builder->start = event->time;
            builder->function = (struct region_function){0};
        }
    } else if (builder->depth == 0 && event->time == list->leading_time) {
        list->leading_closes++;
    } else if (builder->depth == 0) {
        list->unopened_time = list->unopened++ == 0 ? event->time : list->unopened_time;
    } else if (--builder->depth == 0) {
        close_region(builder, event->time, true);
    }
}

static void take_event(struct builder *builder, const struct event *event)
{
    struct region_function *function = &builder->function;

    if (event->kind == KIND_PARALLEL || event->kind == KIND_NEW_PARALLEL) {
        take_parallel_event(builder, event);
    } else if (event->kind == KIND_OUTLINED || event->kind == KIND_NEW_OUTLINED) {
        if (function->value == 0) {
            function->value = event->value;
            function->type = builder->meanings->types[event->kind];
        }
    } else if (function->line == 0) {
        function->line = event->value;
        function->line_type = builder->meanings->types[event->kind];
    }
}

static void clear(struct region_list *list)
{
    region_list_free(list);
    *list = region_list_make(list->spool);
    list->leading_time = UINT64_MAX;
    spool_clear(list->spool);
}

void region_list_build(struct region_list *list, struct cursor *events,
                       const struct meanings *meanings, const struct windows *windows)
{
    struct builder builder = {.list = list, .meanings = meanings, .windows = windows};

    clear(list);
    for (struct record_span span = cursor_next(events); span.count > 0;
         span = cursor_next(events)) {
        list->leading_time =
            smaller(list->leading_time, ((const struct event *)span.records)->time);
        for (size_t i = 0; i < span.count; i++) {
            take_event(&builder, (const struct event *)span.records + i);
        }
    }
    if (builder.depth > 0) {
        list->ends_open = true;
        list->open_time = builder.start;
        close_region(&builder, windows->duration, false);
    }
}

void region_list_build_from_values(struct region_list *list, struct cursor *events,
                                   const struct windows *windows)
{
    struct builder builder = {.list = list, .windows = windows, .start = UINT64_MAX};

    clear(list);
    for (struct record_span span = cursor_next(events); span.count > 0;
         span = cursor_next(events)) {
        for (size_t i = 0; i < span.count; i++) {
            const struct event *event = (const struct event *)span.records + i;

            if (builder.start < event->time) {
                close_region(&builder, event->time, true);
            }
            builder.start = event->time;
            builder.function.value = event->value;
        }
    }
    if (builder.start < windows->duration) {
        close_region(&builder, windows->duration, false);
    }
}

void region_list_turn_page(struct region_list *list, uint64_t index)
{
    size_t size = sizeof(struct region);

    if (list->buffer.count > 0) {
        spool_overwrite(list->spool, list->page_first * size, list->page_count * size, list->page);
        list->buffer.count = 0;
    }
    list->page_first = index - index % PAGE_REGIONS;
    list->page_count = smaller(list->count - list->page_first, PAGE_REGIONS);
    list->page = spool_resident(list->spool, list->page_first * size, list->page_count * size);
    if (list->page == NULL) {
        list->page = vector_extend(&list->buffer, list->page_count);
        spool_read(list->spool, list->page_first * size, list->page_count * size, list->page);
    }
}
