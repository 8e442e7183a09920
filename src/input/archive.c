#include "input/archive.h"

#include "input/source.h"

enum {
    TAR_HEADER_SIZE = 512
};

#define SIGNATURE(offset, bytes) offset, sizeof(bytes) - 1, bytes

static const struct archive {
    size_t offset;
    size_t size;
    const char *bytes;
    const char *description;
    const char *command;
} ARCHIVES[] = {
    {SIGNATURE(257, "ustar\0"), "a tar archive", "tar -xf"},
    {SIGNATURE(257, "ustar  \0"), "a tar archive", "tar -xf"},
    {SIGNATURE(0, "PK\3\4"), "a zip archive", "unzip"},
    {SIGNATURE(0, "PK\5\6"), "a zip archive", "unzip"},
    {SIGNATURE(0, "7z\xbc\xaf\x27\x1c"), "a 7-Zip archive", "7z x"},
    {SIGNATURE(0, "\3757zXZ\0"), "compressed with xz", "unxz"},
    {SIGNATURE(4, "1AY&SY"), "compressed with bzip2", "bunzip2"}, /* after "BZh" and the level */
    {SIGNATURE(0, "\x28\xb5\x2f\xfd"), "compressed with zstd", "unzstd"},
    {SIGNATURE(0, "\x50\x2a\x4d\x18"), "compressed with zstd", "unzstd"}, /* by pzstd */
    {SIGNATURE(0, "\x04\x22\x4d\x18"), "compressed with lz4", "unlz4"},
};

static const struct archive *archive_of(const char *head, size_t size)
{
    for (const struct archive *archive = ARCHIVES; archive < ARCHIVES + COUNT_OF(ARCHIVES);
         archive++) {
        if (size >= archive->offset + archive->size &&
            memcmp(head + archive->offset, archive->bytes, archive->size) == 0) {
            return archive;
        }
    }
    return NULL;
}

bool archive_begins(const char *head, size_t size)
{
    return archive_of(head, size) != NULL;
}

bool archive_refuse(const char *path, struct error *error)
{
    struct vector head = VECTOR_OF(char);
    struct error ignored;
    const struct archive *archive = source_peek(path, TAR_HEADER_SIZE, &head, &ignored)
                                        ? archive_of(head.items, head.count)
                                        : NULL;

    vector_free(&head);
    return archive == NULL || FAIL(error, "%s: is %s; unpack it first, with %s", path,
                                   archive->description, archive->command);
}
