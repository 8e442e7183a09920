#include "trace/formats/registry.h"

#include "trace/formats/otf2/otf2.h"
#include "trace/formats/paraver/paraver.h"

static const struct trace_format *const formats[] = {
    &paraver_format,
    &otf2_format,
};

int trace_format_recognise(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i]->recognise(path)) {
            return (int)i;
        }
    }
    return NO_TRACE_FORMAT;
}

const struct trace_format *trace_format_at(int number)
{
    return formats[number];
}
