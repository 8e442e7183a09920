#include "syntax/dot_tokens.h"

#include <strings.h>

#include "base/text.h"

struct dot_scanner dot_scanner_of(const char *path, const char *text)
{
    return (struct dot_scanner){
        .path = path, .next = text, .next_line = 1, .text = VECTOR_OF(char)};
}

static void skip(struct dot_scanner *scanner, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        scanner->next_line += *scanner->next++ == '\n';
    }
}

static void take(struct dot_scanner *scanner, size_t size)
{
    vector_append(&scanner->text, scanner->next, size);
    skip(scanner, size);
}

static bool fail_unclosed(const struct dot_scanner *scanner, uint32_t line, const char *what,
                          struct error *error)
{
    return FAIL(error, "%s:%u: a %s is never closed", scanner->path, line, what);
}

static bool skip_blanks_and_comments(struct dot_scanner *scanner, struct error *error)
{
    while (true) {
        skip(scanner, strspn(scanner->next, " \t\r\n\f\v"));

        if (*scanner->next == '#' || text_starts_with(scanner->next, "//")) {
            skip(scanner, strcspn(scanner->next, "\n"));
        } else if (text_starts_with(scanner->next, "/*")) {
            const char *end = strstr(scanner->next + 2, "*/");
            if (end == NULL) {
                return fail_unclosed(scanner, scanner->next_line, "comment", error);
            }
            skip(scanner, (size_t)(end + 2 - scanner->next));
        } else {
            return true;
        }
    }
}

static void take_escape(struct dot_scanner *scanner)
{
    static const struct {
        const char *spelling;
        const char *meaning;
    } ESCAPES[] = {
        {"\\n", "\n"},  {"\\l", "\n"}, {"\\r", "\n"},  {"\\t", "\t"},  {"\\\"", "\""},
        {"\\\\", "\\"}, {"\\\n", ""},  {"\\\r\n", ""}, {"\r\n", "\n"},
    };

    for (size_t i = 0; i < COUNT_OF(ESCAPES); i++) {
        if (text_starts_with(scanner->next, ESCAPES[i].spelling)) {
            text_append(&scanner->text, ESCAPES[i].meaning);
            skip(scanner, strlen(ESCAPES[i].spelling));
            return;
        }
    }
    take(scanner, 1);
}

static bool take_quoted(struct dot_scanner *scanner, struct error *error)
{
    uint32_t line = scanner->next_line;

    skip(scanner, 1);
    while (true) {
        take(scanner, strcspn(scanner->next, "\"\\\r"));
        if (*scanner->next == '\0') {
            return fail_unclosed(scanner, line, "quoted text", error);
        }
        if (*scanner->next == '"') {
            skip(scanner, 1);
            return true;
        }
        take_escape(scanner);
    }
}

/* "one" + "text" */
static bool take_joined(struct dot_scanner *scanner, struct error *error)
{
    while (take_quoted(scanner, error) && skip_blanks_and_comments(scanner, error)) {
        if (*scanner->next != '+') {
            return true;
        }
        skip(scanner, 1);
        if (!skip_blanks_and_comments(scanner, error)) {
            return false;
        }
        if (*scanner->next != '"') {
            return FAIL(error, "%s:%u: expected a quoted text after '+'", scanner->path,
                        scanner->next_line);
        }
    }
    return false;
}

static bool take_html(struct dot_scanner *scanner, struct error *error)
{
    size_t size = 0;

    skip(scanner, 1);
    for (size_t depth = 1; depth > 0; size++) {
        if (scanner->next[size] == '\0') {
            return fail_unclosed(scanner, scanner->line, "'<'", error);
        }
        depth += scanner->next[size] == '<';
        depth -= scanner->next[size] == '>';
    }
    take(scanner, size - 1);
    skip(scanner, 1);
    return true;
}

static bool is_in_word(char letter)
{
    return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z') || letter == '_' || letter == '.' ||
           (unsigned char)letter >= 0x80;
}

bool dot_scanner_advance(struct dot_scanner *scanner, struct error *error)
{
    if (!skip_blanks_and_comments(scanner, error)) {
        return false;
    }

    const char *next = scanner->next;
    bool ok = true;

    scanner->line = scanner->next_line;
    scanner->text.count = 0;
    if (*next == '\0') {
        scanner->token = DOT_TOKEN_END;
    } else if (*next == '"' || *next == '<') {
        scanner->token = DOT_TOKEN_STRING;
        ok = *next == '"' ? take_joined(scanner, error) : take_html(scanner, error);
    } else if (text_starts_with(next, "->") || text_starts_with(next, "--")) {
        scanner->token = DOT_TOKEN_ARROW;
        take(scanner, 2);
    } else if (strchr("{}[]=;,:", *next) != NULL) {
        scanner->token = DOT_TOKEN_SYMBOL;
        take(scanner, 1);
    } else if (is_in_word(next[*next == '-'])) {
        size_t size = 1;
        while (is_in_word(next[size])) {
            size++;
        }
        scanner->token = DOT_TOKEN_WORD;
        take(scanner, size);
    } else {
        ok = FAIL(error, "%s:%u: '%c' has no meaning in DOT outside quotes", scanner->path,
                  scanner->line, *next);
    }
    text_string(&scanner->text);
    return ok;
}

bool dot_scanner_at_symbol(const struct dot_scanner *scanner, char symbol)
{
    return scanner->token == DOT_TOKEN_SYMBOL && *(const char *)scanner->text.items == symbol;
}

bool dot_scanner_at_keyword(const struct dot_scanner *scanner, const char *keyword)
{
    return scanner->token == DOT_TOKEN_WORD && strcasecmp(scanner->text.items, keyword) == 0;
}

bool dot_scanner_at_name(const struct dot_scanner *scanner)
{
    return scanner->token == DOT_TOKEN_WORD || scanner->token == DOT_TOKEN_STRING;
}
