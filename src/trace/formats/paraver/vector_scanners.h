/* What the vector scanners share. Each makes two passes over a few kilobytes: one finds the
 * separators, and one converts the 16 bytes that end at each.
 */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_VECTOR_SCANNERS_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_VECTOR_SCANNERS_H

#include <stdbool.h>
#include <string.h>

#include "base/compiler.h"
#include "trace/formats/paraver/scanned_lines.h"

enum {
    TEXT_BLOCK_SIZE = 64,
    VECTOR_DIGITS = 16,
};

/* A bit for each byte of a block of text. */
struct byte_classes {
    uint64_t digits;
    uint64_t separators; /* colons and line ends */
};

/* The bytes at which a scan must stop: any but digits and single separators, and those past the
 * text, of which `left` bytes remain from the block's start on.
 */
static inline uint64_t stops_in_block(struct byte_classes block, uint64_t follows_separator,
                                      size_t left)
{
    uint64_t empty_fields = block.separators & (block.separators << 1 | follows_separator);
    uint64_t stops = ~(block.digits | block.separators) | empty_fields;

    return UNLIKELY(left < TEXT_BLOCK_SIZE) ? stops | UINT64_MAX << left : stops;
}

/* The number of fields up to and with the first of the line ends. */
static inline uint16_t fields_through(uint64_t line_ends, uint64_t separators, size_t earlier)
{
    return (uint16_t)(earlier +
                      (size_t)__builtin_popcountll(separators & (line_ends ^ (line_ends - 1))));
}

/* Writes more than it needs: a count that varies from block to block would be mispredicted. */
static inline void note_line_ends(uint64_t line_ends, uint64_t separators, size_t field_count,
                                  uint16_t *ends)
{
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        ends[i] = fields_through(line_ends, separators, field_count);
        line_ends &= line_ends - 1;
    }
    for (int i = 2; UNLIKELY(line_ends != 0); i++) {
        ends[i] = fields_through(line_ends, separators, field_count);
        line_ends &= line_ends - 1;
    }
}

static inline size_t scanned_field_count(const struct scanned_lines *lines)
{
    return lines->line_count > 0 ? lines->line_ends[lines->line_count - 1] : 0;
}

#ifdef SHARDPROF_HAVE_AVX2
static inline bool processor_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}
#endif

void scan_with_avx2(const char *text, size_t size, struct scanned_lines *lines);

/* Leaves any text with a field of 16 digits or more to the other. */
void scan_with_avx512(const char *text, size_t size, struct scanned_lines *lines);

#endif
