#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/cleanup.h"

void out_of_memory(void)
{
    fputs("shardprof: out of memory: give the job more, use more workers or lower --memory\n",
          stderr);
    cleanup_and_exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t item_size)
{
    void *items = calloc(count > 0 ? count : 1, item_size > 0 ? item_size : 1);

    if (items == NULL) {
        out_of_memory();
    }
    return items;
}

void *reallocate(void *items, size_t count, size_t item_size)
{
    void *resized = reallocarray(items, count > 0 ? count : 1, item_size > 0 ? item_size : 1);

    if (resized == NULL) {
        out_of_memory();
    }
    return resized;
}

char *duplicate_text(const char *text)
{
    return format_text("%s", text);
}

char *format_text_list(const char *format, va_list arguments)
{
    char *text = NULL;

    if (vasprintf(&text, format, arguments) < 0) {
        out_of_memory();
    }
    return text;
}

char *format_text(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    return text;
}
