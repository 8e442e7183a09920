#include "views/profile/formula.h"

#include <ctype.h>
#include <math.h>

#include "base/memory.h"
#include "base/text.h"

enum {
    MOST_STEPS = 256,

    /* The kinds of step, beside + - * and /. */
    NUMBER = '0',
    METRIC = 'm',
    NEGATE = '~',
};

struct step {
    char kind;
    int32_t metric;
    double number;
};

/* Dijkstra's shunting yard. */
struct parser {
    const struct profile *profile;
    const struct vector *earlier; /* struct formula */
    const char *rest;
    struct vector steps;
    struct vector waiting; /* char: operators and open brackets */
    struct vector name;    /* char: the latest */
};

static char peek(struct parser *parser)
{
    parser->rest += strspn(parser->rest, " \t");
    return *parser->rest;
}

static bool fail_expecting(const struct parser *parser, const char *what, struct error *error)
{
    return *parser->rest == '\0' ? FAIL(error, "expected %s at its end", what)
                                 : FAIL(error, "expected %s at '%.20s'", what, parser->rest);
}

static bool read_name(struct parser *parser, const char *what, struct error *error)
{
    bool is_quoted = peek(parser) == '"';
    const char *start = parser->rest + is_quoted;
    size_t length = is_quoted ? strcspn(start, "\"") : strcspn(start, " \t+-*/()=\"");

    if (length == 0 || (is_quoted && start[length] != '"')) {
        return fail_expecting(parser, what, error);
    }
    parser->name.count = 0;
    vector_append(&parser->name, start, length);
    parser->rest = start + length + is_quoted;
    return true;
}

static const struct formula *find_formula(const struct vector *formulas, const char *name)
{
    for (size_t i = 0; i < formulas->count; i++) {
        const struct formula *formula = vector_at(formulas, i);

        if (strcmp(formula->name, name) == 0) {
            return formula;
        }
    }
    return NULL;
}

/* How many metrics are "NAME" or "NAME [UNIT]". Sets `found` to one of them. */
static size_t find_metric(const struct profile *profile, const char *name, int32_t *found)
{
    size_t count = 0;

    for (int32_t metric = 0; table_has_row(&profile->metrics, metric); metric++) {
        const struct metric_row *row = profile_metric(profile, metric);
        char *with_unit = format_text("%s [%s]", row->name, row->unit);

        if (strcmp(name, row->name) == 0 || strcmp(name, with_unit) == 0) {
            *found = metric;
            count++;
        }
        free(with_unit);
    }
    return count;
}

static bool add_named(struct parser *parser, struct error *error)
{
    const char *name = text_string(&parser->name);
    const struct formula *earlier = find_formula(parser->earlier, name);
    struct step step = {.kind = METRIC};
    size_t count = find_metric(parser->profile, name, &step.metric);

    if (earlier != NULL) {
        vector_append(&parser->steps, earlier->steps.items, earlier->steps.count);
        return true;
    }
    if (count == 0) {
        return FAIL(error,
                    "%s has no metric '%s'; see its metrics table, and put a name with spaces or "
                    "signs in double quotes",
                    result_path(parser->profile->result), name);
    }
    vector_append(&parser->steps, &step, 1);
    return count == 1 ||
           FAIL(error, "several metrics are named '%s'; write \"%s [UNIT]\"", name, name);
}

static bool read_operand(struct parser *parser, struct error *error)
{
    while (peek(parser) == '(' || peek(parser) == '-') {
        *(char *)vector_push(&parser->waiting) = *parser->rest++ == '(' ? '(' : NEGATE;
    }
    if (!isdigit((unsigned char)parser->rest[*parser->rest == '.'])) {
        return read_name(parser, "a metric or a number", error) && add_named(parser, error);
    }

    char *end = NULL;
    vector_append(&parser->steps, &(struct step){NUMBER, .number = strtod(parser->rest, &end)}, 1);
    parser->rest = end;
    return true;
}

/* 0 for what is no operator. */
static int precedence_of(char kind)
{
    if (kind == '+' || kind == '-') {
        return 1;
    }
    return kind == '*' || kind == '/' ? 2 : kind == NEGATE ? 3 : 0;
}

static void release_operators(struct parser *parser, int least_precedence)
{
    struct vector *waiting = &parser->waiting;

    while (waiting->count > 0 && precedence_of(*(char *)vector_last(waiting)) >= least_precedence) {
        vector_append(&parser->steps, &(struct step){.kind = *(char *)vector_last(waiting)}, 1);
        waiting->count--;
    }
}

static bool read_expression(struct parser *parser, struct error *error)
{
    while (parser->steps.count <= MOST_STEPS && read_operand(parser, error)) {
        for (; peek(parser) == ')'; parser->rest++) {
            release_operators(parser, 1);
            if (parser->waiting.count == 0) {
                return fail_expecting(parser, "an operator", error);
            }
            parser->waiting.count--;
        }
        if (peek(parser) == '\0') {
            release_operators(parser, 1);
            return parser->waiting.count == 0 || fail_expecting(parser, "')'", error);
        }
        if (strchr("+-*/", *parser->rest) == NULL) {
            return fail_expecting(parser, "an operator", error);
        }
        release_operators(parser, precedence_of(*parser->rest));
        vector_append(&parser->waiting, parser->rest++, 1);
    }
    return parser->steps.count > MOST_STEPS;
}

static bool read_formula(struct parser *parser, char **name, struct error *error)
{
    int32_t metric = 0;

    if (!read_name(parser, "NAME = FORMULA", error)) {
        return false;
    }
    *name = duplicate_text(text_string(&parser->name));
    if (peek(parser) != '=') {
        return fail_expecting(parser, "'='", error);
    }
    parser->rest++;
    if (find_metric(parser->profile, *name, &metric) > 0 ||
        find_formula(parser->earlier, *name) != NULL) {
        return FAIL(error, "there is a metric '%s' already", *name);
    }
    return read_expression(parser, error) &&
           (parser->steps.count <= MOST_STEPS ||
            FAIL(error, "it has more than %d operands and operators", MOST_STEPS));
}

bool formula_parse(struct vector *formulas, const char *text, const struct profile *profile,
                   struct error *error)
{
    struct parser parser = {profile,         formulas,       text, VECTOR_OF(struct step),
                            VECTOR_OF(char), VECTOR_OF(char)};
    char *name = NULL;
    bool ok = read_formula(&parser, &name, error);

    vector_append(formulas, &(struct formula){name, parser.steps}, 1);
    vector_free(&parser.waiting);
    vector_free(&parser.name);
    return ok || FAIL_USAGE(error, "--derive '%.200s': %s", text, error->text);
}

void formulas_free(struct vector *formulas)
{
    for (size_t i = 0; i < formulas->count; i++) {
        struct formula *formula = vector_at(formulas, i);

        free(formula->name);
        vector_free(&formula->steps);
    }
    vector_free(formulas);
}

void formula_mark_metrics(const struct formula *formula, bool *is_read)
{
    for (size_t i = 0; i < formula->steps.count; i++) {
        const struct step *step = vector_at(&formula->steps, i);

        if (step->kind == METRIC) {
            is_read[step->metric] = true;
        }
    }
}

static double apply(char kind, double left, double right)
{
    switch (kind) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    default:
        return right != 0 ? left / right : NAN;
    }
}

double formula_value(const struct formula *formula, metric_reader *read, const void *context)
{
    double stack[MOST_STEPS] = {0};
    size_t depth = 0;

    for (size_t i = 0; i < formula->steps.count; i++) {
        const struct step *step = vector_at(&formula->steps, i);

        if (step->kind == NUMBER || step->kind == METRIC) {
            stack[depth++] = step->kind == NUMBER ? step->number : read(context, step->metric);
        } else if (step->kind == NEGATE && depth >= 1) {
            stack[depth - 1] = 0 - stack[depth - 1];
        } else if (depth >= 2) {
            depth--;
            stack[depth - 1] = apply(step->kind, stack[depth - 1], stack[depth]);
        }
    }
    return isfinite(stack[0]) ? stack[0] : NAN;
}
