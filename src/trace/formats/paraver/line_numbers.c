#include "trace/formats/paraver/line_numbers.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/text.h"

uint64_t earliest_line(struct team *team, const struct vector *stretches,
                       const struct line_place *place)
{
    uint64_t sequence =
        team_combine_one(team, TEAM_MIN, place != NULL ? place->sequence : UINT64_MAX);
    uint64_t lines = place != NULL && place->sequence == sequence ? place->line : 0;

    for (size_t i = 0; i < stretches->count; i++) {
        const struct line_place *last = vector_at(stretches, i);
        lines += last->sequence < sequence ? last->line : 0;
    }
    return team_combine_one(team, TEAM_SUM, lines);
}

void warn_of_lines(const struct trace_source *source, const struct vector *stretches,
                   const struct parser *parser)
{
    static const struct {
        const char *kind;
        const char *message;
    } texts[WARNING_COUNT] = {
        [WARNING_BAD_LINE] = {"bad_line", "a damaged line was skipped"},
        [WARNING_BACKWARD_STATE] = {"backward_state",
                                    "a state that ends before it begins was dropped"},
        [WARNING_OPEN_STATE] = {"unfinished_state",
                                "a state with the end -1 lasts until the trace ends"},
        [WARNING_STREAM_LINK] =
            {"stream_link", "an arrow between a thread and its GPU is not counted as a message"},
        [WARNING_OBSOLETE_RECORD] = {"obsolete_record", "a record of kind 4 was passed over"},
        [WARNING_NO_LINE_END] = {"no_line_end", "the last line has no line end, so its last number "
                                                "may be cut"},
        [WARNING_SECOND_HEADER] = {"second_header",
                                   "a second header was passed over, and the records "
                                   "after it were read as part of the same run"},
    };

    for (size_t i = 0; i < WARNING_COUNT; i++) {
        const struct warned_lines *lines = &parser->warned[i];
        uint64_t line =
            earliest_line(source->team, stretches, lines->count > 0 ? &lines->first : NULL);
        char *place = format_text("%s:%" PRIu64, source->path, line);

        warnings_add(source->warnings,
                     (struct warning){texts[i].kind, texts[i].message, place, line, lines->count});
        free(place);
    }
}
