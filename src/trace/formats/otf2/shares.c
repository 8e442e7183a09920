#include "trace/formats/otf2/shares.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "trace/formats/shares.h"

enum {
    FIRST_EVENT_FILE = 2 /* after the anchor and the global definitions */
};

static bool add_file(struct vector *files, const char *path, const char *role, struct error *error)
{
    struct stat status;

    if (stat(path, &status) != 0) {
        return FAIL(error, "%s: %s; the archive needs this file, so it is incomplete", path,
                    strerror(errno));
    }
    vector_append(files, &(struct trace_file){path, role, (uint64_t)status.st_size}, 1);
    return true;
}

/* A writer may leave out all local definitions. One that is missing among others held the
 * correction of that thread's clock.
 */
static bool has_local_definitions(struct archive *archive, const struct vector *threads)
{
    const struct archive_thread *all = threads->items;

    for (size_t i = 0; i < threads->count; i++) {
        if (access(archive_location_path(archive, all[i].location, "def"), F_OK) == 0) {
            return true;
        }
    }
    return false;
}

static bool list_files(struct archive *archive, const struct vector *threads, struct vector *files,
                       struct thread_share *share, struct error *error)
{
    const struct archive_thread *all = threads->items;
    bool ok = add_file(files, archive->anchor, "otf2", error) &&
              add_file(files, archive_definitions_path(archive), "def", error);

    for (size_t i = 0; ok && i < threads->count; i++) {
        ok = add_file(files, archive_location_path(archive, all[i].location, "evt"), "evt", error);
    }
    share->has_local_definitions = has_local_definitions(archive, threads);
    for (size_t i = 0; ok && share->has_local_definitions && i < threads->count; i++) {
        ok = add_file(files, archive_location_path(archive, all[i].location, "def"), "def", error);
    }
    return ok;
}

bool shares_deal(struct team *team, struct archive *archive, const struct vector *threads,
                 struct trace_shares *shares, struct thread_share *own, struct error *error)
{
    *own = (struct thread_share){0};
    if (!team_agree(team,
                    !team_leads(team) || list_files(archive, threads, &shares->files, own, error),
                    error)) {
        return false;
    }
    own->has_local_definitions = team_combine_one(team, TEAM_MAX, own->has_local_definitions) != 0;

    own->first = shares_deal_files(team, FIRST_EVENT_FILE, threads->count, shares);
    own->end = own->first + shares->ranges.count;
    return true;
}
