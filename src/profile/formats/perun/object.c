#include "profile/formats/perun/object.h"

#define ZLIB_CONST
#include <inttypes.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"
#include "syntax/json.h"

#define MARK "profile "

enum {
    LONGEST_HEADER = 64,
    STEP_SIZE = 1 << 16,
};

bool perun_is_object_path(const char *path)
{
    static const char DIRECTORY[] = ".perun/objects/";
    static const char DIGITS[] = "0123456789abcdef";
    const char *name = strstr(path, DIRECTORY);

    if (name == NULL) {
        return false;
    }
    name += strlen(DIRECTORY);
    return strspn(name, DIGITS) == 2 && name[2] == '/' && strspn(name + 3, DIGITS) == 38 &&
           strlen(name + 3) == 38;
}

/* Appends to `inflated` until it has at least `most` bytes. Returns zlib's last status. */
static int inflate_bytes(const char *bytes, size_t size, size_t most, struct vector *inflated)
{
    z_stream stream = {.next_in = (const Bytef *)bytes, .avail_in = (uInt)size};
    int status = inflateInit(&stream);

    while (status == Z_OK && inflated->count < most) {
        stream.avail_out = (uInt)smaller(STEP_SIZE, most - inflated->count);
        stream.next_out = vector_extend(inflated, stream.avail_out);
        status = inflate(&stream, Z_NO_FLUSH);
        inflated->count -= stream.avail_out;
    }
    if (status == Z_MEM_ERROR) {
        out_of_memory();
    }
    status = status == Z_STREAM_END && stream.avail_in > 0 ? Z_DATA_ERROR : status;
    inflateEnd(&stream);
    return status;
}

bool perun_object_begins(const char *bytes, size_t size)
{
    /* The first byte of a zlib stream with the usual window, which spares nearly every file. */
    if (size == 0 || bytes[0] != 0x78) {
        return false;
    }

    struct vector start = VECTOR_OF(char);
    inflate_bytes(bytes, size, strlen(MARK), &start);

    bool is_profile = text_starts_with(text_string(&start), MARK);
    vector_free(&start);
    return is_profile;
}

/* Sets the length of the JSON. */
static bool read_header(const char *header, uint64_t *length)
{
    static const char *const STARTS[] = {MARK "memory ", MARK "mixed ", MARK "time "};

    for (size_t i = 0; i < COUNT_OF(STARTS); i++) {
        if (text_starts_with(header, STARTS[i])) {
            return parse_unsigned(header + strlen(STARTS[i]), length);
        }
    }
    return false;
}

static bool unpack(const char *path, struct vector *contents, struct vector *inflated,
                   struct error *error)
{
    uint64_t length = 0;

    inflate_bytes(contents->items, contents->count, LONGEST_HEADER, inflated);
    size_t header_size = strlen(text_string(inflated)) + 1;
    if (header_size > inflated->count || !read_header(inflated->items, &length)) {
        return FAIL(error,
                    "%s: the stored object is damaged: it does not inflate to "
                    "'profile memory|mixed|time LENGTH'",
                    path);
    }
    if (length > LARGEST_JSON_FILE) {
        return FAIL(error, "%s: the stored profile is larger than the limit of %s", path,
                    human_size((double)LARGEST_JSON_FILE).text);
    }

    inflated->count = 0;
    int status =
        inflate_bytes(contents->items, contents->count, header_size + length + 1, inflated);
    if (status != Z_OK && status != Z_STREAM_END) {
        return FAIL(error, "%s: the stored object is %s", path,
                    status == Z_BUF_ERROR ? "cut short" : "damaged: its zlib stream is invalid");
    }
    if (inflated->count != header_size + length) {
        return FAIL(error, "%s: the stored profile is not of the %" PRIu64 " bytes that it states",
                    path, length);
    }

    contents->count = 0;
    vector_append(contents, vector_at(inflated, header_size), length);
    return true;
}

bool perun_object_unpack(const char *path, struct vector *contents, struct error *error)
{
    struct vector inflated = VECTOR_OF(char);
    bool ok = unpack(path, contents, &inflated, error);

    vector_free(&inflated);
    return ok;
}
