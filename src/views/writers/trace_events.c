#include "views/writers/trace_events.h"

struct json trace_events_begin(FILE *stream)
{
    struct json json = {.stream = stream, .line_depth = 1};

    json_begin_array(&json);
    return json;
}

void trace_events_end(struct json *json)
{
    json_end_array(json);
    json_finish(json);
}

void trace_event_begin(struct json *json, const char *name, const char *category, const char *phase,
                       uint64_t process, int thread)
{
    json_begin_object(json);
    json_string(json_key(json, "name"), name);
    json_string(json_key(json, "cat"), category);
    json_string(json_key(json, "ph"), phase);
    json_unsigned(json_key(json, "pid"), process);
    json_integer(json_key(json, "tid"), thread);
}
