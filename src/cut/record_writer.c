#include "cut/record_writer.h"

#include <endian.h>

#include "base/memory.h"
#include "cut/timed_lines.h"

enum {
    LONGEST_FIELD = 24, /* with its colon, and what put_digits() stores beyond it */
    MOST_PAIRS = 128,   /* of a line */
    LONGEST_LINE = sizeof(struct line_head) + (size_t)(2 * MOST_PAIRS + 7) * LONGEST_FIELD,
    THREAD_SIZE = 32, /* three fields below MOST_THREADS, and what put_digits() stores beyond */
    BUFFER_SIZE = 1 << 16,
    SPELLED_TYPES = 251, /* a prime */
    WORD_DIGITS = 8,
    WORD_LIMIT = 100000000,
};

/* The line that further events may join. */
struct event_line {
    uint32_t cpu;
    uint32_t pair_count; /* 0 if there is no such line */
    bool has_call;
};

/* A field that may be written again. */
struct spelling {
    uint64_t number;
    size_t length; /* 0 until one has been spelled */
    char text[LONGEST_FIELD];
};

struct record_writer {
    const struct excerpt *excerpt;
    struct spool *spool;
    char thread[THREAD_SIZE]; /* :APPLICATION:TASK:THREAD */
    size_t thread_length;
    struct spelling cpu;
    struct spelling types[SPELLED_TYPES];

    char *line; /* the latest, in the buffer */
    char *next;
    uint64_t time;
    struct event_line events;
    char buffer[BUFFER_SIZE + LONGEST_LINE];
};

/* The eight digits of a number below 10^8, one in each byte, the first in the lowest. Each step
 * divides all parts of the word at once: into halves of four digits, pairs, and single digits.
 */
static inline uint64_t digits_of(uint64_t number)
{
    uint64_t halves = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = halves * 10486 >> 20 & 0x0000007f0000007fU;
    uint64_t pairs = hundreds | (halves - hundreds * 100) << 16;
    uint64_t tens = pairs * 103 >> 10 & 0x000f000f000f000fU;

    return tens | (pairs - tens * 10) << 8;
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
    size_t zeros = (size_t)__builtin_ctzll(digits | 1ULL << 56) / 8;

    return put_digits(text, digits >> 8 * zeros, WORD_DIGITS - zeros);
}

static inline char *put_field(char *text, uint64_t number)
{
    uint64_t upper = number / WORD_LIMIT;

    *text++ = ':';
    if (number < WORD_LIMIT) {
        return put_leading(text, number);
    }
    if (upper < WORD_LIMIT) {
        text = put_leading(text, upper);
    } else {
        text = put_leading(text, upper / WORD_LIMIT);
        text = put_digits(text, digits_of(upper % WORD_LIMIT), WORD_DIGITS);
    }
    return put_digits(text, digits_of(number % WORD_LIMIT), WORD_DIGITS);
}

static inline char *put_recurring_field(char *text, uint64_t number, struct spelling *last)
{
    if (UNLIKELY(last->number != number || last->length == 0)) {
        last->number = number;
        last->length = (size_t)(put_field(last->text, number) - last->text);
    }
    memcpy(text, last->text, sizeof last->text);
    return text + last->length;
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

struct record_writer *record_writer_create(const struct excerpt *excerpt, struct spool *spool)
{
    struct record_writer *writer = allocate(1, sizeof *writer);

    writer->excerpt = excerpt;
    writer->spool = spool;
    writer->line = writer->buffer;
    writer->next = writer->buffer;
    return writer;
}

void record_writer_destroy(struct record_writer *writer)
{
    free(writer);
}

static void end_line(struct record_writer *writer)
{
    if (writer->next > writer->line) {
        *writer->next++ = '\n';

        size_t size = (size_t)(writer->next - writer->line) - sizeof(struct line_head);
        struct line_head head = {writer->time, (uint32_t)size};
        memcpy(writer->line, &head, sizeof head);
        writer->line = writer->next;
    }
    writer->events = (struct event_line){0};
}

static void empty_buffer(struct record_writer *writer)
{
    spool_append(writer->spool, writer->buffer, (size_t)(writer->next - writer->buffer));
    writer->line = writer->buffer;
    writer->next = writer->buffer;
}

/* Writes KIND:CPU:APPLICATION:TASK:THREAD:TIME, and returns its end. */
static char *begin_line(struct record_writer *writer, char kind, uint32_t cpu, uint64_t time)
{
    end_line(writer);
    if (writer->next >= writer->buffer + BUFFER_SIZE) {
        empty_buffer(writer);
    }
    writer->time = time;

    char *text = writer->line + sizeof(struct line_head);
    *text++ = kind;
    text = put_recurring_field(text, cpu, &writer->cpu);
    memcpy(text, writer->thread, sizeof writer->thread);
    return put_time(writer, text + writer->thread_length, time);
}

void record_writer_begin_thread(struct record_writer *writer, uint32_t rank, uint32_t thread)
{
    char *end = put_thread(writer->thread, writer->excerpt->ranks.ranks[rank], thread);

    writer->thread_length = (size_t)(end - writer->thread);
}

void record_writer_end_thread(struct record_writer *writer)
{
    end_line(writer);
    empty_buffer(writer);
}

void record_writer_add_state(struct record_writer *writer, const struct whole_record *state)
{
    char *text = begin_line(writer, '1', state->cpu, state->time);

    writer->next = put_field(put_time(writer, text, state->value), state->type);
}

/* As in Extrae's traces, no line has the events of two MPI calls. */
void record_writer_add_event(struct record_writer *writer, const struct whole_record *event)
{
    struct event_line *line = &writer->events;
    bool is_call = event->type >= EVENT_MPI_POINT_TO_POINT && event->type <= EVENT_MPI_IO;

    if (line->pair_count == 0 || line->pair_count == MOST_PAIRS || event->time != writer->time ||
        event->cpu != line->cpu || (is_call && line->has_call)) {
        writer->next = begin_line(writer, '2', event->cpu, event->time);
        line->cpu = event->cpu;
    }

    char *text =
        put_recurring_field(writer->next, event->type, &writer->types[event->type % SPELLED_TYPES]);
    writer->next = put_field(text, event->value);
    line->pair_count++;
    line->has_call |= is_call;
}

void record_writer_add_message(struct record_writer *writer, const struct whole_message *message)
{
    char *text = begin_line(writer, '3', message->cpu, message->logical_send);

    text = put_time(writer, text, message->physical_send);
    text = put_field(text, message->receiver_cpu);
    text =
        put_thread(text, writer->excerpt->ranks.ranks[message->receiver], message->receiver_thread);
    text = put_time(writer, text, message->logical_receive);
    text = put_time(writer, text, message->physical_receive);
    writer->next = put_field(put_field(text, message->size), message->tag);
}
