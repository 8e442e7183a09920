#include "profile/formats/swift/stats.h"

#include <math.h>

#include "base/text.h"
#include "base/units.h"
#include "input/source.h"
#include "syntax/decimal.h"

#define NO_KEY UINT32_MAX
#define TIMER_UNIT UINT64_C(10000000000000000) /* 10^TIMER_DECIMALS */

enum {
    TIMER_DECIMALS = 16,
    LARGEST_QUICK_EXPONENT = 11, /* 5^(16 + 11) fits 63 bits */
};

enum meaning {
    COUNTER,
    SECONDS,
    INSTRUCTIONS,
};

/* What is known of a key. Jobs write their keys in much the same order. */
struct habit {
    enum meaning meaning;
    uint32_t successor; /* the key that came after it last time, or NO_KEY */
};

struct swift_stats swift_stats_make(void)
{
    return (struct swift_stats){
        .stats = VECTOR_OF(struct swift_stat),
        .habits = VECTOR_OF(struct habit),
        .text = VECTOR_OF(char),
    };
}

void swift_stats_free(struct swift_stats *parser)
{
    string_set_free(&parser->keys);
    vector_free(&parser->stats);
    vector_free(&parser->habits);
    vector_free(&parser->text);
    json_free(&parser->document);
}

bool swift_key_is_timer(const char *key)
{
    return text_starts_with(key, "time.");
}

static struct habit *habit_of(const struct swift_stats *parser, uint32_t key)
{
    return (struct habit *)parser->habits.items + key;
}

static uint32_t enter_key(struct swift_stats *parser, const char *text, size_t length)
{
    uint32_t key = string_set_intern(&parser->keys, text, length);

    if (key == parser->habits.count) {
        const char *name = string_set_text(&parser->keys, key);
        struct habit habit = {COUNTER, NO_KEY};

        if (swift_key_is_timer(name)) {
            habit.meaning = text_ends_with(name, ".instr") ? INSTRUCTIONS : SECONDS;
        }
        vector_append(&parser->habits, &habit, 1);
    }
    return key;
}

static int bit_length(uint64_t number)
{
    return 64 - __builtin_clzll(number);
}

/* The double nearest to digits / 10^decimals. The quotient has more bits than a double, and its
 * last says whether anything remained, so converting it rounds once, and as strtod does.
 */
static double divide_by_power_of_ten(uint64_t digits, int decimals)
{
    uint64_t power_of_five = 1;

    for (uint64_t square = 5, bits = (uint64_t)decimals; bits > 0; bits /= 2, square *= square) {
        power_of_five *= bits % 2 == 1 ? square : 1;
    }

    int shift = 62 + bit_length(power_of_five) - bit_length(digits);
    uint128 dividend = (uint128)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / power_of_five);

    quotient |= (uint128)quotient * power_of_five != dividend;
    return ldexp((double)(int64_t)quotient, -shift - decimals);
}

/* Timers are printed as "%.16e", which is too long for strtod's own quick way. They are over half
 * of all values.
 */
static bool scan_timer(const char **next, double *real)
{
    const char *text = *next;
    const char *end = text + 2;
    uint64_t digits = 0;
    uint64_t exponent = 0;

    if (text[0] < '0' || text[0] > '9' || text[1] != '.' || !scan_unsigned(&end, &digits) ||
        end != text + 2 + TIMER_DECIMALS || end[0] != 'e' || (end[1] != '-' && end[1] != '+')) {
        return false;
    }

    bool is_small = end[1] == '-';
    end += 2;
    if (!scan_unsigned(&end, &exponent) || exponent > LARGEST_QUICK_EXPONENT) {
        return false;
    }

    int decimals = TIMER_DECIMALS + (is_small ? (int)exponent : -(int)exponent);
    digits += (uint64_t)(text[0] - '0') * TIMER_UNIT;
    *real = digits > 0 ? divide_by_power_of_ten(digits, decimals) : 0;
    *next = end;
    return true;
}

static bool scan_real(const char **next, double *real)
{
    const char *text = *next;

    if (scan_timer(next, real)) {
        return true;
    }
    *next += strspn(text, "0123456789+-.eE");
    return decimal_parse(text, (size_t)(*next - text), real);
}

/* Reads the number at `*next` and moves past it. False if there is none that suits the meaning. */
static bool scan_value(const char **next, enum meaning meaning, swift_value *value)
{
    bool is_negative = **next == '-';
    const char *end = *next + is_negative;
    uint64_t whole = 0;
    double real = 0;

    if (meaning == COUNTER && scan_unsigned(&end, &whole) && *end != '.' && (*end | ' ') != 'e') {
        *value = is_negative ? -(swift_value)whole : whole;
        *next = end;
        return true;
    }

    if (!scan_real(next, &real)) {
        return false;
    }
    real *= meaning == SECONDS ? 1e6 : 1;
    if (fabs(real) >= 0x1p63 || (meaning == COUNTER && real != trunc(real))) {
        return false;
    }
    *value = (int64_t)real;
    return true;
}

static bool scan_stat(struct swift_stats *parser, const char **next, uint32_t key)
{
    struct swift_stat *stat = vector_extend(&parser->stats, 1);

    stat->key = key;
    return scan_value(next, habit_of(parser, key)->meaning, &stat->value);
}

/* The quick way, for files as the compiler writes them. Where it gives up, cJSON takes over. */

static bool skip_past(const char **next, char mark)
{
    while (**next == ' ' || **next == '\n' || **next == '\t' || **next == '\r') {
        ++*next;
    }
    if (**next != mark) {
        return false;
    }
    ++*next;
    return true;
}

static bool is_key_at(const struct swift_stats *parser, uint32_t key, const char *text)
{
    const struct interned *entry = &parser->keys.entries[key];
    size_t room = parser->text.count - (size_t)(text - (const char *)parser->text.items);

    return entry->length < room && text[entry->length] == '"' &&
           memcmp(text, entry->text, entry->length) == 0;
}

/* Moves from after the opening quote to after the closing one. NO_KEY if there is an escape. */
static uint32_t scan_key(struct swift_stats *parser, const char **next, uint32_t previous)
{
    uint32_t key = previous != NO_KEY ? habit_of(parser, previous)->successor : NO_KEY;

    if (key == NO_KEY || !is_key_at(parser, key, *next)) {
        size_t length = strcspn(*next, "\"\\\n");
        if ((*next)[length] != '"') {
            return NO_KEY;
        }
        key = enter_key(parser, *next, length);
        if (previous != NO_KEY) {
            habit_of(parser, previous)->successor = key;
        }
    }
    *next += parser->keys.entries[key].length + 1;
    return key;
}

static bool scan_object(struct swift_stats *parser)
{
    const char *text = text_string(&parser->text);
    const char *next = text;
    uint32_t key = NO_KEY;

    if (!skip_past(&next, '{')) {
        return false;
    }
    do {
        key = skip_past(&next, '"') ? scan_key(parser, &next, key) : NO_KEY;
        if (key == NO_KEY || !skip_past(&next, ':')) {
            return false;
        }
        next += *next == ' ';
        if (!scan_stat(parser, &next, key)) {
            return false;
        }
    } while (skip_past(&next, ','));

    return skip_past(&next, '}') && skip_past(&next, '\0') && next > text + parser->text.count;
}

static bool parse_object(struct swift_stats *parser, const char *path, struct error *error)
{
    struct json_document *document = &parser->document;
    const cJSON *item = NULL;

    if (!json_parse(document, path, parser->text.items, parser->text.count, error)) {
        return false;
    }
    if (!cJSON_IsObject(document->root)) {
        return JSON_FAIL(document, document->root, error, "a Swift job's file is one JSON object");
    }

    json_keep_spellings(document);
    cJSON_ArrayForEach(item, document->root)
    {
        uint32_t key = enter_key(parser, item->string, strlen(item->string));
        const char *spelling = item->valuestring;

        if (!cJSON_IsNumber(item) || !scan_stat(parser, &spelling, key)) {
            return JSON_FAIL(document, item, error, "the value of '%s' is not a %s", item->string,
                             habit_of(parser, key)->meaning == SECONDS
                                 ? "time in seconds whose microseconds fit 64 bits"
                                 : "whole number that fits 64 bits");
        }
    }
    return true;
}

bool swift_stats_load(struct swift_stats *parser, const char *path, struct error *error)
{
    parser->stats.count = 0;
    if (!source_load(path, LARGEST_JSON_FILE, &parser->text, error)) {
        return false;
    }
    if (scan_object(parser)) {
        return true;
    }
    parser->stats.count = 0;
    return parse_object(parser, path, error);
}
