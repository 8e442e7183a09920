#include "trace/formats/paraver/skimmer.h"

#ifdef SHARDPROF_HAVE_AVX2

#include "base/memory.h"
#include "trace/formats/paraver/indexed_fields.h"
#include "trace/formats/paraver/record_fields.h"

enum {
    NEAREST_LINES = 1 << 11,
    MOST_TYPES = 32, /* of a line that can be left out */
    KNOWN_OBJECTS = 1 << 12,
    SHORT_DIGITS = 9, /* so many always fit 32 bits */
};

enum verdict {
    UNNEEDED,
    NEEDED,
    PARSE_ON, /* it lies inside the window, as the lines after it mostly will */
};

/* Of the lines with this object and these types on one side of the window, the nearest so far. */
struct nearest_line {
    size_t field_count; /* 0 if the entry is unused */
    bool is_before;
    bool needs_all; /* such lines */
    uint64_t time;
    uint64_t place; /* among the needed lines of all texts, from 1 */
    __m128i object;
    __m128i types[MOST_TYPES];
};

/* Its times are in the trace's unit. */
struct skimmer {
    struct line_rules rules;
    size_t most_digits; /* that a time can have without being too large, up to VECTOR_DIGITS */
    struct recorder *recorder;
    struct interval window;
    uint64_t latest_time;

    struct field_index index;
    struct scanned_lines lines;
    struct vector *needed;
    uint64_t earlier_needed;         /* in the texts before */
    __m128i declared[KNOWN_OBJECTS]; /* objects as they are spelled, or zero */
    struct nearest_line nearest[NEAREST_LINES];
};

struct skimmer *skimmer_create(const struct line_rules *rules)
{
    if (!processor_has_avx2()) {
        return NULL;
    }

    struct skimmer *skimmer = allocate(1, sizeof *skimmer);
    skimmer->rules = *rules;
    for (uint64_t limit = rules->time_limit; limit >= 10; limit /= 10) {
        skimmer->most_digits += skimmer->most_digits < VECTOR_DIGITS;
    }
    return skimmer;
}

static inline bool is_inside(const struct skimmer *skimmer, uint64_t time)
{
    return time >= skimmer->window.start && time <= skimmer->window.end;
}

AVX2 static inline uint32_t hash_object(uint32_t seed, __m128i object)
{
    uint64_t hash = _mm_crc32_u64(seed, (uint64_t)_mm_cvtsi128_si64(object));

    return (uint32_t)_mm_crc32_u64(hash, (uint64_t)_mm_extract_epi64(object, 1));
}

static inline bool has_short_object(struct indexed_line line, enum field field)
{
    return indexed_size(line, field, OBJECT_FIELDS) < VECTOR_DIGITS;
}

AVX2 static bool look_up_object(const struct skimmer *skimmer, const char *text,
                                const uint16_t *starts)
{
    struct indexed_line object = {text, starts, OBJECT_FIELDS};
    uint64_t fields[OBJECT_FIELDS];

    for (size_t i = 0; i < OBJECT_FIELDS; i++) {
        fields[i] = indexed_number(object, i);
    }
    return line_has_object(&skimmer->rules, skimmer->recorder, fields);
}

AVX2 static inline bool is_declared(struct skimmer *skimmer, struct indexed_line line,
                                    enum field field)
{
    if (UNLIKELY(!has_short_object(line, field))) {
        return look_up_object(skimmer, line.text, line.starts + field);
    }

    __m128i object = indexed_spelling(line, field, OBJECT_FIELDS);
    __m128i *known = &skimmer->declared[hash_object(0, object) % KNOWN_OBJECTS];
    __m128i differences = _mm_xor_si128(object, *known);

    if (UNLIKELY(!_mm_testz_si128(differences, differences))) {
        if (!look_up_object(skimmer, line.text, line.starts + field)) {
            return false;
        }
        *known = object;
    }
    return true;
}

AVX2 static inline enum verdict judge_state(struct skimmer *skimmer, struct indexed_line line,
                                            uint64_t begin)
{
    uint64_t end = indexed_number(line, FIELD_END);

    if (UNLIKELY(end < begin || indexed_size(line, FIELD_STATE, 1) > SHORT_DIGITS ||
                 !is_declared(skimmer, line, FIELD_OBJECT))) {
        return NEEDED;
    }
    skimmer->latest_time = larger(skimmer->latest_time, end);
    return begin < skimmer->window.start && end >= skimmer->window.start ? NEEDED : UNNEEDED;
}

/* In a trace with GPUs it may be an arrow to a stream, and those are counted. */
AVX2 static inline enum verdict judge_message(struct skimmer *skimmer, struct indexed_line line)
{
    return skimmer->recorder->settings.header->roles.count == 0 &&
                   is_declared(skimmer, line, FIELD_OBJECT) &&
                   is_declared(skimmer, line, FIELD_RECEIVER)
               ? UNNEEDED
               : NEEDED;
}

AVX2 static inline bool is_like(const struct nearest_line *nearest, struct indexed_line line,
                                __m128i object)
{
    __m128i differences = _mm_xor_si128(nearest->object, object);
    const __m128i *type = nearest->types;

    for (size_t field = FIELD_PAIRS; field < line.field_count; field += 2) {
        differences = _mm_or_si128(differences, indexed_differences(line, field, *type++));
    }
    return _mm_testz_si128(differences, differences);
}

/* Makes the entry that of such lines, of which none has come yet. Returns false if it cannot. */
AVX2 static bool begin_nearest(const struct skimmer *skimmer, struct nearest_line *nearest,
                               struct indexed_line line, bool is_before)
{
    const struct record_filter *filter = skimmer->recorder->settings.filter;
    __m128i *type = nearest->types;

    nearest->field_count = 0;
    nearest->is_before = is_before;
    nearest->needs_all = false;
    nearest->time = is_before ? 0 : UINT64_MAX;
    nearest->place = 0;
    nearest->object = indexed_spelling(line, FIELD_OBJECT, OBJECT_FIELDS);

    for (size_t field = FIELD_PAIRS; field < line.field_count; field += 2) {
        if (type == nearest->types + MOST_TYPES || indexed_size(line, field, 1) > SHORT_DIGITS) {
            return false;
        }
        *type++ = indexed_spelling(line, field, 1);
        nearest->needs_all |=
            filter->needs_all(skimmer->recorder, (uint32_t)indexed_number(line, field), is_before);
    }
    if (!look_up_object(skimmer, line.text, line.starts + FIELD_OBJECT)) {
        return false;
    }
    nearest->field_count = line.field_count;
    return true;
}

/* NULL if the line can have no entry. Its first and last types serve to find one. */
AVX2 static inline struct nearest_line *find_nearest(struct skimmer *skimmer,
                                                     struct indexed_line line, bool is_before)
{
    if (UNLIKELY(!has_short_object(line, FIELD_OBJECT))) {
        return NULL;
    }

    __m128i object = indexed_spelling(line, FIELD_OBJECT, OBJECT_FIELDS);
    uint32_t hash = hash_object((uint32_t)line.field_count, object);

    hash = _mm_crc32_u32(hash, indexed_last_bytes(line, FIELD_PAIRS));
    hash = _mm_crc32_u32(hash, indexed_last_bytes(line, line.field_count - 2));

    struct nearest_line *nearest = &skimmer->nearest[hash % NEAREST_LINES];
    if (UNLIKELY(nearest->field_count != line.field_count || nearest->is_before != is_before ||
                 !is_like(nearest, line, object))) {
        return begin_nearest(skimmer, nearest, line, is_before) ? nearest : NULL;
    }
    return nearest;
}

/* Of events with equal times, the last one read is nearest before the window, and the first after.
 */
AVX2 static inline enum verdict judge_events(struct skimmer *skimmer, struct indexed_line line,
                                             uint64_t time)
{
    bool is_before = time < skimmer->window.start;
    struct nearest_line *nearest = find_nearest(skimmer, line, is_before);

    if (UNLIKELY(nearest == NULL) || nearest->needs_all) {
        return NEEDED;
    }
    skimmer->latest_time = larger(skimmer->latest_time, time);
    if (is_before ? time < nearest->time : time >= nearest->time) {
        return UNNEEDED;
    }
    if (nearest->place > skimmer->earlier_needed) {
        struct needed_lines *needed = skimmer->needed->items;
        needed[nearest->place - skimmer->earlier_needed - 1].end = 0;
    }
    nearest->time = time;
    nearest->place = skimmer->earlier_needed + skimmer->needed->count + 1;
    return NEEDED;
}

AVX2 static inline enum verdict judge_line(struct skimmer *skimmer, struct indexed_line line)
{
    if (UNLIKELY(line.field_count < STATE_FIELDS)) {
        return NEEDED;
    }

    const char *kind = line.text + line.starts[FIELD_KIND];
    uint64_t time = indexed_number(line, FIELD_TIME);

    if (UNLIKELY(is_inside(skimmer, time))) {
        return PARSE_ON;
    }
    if (memcmp(kind, "2:", 2) == 0 && is_event_field_count(line.field_count)) {
        return judge_events(skimmer, line, time);
    }
    if (memcmp(kind, "1:", 2) == 0 && line.field_count == STATE_FIELDS) {
        return judge_state(skimmer, line, time);
    }
    return memcmp(kind, "3:", 2) == 0 && line.field_count == MESSAGE_FIELDS
               ? judge_message(skimmer, line)
               : NEEDED;
}

/* Judges the lines of the index, with which `rest` begins, and takes them off it. Returns false at
 * one that is inside the window.
 */
AVX2 static bool skim_indexed(struct skimmer *skimmer, const char *text, struct needed_lines *rest)
{
    const struct needed_lines from = *rest;
    struct vector *needed = skimmer->needed;
    struct indexed_line line = {.text = text + from.start, .starts = skimmer->index.starts};
    size_t count = skimmer->lines.line_count;
    uint32_t next = 0;

    vector_reserve(needed, needed->count + count);
    for (size_t field_count = 0; next < count; next++, line.starts += line.field_count) {
        line.field_count = skimmer->lines.line_ends[next] - field_count;
        field_count += line.field_count;

        enum verdict verdict = judge_line(skimmer, line);
        if (UNLIKELY(verdict == PARSE_ON)) {
            break;
        }
        if (verdict == NEEDED) {
            ((struct needed_lines *)needed->items)[needed->count++] = (struct needed_lines){
                from.start + line.starts[0], from.start + line.starts[line.field_count],
                from.earlier_lines + next};
        }
    }
    rest->start += line.starts[0];
    rest->earlier_lines += next;
    return next == count;
}

/* Drops the lines that were outdone, and joins those that follow each other. */
static void join_needed(struct vector *needed)
{
    struct needed_lines *all = needed->items;
    size_t kept = 0;

    for (size_t i = 0; i < needed->count; i++) {
        if (all[i].end == 0) {
            continue;
        }
        if (kept > 0 && all[kept - 1].end == all[i].start) {
            all[kept - 1].end = all[i].end;
        } else {
            all[kept++] = all[i];
        }
    }
    needed->count = kept;
}

static void keep_lines(struct needed_lines *rest, size_t size, size_t count, struct vector *needed)
{
    struct needed_lines lines = {rest->start, rest->start + (uint32_t)size, rest->earlier_lines};

    vector_append(needed, &lines, 1);
    rest->start = lines.end;
    rest->earlier_lines += (uint32_t)count;
}

/* Takes some lines off `rest`. Returns false at one that is inside the window. */
static bool skim_some(struct skimmer *skimmer, const char *text, struct needed_lines *rest)
{
    const char *first = text + rest->start;
    size_t size = rest->end - rest->start;
    struct field_index *index = &skimmer->index;

    field_index_build(index, first, size, &skimmer->lines);

    size_t field_count = scanned_field_count(&skimmer->lines);
    if (field_count == 0) {
        keep_lines(rest, (size_t)((const char *)memchr(first, '\n', size) + 1 - first), 1,
                   skimmer->needed);
    } else if (field_index_has_longer(index, field_count, skimmer->most_digits)) {
        keep_lines(rest, index->starts[field_count], skimmer->lines.line_count, skimmer->needed);
    } else {
        return skim_indexed(skimmer, text, rest);
    }
    return true;
}

void skimmer_skim(struct skimmer *skimmer, struct recorder *recorder, const char *text, size_t size,
                  struct vector *needed)
{
    struct interval window = recorder->settings.filter->window;
    uint64_t unit_ns = skimmer->rules.unit_ns;
    struct needed_lines rest = {.end = (uint32_t)size};

    skimmer->recorder = recorder;
    skimmer->window = (struct interval){window.start / unit_ns + (window.start % unit_ns > 0),
                                        window.end / unit_ns};
    skimmer->needed = needed;
    needed->count = 0;

    while (rest.start < rest.end && skim_some(skimmer, text, &rest)) {
    }
    skimmer->earlier_needed += needed->count;
    recorder->lanes.latest_time =
        larger(recorder->lanes.latest_time, skimmer->latest_time * unit_ns);
    join_needed(needed);
    vector_append(needed, &rest, 1);
}

#else

struct skimmer *skimmer_create(const struct line_rules *rules)
{
    (void)rules;
    return NULL;
}

void skimmer_skim(struct skimmer *skimmer, struct recorder *recorder, const char *text, size_t size,
                  struct vector *needed)
{
    (void)skimmer, (void)recorder, (void)text;
    needed->count = 0;
    vector_append(needed, &(struct needed_lines){.end = (uint32_t)size}, 1);
}

#endif
