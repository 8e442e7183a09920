#include "profile/formats/dot/label.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"
#include "profile/formats/metric_names.h"
#include "syntax/decimal.h"

#define TIMES_SIGN "\xc3\x97"

static const struct metric METRICS[FIGURE_COUNT] = {
    [FIGURE_TOTAL_PERCENT] = {"time (inc)", "%", SCOPE_INCLUSIVE, COMBINE_SUM, false},
    [FIGURE_SELF_PERCENT] = {"time", "%", SCOPE_EXCLUSIVE, COMBINE_SUM, false},
    [FIGURE_CALLS] = {"calls", NULL, SCOPE_NONE, COMBINE_SUM, true},
    [FIGURE_TOTAL] = {"absolute time (inc)", NULL, SCOPE_INCLUSIVE, COMBINE_SUM, true},
    [FIGURE_SELF] = {"absolute time", NULL, SCOPE_EXCLUSIVE, COMBINE_SUM, true},
};

/* A line, cut at its first number. */
struct numbered_line {
    struct time_format around;
    double value;
    bool is_bracketed;
    bool is_digits;   /* the number has no point and no sign */
    bool is_adjacent; /* text touches the number */
};

static bool copy_trimmed(char *copy, size_t size, const char *begin, const char *end)
{
    begin += strspn(begin, " ");
    while (end > begin && end[-1] == ' ') {
        end--;
    }
    return (size_t)snprintf(copy, size, "%.*s", end > begin ? (int)(end - begin) : 0, begin) < size;
}

static bool cut_line(const char *text, struct numbered_line *line)
{
    struct time_format *around = &line->around;
    struct decimal number;

    line->is_bracketed = text[0] == '(' && text_ends_with(text, ")");

    const char *begin = text + line->is_bracketed;
    const char *end = text + strlen(text) - line->is_bracketed;
    const char *first = begin + strcspn(begin, "0123456789");
    first -= first > begin && (first[-1] == '-' || first[-1] == '+');

    const char *digits = first + (*first == '+');
    const char *last = decimal_scan(digits, end, &number);
    if (last == NULL) {
        return false;
    }
    line->value = decimal_to_double(&number, digits);
    line->is_digits = strcspn(first, ".+-") >= (size_t)(last - first);
    line->is_adjacent = (first > begin && first[-1] != ' ') || (last < end && *last != ' ');
    return copy_trimmed(around->before, sizeof around->before, begin, first) &&
           copy_trimmed(around->after, sizeof around->after, last, end);
}

static bool is_between(const struct numbered_line *line, const char *before, const char *after)
{
    return strcmp(line->around.before, before) == 0 && strcmp(line->around.after, after) == 0;
}

/* FIGURE_COUNT if it is no percentage and no count of calls. */
static enum figure relative_figure(const struct numbered_line *line)
{
    if (is_between(line, "", "%")) {
        return line->is_bracketed ? FIGURE_SELF_PERCENT : FIGURE_TOTAL_PERCENT;
    }
    return is_between(line, "", TIMES_SIGN) && !line->is_bracketed ? FIGURE_CALLS : FIGURE_COUNT;
}

static enum figure figure_of(const struct numbered_line *line, const struct time_format *format)
{
    if (relative_figure(line) != FIGURE_COUNT || !is_between(line, format->before, format->after)) {
        return relative_figure(line);
    }

    /* perf names a function without a symbol by its address, which may be all digits. */
    if (!format->is_known && line->is_digits && !line->is_bracketed) {
        return FIGURE_COUNT;
    }
    return line->is_bracketed ? FIGURE_SELF : FIGURE_TOTAL;
}

/* Names hold numbers too, as in "fft3d", "3dsolve" and "module:12:main". */
static bool may_be_time(const struct numbered_line *line)
{
    static const char *const UNITS[] = {"s", "ms", "us", "ns", NULL};
    bool has_unit = text_is_one_of(standard_unit(line->around.after), UNITS);

    return line->is_bracketed || (!line->is_digits && !line->is_adjacent) ||
           (line->around.before[0] == '\0' &&
            (!line->is_adjacent || !line->is_digits || has_unit)) ||
           (text_ends_with(line->around.before, "=") && !line->is_digits);
}

struct time_format dot_label_time_format(const char *text)
{
    char *copy = duplicate_text(text);
    struct time_format format = {0};
    struct numbered_line line;

    for (char *end = strrchr(copy, '\n'); end != NULL;
         end = memrchr(copy, '\n', (size_t)(end - copy))) {
        bool is_empty = end[1] == '\0';

        if (!is_empty && !cut_line(end + 1, &line)) {
            break;
        }
        if (!is_empty && relative_figure(&line) == FIGURE_COUNT) {
            if (may_be_time(&line)) {
                format = line.around;
                format.is_known = true;
            }
            break;
        }
        *end = '\0';
    }
    free(copy);
    return format;
}

static bool take_value(struct dot_label *label, const char *text, const struct time_format *format)
{
    struct numbered_line line;
    enum figure figure = cut_line(text, &line) ? figure_of(&line, format) : FIGURE_COUNT;

    /* Above a label's one total time, a number is the function's address. */
    if (figure == FIGURE_COUNT || (figure == FIGURE_TOTAL && label->has_value[figure])) {
        return false;
    }

    /* --show-samples puts a second count before that of the calls. */
    label->values[figure] = label->has_value[figure] ? label->values[figure] : line.value;
    label->has_value[figure] = true;
    label->has_time |= METRICS[figure].scope != SCOPE_NONE;
    return true;
}

/* Before the values come a process and a module, both optional, and then the function. --wrap may
 * have broken that over lines, of which the first then holds a character that no module has.
 */
struct dot_label dot_label_parse(char *text, const struct time_format *format)
{
    struct dot_label label = {0};
    char *end = strrchr(text, '\n');

    while (end != NULL && (end[1] == '\0' || take_value(&label, end + 1, format))) {
        *end = '\0';
        end = memrchr(text, '\n', (size_t)(end - text));
    }

    while ((end = strchr(text, '\n')) != NULL && text[strcspn(text, " (<,:\n")] == '\n') {
        *end = '\0';
        label.process = label.module;
        label.module = text;
        text = end + 1;
    }

    for (; end != NULL; end = strchr(end, '\n')) {
        *end = ' ';
    }
    label.function = *text != '\0' ? text : NULL;
    return label;
}

struct metric dot_figure_metric(enum figure figure, const struct time_format *format)
{
    struct metric metric = METRICS[figure];

    if (figure == FIGURE_TOTAL || figure == FIGURE_SELF) {
        metric.unit = standard_unit(format->after);
    }
    return metric;
}
