#include "input/source.h"

#include <inttypes.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"
#include "input/bgzf.h"
#include "input/inflater.h"

enum {
    STORED_BUFFER_SIZE = 1 << 18,
    LONGEST_GZIP_HEADER = 1 << 17, /* a full extra field, and ample for a name and a comment */
    LOAD_STEP = 1 << 18,
};

struct source {
    struct input_file file;
    struct byte_range unread; /* of the stored bytes */

    /* For gzip only. */
    struct inflater *inflater;
    unsigned char *stored;
    struct inflater_buffers buffers;
    bool is_in_member;
    bool was_cut;
    struct vector block; /* the latest BGZF block, inflated */
    size_t block_given;
};

struct source *source_open(const char *path, struct error *error)
{
    return source_open_part(path, (struct byte_range){0, ANY_SIZE}, error);
}

struct source *source_open_part(const char *path, struct byte_range range, struct error *error)
{
    struct input_file file;
    unsigned char magic[2] = {0};

    if (!input_file_open(&file, path, error)) {
        return NULL;
    }
    if (range.end == ANY_SIZE) {
        range.end = file.size;
    }
    if (!input_file_read(&file, range.begin, smaller(range.end - range.begin, sizeof magic), magic,
                         error)) {
        input_file_close(&file);
        return NULL;
    }

    struct source *source = allocate(1, sizeof *source);
    source->file = file;
    source->unread = range;
    source->block = VECTOR_OF(char);
    if (magic[0] == 0x1f && magic[1] == 0x8b) {
        source->inflater = inflater_create();
        source->stored = reallocate(NULL, STORED_BUFFER_SIZE, 1);
        source->buffers.input = source->stored;
    }
    return source;
}

void source_close(struct source *source)
{
    if (source != NULL) {
        input_file_close(&source->file);
        inflater_destroy(source->inflater);
        free(source->stored);
        vector_free(&source->block);
        free(source);
    }
}

const struct input_file *source_file(const struct source *source)
{
    return &source->file;
}

bool source_is_gzip(const struct source *source)
{
    return source->inflater != NULL;
}

uint64_t source_position(const struct source *source)
{
    return source->unread.begin - source->buffers.input_size;
}

void source_narrow(struct source *source, struct byte_range range)
{
    source->unread = range;
}

void source_widen(struct source *source)
{
    source->unread.end = source->file.size;
}

bool source_was_cut(const struct source *source)
{
    return source->was_cut;
}

static bool read_stored(struct source *source, void *bytes, size_t size, size_t *got,
                        struct error *error)
{
    size_t wanted = smaller(size, source->unread.end - source->unread.begin);

    *got = 0;
    if (!input_file_read(&source->file, source->unread.begin, wanted, bytes, error)) {
        return false;
    }
    source->unread.begin += wanted;
    *got = wanted;
    return true;
}

static bool top_up(struct source *source, struct error *error)
{
    struct inflater_buffers *buffers = &source->buffers;
    size_t enough = source->is_in_member ? 1 : LONGEST_GZIP_HEADER;
    size_t got = 0;

    if (buffers->input_size >= enough || source->unread.begin == source->unread.end) {
        return true;
    }
    buffers->input = memmove(source->stored, buffers->input, buffers->input_size);

    bool ok = read_stored(source, source->stored + buffers->input_size,
                          STORED_BUFFER_SIZE - buffers->input_size, &got, error);
    buffers->input_size += got;
    return ok;
}

/* None of a BGZF block is given out before its checksum has passed. How much of a damaged one comes
 * out depends on where reading began, and the error must not depend on the number of workers.
 */
static bool inflate_block(struct source *source, struct error *error)
{
    size_t stored_size = bgzf_block_size(source->buffers.input, source->buffers.input_size);
    size_t room = BGZF_LARGEST_BLOCK + 1; /* so that a full block ends before the room does */

    vector_reserve(&source->block, room);

    struct inflater_buffers block = {source->buffers.input, stored_size, source->block.items, room};
    if (inflater_inflate(source->inflater, &block) != INFLATER_MEMBER_END) {
        return FAIL(error, "%s: the gzip data is damaged in the BGZF block at byte %" PRIu64,
                    source->file.path, source_position(source));
    }
    source->buffers.input = block.input;
    source->buffers.input_size -= stored_size - block.input_size;
    source->block.count = room - block.output_size;
    source->block_given = 0;
    return true;
}

static void give_from_block(struct source *source)
{
    struct inflater_buffers *buffers = &source->buffers;
    size_t size = smaller(buffers->output_size, source->block.count - source->block_given);

    memcpy(buffers->output, vector_at(&source->block, source->block_given), size);
    source->block_given += size;
    buffers->output += size;
    buffers->output_size -= size;
}

static bool inflate_more(struct source *source, struct error *error)
{
    struct inflater_buffers *buffers = &source->buffers;

    if (!source->is_in_member && bgzf_block_is_whole(buffers->input, buffers->input_size)) {
        return inflate_block(source, error);
    }

    bool had_input = buffers->input_size > 0;
    enum inflater_status status = inflater_inflate(source->inflater, buffers);
    source->is_in_member = status != INFLATER_MEMBER_END;
    if (status == INFLATER_DAMAGED) {
        return FAIL(error, "%s: the gzip data is damaged before byte %" PRIu64, source->file.path,
                    source->unread.begin);
    }
    if (status == INFLATER_MORE && !had_input && buffers->output_size > 0) {
        source->was_cut = source->unread.end == source->file.size;
        return FAIL(error, "%s: the gzip stream is cut short at byte %" PRIu64, source->file.path,
                    source->unread.end);
    }
    return true;
}

/* Inflates until the output buffer is full or the stream ends. */
static bool fill_output(struct source *source, struct error *error)
{
    struct inflater_buffers *buffers = &source->buffers;

    while (buffers->output_size > 0) {
        if (source->block_given < source->block.count) {
            give_from_block(source);
            continue;
        }
        if (!top_up(source, error)) {
            return false;
        }
        if (!source->is_in_member && buffers->input_size == 0) {
            return true;
        }
        if (!source->is_in_member && buffers->input[0] == 0) {
            /* Tapes and archivers pad with zeros, which gzip passes over too. */
            buffers->input++;
            buffers->input_size--;
        } else if (!inflate_more(source, error)) {
            return false;
        }
    }
    return true;
}

bool source_read(struct source *source, void *bytes, size_t size, size_t *got, struct error *error)
{
    if (!source_is_gzip(source)) {
        return read_stored(source, bytes, size, got, error);
    }

    bool ok = true;
    *got = 0;
    do {
        size_t step = smaller(size - *got, GIB);
        source->buffers.output = (unsigned char *)bytes + *got;
        source->buffers.output_size = step;
        ok = fill_output(source, error);
        *got += step - source->buffers.output_size;
    } while (ok && *got < size && source->buffers.output_size == 0);
    return ok;
}

size_t byte_order_mark_size(const char *bytes, size_t size)
{
    return size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static bool read_up_to(struct source *source, size_t most, struct vector *text, struct error *error)
{
    size_t step = source_is_gzip(source) ? LOAD_STEP : source->file.size + 1;
    bool ok = true;

    text->count = 0;
    while (ok && text->count < most) {
        size_t wanted = smaller(step, most - text->count);
        size_t got = 0;
        ok = source_read(source, vector_extend(text, wanted), wanted, &got, error);
        text->count -= wanted - got;
        if (got < wanted) {
            break;
        }
    }
    return ok;
}

static void drop_byte_order_mark(struct vector *text)
{
    char *bytes = text_string(text);
    size_t size = byte_order_mark_size(bytes, text->count);

    if (size > 0) {
        text->count -= size;
        memmove(bytes, bytes + size, text->count + 1);
    }
}

bool source_load(const char *path, size_t limit, struct vector *text, struct error *error)
{
    struct source *source = source_open(path, error);

    if (source == NULL) {
        return false;
    }

    bool is_too_large = source->file.size > limit;
    bool ok = is_too_large || read_up_to(source, limit + 1, text, error);
    source_close(source);
    if (is_too_large || text->count > limit) {
        return FAIL(error, "%s: holds more than %s, the limit for a file that is read whole", path,
                    human_size((double)limit).text);
    }
    drop_byte_order_mark(text);
    return ok;
}

bool source_peek(const char *path, size_t size, struct vector *text, struct error *error)
{
    struct source *source = source_open(path, error);

    if (source == NULL) {
        return false;
    }

    /* What can be read of a damaged file still tells its format, and its reader says the rest. */
    bool ok = read_up_to(source, size, text, error) || text->count > 0;
    source_close(source);
    drop_byte_order_mark(text);
    return ok;
}
