/* The members of a .cubex file, which is a tar archive.
 *
 * Checksums are not verified, because Cube 4.8 and 4.9 write wrong ones.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_CUBE_TAR_H
#define SHARDPROF_PROFILE_FORMATS_CUBE_TAR_H

#include "base/string_set.h"
#include "base/vector.h"
#include "input/file.h"

enum {
    TAR_BLOCK_SIZE = 512
};

struct tar {
    struct input_file file;
    bool is_open;
    struct string_set names;
    struct vector members; /* of struct byte_range, within the file: one for each name */
};

/* Whether these bytes begin with the header of a member. */
bool tar_begins(const char *bytes, size_t size);

/* Lists the members. `path` is borrowed. Close the archive whether or not this succeeds. */
MUST_CHECK bool tar_open(struct tar *tar, const char *path, struct error *error);
void tar_close(struct tar *tar);

/* The member of that name, or NULL. */
const struct byte_range *tar_find(const struct tar *tar, const char *name);

#endif
