/* The events of a file, kept compactly and given back in the order of time.
 *
 * A file lists its operators first and its kernels later, and may be larger than memory. So spans
 * go to a spool in sorted batches, which are merged when they are read.
 */
#ifndef SHARDPROF_TRACE_FORMATS_PYTORCH_SPANS_H
#define SHARDPROF_TRACE_FORMATS_PYTORCH_SPANS_H

#include "base/spool.h"

#define STEP_PREFIX "ProfilerStep#"

enum span_kind {
    SPAN_ANNOTATION, /* or a Python function: neither says whether its thread works or waits */
    SPAN_STEP,       /* the annotation of one iteration */
    SPAN_OPERATOR,
    SPAN_RUNTIME_CALL,
    SPAN_KERNEL,
    SPAN_COPY,
};

struct timed_span {
    uint64_t start; /* in nanoseconds, by the file's clock */
    uint64_t end;
    uint64_t bytes; /* of a copy; 0 if unknown */
    uint32_t name;  /* its number among this worker's names */
    uint16_t row;   /* in its file */
    uint16_t kind;
};

struct span_writer {
    struct spool *spool; /* borrowed */
    struct vector batch;
    struct vector spare;
};

struct span_writer span_writer_make(struct spool *spool);
void span_writer_free(struct span_writer *writer);
void span_writer_add(struct span_writer *writer, const struct timed_span *span);

/* Ends a file. Its spans are all that the spool has gained since the last call. */
void span_writer_flush(struct span_writer *writer);

struct span_reader {
    struct spool *spool;   /* borrowed */
    struct vector batches; /* a heap */
    struct timed_span *buffers;
};

/* For the spans of one file, which lie between these offsets. Freeing accepts a zeroed struct. */
struct span_reader span_reader_make(struct spool *spool, uint64_t begin, uint64_t end);
void span_reader_free(struct span_reader *reader);

/* False after the last. Of spans that start together, the longer comes first. */
bool span_reader_next(struct span_reader *reader, struct timed_span *span);

#endif
