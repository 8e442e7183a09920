#include "views/profile/formula.h"

#include <ctype.h>
#include <math.h>

#include "base/memory.h"
#include "base/text.h"

enum {
    /* The kinds of step, beside + - * and /. */
    NUMBER = '0',
    METRIC = 'm',
    NEGATE = '~',
};

/* Dijkstra's shunting yard. */
struct parser {
    const struct profile *profile;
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

/* How many metrics are "NAME" or "NAME [UNIT]". Sets `found` to one of them. A quantity stands for
 * its self values, or for its inclusive ones if it has no others.
 */
static size_t find_metric(const struct profile *profile, const char *name, bool is_quantity,
                          int32_t *found)
{
    size_t count = 0;

    for (int32_t metric = 0; table_has_row(&profile->metrics, metric); metric++) {
        const struct metric_row *row = profile_metric(profile, metric);
        const struct metric_entry *forms = &profile->metric_index[metric];
        int32_t chosen = forms->exclusive != ABSENT_METRIC ? forms->exclusive : forms->inclusive;
        const char *known_as = is_quantity ? row->quantity : row->name;
        char *with_unit = format_text("%s [%s]", known_as, row->unit);

        if ((!is_quantity || metric == chosen) &&
            (strcmp(name, known_as) == 0 || strcmp(name, with_unit) == 0)) {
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
    struct formula_step step = {.kind = METRIC};
    size_t count = find_metric(parser->profile, name, false, &step.metric);

    if (count == 0) {
        count = find_metric(parser->profile, name, true, &step.metric);
    }

    const struct formula *earlier = count > 0 ? formula_of(parser->profile, step.metric) : NULL;
    if (earlier != NULL) {
        vector_append(&parser->steps, earlier->steps, earlier->step_count);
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
    vector_append(&parser->steps,
                  &(struct formula_step){NUMBER, .number = strtod(parser->rest, &end)}, 1);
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
        vector_append(&parser->steps, &(struct formula_step){.kind = *(char *)vector_last(waiting)},
                      1);
        waiting->count--;
    }
}

static bool read_expression(struct parser *parser, struct error *error)
{
    while (parser->steps.count <= MOST_FORMULA_STEPS && read_operand(parser, error)) {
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
    return parser->steps.count > MOST_FORMULA_STEPS;
}

static bool is_taken(const struct profile *profile, const char *name)
{
    for (int32_t metric = 0; table_has_row(&profile->metrics, metric); metric++) {
        const struct metric_row *row = profile_metric(profile, metric);

        if (strcmp(name, row->name) == 0 || strcmp(name, row->quantity) == 0) {
            return true;
        }
    }
    return false;
}

static bool read_formula(struct parser *parser, struct arena *texts, const char **name,
                         struct error *error)
{
    if (!read_name(parser, "NAME = FORMULA", error)) {
        return false;
    }
    *name = arena_duplicate(texts, text_string(&parser->name));
    if (peek(parser) != '=') {
        return fail_expecting(parser, "'='", error);
    }
    parser->rest++;
    if (is_taken(parser->profile, *name)) {
        return FAIL(error, "there is a metric '%s' already", *name);
    }
    return read_expression(parser, error) &&
           (parser->steps.count <= MOST_FORMULA_STEPS ||
            FAIL(error, "it has more than %d operands and operators", MOST_FORMULA_STEPS));
}

/* Whether it only adds up multiples of metrics, so that a sum of its values is its value of sums.
 */
static bool is_linear(const struct formula *formula)
{
    bool has_metric[MOST_FORMULA_STEPS] = {0};
    size_t depth = 0;

    for (size_t i = 0; i < formula->step_count; i++) {
        char kind = formula->steps[i].kind;

        if (kind == NUMBER || kind == METRIC) {
            has_metric[depth++] = kind == METRIC;
        } else if (kind != NEGATE && depth >= 2) {
            bool right = has_metric[--depth];
            bool left = has_metric[depth - 1];

            if (kind == '/' ? right : kind == '*' ? left && right : left != right) {
                return false;
            }
            has_metric[depth - 1] = left || right;
        }
    }
    return has_metric[0];
}

/* A linear formula of sums with one scope is such a sum too. Any other is like a stored ratio. */
static struct metric_row describe(const struct profile *profile, const struct formula *formula,
                                  const char *name)
{
    const struct metric_row ratio = {formula->metric, name, "", "none", "mean", true, name};
    struct metric_row sum = {formula->metric, name, NULL, NULL, "sum", true, name};

    if (!is_linear(formula) || profile->merge_by != NULL) {
        return ratio;
    }
    for (size_t i = 0; i < formula->step_count; i++) {
        const struct formula_step *step = &formula->steps[i];

        if (step->kind == NUMBER) {
            sum.unit = "";
        } else if (step->kind == METRIC) {
            const struct metric_row *row = profile_metric(profile, step->metric);

            if (strcmp(row->combine, "sum") != 0 ||
                profile->metric_index[step->metric].has_no_total ||
                (sum.scope != NULL && strcmp(sum.scope, row->scope) != 0)) {
                return ratio;
            }
            sum.scope = row->scope;
            sum.unit = sum.unit == NULL || strcmp(sum.unit, row->unit) == 0 ? row->unit : "";
        }
    }
    return sum;
}

static bool add_formula(struct profile *profile, const char *text, struct error *error)
{
    struct parser parser = {profile, text, VECTOR_OF(struct formula_step), VECTOR_OF(char),
                            VECTOR_OF(char)};
    const char *name = NULL;
    bool ok = read_formula(&parser, &profile->texts, &name, error);

    if (ok) {
        struct formula *formula = vector_push(&profile->formulas);

        formula->metric = (int32_t)profile->metrics.rows.count;
        formula->step_count = parser.steps.count;
        memcpy(formula->steps, parser.steps.items, parser.steps.count * sizeof *formula->steps);

        struct metric_row row = describe(profile, formula, name);
        vector_append(&profile->metrics.rows, &row, 1);
        free(profile->metric_index);
        profile->metric_index =
            metric_index_make(&profile->metrics, &profile->runs, &profile->nodes);
    }
    vector_free(&parser.steps);
    vector_free(&parser.waiting);
    vector_free(&parser.name);
    return ok || FAIL_USAGE(error, "--derive '%.200s': %s", text, error->text);
}

bool formulas_add(struct profile *profile, const struct vector *definitions, struct error *error)
{
    for (size_t i = 0; i < definitions->count; i++) {
        if (!add_formula(profile, *(const char **)vector_at(definitions, i), error)) {
            return false;
        }
    }
    return true;
}

const struct formula *formula_of(const struct profile *profile, int32_t metric)
{
    size_t stored_count = profile->metrics.rows.count - profile->formulas.count;

    return metric >= 0 && (size_t)metric >= stored_count
               ? vector_at(&profile->formulas, (size_t)metric - stored_count)
               : NULL;
}

bool formula_is_ratio(const struct profile *profile, int32_t metric)
{
    return formula_of(profile, metric) != NULL &&
           strcmp(profile_metric(profile, metric)->combine, "sum") != 0;
}

void formula_mark_metrics(const struct formula *formula, bool *is_read)
{
    for (size_t i = 0; i < formula->step_count; i++) {
        const struct formula_step *step = &formula->steps[i];

        if (step->kind == METRIC) {
            is_read[step->metric] = true;
        }
    }
}

bool formula_has_metrics(const struct formula *formula, const bool *is_there)
{
    for (size_t i = 0; i < formula->step_count; i++) {
        if (formula->steps[i].kind == METRIC && !is_there[formula->steps[i].metric]) {
            return false;
        }
    }
    return true;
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
    double stack[MOST_FORMULA_STEPS];
    size_t depth = 0;

    stack[0] = NAN;
    for (size_t i = 0; i < formula->step_count; i++) {
        const struct formula_step *step = &formula->steps[i];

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
