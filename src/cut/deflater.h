/* Compresses text to BGZF, with ISA-L if the build has it and otherwise with zlib. */
#ifndef SHARDPROF_CUT_DEFLATER_H
#define SHARDPROF_CUT_DEFLATER_H

#include "base/vector.h"

enum {
    BGZF_TEXT_SIZE = 0xff00 /* of a block, so that it fits its limit even if nothing is saved */
};

/* Appends blocks to a VECTOR_OF(char). All but the last hold BGZF_TEXT_SIZE bytes of the text. */
void bgzf_deflate(const char *text, size_t size, struct vector *blocks);

/* Appends the empty block that ends a file. */
void bgzf_end(struct vector *blocks);

#endif
