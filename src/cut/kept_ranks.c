#include "cut/kept_ranks.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/units.h"

/* Reads FIRST or FIRST-LAST, and a comma after it if more follows. */
static bool scan_range(const char **list, uint64_t *first, uint64_t *last)
{
    if (!scan_unsigned(list, first)) {
        return false;
    }
    *last = *first;
    if (**list == '-') {
        ++*list;
        if (!scan_unsigned(list, last) || *last < *first) {
            return false;
        }
    }
    return **list == '\0' || (*(*list)++ == ',' && **list != '\0');
}

bool rank_list_is_valid(const char *list)
{
    uint64_t first = 0;
    uint64_t last = 0;

    while (scan_range(&list, &first, &last)) {
        if (*list == '\0') {
            return true;
        }
    }
    return false;
}

static bool mark_listed(const char *list, bool *is_listed, size_t count, struct error *error)
{
    uint64_t first = 0;
    uint64_t last = 0;

    while (scan_range(&list, &first, &last)) {
        if (last >= count) {
            return FAIL_USAGE(error, "has no rank %" PRIu64 ": it has %zu, counted from 0", last,
                              count);
        }
        memset(is_listed + first, true, last - first + 1);
    }
    return true;
}

/* `is_listed` may be NULL, for all. */
static void number_ranks(struct kept_ranks *kept, const bool *is_listed)
{
    uint32_t task = 0;

    for (uint32_t index = 0; index < kept->header->ranks.count; index++) {
        const struct rank *rank = header_rank(kept->header, index);

        if (is_listed != NULL && !is_listed[index]) {
            continue;
        }
        if (rank->thread_count == 0) {
            kept->threadless_count++;
            continue;
        }
        if (kept->applications[rank->application] == 0) {
            kept->applications[rank->application] = ++kept->application_count;
            task = 0;
        }
        kept->ranks[index] = (struct new_rank){kept->application_count, ++task};
        kept->count++;
    }
}

bool kept_ranks_choose(struct kept_ranks *kept, const struct trace_header *header, const char *list,
                       struct error *error)
{
    bool *is_listed = list != NULL ? allocate(header->ranks.count, sizeof *is_listed) : NULL;
    bool ok = list == NULL || mark_listed(list, is_listed, header->ranks.count, error);

    *kept = (struct kept_ranks){
        .header = header,
        .ranks = allocate(header->ranks.count, sizeof *kept->ranks),
        .applications = allocate(header->applications.count, sizeof *kept->applications),
    };
    number_ranks(kept, is_listed);
    free(is_listed);
    return ok && (kept->count > 0 || FAIL(error, "none of the ranks in --ranks has a thread"));
}

void kept_ranks_free(struct kept_ranks *kept)
{
    free(kept->ranks);
    free(kept->applications);
}
