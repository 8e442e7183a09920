#include "profile/formats/hpctoolkit/db_file.h"

#include <endian.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/integers.h"

enum {
    KIND_SIZE = 4,
    VERSION_PLACE = 0x0e,
    HEADER_SIZE = 0x10,
    FOOTER_SIZE = 8,
    MAJOR_VERSION = 4,
};

static bool has_bytes(const struct db_file *file, size_t offset, const char *text)
{
    return file->loaded.count >= offset + strlen(text) &&
           memcmp(vector_at(&file->loaded, offset), text, strlen(text)) == 0;
}

bool db_open(struct db_file *file, const char *path, const char *kind, struct error *error)
{
    *file = (struct db_file){.loaded = VECTOR_OF(char)};
    if (!input_file_open(&file->input, path, error)) {
        file->input.path = NULL;
        return false;
    }

    if (file->input.size < HEADER_SIZE) {
        db_fail(file, file->input.size, "the header stops early; the file is cut short");
    }
    db_load(file, 0, HEADER_SIZE);
    if (!has_bytes(file, 0, DB_SIGNATURE) || !has_bytes(file, strlen(DB_SIGNATURE), kind)) {
        db_fail(file, 0, "expected '%s%s', as in an uncompressed database", DB_SIGNATURE, kind);
    }

    uint64_t version = db_number(file, VERSION_PLACE, 1);
    if (version != MAJOR_VERSION) {
        db_fail(file, VERSION_PLACE, "the format's version is %" PRIu64 "; only %d can be read",
                version, MAJOR_VERSION);
    }

    uint64_t footer = file->input.size - FOOTER_SIZE;
    db_load(file, footer, FOOTER_SIZE);
    if (!has_bytes(file, 0, "_") || !has_bytes(file, 1, kind) ||
        !has_bytes(file, 1 + KIND_SIZE, ".db")) {
        db_fail(file, footer, "the closing '_%s.db' is missing; the file is cut short", kind);
    }
    return db_check(file, error);
}

void db_close(struct db_file *file)
{
    if (file->input.path != NULL) {
        input_file_close(&file->input);
    }
    vector_free(&file->loaded);
}

bool db_check(const struct db_file *file, struct error *error)
{
    return !file->has_failed || FAIL(error, "%s", file->failure.text);
}

void db_fail(struct db_file *file, uint64_t offset, const char *format, ...)
{
    char cause[ERROR_TEXT_SIZE];
    va_list arguments;

    if (file->has_failed) {
        return;
    }

    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(&file->failure, "%s: byte %" PRIu64 ": %s", file->input.path, offset, cause);
    file->has_failed = true;
    file->loaded.count = 0;
}

static bool is_within(uint64_t offset, uint128 size, uint64_t limit)
{
    return offset <= limit && size <= limit - offset;
}

struct db_array db_array(struct db_file *file, uint64_t place, struct db_array array,
                         uint64_t item_size)
{
    if (array.count > 0 && array.stride < item_size) {
        db_fail(file, place, "items of %" PRIu64 " bytes are too small; they need %" PRIu64,
                array.stride, item_size);
    }
    if (array.count > 0 &&
        !is_within(array.offset, (uint128)array.count * array.stride, file->input.size)) {
        db_fail(file, place,
                "%" PRIu64 " items at byte %" PRIu64 " do not fit in the file's %" PRIu64 " bytes",
                array.count, array.offset, file->input.size);
    }
    if (file->has_failed || array.count == 0) {
        return (struct db_array){0};
    }
    return array;
}

void db_load(struct db_file *file, uint64_t offset, uint64_t size)
{
    if (!is_within(offset, size, file->input.size)) {
        db_fail(file, offset, "%" PRIu64 " bytes here do not fit in the file's %" PRIu64, size,
                file->input.size);
    }
    if (file->has_failed) {
        return;
    }

    file->base = offset;
    file->loaded.count = 0;
    void *bytes = vector_extend(&file->loaded, size);
    if (!input_file_read(&file->input, offset, size, bytes, &file->failure)) {
        file->has_failed = true;
        file->loaded.count = 0;
    }
}

/* NULL unless `size` bytes are loaded there. */
static const char *bytes_at(const struct db_file *file, uint64_t offset, size_t size)
{
    return offset >= file->base && is_within(offset - file->base, size, file->loaded.count)
               ? vector_at(&file->loaded, offset - file->base)
               : NULL;
}

uint64_t db_number(struct db_file *file, uint64_t offset, size_t size)
{
    const char *bytes = bytes_at(file, offset, size);
    uint64_t number = 0;

    if (bytes == NULL) {
        db_fail(file, offset, "a pointer leads here, outside its part of the file");
        return 0;
    }
    memcpy(&number, bytes, size);
    return le64toh(number);
}

uint64_t db_pointer(struct db_file *file, uint64_t offset)
{
    uint64_t pointer = db_number(file, offset, sizeof pointer);

    if (pointer > file->input.size) {
        db_fail(file, offset, "a pointer to byte %" PRIu64 " leaves the file's %" PRIu64 " bytes",
                pointer, file->input.size);
        return 0;
    }
    return pointer;
}

double db_real(struct db_file *file, uint64_t offset)
{
    uint64_t bits = db_number(file, offset, sizeof bits);
    double real = 0;

    memcpy(&real, &bits, sizeof real);
    return real;
}

const char *db_text(struct db_file *file, uint64_t offset, const char *fallback)
{
    uint64_t pointer = db_pointer(file, offset);
    const char *text = bytes_at(file, pointer, 1);

    if (pointer == 0) {
        return fallback;
    }
    if (text == NULL || memchr(text, '\0', file->loaded.count - (pointer - file->base)) == NULL) {
        db_fail(file, offset, "the text at byte %" PRIu64 " has no end", pointer);
        return fallback;
    }
    return text;
}
