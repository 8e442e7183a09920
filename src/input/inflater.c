#include "input/inflater.h"

#include "base/memory.h"

#ifdef SHARDPROF_HAVE_ISAL

#include <isa-l/igzip_lib.h>

struct inflater {
    struct inflate_state state;
};

struct inflater *inflater_create(void)
{
    struct inflater *inflater = allocate(1, sizeof *inflater);

    isal_inflate_init(&inflater->state);
    inflater->state.crc_flag = ISAL_GZIP;
    return inflater;
}

void inflater_destroy(struct inflater *inflater)
{
    free(inflater);
}

enum inflater_status inflater_inflate(struct inflater *inflater, struct inflater_buffers *buffers)
{
    struct inflate_state *state = &inflater->state;

    state->next_in = buffers->input;
    state->avail_in = (uint32_t)buffers->input_size;
    state->next_out = buffers->output;
    state->avail_out = (uint32_t)buffers->output_size;
    int status = isal_inflate(state);
    *buffers = (struct inflater_buffers){state->next_in, state->avail_in, state->next_out,
                                         state->avail_out};

    if (status != ISAL_DECOMP_OK) {
        return INFLATER_DAMAGED;
    }
    if (state->block_state != ISAL_BLOCK_FINISH) {
        return INFLATER_MORE;
    }
    isal_inflate_reset(state);
    state->crc_flag = ISAL_GZIP;
    return INFLATER_MEMBER_END;
}

#else

#include <zlib.h>

enum {
    GZIP_WINDOW_BITS = MAX_WBITS + 16
};

struct inflater {
    z_stream stream;
};

struct inflater *inflater_create(void)
{
    struct inflater *inflater = allocate(1, sizeof *inflater);

    if (inflateInit2(&inflater->stream, GZIP_WINDOW_BITS) != Z_OK) {
        out_of_memory();
    }
    return inflater;
}

void inflater_destroy(struct inflater *inflater)
{
    if (inflater != NULL) {
        inflateEnd(&inflater->stream);
        free(inflater);
    }
}

enum inflater_status inflater_inflate(struct inflater *inflater, struct inflater_buffers *buffers)
{
    z_stream *stream = &inflater->stream;

    stream->next_in = buffers->input;
    stream->avail_in = (uInt)buffers->input_size;
    stream->next_out = buffers->output;
    stream->avail_out = (uInt)buffers->output_size;
    int status = inflate(stream, Z_NO_FLUSH);
    *buffers = (struct inflater_buffers){stream->next_in, stream->avail_in, stream->next_out,
                                         stream->avail_out};

    if (status == Z_MEM_ERROR) {
        out_of_memory();
    }
    if (status == Z_STREAM_END) {
        inflateReset(stream);
        return INFLATER_MEMBER_END;
    }
    return status == Z_OK || status == Z_BUF_ERROR ? INFLATER_MORE : INFLATER_DAMAGED;
}

#endif
