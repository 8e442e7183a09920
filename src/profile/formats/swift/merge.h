/* /merged: each name's values over the Swift jobs that have it, as --merge-by says.
 *
 * Totals are exact integers until the one division by --divide-by, so they do not depend on the
 * order of the jobs, nor on how workers share them.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_SWIFT_MERGE_H
#define SHARDPROF_PROFILE_FORMATS_SWIFT_MERGE_H

#include "profile/formats/format.h"
#include "profile/formats/swift/stats.h"

struct swift_merge {
    struct string_set names;
    struct vector totals; /* a swift_value for each name */
};

struct swift_merge swift_merge_make(void);
void swift_merge_free(struct swift_merge *merge);

/* The name's number, for the next function. Add at least one value to it. */
uint32_t swift_merge_enter(struct swift_merge *merge, const char *name);

void swift_merge_add(struct swift_merge *merge, uint32_t name, swift_value value,
                     enum merge_by rule);

void swift_merge_pack(const struct swift_merge *merge, struct vector *bytes);
void swift_merge_add_packed(struct swift_merge *merge, struct unpacker *packed, enum merge_by rule);

void swift_merge_add_rows(const struct swift_merge *merge, double divisor, struct builder *builder);

#endif
