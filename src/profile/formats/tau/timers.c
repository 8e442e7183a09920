#include "profile/formats/tau/timers.h"

#include "base/text.h"
#include "base/units.h"

enum {
    WORDS_WITH_MODULE = 3
};

struct word {
    const char *text;
    int length;
};

/* A part of a call path that another follows. */
struct caller {
    size_t end; /* in the text, past its "=>" */
    int32_t path;
};

struct tau_timers tau_timers_make(void)
{
    return (struct tau_timers){
        .names = VECTOR_OF(struct tau_name),
        .paths = MAP_OF(struct tau_path, struct tau_path_key),
        .missing = VECTOR_OF(int32_t),
        .last_text = VECTOR_OF(char),
        .last_callers = VECTOR_OF(struct caller),
    };
}

void tau_timers_free(struct tau_timers *timers)
{
    string_set_free(&timers->texts);
    vector_free(&timers->names);
    map_free(&timers->paths);
    arena_free(&timers->arena);
    vector_free(&timers->missing);
    vector_free(&timers->last_text);
    vector_free(&timers->last_callers);
}

/* Returns how many words there are, and keeps the first three. */
static size_t split_words(const char *text, struct word words[WORDS_WITH_MODULE])
{
    size_t count = 0;

    for (text += strspn(text, " "); *text != '\0'; text += strspn(text, " ")) {
        struct word word = {text, (int)strcspn(text, " ")};
        if (count < WORDS_WITH_MODULE) {
            words[count] = word;
        }
        count++;
        text += word.length;
    }
    return count;
}

/* From "[{FILE} {LINE...". */
static void read_location(const char *text, struct arena *arena, struct node *node)
{
    const char *open = strstr(text, "[{");
    const char *close = open != NULL ? strchr(open, '}') : NULL;
    uint64_t line = 0;

    if (close == NULL) {
        return;
    }
    node->file = arena_copy(arena, open + 2, (size_t)(close - open - 2));
    if (text_starts_with(close, "} {")) {
        const char *digits = close + 3;
        node->line = scan_unsigned(&digits, &line) && line <= INT32_MAX ? (int32_t)line : 0;
    }
}

static void cut_at(char *text, const char *mark)
{
    char *found = strstr(text, mark);

    if (found != NULL) {
        *found = '\0';
    }
}

/* "[UNWIND] a.cc.17 [@] solve [{a.cc} {40}]": Hatchet keeps the site, and a person the function. */
static void name_call_site(char *text, char *mark, struct arena *arena, struct node *node)
{
    struct word words[WORDS_WITH_MODULE] = {{"", 0}, {"", 0}};
    char *function = mark + strlen(" [@]");

    *mark = '\0';
    split_words(text, words);

    struct word site = words[1];
    for (; site.length > 0 && site.text[0] == '['; site.length--) {
        site.text++;
    }
    while (site.length > 0 && site.text[site.length - 1] == ']') {
        site.length--;
    }
    cut_at(function, " [{");
    node->name =
        arena_format(arena, "%.*s %.*s", words[0].length, words[0].text, site.length, site.text);
    node->label = arena_format(arena, "%.*s%s", words[0].length, words[0].text, function);
}

/* Hatchet's rules, of which the first that fits applies. Changes the text. */
static void name_node(char *text, struct arena *arena, struct node *node)
{
    struct word words[WORDS_WITH_MODULE];
    char *site_mark = strstr(text, " [@]");

    node->name = text;
    if (strstr(text, " C ") != NULL) {
        cut_at(text, " C ");
    } else if (site_mark != NULL) {
        name_call_site(text, site_mark, arena, node);
    } else if (strstr(text, "[{") != NULL) {
        cut_at(text, " [{");
    } else if (split_words(text, words) == WORDS_WITH_MODULE && strchr(text, '/') != NULL) {
        node->module = words[2].text;
        text[words[1].text + words[1].length - text] = '\0';
    }
}

static bool is_sample(const char *text)
{
    return text_starts_with(text, "[SAMPLE]") || text_starts_with(text, "[UNWIND]") ||
           text_starts_with(text, "[CONTEXT]");
}

static struct tau_name describe(const char *whole, struct arena *arena)
{
    const char *tag = text_ends_with(whole, "> ]") ? strstr(whole, " [ <") : NULL;
    size_t length = tag != NULL ? (size_t)(tag - whole) : strlen(whole);
    char *text = text_trim(arena_copy(arena, whole, length));
    struct tau_name name = {.node.type = "function", .kind = TAU_TIMER};

    if (is_sample(text)) {
        name.kind = TAU_SAMPLE;
        name.node.type = "sample";
    } else if (tag != NULL) {
        name.kind = TAU_PARAMETER;
        name.node.type = "parameter";
    }
    read_location(text, arena, &name.node);
    name_node(text, arena, &name.node);
    if (tag != NULL) {
        name.node.name = arena_format(arena, "%s%s", name.node.name, tag);
    }
    return name;
}

static uint32_t enter_name(struct tau_timers *timers, const char *text, const char *end)
{
    while (text < end && *text == ' ') {
        text++;
    }
    while (end > text && end[-1] == ' ') {
        end--;
    }

    uint32_t number = string_set_intern(&timers->texts, text, (size_t)(end - text));
    if (number == timers->names.count) {
        struct tau_name name = describe(string_set_text(&timers->texts, number), &timers->arena);
        vector_append(&timers->names, &name, 1);
    }
    return number;
}

static int32_t enter_path(struct tau_timers *timers, int32_t parent, uint32_t name)
{
    bool is_new = false;
    struct tau_path *path =
        map_enter(&timers->paths, &(struct tau_path_key){parent, name}, &is_new);
    int32_t number = (int32_t)map_index_of(&timers->paths, path);

    if (is_new) {
        int32_t timer_above = parent != NO_PATH ? tau_path_at(timers, parent)->timer : NO_PATH;
        path->root = parent != NO_PATH ? tau_path_at(timers, parent)->root : number;
        path->timer = tau_name_of(timers, number)->kind == TAU_SAMPLE ? timer_above : number;
        path->node = NO_NODE;
    }
    return number;
}

/* The next "=>", or `end`. That of C++'s "operator<=>" parts nothing. */
static const char *find_arrow(const char *text, const char *end)
{
    for (const char *at = text; (at = memchr(at, '=', (size_t)(end - at))) != NULL; at++) {
        if (at + 1 < end && at[1] == '>' && (at == text || at[-1] != '<')) {
            return at;
        }
    }
    return end;
}

/* Keeps the callers that this text shares with the last one, and returns the innermost. */
static struct caller keep_shared_callers(struct tau_timers *timers, const char *text, size_t length,
                                         uint64_t file)
{
    const struct caller *callers = timers->last_callers.items;
    const char *last = timers->last_text.items;
    size_t count = file == timers->last_file ? timers->last_callers.count : 0;
    struct caller shared = {0, NO_PATH};
    size_t kept = 0;

    while (kept < count && callers[kept].end <= length &&
           memcmp(text + shared.end, last + shared.end, callers[kept].end - shared.end) == 0) {
        shared = callers[kept++];
    }
    timers->last_file = file;
    timers->last_callers.count = kept;
    timers->last_text.count = shared.end;
    vector_append(&timers->last_text, text + shared.end, length - shared.end);
    return shared;
}

int32_t tau_timers_enter(struct tau_timers *timers, const char *text, size_t length, uint64_t file)
{
    const char *end = text + length;

    if (find_arrow(text, end) == end) {
        return enter_path(timers, NO_PATH, enter_name(timers, text, end));
    }

    struct caller caller = keep_shared_callers(timers, text, length, file);
    while (true) {
        const char *arrow = find_arrow(text + caller.end, end);
        int32_t path =
            enter_path(timers, caller.path, enter_name(timers, text + caller.end, arrow));

        if (caller.path != NO_PATH) {
            tau_name_of(timers, path)->called_in = file;
        }
        if (arrow == end) {
            return path;
        }
        caller = (struct caller){(size_t)(arrow - text) + strlen("=>"), path};
        *(struct caller *)vector_extend(&timers->last_callers, 1) = caller;
    }
}

int32_t tau_timers_node(struct tau_timers *timers, struct builder *builder, int32_t number)
{
    struct vector *missing = &timers->missing;

    while (number != NO_PATH && tau_path_at(timers, number)->node == NO_NODE) {
        vector_append(missing, &number, 1);
        number = tau_path_at(timers, number)->key.parent;
    }

    int32_t node = number != NO_PATH ? tau_path_at(timers, number)->node : NO_NODE;
    for (; missing->count > 0; missing->count--) {
        number = *(int32_t *)vector_last(missing);
        node = builder_node(builder, node, &tau_name_of(timers, number)->node);
        tau_path_at(timers, number)->node = node;
    }
    return node;
}
