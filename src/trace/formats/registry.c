#include "trace/formats/registry.h"

#include "trace/formats/otf2/otf2.h"
#include "trace/formats/paraver/paraver.h"
#include "trace/formats/pytorch/pytorch.h"

static const struct trace_format *const formats[] = {
    &paraver_format,
    &otf2_format,
    &pytorch_format,
};

static int find(const char *path, bool is_part)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i]->has_parts == is_part && formats[i]->recognise(path)) {
            return (int)i;
        }
    }
    return NO_TRACE_FORMAT;
}

int trace_format_recognise(const char *path)
{
    return find(path, false);
}

int trace_format_of_part(const char *path)
{
    return find(path, true);
}

const struct trace_format *trace_format_at(int number)
{
    return formats[number];
}
