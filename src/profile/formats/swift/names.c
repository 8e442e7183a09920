#include "profile/formats/swift/names.h"

#include "base/text.h"
#include "base/units.h"

static const char WORD_LETTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

bool swift_word_is(struct swift_word word, const char *text)
{
    return strlen(text) == word.length && memcmp(text, word.text, word.length) == 0;
}

static bool skip(const char **next, const char *text)
{
    bool is_there = text_starts_with(*next, text);

    *next += is_there ? strlen(text) : 0;
    return is_there;
}

static bool scan_kind(const char **next, struct swift_word *kind)
{
    *kind = (struct swift_word){*next, strspn(*next, WORD_LETTERS)};
    *next += kind->length;
    return kind->length > 0;
}

/* Stops after OPT, at a hyphen, a slash or the end. Only OUT may be empty. */
static bool scan_aux(const char **next, struct swift_word *fields)
{
    for (int field = SWIFT_MODULE; field < SWIFT_FIELD_COUNT; field++) {
        fields[field] = (struct swift_word){*next, strcspn(*next, "-/")};
        *next += fields[field].length;
        if ((fields[field].length == 0 && field != SWIFT_OUT) ||
            (field != SWIFT_OPT && !skip(next, "-"))) {
            return false;
        }
    }
    return true;
}

/* The name runs up to a slash or the end. */
static bool parse_name(const char *next, const char *prefix, const char *suffix,
                       struct swift_name *parsed)
{
    const char *end = strchrnul(next, '/');
    uint64_t start = 0;

    if (!skip(&next, prefix) || !scan_unsigned(&next, &start) || start > INT64_MAX ||
        !skip(&next, "-swift-") || !scan_kind(&next, &parsed->fields[SWIFT_KIND]) ||
        !skip(&next, "-") || !scan_aux(&next, parsed->fields)) {
        return false;
    }

    const char *kind = parsed->fields[SWIFT_KIND].text;
    parsed->identity = (struct swift_word){kind, (size_t)(next - kind)};
    parsed->start_us = (int64_t)start;
    if (!skip(&next, "-") || !scan_unsigned(&next, &parsed->id)) {
        return false;
    }

    const char *ending = end - strlen(suffix);
    return text_starts_with(ending, suffix) && (next == ending || *next == '-');
}

/* Where the name of the file's directory begins, or NULL if the path does not give it. */
static const char *find_directory_name(const char *path)
{
    const char *end = strrchr(path, '/');

    if (end == NULL) {
        return NULL;
    }

    const char *slash = memrchr(path, '/', (size_t)(end - path));
    return slash != NULL ? slash + 1 : path;
}

bool swift_parse_path(const char *path, const char *name, struct swift_name *parsed)
{
    parsed->is_profile = text_ends_with(name, ".events") || text_ends_with(name, ".entities");
    if (!parsed->is_profile) {
        return parse_name(name, "stats-", ".json", parsed);
    }

    /* macOS leaves a "._NAME" beside every file that it copies to another file system. */
    const char *directory = find_directory_name(path);
    return directory != NULL && !text_starts_with(name, "._") &&
           parse_name(directory, "profile-", ".dir", parsed);
}

bool swift_parse_job_timer(const char *key, struct swift_word *kind)
{
    struct swift_word fields[SWIFT_FIELD_COUNT];

    if (!skip(&key, "time.swift-") || !scan_kind(&key, kind) || !skip(&key, ".") ||
        !scan_aux(&key, fields) || *key != '\0') {
        return false;
    }

    /* OPT has taken in the dot and the clock. */
    const char *dot = strrchr(fields[SWIFT_OPT].text, '.');
    return dot != NULL && dot > fields[SWIFT_OPT].text && dot[1] != '\0' &&
           dot[1 + strspn(dot + 1, WORD_LETTERS)] == '\0';
}
