#include "trace/formats/otf2/shares.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FIRST_EVENT_FILE = 2,   /* after the anchor and the global definitions */
    OPENING_COST = 1 << 14, /* of a thread, in bytes of events */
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

/* A thread goes to the worker in whose part of the whole its middle lies. */
static void take_share(const struct team *team, const struct vector *sizes,
                       struct trace_shares *shares, struct thread_share *own)
{
    const uint64_t *size = sizes->items;
    uint64_t before = 0;

    for (size_t i = 0; i < sizes->count; i++) {
        shares->total_size += size[i];
    }

    uint64_t whole = shares->total_size + sizes->count * OPENING_COST;
    for (size_t i = 0; i < sizes->count; i++) {
        uint64_t weight = size[i] + OPENING_COST;
        int worker = (int)share_start((uint64_t)team_size(team), before + weight / 2, whole);

        own->first += worker < team_worker(team);
        if (worker == team_worker(team)) {
            vector_append(&shares->ranges,
                          &(struct trace_range){(int32_t)(FIRST_EVENT_FILE + i), {0, size[i]}}, 1);
        }
        before += weight;
    }
    own->end = own->first + shares->ranges.count;
}

bool shares_deal(struct team *team, struct archive *archive, const struct vector *threads,
                 struct trace_shares *shares, struct thread_share *own, struct error *error)
{
    struct vector sizes = VECTOR_OF(uint64_t);

    *own = (struct thread_share){0};
    if (!team_agree(team,
                    !team_leads(team) || list_files(archive, threads, &shares->files, own, error),
                    error)) {
        return false;
    }
    for (size_t i = 0; team_leads(team) && i < threads->count; i++) {
        const struct trace_file *file = vector_at(&shares->files, FIRST_EVENT_FILE + i);
        vector_append(&sizes, &file->size, 1);
    }
    team_broadcast(team, &sizes);
    own->has_local_definitions = team_combine_one(team, TEAM_MAX, own->has_local_definitions) != 0;

    take_share(team, &sizes, shares, own);
    vector_free(&sizes);
    return true;
}
