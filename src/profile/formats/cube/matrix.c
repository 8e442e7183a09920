#include "profile/formats/cube/matrix.h"

#include <inttypes.h>
#include <zlib.h>

#include "base/integers.h"
#include "base/memory.h"

static const char INDEX_MARK[] = "CUBEX.INDEX";
static const char PLAIN_MARK[] = "CUBEX.DATA";
static const char COMPRESSED_MARK[] = "ZCUBEX.DATA";

/* The offsets of an index's fields. */
enum {
    INDEX_ONE = 11, /* 1, in the byte order of both members */
    INDEX_FORMAT = 17,
    INDEX_COUNT = 18,
    INDEX_POSITIONS = 22,
    POSITION_SIZE = 4,
};

enum {
    FORMAT_SPARSE = 1,
    FORMAT_DENSE = 3,
};

/* Compressed data begins with a count, and an entry for each zlib stream. */
enum {
    STREAM_COUNT = 11,
    STREAM_ENTRIES = 19,
    ENTRY_INFLATED_OFFSET = 0,
    ENTRY_OFFSET = 8,
    ENTRY_STREAM_SIZE = 16,
    ENTRY_SIZE = 24,
};

enum {
    READ_AHEAD = 1 << 16
};

static uint64_t size_of(struct byte_range range)
{
    return range.end - range.begin;
}

static uint64_t row_size(const struct matrix *matrix)
{
    return matrix->archive->anchor.locations.count * matrix->encoding->size;
}

/* Adds the place to the cause in the error, and returns false. */
static bool fail_at(const struct matrix *matrix, uint64_t offset, struct error *error)
{
    return FAIL(error, "%s: byte %" PRIu64 ": %" PRId32 ".%s, of the metric %s, is damaged: %s",
                matrix->archive->tar.file.path, matrix->member.begin + offset, matrix->metric->id,
                matrix->extension, matrix->metric->name, error->text);
}

static bool fail_because(const struct matrix *matrix, uint64_t offset, const char *cause,
                         struct error *error)
{
    error_set(error, "%s", cause);
    return fail_at(matrix, offset, error);
}

/* Bytes of the member, valid until the next call; NULL on failure. */
static const unsigned char *load(struct matrix *matrix, uint64_t offset, uint64_t size,
                                 struct error *error)
{
    uint64_t member_size = size_of(matrix->member);
    uint64_t begin = matrix->member.begin + offset;

    if (saturating_add(offset, size) > member_size) {
        fail_because(matrix, member_size, "it ends early", error);
        return NULL;
    }
    if (begin < matrix->loaded_begin ||
        begin + size > matrix->loaded_begin + matrix->loaded.count) {
        size_t wanted = clamp(READ_AHEAD, size, member_size - offset);

        matrix->loaded.count = 0;
        matrix->loaded_begin = begin;
        if (!input_file_read(&matrix->archive->tar.file, begin, wanted,
                             vector_extend(&matrix->loaded, wanted), error)) {
            return NULL;
        }
    }
    return vector_at(&matrix->loaded, begin - matrix->loaded_begin);
}

static bool load_integer(struct matrix *matrix, uint64_t offset, size_t size, uint64_t *number,
                         struct error *error)
{
    const unsigned char *bytes = load(matrix, offset, size, error);

    *number = bytes != NULL ? decode_integer(bytes, size, matrix->is_big_endian) : 0;
    return bytes != NULL;
}

static bool check_mark(struct matrix *matrix, const char *mark, struct error *error)
{
    const unsigned char *bytes = load(matrix, 0, strlen(mark), error);

    if (bytes != NULL && memcmp(bytes, mark, strlen(mark)) != 0) {
        error_set(error, "it does not begin with %s", mark);
        return fail_at(matrix, 0, error);
    }
    return bytes != NULL;
}

static void add_row(struct matrix *matrix, uint64_t position)
{
    struct matrix_row *row = vector_push(&matrix->rows);

    row->cnode = cube_metric_is_inclusive(matrix->metric)
                     ? matrix->archive->inclusive_order[position]
                     : (int32_t)position;
}

static bool read_positions(struct matrix *matrix, struct error *error)
{
    uint64_t count = 0;
    uint64_t least = 0;

    if (!load_integer(matrix, INDEX_COUNT, POSITION_SIZE, &count, error)) {
        return false;
    }
    for (uint64_t i = 0; i < count; i++) {
        uint64_t offset = INDEX_POSITIONS + i * POSITION_SIZE;
        uint64_t position = 0;

        if (!load_integer(matrix, offset, POSITION_SIZE, &position, error)) {
            return false;
        }
        if (position < least || position >= matrix->archive->anchor.cnodes.count) {
            error_set(error, "call path %" PRIu64 " is out of order, or not among the %zu",
                      position, matrix->archive->anchor.cnodes.count);
            return fail_at(matrix, offset, error);
        }
        add_row(matrix, position);
        least = position + 1;
    }
    return true;
}

static bool read_index(struct matrix *matrix, struct error *error)
{
    const unsigned char *header =
        check_mark(matrix, INDEX_MARK, error) ? load(matrix, 0, INDEX_COUNT, error) : NULL;

    if (header == NULL) {
        return false;
    }
    matrix->is_big_endian = header[INDEX_ONE] == 0;
    if (decode_integer(header + INDEX_ONE, sizeof(uint32_t), matrix->is_big_endian) != 1) {
        return fail_because(matrix, INDEX_ONE, "it shows no byte order", error);
    }
    if (header[INDEX_FORMAT] == FORMAT_SPARSE) {
        return read_positions(matrix, error);
    }

    /* Descriptions of the format give a dense index 0, and Cube's own writer gives it 3. */
    if (header[INDEX_FORMAT] != FORMAT_DENSE && header[INDEX_FORMAT] != 0) {
        return fail_because(matrix, INDEX_FORMAT, "it is neither sparse nor dense", error);
    }
    for (size_t i = 0; i < matrix->archive->anchor.cnodes.count; i++) {
        add_row(matrix, i);
    }
    return true;
}

static bool place_plain_rows(struct matrix *matrix, struct error *error)
{
    struct matrix_row *rows = matrix->rows.items;
    uint64_t size = row_size(matrix);
    uint64_t begin = matrix->member.begin + strlen(PLAIN_MARK);

    if (matrix->member.end - begin != matrix->rows.count * size) {
        error_set(error,
                  "it has %" PRIu64 " bytes of values, and %zu call paths on %zu locations "
                  "need %" PRIu64,
                  matrix->member.end - begin, matrix->rows.count,
                  matrix->archive->anchor.locations.count, matrix->rows.count * size);
        return fail_at(matrix, 0, error);
    }
    for (size_t i = 0; i < matrix->rows.count; i++) {
        rows[i].stored = (struct byte_range){begin + i * size, begin + (i + 1) * size};
    }
    return true;
}

/* Gives one stream to its row. The streams lie in `area`, and `unclaimed` bytes of it are left. */
static bool place_stream(struct matrix *matrix, uint64_t entry, struct byte_range area,
                         uint64_t *unclaimed, struct error *error)
{
    uint64_t inflated_offset = 0;
    uint64_t offset = 0;
    uint64_t size = 0;

    if (!load_integer(matrix, entry + ENTRY_INFLATED_OFFSET, 8, &inflated_offset, error) ||
        !load_integer(matrix, entry + ENTRY_OFFSET, 8, &offset, error) ||
        !load_integer(matrix, entry + ENTRY_STREAM_SIZE, 8, &size, error)) {
        return false;
    }
    if (size == 0) {
        return true;
    }

    struct matrix_row *rows = matrix->rows.items;
    uint64_t row = inflated_offset / row_size(matrix);
    if (inflated_offset % row_size(matrix) != 0 || row >= matrix->rows.count ||
        rows[row].stored.end != 0) {
        return fail_because(matrix, entry, "a stream belongs to no row of its own", error);
    }
    if (size > *unclaimed || offset > size_of(area) - size) {
        return fail_because(matrix, entry, "the streams reach past its end", error);
    }
    rows[row].stored = (struct byte_range){area.begin + offset, area.begin + offset + size};
    *unclaimed -= size;
    return true;
}

/* A row without a stream is all zero, and is left out. */
static bool place_compressed_rows(struct matrix *matrix, struct error *error)
{
    struct matrix_row *rows = matrix->rows.items;
    uint64_t count = 0;

    if (!load_integer(matrix, STREAM_COUNT, 8, &count, error)) {
        return false;
    }
    if (count >
        smaller(matrix->rows.count, (size_of(matrix->member) - STREAM_ENTRIES) / ENTRY_SIZE)) {
        error_set(error, "it cannot have %" PRIu64 " streams", count);
        return fail_at(matrix, STREAM_COUNT, error);
    }

    struct byte_range area = {matrix->member.begin + STREAM_ENTRIES + count * ENTRY_SIZE,
                              matrix->member.end};
    uint64_t unclaimed = size_of(area);
    for (uint64_t i = 0; i < count; i++) {
        if (!place_stream(matrix, STREAM_ENTRIES + i * ENTRY_SIZE, area, &unclaimed, error)) {
            return false;
        }
    }
    if (unclaimed > 0) {
        return fail_because(matrix, STREAM_COUNT, "some of its bytes are in no stream", error);
    }

    size_t kept = 0;
    for (size_t i = 0; i < matrix->rows.count; i++) {
        if (rows[i].stored.end != 0) {
            rows[kept++] = rows[i];
        }
    }
    matrix->rows.count = kept;
    return true;
}

static bool place_rows(struct matrix *matrix, struct error *error)
{
    const unsigned char *first = load(matrix, 0, 1, error);

    if (first == NULL) {
        return false;
    }
    matrix->is_compressed = *first == (unsigned char)COMPRESSED_MARK[0];
    return matrix->is_compressed
               ? check_mark(matrix, COMPRESSED_MARK, error) && place_compressed_rows(matrix, error)
               : check_mark(matrix, PLAIN_MARK, error) && place_plain_rows(matrix, error);
}

static const struct byte_range *find_member(const struct matrix *matrix, const char *extension)
{
    char *name = format_text("%" PRId32 ".%s", matrix->metric->id, extension);
    const struct byte_range *member = tar_find(&matrix->archive->tar, name);

    free(name);
    return member;
}

static bool enter_member(struct matrix *matrix, const char *extension, struct error *error)
{
    const struct byte_range *member = find_member(matrix, extension);

    if (member == NULL) {
        return FAIL(error, "%s: the archive lacks %" PRId32 ".%s, of the metric %s",
                    matrix->archive->tar.file.path, matrix->metric->id, extension,
                    matrix->metric->name);
    }
    matrix->extension = extension;
    matrix->member = *member;
    return true;
}

bool matrix_open(struct matrix *matrix, const struct cube_archive *archive,
                 const struct cube_metric *metric, struct error *error)
{
    *matrix = (struct matrix){
        .archive = archive,
        .metric = metric,
        .encoding = encoding_of(metric),
        .rows = VECTOR_OF(struct matrix_row),
        .loaded = VECTOR_OF(char),
        .inflated = VECTOR_OF(char),
    };
    if (matrix->encoding == NULL ||
        (find_member(matrix, "index") == NULL && find_member(matrix, "data") == NULL)) {
        return true;
    }
    return enter_member(matrix, "index", error) && read_index(matrix, error) &&
           enter_member(matrix, "data", error) && place_rows(matrix, error);
}

void matrix_close(struct matrix *matrix)
{
    vector_free(&matrix->rows);
    vector_free(&matrix->loaded);
    vector_free(&matrix->inflated);
    matrix->metric = NULL;
}

bool matrix_read_row(struct matrix *matrix, const struct matrix_row *row, double *values,
                     struct error *error)
{
    uint64_t offset = row->stored.begin - matrix->member.begin;
    const unsigned char *bytes = load(matrix, offset, size_of(row->stored), error);

    if (bytes == NULL) {
        return false;
    }
    if (matrix->is_compressed) {
        uLongf size = row_size(matrix);

        vector_reserve(&matrix->inflated, size);
        int status = uncompress(matrix->inflated.items, &size, bytes, size_of(row->stored));
        if (status == Z_MEM_ERROR) {
            out_of_memory();
        }
        if (status != Z_OK || size != row_size(matrix)) {
            return fail_because(matrix, offset, "a stream does not inflate to one row", error);
        }
        bytes = matrix->inflated.items;
    }
    matrix->negative_count += decode_values(matrix->encoding, matrix->is_big_endian, bytes,
                                            matrix->archive->anchor.locations.count, values);
    return true;
}
