/* One result's part of the page, and the means of keeping it small. */
#ifndef SHARDPROF_VIEWS_REPORT_CHAPTER_H
#define SHARDPROF_VIEWS_REPORT_CHAPTER_H

#include "store/result.h"
#include "views/trace/pop.h"
#include "views/writers/json.h"

struct chapter {
    struct json *json; /* within the result's object */
    struct result *result;
    enum pop_model model;
    const struct vector *derive; /* const char *: the formulas of --derive */
    size_t result_count;         /* on the page, which share its size */
};

/* Items that follow each other, such as ranks, in bands of one width. The last may be narrower. */
struct bands {
    int64_t first;
    size_t items;
    size_t width;
    size_t count;
};

/* How many of something a result may have, if alone on the page it may have `most`. At least 1. */
size_t chapter_limit(const struct chapter *chapter, size_t most);

/* The narrowest bands of which there are at most `most`. */
struct bands bands_make(int64_t first, size_t items, size_t most);

/* False if the item is in no band. */
bool bands_find(const struct bands *bands, int64_t item, size_t *band);

void bands_write(struct json *json, const struct bands *bands);

/* A very long text loses its middle. The second gives the most bytes that the first writes. */
void put_text(struct json *json, const char *text);
size_t put_text_size(const char *text);

/* As json_members(), but with texts as put_text() has them. */
void put_members(struct json *json, const struct table_spec *spec, const void *row);

/* To six significant digits, but never fewer than those before the point. */
void put_rounded(struct json *json, double value);

/* A share in whole thousandths, or null if the whole is 0. */
void put_thousandths(struct json *json, double part, double whole);

/* An array, from a VECTOR_OF(const char *), which is left empty. */
void put_sentences(struct json *json, struct vector *sentences);

/* An Evidence of page/types.js. `loss` may be NaN. */
void put_evidence(struct json *json, double loss, const char *advice, const char *section);

/* A List of page/types.js: the table's first rows, and how many it has. */
void put_list(struct json *json, const struct table *table, size_t most);

/* The same for a list of code, whose column of that name is demangled. */
void put_code(struct json *json, const struct table *code, const char *column, size_t most);

/* As put_list(), for a root table of the result, which need not fit in memory. */
MUST_CHECK bool chapter_list(const struct chapter *chapter, const char *key,
                             const struct table_spec *spec, size_t most, struct error *error);

#endif
