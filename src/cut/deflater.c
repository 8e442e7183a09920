#include "cut/deflater.h"

#include "base/integers.h"
#include "base/memory.h"
#include "input/bgzf.h"

enum {
    LEVEL = 1,
    TRAILER_SIZE = 8,
    LARGEST_DEFLATED = BGZF_LARGEST_BLOCK - BGZF_HEADER_SIZE - TRAILER_SIZE,
};

#ifdef SHARDPROF_HAVE_ISAL

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

static uint32_t checksum(const unsigned char *text, size_t size)
{
    return crc32_gzip_refl(0, text, size);
}

/* Returns the deflated size. */
static size_t deflate_block(const unsigned char *text, size_t size, unsigned char *deflated)
{
    struct isal_zstream *stream = allocate(1, sizeof *stream + ISAL_DEF_LVL1_MEDIUM);

    isal_deflate_stateless_init(stream);
    stream->level = LEVEL;
    stream->level_buf = (uint8_t *)(stream + 1);
    stream->level_buf_size = ISAL_DEF_LVL1_MEDIUM;
    stream->next_in = (uint8_t *)text;
    stream->avail_in = (uint32_t)size;
    stream->next_out = deflated;
    stream->avail_out = LARGEST_DEFLATED;
    stream->end_of_stream = 1;
    isal_deflate_stateless(stream);

    size_t deflated_size = stream->total_out;
    free(stream);
    return deflated_size;
}

#else

#define ZLIB_CONST
#include <zlib.h>

enum {
    MEMORY_LEVEL = 8 /* zlib's default */
};

static uint32_t checksum(const unsigned char *text, size_t size)
{
    return (uint32_t)crc32(0, text, (uInt)size);
}

static size_t deflate_block(const unsigned char *text, size_t size, unsigned char *deflated)
{
    z_stream stream = {.next_in = text, .avail_in = (uInt)size, .avail_out = LARGEST_DEFLATED};

    stream.next_out = deflated;
    if (deflateInit2(&stream, LEVEL, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) !=
        Z_OK) {
        out_of_memory();
    }
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return stream.total_out;
}

#endif

static void add_block(const unsigned char *deflated, size_t deflated_size, uint32_t text_checksum,
                      size_t text_size, struct vector *blocks)
{
    static const char header[] = "\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0";
    uint16_t last_byte = htole16((uint16_t)(BGZF_HEADER_SIZE + deflated_size + TRAILER_SIZE - 1));
    uint32_t trailer[] = {htole32(text_checksum), htole32((uint32_t)text_size)};

    vector_append(blocks, header, sizeof header - 1);
    vector_append(blocks, &last_byte, sizeof last_byte);
    vector_append(blocks, deflated, deflated_size);
    vector_append(blocks, trailer, sizeof trailer);
}

void bgzf_deflate(const char *text, size_t size, struct vector *blocks)
{
    unsigned char *deflated = allocate(LARGEST_DEFLATED, 1);

    for (size_t done = 0; done < size; done += BGZF_TEXT_SIZE) {
        const unsigned char *piece = (const unsigned char *)text + done;
        size_t piece_size = smaller(size - done, BGZF_TEXT_SIZE);

        add_block(deflated, deflate_block(piece, piece_size, deflated), checksum(piece, piece_size),
                  piece_size, blocks);
    }
    free(deflated);
}

/* Readers compare it byte by byte, so it is not left to the library. */
void bgzf_end(struct vector *blocks)
{
    static const unsigned char nothing[] = {3, 0};

    add_block(nothing, sizeof nothing, 0, 0, blocks);
}
