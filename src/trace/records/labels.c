#include "trace/records/labels.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"
#include "trace/records/events.h"

/* All types of a block share its values, so these are kept once, under the block's number. */
enum label_kind {
    LABEL_STATE,
    LABEL_TYPE,
    LABEL_VALUE,
    LABEL_LOCATION, /* of a value */
    LABEL_LINK,     /* of a type and one of its blocks, to the block before */
};

struct label_key {
    uint32_t kind;
    uint32_t block;
    uint64_t number;
};

struct label {
    struct label_key key;
    const char *text;
    uint32_t values; /* of a type or a link: the next block to look in for its values, or 0 */
};

struct synonym {
    uint64_t value;
    uint64_t first;
};

struct labels labels_make(void)
{
    return (struct labels){
        .entries = MAP_OF(struct label, struct label_key),
        .numbers = allocate(1, sizeof(struct string_set)),
    };
}

void labels_free(struct labels *labels)
{
    map_free(&labels->entries);
    arena_free(&labels->texts);
    string_set_free(labels->numbers);
    free(labels->numbers);
}

static void set_label(struct labels *labels, struct label_key key, const char *text)
{
    struct label *label = map_enter(&labels->entries, &key, NULL);

    label->text = *text != '\0' ? arena_duplicate(&labels->texts, text) : NULL;
}

void labels_set_state(struct labels *labels, uint64_t state, const char *text)
{
    set_label(labels, (struct label_key){LABEL_STATE, 0, state}, text);
}

void labels_name_states(struct labels *labels)
{
    static const char *const names[] = {
        [STATE_IDLE] = "Idle",
        [STATE_RUNNING] = "Running",
        [STATE_NOT_CREATED] = "Not created",
        [STATE_WAITING_FOR_MESSAGE] = "Waiting a message",
        [STATE_BLOCKING_SEND] = "Blocking Send",
        [STATE_SYNCHRONISATION] = "Synchronization",
        [STATE_TEST] = "Test/Probe",
        [STATE_FORK_JOIN] = "Scheduling and Fork/Join",
        [STATE_WAIT] = "Wait/WaitAll",
        [STATE_IMMEDIATE_SEND] = "Immediate Send",
        [STATE_IMMEDIATE_RECEIVE] = "Immediate Receive",
        [STATE_IO] = "I/O",
        [STATE_GROUP] = "Group Communication",
        [STATE_TRACING_DISABLED] = "Tracing Disabled",
        [STATE_OTHER] = "Others",
        [STATE_SEND_RECEIVE] = "Send Receive",
        [STATE_ONE_SIDED] = "One-sided op",
    };

    for (size_t state = 0; state < COUNT_OF(names); state++) {
        if (names[state] != NULL) {
            labels_set_state(labels, state, names[state]);
        }
    }
}

void labels_set_type(struct labels *labels, uint64_t type, const char *text)
{
    set_label(labels, (struct label_key){LABEL_TYPE, 0, type}, text);
}

void labels_set_value(struct labels *labels, uint32_t block, uint64_t value, const char *text)
{
    set_label(labels, (struct label_key){LABEL_VALUE, block, value}, text);
}

void labels_set_location(struct labels *labels, uint32_t block, uint64_t value, const char *text)
{
    set_label(labels, (struct label_key){LABEL_LOCATION, block, value}, text);
}

void labels_share_values(struct labels *labels, uint64_t type, uint32_t block)
{
    struct label *owner =
        map_enter(&labels->entries, &(struct label_key){LABEL_TYPE, 0, type}, NULL);
    uint32_t earlier = owner->values;

    owner->values = block;
    if (earlier != 0 && earlier != block) {
        struct label *link =
            map_enter(&labels->entries, &(struct label_key){LABEL_LINK, block, type}, NULL);
        link->values = earlier;
    }
}

static const char *find_text(const struct labels *labels, struct label_key key)
{
    const struct label *label = map_find(&labels->entries, &key);

    return label != NULL ? label->text : NULL;
}

static const char *or_number(const struct labels *labels, const char *text, uint64_t number)
{
    if (text != NULL) {
        return text;
    }

    char digits[sizeof "18446744073709551615"];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, number);

    return string_set_text(labels->numbers,
                           string_set_intern(labels->numbers, digits, (size_t)length));
}

const char *labels_state(const struct labels *labels, uint32_t state)
{
    return or_number(labels, find_text(labels, (struct label_key){LABEL_STATE, 0, state}), state);
}

const char *labels_type(const struct labels *labels, uint32_t type)
{
    return or_number(labels, find_text(labels, (struct label_key){LABEL_TYPE, 0, type}), type);
}

static const char *find_value(const struct labels *labels, enum label_kind kind, uint32_t type,
                              uint64_t value)
{
    const struct label *owner =
        map_find(&labels->entries, &(struct label_key){LABEL_TYPE, 0, type});
    const char *text = NULL;

    while (owner != NULL && owner->values != 0 && text == NULL) {
        text = find_text(labels, (struct label_key){kind, owner->values, value});
        owner = map_find(&labels->entries, &(struct label_key){LABEL_LINK, owner->values, type});
    }
    return text;
}

const char *labels_value(const struct labels *labels, uint32_t type, uint64_t value)
{
    return or_number(labels, find_value(labels, LABEL_VALUE, type, value), value);
}

bool labels_has_values(const struct labels *labels, uint32_t type)
{
    const struct label *owner =
        map_find(&labels->entries, &(struct label_key){LABEL_TYPE, 0, type});

    return owner != NULL && owner->values != 0;
}

bool labels_has_value(const struct labels *labels, uint32_t type, uint64_t value)
{
    return find_value(labels, LABEL_VALUE, type, value) != NULL;
}

const char *labels_location(const struct labels *labels, uint32_t type, uint64_t value)
{
    const char *text = find_value(labels, LABEL_LOCATION, type, value);

    return text != NULL ? text : "";
}

static bool is_named(const struct label *label, enum label_kind kind, const char *text)
{
    if (label->key.kind != kind || label->text == NULL) {
        return false;
    }

    const char *bracket = strstr(label->text, " [");
    const char *whole = bracket != NULL ? bracket + strlen(" [") : NULL;

    return strcmp(label->text, text) == 0 || (whole != NULL && text_starts_with(whole, text) &&
                                              strcmp(whole + strlen(text), "]") == 0);
}

void labels_find_types(const struct labels *labels, const char *text, struct vector *types)
{
    const struct label *all = labels->entries.entries.items;

    for (size_t i = 0; i < labels->entries.entries.count; i++) {
        if (is_named(&all[i], LABEL_TYPE, text) && all[i].key.number <= UINT32_MAX) {
            vector_append(types, &(uint32_t){(uint32_t)all[i].key.number}, 1);
        }
    }
}

void labels_find_values(const struct labels *labels, const char *text, struct vector *values)
{
    const struct label *all = labels->entries.entries.items;
    size_t count = labels->entries.entries.count;

    for (size_t i = 0; i < count; i++) {
        for (size_t owner = 0; owner < count && is_named(&all[i], LABEL_VALUE, text); owner++) {
            struct labelled_value found = {(uint32_t)all[owner].key.number, all[i].key.number};

            if (all[owner].key.kind == LABEL_TYPE && all[owner].key.number <= UINT32_MAX &&
                find_value(labels, LABEL_VALUE, found.type, found.value) == all[i].text) {
                vector_append(values, &found, 1);
            }
        }
    }
}

/* `type` matters only for values. */
static struct vector list_labels(const struct labels *labels, enum label_kind kind, uint32_t type)
{
    const struct label *all = labels->entries.entries.items;
    struct vector list = VECTOR_OF(struct numbered_label);

    for (size_t i = 0; i < labels->entries.entries.count; i++) {
        if (all[i].key.kind == kind && all[i].text != NULL &&
            (kind != LABEL_VALUE ||
             find_value(labels, kind, type, all[i].key.number) == all[i].text)) {
            vector_append(&list, &(struct numbered_label){all[i].key.number, all[i].text}, 1);
        }
    }
    vector_sort(&list, compare_leading_words);
    return list;
}

struct vector labels_list_states(const struct labels *labels)
{
    return list_labels(labels, LABEL_STATE, 0);
}

struct vector labels_list_types(const struct labels *labels)
{
    return list_labels(labels, LABEL_TYPE, 0);
}

struct vector labels_list_values(const struct labels *labels, uint32_t type)
{
    return list_labels(labels, LABEL_VALUE, type);
}

struct synonyms labels_synonyms(const struct labels *labels, uint32_t type)
{
    struct synonyms synonyms = {MAP_OF(struct synonym, uint64_t)};
    struct string_set texts = {0};
    struct vector firsts = VECTOR_OF(uint64_t); /* the first value of each text */

    for (size_t i = 0; i < labels->entries.entries.count; i++) {
        struct label label = *(const struct label *)vector_at(&labels->entries.entries, i);
        uint64_t value = label.key.number;

        /* 0 means that there is no event, whatever its label. */
        if (label.key.kind != LABEL_VALUE || label.text == NULL || value == 0 ||
            find_value(labels, LABEL_VALUE, type, value) != label.text) {
            continue;
        }

        uint32_t number = string_set_intern(&texts, label.text, strlen(label.text));
        if (number == firsts.count) {
            vector_append(&firsts, &value, 1);
        } else {
            struct synonym *synonym = map_enter(&synonyms.by_value, &value, NULL);
            synonym->first = *(const uint64_t *)vector_at(&firsts, number);
        }
    }
    string_set_free(&texts);
    vector_free(&firsts);
    return synonyms;
}

uint64_t synonyms_first(const struct synonyms *synonyms, uint64_t value)
{
    const struct synonym *synonym = map_find(&synonyms->by_value, &value);

    return synonym != NULL ? synonym->first : value;
}

void synonyms_free(struct synonyms *synonyms)
{
    map_free(&synonyms->by_value);
}
