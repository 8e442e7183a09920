#include "profile/formats/cube/tar.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/integers.h"
#include "base/text.h"
#include "input/archive.h"

/* The fields of a header. */
enum {
    NAME_SIZE = 100,
    SIZE_OFFSET = 124,
    SIZE_SIZE = 12,
    TYPE_OFFSET = 156,
    MAGIC_OFFSET = 257,
};

enum {
    BINARY_SIZE_MARK = 0x80,
    LONGEST_EXTENSION = 4096,
};

struct header {
    char name[NAME_SIZE + 1]; /* empty in the block that ends the archive */
    char type;
    uint64_t size;
};

bool tar_begins(const char *bytes, size_t size)
{
    return size >= TAR_BLOCK_SIZE && memcmp(bytes + MAGIC_OFFSET, "ustar", strlen("ustar")) == 0;
}

/* The size is octal, or binary where GNU tar packed a member of 8 GiB or more. */
static bool parse_size(const char *field, uint64_t *size)
{
    char digits[SIZE_SIZE + 1] = {0};
    char *end = NULL;

    if ((unsigned char)field[0] == BINARY_SIZE_MARK) {
        *size = 0;
        for (size_t i = 1; i < SIZE_SIZE; i++) {
            *size = saturating_add(saturating_multiply(*size, 256), (unsigned char)field[i]);
        }
        return true;
    }
    memcpy(digits, field, SIZE_SIZE);
    *size = strtoull(digits, &end, 8);
    return end > digits && (*end == '\0' || *end == ' ');
}

static bool read_header(const struct input_file *file, uint64_t offset, struct header *header,
                        struct error *error)
{
    static const char zeros[TAR_BLOCK_SIZE];
    char block[TAR_BLOCK_SIZE];

    *header = (struct header){0};
    if (offset + sizeof block > file->size) {
        return FAIL(error, "%s: byte %" PRIu64 ": the archive is cut short", file->path,
                    file->size);
    }
    if (!input_file_read(file, offset, sizeof block, block, error)) {
        return false;
    }
    if (memcmp(block, zeros, sizeof block) == 0) {
        return true;
    }
    if (!tar_begins(block, sizeof block) || block[0] == '\0' ||
        !parse_size(block + SIZE_OFFSET, &header->size)) {
        return FAIL(error, "%s: byte %" PRIu64 ": the archive is damaged: this is no tar header",
                    file->path, offset);
    }
    memcpy(header->name, block, NAME_SIZE);
    header->type = block[TYPE_OFFSET];
    return true;
}

/* A pax extension has lines of "LENGTH KEY=VALUE", and may give the size of the next member. */
static bool read_extension(const struct input_file *file, struct byte_range range, uint64_t *size,
                           struct error *error)
{
    static const char key[] = " size=";
    char text[LONGEST_EXTENSION + 1] = {0};

    if (!input_file_read(file, range.begin, smaller(range.end - range.begin, LONGEST_EXTENSION),
                         text, error)) {
        return false;
    }

    const char *found = strstr(text, key);
    *size = found != NULL ? strtoull(found + strlen(key), NULL, 10) : ANY_SIZE;
    return true;
}

/* As in tar, the last member of a name counts. */
static void add_member(struct tar *tar, const char *name, struct byte_range range)
{
    name += text_starts_with(name, "./") ? strlen("./") : 0;

    uint32_t number = string_set_intern(&tar->names, name, strlen(name));
    vector_resize(&tar->members, tar->names.count);
    *(struct byte_range *)vector_at(&tar->members, number) = range;
}

static bool list_members(struct tar *tar, struct error *error)
{
    const struct input_file *file = &tar->file;
    uint64_t extended_size = ANY_SIZE;
    struct header header;

    for (uint64_t offset = 0; read_header(file, offset, &header, error);) {
        uint64_t size = extended_size != ANY_SIZE ? extended_size : header.size;
        uint64_t begin = offset + TAR_BLOCK_SIZE;
        struct byte_range range = {begin, saturating_add(begin, size)};

        if (header.name[0] == '\0') {
            return true;
        }
        if (range.end > file->size) {
            return FAIL(error, "%s: byte %" PRIu64 ": the archive is cut short, within %s",
                        file->path, file->size, header.name);
        }

        extended_size = ANY_SIZE;
        if (header.type == '0' || header.type == '\0') {
            add_member(tar, header.name, range);
        } else if (header.type == 'x' && !read_extension(file, range, &extended_size, error)) {
            return false;
        }
        offset = (range.end + TAR_BLOCK_SIZE - 1) / TAR_BLOCK_SIZE * TAR_BLOCK_SIZE;
    }
    return false;
}

static bool check_start(const struct input_file *file, struct error *error)
{
    char block[TAR_BLOCK_SIZE] = {0};

    if (file->size == 0) {
        return FAIL(error, "%s: the file is empty", file->path);
    }
    if (!input_file_read(file, 0, smaller(file->size, sizeof block), block, error)) {
        return false;
    }
    if (text_starts_with(block, "\x1f\x8b")) {
        return FAIL(error, "%s: is compressed with gzip; unpack it first, with gunzip", file->path);
    }
    return tar_begins(block, sizeof block) ||
           (archive_refuse(file->path, error) &&
            FAIL(error, "%s: is no Cube 4 profile: it does not begin with a tar header",
                 file->path));
}

bool tar_open(struct tar *tar, const char *path, struct error *error)
{
    *tar = (struct tar){.members = VECTOR_OF(struct byte_range)};
    tar->is_open = input_file_open(&tar->file, path, error);
    return tar->is_open && check_start(&tar->file, error) && list_members(tar, error);
}

void tar_close(struct tar *tar)
{
    if (tar->is_open) {
        input_file_close(&tar->file);
    }
    string_set_free(&tar->names);
    vector_free(&tar->members);
}

const struct byte_range *tar_find(const struct tar *tar, const char *name)
{
    uint32_t number = 0;

    return string_set_find(&tar->names, name, strlen(name), &number)
               ? vector_at(&tar->members, number)
               : NULL;
}
