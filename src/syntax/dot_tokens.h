/* The tokens of the DOT language, for syntax/dot.h. */
#ifndef SHARDPROF_SYNTAX_DOT_TOKENS_H
#define SHARDPROF_SYNTAX_DOT_TOKENS_H

#include "base/error.h"
#include "base/vector.h"

enum dot_token {
    DOT_TOKEN_END,
    DOT_TOKEN_WORD,   /* a bare name or number, which may be a keyword */
    DOT_TOKEN_STRING, /* in double quotes or angle brackets */
    DOT_TOKEN_ARROW,  /* -> or -- */
    DOT_TOKEN_SYMBOL, /* one of { } [ ] = ; , : */
};

/* Stands on one token. Make it with dot_scanner_of(), and free `text` afterwards. */
struct dot_scanner {
    const char *path;
    const char *next;
    uint32_t next_line;
    enum dot_token token;
    uint32_t line;
    struct vector text; /* the token, without quotes and with its escapes resolved */
};

/* A scanner before the first token. Both texts are borrowed. */
struct dot_scanner dot_scanner_of(const char *path, const char *text);

MUST_CHECK bool dot_scanner_advance(struct dot_scanner *scanner, struct error *error);

bool dot_scanner_at_symbol(const struct dot_scanner *scanner, char symbol);
bool dot_scanner_at_keyword(const struct dot_scanner *scanner, const char *keyword);
bool dot_scanner_at_name(const struct dot_scanner *scanner);

#endif
