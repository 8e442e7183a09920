#include "syntax/json.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "input/source.h"

static const char BLANKS[] = " \t\r\n";

static const struct constant {
    const char *word;
    double value;
} CONSTANTS[] = {{"NaN", NAN}, {"Infinity", INFINITY}, {"-Infinity", -INFINITY}};

/* cJSON's hooks take no context. Other threads, for which this is NULL, get the C library's. */
static _Thread_local struct arena *hooked_arena;

static void *hooked_allocate(size_t size)
{
    return hooked_arena != NULL ? arena_allocate(hooked_arena, size) : malloc(size);
}

static void hooked_free(void *bytes)
{
    if (hooked_arena == NULL) {
        free(bytes);
    }
}

static void hook(struct arena *arena)
{
    hooked_arena = arena;
    cJSON_InitHooks(&(cJSON_Hooks){hooked_allocate, hooked_free});
}

static void unhook(void)
{
    cJSON_InitHooks(NULL);
    hooked_arena = NULL;
}

/* cJSON keeps no positions. What needs one goes through the text again, by these tokens: each
 * name, each scalar and each opening bracket.
 */
struct token {
    const char *begin;
    const char *end;
    size_t depth; /* the brackets open at `end` */
    bool is_name;
};

static bool is_between_tokens(char letter)
{
    return (unsigned char)letter <= ' ' || letter == ',' || letter == ':' || letter == ']' ||
           letter == '}';
}

static const char *end_of_string(const char *quote)
{
    const char *next = quote + 1;

    while (*next != '\0' && *next != '"') {
        next += next[0] == '\\' && next[1] != '\0' ? 2 : 1;
    }
    return *next == '"' ? next + 1 : next;
}

static bool next_token(struct token *token)
{
    const char *next = token->end;

    for (; *next != '\0' && is_between_tokens(*next); next++) {
        token->depth -= (*next == ']' || *next == '}') && token->depth > 0;
    }
    token->begin = next;
    token->is_name = false;

    if (*next == '[' || *next == '{') {
        token->depth++;
        next++;
    } else if (*next == '"') {
        next = end_of_string(next);
        const char *after = next;
        while (*after != '\0' && (unsigned char)*after <= ' ') {
            after++;
        }
        token->is_name = *after == ':';
    } else {
        while (!is_between_tokens(*next)) {
            next++;
        }
    }
    token->end = next;
    return *token->begin != '\0';
}

static size_t token_size(const struct token *token)
{
    return (size_t)(token->end - token->begin);
}

static const struct constant *constant_of(const struct token *token)
{
    for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++) {
        if (strlen(CONSTANTS[i].word) == token_size(token) &&
            text_starts_with(token->begin, CONSTANTS[i].word)) {
            return &CONSTANTS[i];
        }
    }
    return NULL;
}

/* Every value of a parsed document, in order, each with its token. */
struct walk {
    cJSON *item;
    struct token token;
    size_t pending_count;
    cJSON *pending[CJSON_NESTING_LIMIT + 2];
};

static void walk_begin(struct walk *walk, const struct json_document *document)
{
    walk->token = (struct token){.end = document->text.items};
    walk->pending[0] = document->root;
    walk->pending_count = 1;
}

static bool walk_next(struct walk *walk)
{
    if (walk->pending_count == 0 || walk->pending_count == COUNT_OF(walk->pending)) {
        return false;
    }

    walk->item = walk->pending[--walk->pending_count];
    if (walk->item->next != NULL) {
        walk->pending[walk->pending_count++] = walk->item->next;
    }
    if (walk->item->child != NULL) {
        walk->pending[walk->pending_count++] = walk->item->child;
    }

    bool has_token = next_token(&walk->token);
    return has_token && walk->token.is_name ? next_token(&walk->token) : has_token;
}

static size_t line_at(const struct json_document *document, const char *place)
{
    size_t line = 1;

    for (const char *next = document->text.items; next < place; next++) {
        line += *next == '\n';
    }
    return line;
}

static bool fail_syntax(const struct json_document *document, size_t offset, struct error *error)
{
    const char *text = document->text.items;
    const char *place = text + offset;
    const char *path = document->path;
    size_t line = line_at(document, place);
    struct token token = {.end = text};
    bool is_in_open_string = false;

    while (next_token(&token)) {
        if (token.begin > place) {
            continue;
        }
        if (token.depth > CJSON_NESTING_LIMIT) {
            return FAIL(error, "%s:%zu: the JSON nests deeper than the limit of %d levels", path,
                        line, CJSON_NESTING_LIMIT);
        }
        is_in_open_string = *token.begin == '"' && *token.end == '\0';
    }

    if (text[strspn(text, BLANKS)] == '\0') {
        return FAIL(error, "%s: the file is empty", path);
    }
    if (is_in_open_string || (token.depth > 0 && place[strspn(place, BLANKS)] == '\0')) {
        return FAIL(error, "%s:%zu: the JSON stops early; the file is cut short", path, line);
    }

    /* Where a name is missing, cJSON points one byte too far. */
    if (offset > 0 && (*place == '\0' || strchr(BLANKS, *place) != NULL)) {
        place--;
        offset--;
    }
    return FAIL(error, "%s:%zu: invalid JSON at byte %zu, near '%.*s'", path, line, offset,
                (int)smaller(strcspn(place, "\r\n"), 24), place);
}

/* Parses the document's text, or a stand-in of the same length. Returns where cJSON stopped. */
static size_t run_parser(struct json_document *document, const char *text)
{
    const char *end = text;

    arena_reset(&document->arena);
    hook(&document->arena);
    document->root = cJSON_ParseWithLengthOpts(text, document->text.count + 1, &end, false);
    unhook();
    return (size_t)(end - text);
}

/* Parses a copy in which each constant is a zero, and then gives those zeros their values. */
static size_t run_parser_with_constants(struct json_document *document)
{
    const char *text = document->text.items;
    struct vector copy = VECTOR_OF(char);
    struct token token = {.end = text};
    struct walk walk;

    vector_append(&copy, text, document->text.count + 1);
    while (next_token(&token)) {
        if (constant_of(&token) != NULL) {
            char *word = vector_at(&copy, (size_t)(token.begin - text));
            memset(word, ' ', token_size(&token));
            *word = '0';
        }
    }
    size_t end = run_parser(document, copy.items);
    vector_free(&copy);

    for (walk_begin(&walk, document); document->root != NULL && walk_next(&walk);) {
        const struct constant *constant = constant_of(&walk.token);
        if (constant != NULL) {
            walk.item->valuedouble = constant->value;
        }
    }
    return end;
}

static bool parse_text(struct json_document *document, struct error *error)
{
    const char *text = text_string(&document->text);
    const char *zero = memchr(text, '\0', document->text.count);

    /* cJSON would take the zeros that a crash leaves in a file for white space. */
    if (zero != NULL) {
        return FAIL(error, "%s:%zu: holds a NUL byte; the file is damaged, or not UTF-8",
                    document->path, line_at(document, zero));
    }

    size_t end = run_parser(document, text);
    struct token token = {.end = text + end};
    if (document->root == NULL && next_token(&token) && constant_of(&token) != NULL) {
        end = run_parser_with_constants(document);
    }
    if (document->root == NULL) {
        return fail_syntax(document, end, error);
    }

    const char *rest = text + end + strspn(text + end, BLANKS);
    if (*rest != '\0') {
        return FAIL(error, "%s:%zu: more text follows the end of the JSON", document->path,
                    line_at(document, rest));
    }
    return true;
}

static void begin_document(struct json_document *document, const char *path)
{
    document->root = NULL;
    document->path = path;
    document->text.item_size = sizeof(char);
    document->text.count = 0;
}

bool json_load(struct json_document *document, const char *path, struct error *error)
{
    begin_document(document, path);
    return source_load(path, LARGEST_JSON_FILE, &document->text, error) &&
           parse_text(document, error);
}

bool json_parse(struct json_document *document, const char *path, const char *bytes, size_t size,
                struct error *error)
{
    size_t mark = byte_order_mark_size(bytes, size);

    begin_document(document, path);
    vector_append(&document->text, bytes + mark, size - mark);
    return parse_text(document, error);
}

void json_free(struct json_document *document)
{
    vector_free(&document->text);
    arena_free(&document->arena);
    document->root = NULL;
}

void json_keep_spellings(struct json_document *document)
{
    struct walk walk;

    for (walk_begin(&walk, document); walk_next(&walk);) {
        if (cJSON_IsNumber(walk.item)) {
            walk.item->valuestring =
                arena_copy(&document->arena, walk.token.begin, token_size(&walk.token));
        }
    }
}

static size_t line_of(const struct json_document *document, const cJSON *item)
{
    struct walk walk;

    for (walk_begin(&walk, document); walk_next(&walk);) {
        if (walk.item == item) {
            return line_at(document, walk.token.begin);
        }
    }
    return 1;
}

void json_set_error(const struct json_document *document, const cJSON *item, struct error *error,
                    const char *format, ...)
{
    char cause[ERROR_TEXT_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(error, "%s:%zu: %s", document->path, line_of(document, item), cause);
}

const char *json_display(struct json_document *document, const cJSON *item)
{
    if (item->valuestring != NULL) {
        return item->valuestring;
    }
    if (cJSON_IsNumber(item) && !isfinite(item->valuedouble)) {
        return CONSTANTS[isnan(item->valuedouble) ? 0 : item->valuedouble > 0 ? 1 : 2].word;
    }

    /* Printing takes a buffer far larger than most texts, so only its result is kept. */
    char *printed = cJSON_PrintUnformatted(item);
    const char *text = arena_duplicate(&document->arena, printed != NULL ? printed : "");
    cJSON_free(printed);
    return text;
}

bool json_head_has_member(const char *head, const char *opening, const char *name)
{
    struct token token = {.end = head};
    size_t depth = strlen(opening);
    size_t length = strlen(name);

    for (size_t i = 0; i < depth; i++) {
        if (!next_token(&token) || *token.begin != opening[i]) {
            return false;
        }
    }
    while (next_token(&token) && token.depth >= depth) {
        if (token.is_name && token.depth == depth && token_size(&token) == length + 2 &&
            memcmp(token.begin + 1, name, length) == 0) {
            return true;
        }
    }
    return false;
}
