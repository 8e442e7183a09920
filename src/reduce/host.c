#include "reduce/host.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/packing.h"

#define ADVICE "every node must see the same inputs under the same path"

/* What one node finds under a path. */
struct sighting {
    uint64_t size;
    uint64_t failure; /* an errno, or 0 */
};

struct host host_make(struct team *team)
{
    struct host host = {.team = team, .surprises = VECTOR_OF(char)};
    struct vector first_name = VECTOR_OF(char);

    gethostname(host.name, sizeof host.name - 1);
    pack_text(&first_name, host.name);
    team_broadcast(team, &first_name);
    host.is_remote = strcmp(host.name, first_name.items) != 0;
    host.is_alone = team_combine_one(team, TEAM_MAX, host.is_remote) == 0;
    vector_free(&first_name);
    return host;
}

void host_free(struct host *host)
{
    vector_free(&host->surprises);
}

static struct sighting sight(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0 || access(path, R_OK) != 0) {
        return (struct sighting){.failure = (uint64_t)errno};
    }
    return (struct sighting){.size = (uint64_t)status.st_size};
}

void host_look_at(struct host *host, const char *path, uint64_t size)
{
    if (!host->is_remote) {
        return;
    }

    struct sighting sighting = sight(path);
    if (sighting.failure != 0 || (size != ANY_SIZE && sighting.size != size)) {
        pack_text(&host->surprises, host->name);
        pack_text(&host->surprises, path);
        vector_append(&host->surprises, &sighting, sizeof sighting);
    }
}

/* On worker 0. */
static bool judge_surprise(const struct host *host, struct unpacker *surprises, struct error *error)
{
    const char *other_name = unpack_text(surprises);
    const char *path = unpack_text(surprises);
    struct sighting here = sight(path);
    struct sighting there;

    unpack_bytes(surprises, &there, sizeof there);
    if (here.failure != 0) {
        return true;
    }
    if (there.failure != 0) {
        return FAIL(error, "%s: node %s cannot read it, though %s can: %s; " ADVICE, path,
                    other_name, host->name, strerror((int)there.failure));
    }
    return there.size == here.size ||
           FAIL(error, "%s: has %" PRIu64 " bytes on node %s, but %" PRIu64 " on %s; " ADVICE, path,
                there.size, other_name, here.size, host->name);
}

bool host_check_inputs(struct host *host, struct error *error)
{
    bool ok = true;

    if (host->is_alone) {
        return true;
    }

    team_gather(host->team, &host->surprises);
    for (struct unpacker surprises = unpacker_of(&host->surprises);
         ok && team_leads(host->team) && unpacker_has_more(&surprises);) {
        ok = judge_surprise(host, &surprises, error);
    }
    host->surprises.count = 0;
    return team_agree(host->team, ok, error);
}
