#include "trace/formats/paraver/header_line.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/integers.h"
#include "base/text.h"
#include "base/units.h"

/* #Paraver (DATE):END[_UNIT]:NODES[(CPUS,...)]:APPLICATIONS:TASKS(THREADS:NODE,...)...[,COMMS] */
struct reader {
    const char *line;
    const char *next;
    struct error *error;
};

static bool fail_expecting(const struct reader *reader, const char *expected)
{
    return FAIL(reader->error, "the header is damaged at column %td: expected %s",
                reader->next - reader->line + 1, expected);
}

static bool accept(struct reader *reader, char character)
{
    bool found = *reader->next == character;

    reader->next += found;
    return found;
}

static bool expect(struct reader *reader, char character)
{
    char quoted[] = {'\'', character, '\'', '\0'};

    return accept(reader, character) || fail_expecting(reader, quoted);
}

static bool read_number(struct reader *reader, const char *meaning, uint64_t *number)
{
    return scan_unsigned(&reader->next, number) || fail_expecting(reader, meaning);
}

static bool check_limit(const struct reader *reader, uint64_t held, uint64_t more, const char *what)
{
    return more <= MOST_THREADS - held ||
           FAIL(reader->error, "the header declares more than %d %s, which is the limit",
                MOST_THREADS, what);
}

static bool read_date(struct reader *reader, struct trace_header *header)
{
    static const char mark[] = "#Paraver";

    if (text_starts_with(reader->line, "new format")) {
        return FAIL(reader->error, "Paraver's 'new format' encoding is not supported");
    }
    if (text_starts_with(reader->line, "\xff\xfe") || text_starts_with(reader->line, "\xfe\xff")) {
        return FAIL(reader->error, "the text is UTF-16; save it as UTF-8");
    }
    /* Paraver does not check the word, and some writers spell it otherwise. */
    reader->next += strcspn(reader->next, "(");
    if (strncasecmp(reader->line, mark, strlen(mark)) != 0 &&
        (reader->line[0] != '#' || strstr(reader->next, "):") == NULL)) {
        return FAIL(reader->error, "not a Paraver trace: it does not begin with '%s'", mark);
    }
    if (!expect(reader, '(')) {
        return false;
    }

    size_t length = strcspn(reader->next, ")");
    memcpy(header->date, reader->next, smaller(length, sizeof header->date - 1));
    reader->next += length;
    return expect(reader, ')') && expect(reader, ':');
}

/* Paraver reads it as a floating-point number. A long double holds every integer that is allowed.
 */
static bool read_end_number(struct reader *reader, long double *number)
{
    char *after = NULL;

    if (!isdigit((unsigned char)*reader->next)) {
        return fail_expecting(reader, "the trace's end time");
    }
    *number = strtold(reader->next, &after);
    reader->next = after;
    return true;
}

static bool read_end(struct reader *reader, struct trace_header *header)
{
    static const struct {
        const char *suffix;
        uint64_t nanoseconds;
    } units[] = {{"_us:", 1000}, {"_ns:", 1}, {"_ms:", 1000000}};
    static const char *const names[] = {"us", "ns", "ms"};
    long double end = 0;
    size_t unit = 0;

    if (!read_end_number(reader, &end)) {
        return false;
    }
    if (*reader->next == '_') {
        while (unit < COUNT_OF(units) && !text_starts_with(reader->next, units[unit].suffix)) {
            unit++;
        }
        header->has_unknown_unit = unit == COUNT_OF(units);
        unit = header->has_unknown_unit ? 0 : unit;
        reader->next += strcspn(reader->next, ":");
    }
    header->unit_name = names[unit];
    header->unit_ns = units[unit].nanoseconds;
    end = roundl(end * (long double)header->unit_ns);
    if (end > (long double)INT64_MAX) {
        return FAIL(reader->error, "the header's end time is too large: the limit is 2^63 ns");
    }
    header->end_ns = (uint64_t)end;
    return expect(reader, ':');
}

static bool read_resources(struct reader *reader, struct trace_header *header)
{
    if (!read_number(reader, "the number of nodes", &header->node_count)) {
        return false;
    }
    if (!accept(reader, '(')) {
        header->cpu_count = header->node_count;
        return expect(reader, ':');
    }
    while (!accept(reader, ')')) {
        uint64_t cpus = 0;
        if (!read_number(reader, "a node's number of CPUs", &cpus)) {
            return false;
        }
        header->cpu_count = saturating_add(header->cpu_count, cpus);
        vector_append(&header->node_cpus, &cpus, 1);
        accept(reader, ',');
    }
    return expect(reader, ':');
}

static bool read_task(struct reader *reader, struct trace_header *header)
{
    uint64_t threads = 0;
    uint64_t node = 0;

    if (!read_number(reader, "a task's number of threads", &threads) ||
        !check_limit(reader, header->thread_count, threads, "threads") || !expect(reader, ':') ||
        !read_number(reader, "a task's node", &node)) {
        return false;
    }

    header_add_rank(header, (uint32_t)threads, (uint32_t)smaller(node, UINT32_MAX));
    return true;
}

static bool read_application(struct reader *reader, struct trace_header *header)
{
    uint64_t tasks = 0;

    if (!read_number(reader, "an application's number of tasks", &tasks) ||
        !check_limit(reader, header->ranks.count, tasks, "tasks")) {
        return false;
    }
    accept(reader, ':'); /* as nsys2prv writes it */
    reader->next += strspn(reader->next, " ");
    if (!expect(reader, '(')) {
        return false;
    }
    for (uint64_t task = 0; task < tasks; task++) {
        if ((task > 0 && !expect(reader, ',')) || !read_task(reader, header)) {
            return false;
        }
    }
    header_end_application(header);
    return expect(reader, ')');
}

static bool read_applications(struct reader *reader, struct trace_header *header)
{
    uint64_t count = 0;
    uint64_t communicators = 0;

    if (!read_number(reader, "the number of applications", &count) ||
        !check_limit(reader, 0, count, "applications")) {
        return false;
    }
    for (uint64_t i = 0; i < count; i++) {
        bool is_separated = accept(reader, ',') || expect(reader, ':');
        if (!is_separated || !read_application(reader, header)) {
            return false;
        }
        /* Some writers count communicators after each application, and then separate with ':'. */
        const char *after = reader->next + 1;
        if (*reader->next == ',' && scan_unsigned(&after, &communicators) && *after != '(') {
            reader->next = after;
        }
    }
    while (isspace((unsigned char)*reader->next)) {
        reader->next++;
    }
    if (*reader->next != '\0' && reader->next[-1] == '\r') {
        return FAIL(reader->error, "its lines end in a bare CR; save it with LF or CRLF");
    }
    return *reader->next == '\0' || fail_expecting(reader, "the end of the line");
}

bool header_line_parse(struct trace_header *header, const char *line, struct error *error)
{
    struct reader reader = {line, line, error};

    *header = header_make();
    return read_date(&reader, header) && read_end(&reader, header) &&
           read_resources(&reader, header) && read_applications(&reader, header) &&
           (header->thread_count > 0 || FAIL(error, "the header declares no threads"));
}
