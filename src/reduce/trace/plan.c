#include <inttypes.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/text.h"
#include "input/lines.h"
#include "input/ranges.h"
#include "reduce/trace/job.h"

#define LARGEST_SIDE_FILE (256 * MIB)

enum {
    HEADER_READ_SIZE = 1 << 16
};

/* What worker 0 tells the others. */
struct plan {
    struct vector header_line;
    struct vector pcf_text;
    struct vector ranges;
    bool is_stream;
};

static bool read_first_line(const char *path, uint64_t size, struct vector *line,
                            struct error *error)
{
    struct lines *lines = lines_open(path, (struct byte_range){0, size}, error);
    struct line_block block;
    bool ok = lines != NULL && lines_next(lines, HEADER_READ_SIZE, &block, error) &&
              (block.size > 0 || FAIL(error, "%s: the file is empty", path));

    if (ok) {
        vector_append(line, block.text,
                      (size_t)((char *)memchr(block.text, '\n', block.size) - block.text));
    }
    lines_close(lines);
    return ok;
}

/* NAME.pcf for NAME.prv or NAME.prv.gz. The caller frees it. */
static char *side_path(const char *trace_path, const char *extension)
{
    size_t length = strlen(trace_path) - (text_ends_with(trace_path, ".gz") ? strlen(".gz") : 0);
    size_t suffix = strlen(".prv");

    if (length >= suffix && strncmp(trace_path + length - suffix, ".prv", suffix) == 0) {
        length -= suffix;
    }
    return format_text("%.*s.%s", (int)length, trace_path, extension);
}

/* Beside the name given, or else beside the file that it links to. NULL if there is none. */
static char *find_side_file(const char *trace_path, const char *extension, struct stat *status)
{
    char *target = realpath(trace_path, NULL);
    const char *traces[] = {trace_path, target != NULL ? target : trace_path};
    char *found = NULL;

    for (size_t i = 0; found == NULL && i < COUNT_OF(traces); i++) {
        found = side_path(traces[i], extension);
        if (stat(found, status) != 0) {
            free(found);
            found = NULL;
        }
    }
    free(target);
    return found;
}

/* Either fault would hide names without a word. */
static bool check_side_text(const char *path, const struct vector *text, struct error *error)
{
    const char *bytes = text->items;

    if (strlen(bytes) != text->count) {
        return FAIL(error, "%s: holds NUL bytes, so it is damaged or not UTF-8 text", path);
    }
    return strchr(bytes, '\n') != NULL || strchr(bytes, '\r') == NULL ||
           FAIL(error, "%s: its lines end in a bare CR; save it with LF or CRLF", path);
}

static bool load_side_file(struct trace_job *trace, const char *extension, struct vector *text,
                           struct error *error)
{
    struct stat status;
    char *path = find_side_file(trace->path, extension, &status);
    bool ok =
        path == NULL ||
        (job_add_input(trace->job, path, extension, (uint64_t)status.st_size, error) &&
         source_load(path, LARGEST_SIDE_FILE, text, error) && check_side_text(path, text, error));

    free(path);
    return ok;
}

static bool make_plan(struct trace_job *trace, struct plan *plan, struct error *error)
{
    size_t workers = (size_t)team_size(trace->job->team);

    vector_resize(&plan->ranges, workers);
    if (!ranges_cut(trace->path, workers, plan->ranges.items, &plan->is_stream, error)) {
        return false;
    }

    uint64_t size = ((const struct byte_range *)vector_last(&plan->ranges))->end;
    return job_add_input(trace->job, trace->path, "paraver", size, error) &&
           read_first_line(trace->path, size, &plan->header_line, error) &&
           load_side_file(trace, "pcf", &plan->pcf_text, error) &&
           load_side_file(trace, "row", &trace->row_text, error);
}

static bool read_header(struct trace_job *trace, struct vector *line, struct error *error)
{
    const struct trace_header *header = &trace->header;

    if (!header_parse(&trace->header, text_string(line), error)) {
        return FAIL(error, "%s:1: %s", trace->path, error->text);
    }
    if ((uint64_t)trace->options->application >= header->applications.count) {
        return FAIL_USAGE(error, "%s: has no application %" PRId64 ": it has %zu, counted from 0",
                          trace->path, trace->options->application, header->applications.count);
    }
    return true;
}

static void warn_of_guesses(struct trace_job *trace)
{
    const struct labels *labels = &trace->labels;

    if (trace->header.has_unknown_unit) {
        trace_warn(trace, "unknown_time_unit",
                   "the header's time unit is unknown, and is taken as microseconds");
    }
    if (labels->unread_lines > 0) {
        char *path = side_path(trace->path, "pcf");
        char *place = format_text("%s:%" PRIu64, path, labels->first_unread_line);
        warnings_add(&trace->job->warnings,
                     (struct warning){"bad_label", "a line that is not a label was passed over",
                                      place, 0, labels->unread_lines});
        free(place);
        free(path);
    }
}

static bool adopt_plan(struct trace_job *trace, struct plan *plan, struct error *error)
{
    struct team *team = trace->job->team;

    team_broadcast(team, &plan->header_line);
    if (!read_header(trace, &plan->header_line, error)) {
        return false;
    }
    team_broadcast(team, &plan->pcf_text);
    team_broadcast(team, &plan->ranges);
    trace->is_stream = team_combine_one(team, TEAM_MAX, plan->is_stream) != 0;

    trace->labels = labels_parse(text_string(&plan->pcf_text));
    trace->owners = owners_make(&trace->header, team_size(team));
    trace->range = *(struct byte_range *)vector_at(&plan->ranges, (size_t)team_worker(team));
    trace->file_size = ((const struct byte_range *)vector_last(&plan->ranges))->end;
    provenance_add_range(&trace->job->provenance, 0, trace->range);
    if (team_leads(team)) {
        warn_of_guesses(trace);
    }
    return true;
}

bool trace_plan(struct trace_job *trace, struct error *error)
{
    struct team *team = trace->job->team;
    struct plan plan = {VECTOR_OF(char), VECTOR_OF(char), VECTOR_OF(struct byte_range), false};
    bool ok = team_agree(team, !team_leads(team) || make_plan(trace, &plan, error), error) &&
              adopt_plan(trace, &plan, error);

    vector_free(&plan.header_line);
    vector_free(&plan.pcf_text);
    vector_free(&plan.ranges);
    return ok;
}
