#include "profile/formats/folded/folded.h"

#include <ctype.h>
#include <math.h>

#include "base/integers.h"
#include "base/text.h"
#include "input/source.h"
#include "profile/formats/registry.h"
#include "profile/formats/unit_lines.h"
#include "syntax/decimal.h"

enum {
    LONG_HEAD_SIZE = 1 << 20,
    JUDGED_STACKS = 100,   /* for whether a file is differential */
    CONVINCING_STACKS = 2, /* after these, a bad line is damage and not another format */
};

struct frame {
    size_t end; /* in the stack's text */
    int32_t node;
};

/* The previous line's stack. Tools sort their lines, so most of the next one is the same. */
struct stack {
    struct vector text;
    struct vector frames;
};

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t';
}

static bool is_comment(const char *line)
{
    return line[0] == '#' && (isspace((unsigned char)line[1]) || line[1] == '\0');
}

/* Frames hold blanks, so the value is what follows the last. Sets the length of what precedes. */
static bool split_line(const char *line, size_t length, size_t *stack_length, double *value)
{
    size_t start = length;

    while (start > 0 && !is_blank(line[start - 1])) {
        start--;
    }
    *stack_length = start;
    while (*stack_length > 0 && is_blank(line[*stack_length - 1])) {
        (*stack_length)--;
    }
    return start > 0 && decimal_parse(line + start, length - start, value) && isfinite(*value);
}

enum evidence {
    EVIDENCE_NONE,
    EVIDENCE_FOR,
    EVIDENCE_AGAINST,
};

/* A head must begin with stacks, of which only those with two frames or more are evidence. */
static enum evidence weigh_head(const char *head, size_t size, size_t size_asked)
{
    const char *head_end = head + size;
    bool is_whole = size < size_asked - 3;
    int stacks = 0;

    if (strlen(head) < size) {
        return EVIDENCE_AGAINST;
    }
    for (const char *line = head; line < head_end && stacks < CONVINCING_STACKS;) {
        const char *end = strchrnul(line, '\n');
        size_t length = (size_t)(end - line);
        size_t stack_length = 0;
        double value = 0;

        while (length > 0 && (is_blank(line[length - 1]) || line[length - 1] == '\r')) {
            length--;
        }
        if (length > 0 && !is_comment(line) && (end < head_end || is_whole)) {
            if (!split_line(line, length, &stack_length, &value)) {
                return EVIDENCE_AGAINST;
            }
            stacks += memchr(line, ';', stack_length) != NULL;
        }
        line = end + 1;
    }
    return stacks > 0 ? EVIDENCE_FOR : EVIDENCE_NONE;
}

static bool has_content(const struct candidate *candidate)
{
    enum evidence evidence = weigh_head(candidate->head, candidate->head_size, HEAD_SIZE);

    /* One stack of Java or C++ can be longer than the head. */
    if (evidence == EVIDENCE_NONE && strchr(candidate->head, ';') != NULL) {
        struct vector head = VECTOR_OF(char);
        struct error ignored;

        if (source_peek(candidate->path, LONG_HEAD_SIZE, &head, &ignored)) {
            evidence = weigh_head(text_string(&head), head.count, LONG_HEAD_SIZE);
        }
        vector_free(&head);
    }
    return evidence == EVIDENCE_FOR;
}

/* Drops the frames that the new text does not begin with. */
static void keep_shared_frames(struct stack *stack, const char *text, size_t length)
{
    const struct frame *frames = stack->frames.items;
    size_t kept = 0;

    for (size_t start = 0; kept < stack->frames.count; kept++) {
        size_t end = frames[kept].end;
        if (end > length || (end < length && text[end] != ';') ||
            memcmp(text + start, vector_at(&stack->text, start), end - start) != 0) {
            break;
        }
        start = end;
    }
    stack->frames.count = kept;
}

static int32_t enter_stack(struct builder *builder, struct stack *stack, char *text, size_t length)
{
    struct frame frame = {0, NO_NODE};
    size_t start = 0;

    keep_shared_frames(stack, text, length);
    stack->text.count = 0;
    vector_append(&stack->text, text, length);
    if (stack->frames.count > 0) {
        frame = *(struct frame *)vector_last(&stack->frames);
        start = frame.end + 1;
    }

    text[length] = '\0';
    for (; start <= length; start = frame.end + 1) {
        frame.end = (size_t)(strchrnul(text + start, ';') - text);
        text[frame.end] = '\0';
        frame.node = builder_node(builder, frame.node,
                                  &(struct node){.name = text + start, .type = "function"});
        vector_append(&stack->frames, &frame, 1);
    }
    return frame.node;
}

static bool read_line(const struct unit_lines *lines, struct stack *stack, int32_t metric,
                      struct error *error)
{
    struct builder *builder = lines->reading->builder;
    size_t length = 0;
    double value = 0;

    if (lines->length == 0 || is_comment(lines->text)) {
        return true;
    }
    if (!split_line(lines->text, lines->length, &length, &value)) {
        return unit_lines_fail(lines, error, "a folded stack must end in a blank and a number");
    }
    unit_lines_warn_if_cut(lines);

    /* The collapsing scripts write a sample that has no frame as a blank and its count. */
    int32_t node = length > 0 ? enter_stack(builder, stack, lines->text, length)
                              : builder_node(builder, NO_NODE, &(struct node){.name = "[unknown]"});
    builder_add_value(builder, node, metric, value);
    return true;
}

bool folded_read_stacks(const struct reading *reading, int32_t metric, struct error *error)
{
    struct stack stack = {VECTOR_OF(char), VECTOR_OF(struct frame)};
    struct unit_lines lines;
    bool ok = unit_lines_open(&lines, reading, error);

    while (ok && (ok = unit_lines_next(&lines, error)) && lines.text != NULL) {
        ok = read_line(&lines, &stack, metric, error);
    }
    unit_lines_close(&lines);
    vector_free(&stack.text);
    vector_free(&stack.frames);
    return ok;
}

static bool plan(struct planning *planning, struct error *error)
{
    return plan_lines(planning, (struct unit){0}, error);
}

/* difffolded.pl writes two numbers. A frame may end in one too, but hardly that of every stack. */
static bool warn_if_differential(const struct reading *reading, struct error *error)
{
    struct unit_lines lines;
    bool ok = unit_lines_open(&lines, reading, error);
    bool has_pairs = true;
    int stacks = 0;

    while (ok && has_pairs && stacks < JUDGED_STACKS && (ok = unit_lines_next(&lines, error)) &&
           lines.text != NULL) {
        size_t length = 0;
        double value = 0;

        if (lines.length > 0 && !is_comment(lines.text)) {
            has_pairs = split_line(lines.text, lines.length, &length, &value) &&
                        split_line(lines.text, length, &length, &value);
            stacks++;
        }
    }
    if (ok && has_pairs && stacks >= CONVINCING_STACKS) {
        builder_warn(reading->builder, "differential_stacks",
                     "stacks end in two numbers, as in a differential file, and the first is taken "
                     "for part of the name; reduce the two original files and compare them",
                     0);
    }
    unit_lines_close(&lines);
    return ok;
}

static bool read_unit(struct reading *reading, struct error *error)
{
    int32_t samples = builder_metric(reading->builder,
                                     &(struct metric){.name = "samples", .scope = SCOPE_EXCLUSIVE});

    builder_derive(reading->builder, DERIVE_INCLUSIVE, samples);
    return (reading->unit->range.begin > 0 || warn_if_differential(reading, error)) &&
           folded_read_stacks(reading, samples, error);
}

const struct format folded_format = {
    .name = "folded",
    .has_content = has_content,
    .extensions = (const char *const[]){".folded", ".collapsed", NULL},
    .plan = plan,
    .read = read_unit,
};
