/* One gzip member after another, through ISA-L if the build has it and otherwise through zlib. */
#ifndef SHARDPROF_INPUT_INFLATER_H
#define SHARDPROF_INPUT_INFLATER_H

#include <stddef.h>

#include "base/compiler.h"

struct inflater;

/* Both sides advance as the inflater consumes and produces. Sizes stay under 4 GiB. */
struct inflater_buffers {
    unsigned char *input;
    size_t input_size;
    unsigned char *output;
    size_t output_size;
};

enum inflater_status {
    INFLATER_MORE,       /* one of the buffers ran out */
    INFLATER_MEMBER_END, /* its checksum is right; the next call begins another member */
    INFLATER_DAMAGED,
};

struct inflater *inflater_create(void) NEVER_NULL;
void inflater_destroy(struct inflater *inflater);

/* A member's header must be whole in the input of the call that begins it. */
enum inflater_status inflater_inflate(struct inflater *inflater, struct inflater_buffers *buffers);

#endif
