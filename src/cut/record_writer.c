#include "cut/record_writer.h"

#include <endian.h>

#include "base/hash.h"
#include "base/memory.h"

enum {
    LONGEST_FIELD = 24, /* with its colon, and what put_digits() stores beyond it */
    LONGEST_RECORD = sizeof(struct line_head) + 16 * LONGEST_FIELD, /* which is a message */
    MOST_PAIRS = 128,                                               /* of a line */
    THREAD_SIZE = 32, /* three fields below MOST_THREADS, and what put_digits() stores beyond */
    SPELLED_TYPE_BITS = 8,
    WORD_DIGITS = 8,
    HALF_WORD_LIMIT = 10000,
    WORD_LIMIT = HALF_WORD_LIMIT * HALF_WORD_LIMIT,
};

/* The latest line. */
struct open_line {
    uint64_t time;
    uint32_t cpu;
    uint32_t free_pairs; /* that may still join it */
    bool has_call;
};

/* A field of 32 bits that may be written again. */
struct spelling {
    uint64_t number_plus_one; /* 0 until one has been spelled */
    size_t length;
    char text[16];
};

struct record_writer {
    const struct excerpt *excerpt;
    char thread[THREAD_SIZE]; /* :APPLICATION:TASK:THREAD */
    size_t thread_length;
    struct spelling cpu;
    struct spelling types[1 << SPELLED_TYPE_BITS];

    struct vector bytes;
    size_t line_start; /* of the latest, which is not yet ended */
    size_t taken;
    struct open_line line;
};

/* The digits of each number below 10^4, one in each byte, the first in the lowest. */
static uint32_t four_digits[HALF_WORD_LIMIT];

static void list_four_digits(void)
{
    for (uint32_t number = 1; number < HALF_WORD_LIMIT; number++) {
        four_digits[number] = four_digits[number / 10] >> 8 | number % 10 << 24;
    }
}

/* The same of a number below 10^8. */
static inline uint64_t digits_of(uint64_t number)
{
    uint32_t short_number = (uint32_t)number;

    return four_digits[short_number / HALF_WORD_LIMIT] |
           (uint64_t)four_digits[short_number % HALF_WORD_LIMIT] << 32;
}

static inline char *put_digits(char *text, uint64_t digits, size_t count)
{
    uint64_t characters = htole64(digits | 0x3030303030303030U);

    memcpy(text, &characters, sizeof characters);
    return text + count;
}

/* A number below 10^8, without leading zeros. */
static inline char *put_leading(char *text, uint64_t number)
{
    uint64_t digits = digits_of(number);
    unsigned zero_bits = (unsigned)__builtin_ctzll(digits | 1ULL << 56) & ~7U;

    return put_digits(text, digits >> zero_bits, WORD_DIGITS - zero_bits / 8);
}

NEVER_INLINE char *put_long(char *text, uint64_t number)
{
    uint64_t upper = number / WORD_LIMIT;

    if (upper < WORD_LIMIT) {
        text = put_leading(text, upper);
    } else {
        text = put_leading(text, upper / WORD_LIMIT);
        text = put_digits(text, digits_of(upper % WORD_LIMIT), WORD_DIGITS);
    }
    return put_digits(text, digits_of(number % WORD_LIMIT), WORD_DIGITS);
}

static inline char *put_field(char *text, uint64_t number)
{
    *text++ = ':';
    return number < WORD_LIMIT ? put_leading(text, number) : put_long(text, number);
}

NEVER_INLINE void spell(struct spelling *spelling, uint32_t number)
{
    char text[LONGEST_FIELD] = {0};

    spelling->number_plus_one = (uint64_t)number + 1;
    spelling->length = (size_t)(put_field(text, number) - text);
    memcpy(spelling->text, text, sizeof spelling->text);
}

static inline char *put_recurring_field(char *text, uint32_t number, struct spelling *last)
{
    if (UNLIKELY(last->number_plus_one != (uint64_t)number + 1)) {
        spell(last, number);
    }

    size_t length = last->length;
    memcpy(text, last->text, sizeof last->text);
    return text + length;
}

static char *put_thread(char *text, struct new_rank rank, uint32_t thread)
{
    text = put_field(text, rank.application);
    text = put_field(text, rank.task);
    return put_field(text, thread + 1);
}

static inline char *put_time(const struct record_writer *writer, char *text, uint64_t time)
{
    return put_field(text, time - writer->excerpt->window.start);
}

struct record_writer *record_writer_create(const struct excerpt *excerpt, uint32_t rank,
                                           uint32_t thread)
{
    if (four_digits[1] == 0) {
        list_four_digits();
    }

    struct record_writer *writer = allocate(1, sizeof *writer);
    const char *end = put_thread(writer->thread, excerpt->ranks.ranks[rank], thread);

    writer->excerpt = excerpt;
    writer->thread_length = (size_t)(end - writer->thread);
    writer->bytes = VECTOR_OF(char);
    return writer;
}

void record_writer_destroy(struct record_writer *writer)
{
    vector_free(&writer->bytes);
    free(writer);
}

/* The end of the bytes, with room for so many records. */
static inline char *open_room(struct record_writer *writer, size_t count)
{
    return vector_extend(&writer->bytes, count * LONGEST_RECORD);
}

static inline void close_room(struct record_writer *writer, const char *end)
{
    writer->bytes.count = (size_t)(end - (const char *)writer->bytes.items);
}

/* Here and below, `text` is the end of what has been written, and the new end is returned. */
static inline char *end_line(struct record_writer *writer, char *text)
{
    char *line = (char *)writer->bytes.items + writer->line_start;

    if (text > line) {
        *text++ = '\n';

        size_t size = (size_t)(text - line);
        struct line_head head = {writer->line.time, (uint32_t)(size - sizeof head)};
        writer->line_start += size;
        memcpy(line, &head, sizeof head);
    }
    return text;
}

/* Writes KIND:CPU:APPLICATION:TASK:THREAD:TIME. */
NEVER_INLINE char *begin_line(struct record_writer *writer, char *text, char kind,
                              struct open_line line)
{
    text = end_line(writer, text) + sizeof(struct line_head);
    writer->line = line;

    *text++ = kind;
    text = put_recurring_field(text, line.cpu, &writer->cpu);
    memcpy(text, writer->thread, sizeof writer->thread);
    return put_time(writer, text + writer->thread_length, line.time);
}

void record_writer_add_state(struct record_writer *writer, const struct whole_record *state)
{
    char *text = begin_line(writer, open_room(writer, 1), '1',
                            (struct open_line){.time = state->time, .cpu = state->cpu});

    close_room(writer, put_field(put_time(writer, text, state->value), state->type));
}

/* Counts the event in the latest line, or else returns false and counts it in a new one. As in
 * Extrae's traces, no line has the events of two MPI calls.
 */
static inline bool join_line(struct open_line *line, const struct whole_record *event)
{
    bool is_call = event->type >= EVENT_MPI_POINT_TO_POINT && event->type <= EVENT_MPI_IO;

    if (event->time != line->time || event->cpu != line->cpu || line->free_pairs == 0 ||
        (is_call && line->has_call)) {
        *line = (struct open_line){event->time, event->cpu, MOST_PAIRS - 1, is_call};
        return false;
    }
    line->free_pairs--;
    line->has_call |= is_call;
    return true;
}

void record_writer_add_events(struct record_writer *writer, const struct whole_record *events,
                              size_t count)
{
    char *text = open_room(writer, count);
    struct open_line line = writer->line;

    for (const struct whole_record *event = events; count > 0; count--, event++) {
        if (!join_line(&line, event)) {
            text = begin_line(writer, text, '2', line);
        }
        text = put_recurring_field(text, event->type,
                                   &writer->types[hash_to_bits(event->type, SPELLED_TYPE_BITS)]);
        text = put_field(text, event->value);
    }
    writer->line = line;
    close_room(writer, text);
}

void record_writer_add_message(struct record_writer *writer, const struct whole_message *message)
{
    char *text = begin_line(writer, open_room(writer, 1), '3',
                            (struct open_line){.time = message->logical_send, .cpu = message->cpu});

    text = put_time(writer, text, message->physical_send);
    text = put_field(text, message->receiver_cpu);
    text =
        put_thread(text, writer->excerpt->ranks.ranks[message->receiver], message->receiver_thread);
    text = put_time(writer, text, message->logical_receive);
    text = put_time(writer, text, message->physical_receive);
    close_room(writer, put_field(put_field(text, message->size), message->tag));
}

size_t record_writer_size(const struct record_writer *writer)
{
    return writer->bytes.count;
}

struct timed_lines record_writer_take(struct record_writer *writer, bool are_last)
{
    if (are_last) {
        close_room(writer, end_line(writer, open_room(writer, 1)));
    }
    writer->taken = writer->line_start;
    return (struct timed_lines){writer->bytes.items, writer->taken};
}

void record_writer_drop_taken(struct record_writer *writer)
{
    vector_drop_front(&writer->bytes, writer->taken);
    writer->line_start -= writer->taken;
    writer->taken = 0;
}
