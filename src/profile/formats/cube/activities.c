#include "profile/formats/cube/activities.h"

#include <strings.h>

#include "base/memory.h"
#include "base/text.h"

enum {
    ACTIVE = 1U << ACTIVITY_ACTIVE,
    USEFUL = 1U << ACTIVITY_USEFUL,
    OMP_USEFUL = 1U << ACTIVITY_OMP_USEFUL,
    REGION = 1U << ACTIVITY_REGION,
    MPI = 1U << ACTIVITY_MPI,
    DISABLED = 1U << ACTIVITY_DISABLED,
    IN_A_TASK = ACTIVE | USEFUL | OMP_USEFUL | REGION,
};

/* What entering a region does. */
struct effect {
    unsigned begins;
    unsigned ends;
};

/* Early files have no roles, and the name of a construct tells as much. */
static struct effect effect_of_construct(const struct cube_region *region)
{
    static const char *const waiting_roles[] = {"barrier", "implicit barrier", NULL};
    static const char *const waiting_names[] = {"!$omp barrier", "!$omp implicit barrier",
                                                "!$omp ibarrier", "!$omp taskwait"};
    bool waits = text_is_one_of(region->role, waiting_roles);

    for (size_t i = 0; i < COUNT_OF(waiting_names); i++) {
        waits |= text_starts_with(region->name, waiting_names[i]);
    }
    if (waits) {
        return (struct effect){.ends = USEFUL};
    }

    /* Within a barrier a thread may run a task, so every other construct is useful anew. */
    bool is_parallel = region->role[0] != '\0' ? strcmp(region->role, "parallel") == 0
                                               : text_starts_with(region->name, "!$omp parallel");
    return (struct effect){.begins = is_parallel ? USEFUL | REGION : USEFUL};
}

static struct effect effect_of(const struct cube_region *region)
{
    static const char *const mpi_paradigms[] = {"mpi", "user", "unknown", "", NULL};
    static const char *const pauses[] = {"pthread_join",           "pthread_cond_wait",
                                         "pthread_cond_timedwait", "pthread_barrier_wait",
                                         "TRACE BUFFER FLUSH",     NULL};

    /* The paradigm alone would take in the artificial region PARALLEL. */
    if (strncasecmp(region->name, "MPI_", strlen("MPI_")) == 0 &&
        text_is_one_of(region->paradigm, mpi_paradigms)) {
        return (struct effect){MPI, USEFUL};
    }
    if (strcmp(region->paradigm, "openmp") == 0 || text_starts_with(region->name, "!$omp ")) {
        return effect_of_construct(region);
    }
    if (strcmp(region->name, "MEASUREMENT OFF") == 0) {
        return (struct effect){DISABLED, USEFUL};
    }
    return (struct effect){.ends = text_is_one_of(region->name, pauses) ? USEFUL : 0};
}

static unsigned enter(unsigned outer, struct effect effect)
{
    unsigned inner = (outer | effect.begins) & ~(effect.ends | OMP_USEFUL);

    if ((inner & (MPI | DISABLED)) != 0) {
        inner &= ~(unsigned)USEFUL;
    }
    return (inner & USEFUL) != 0 && (inner & REGION) != 0 ? inner | OMP_USEFUL : inner;
}

/* Score-P counts an OpenMP task twice: as a leaf where it ran, and with its callees under TASKS.
 * That tree therefore only tells which of the leaves' time was not useful. Where it hangs under the
 * program's root, the root's inclusive values leave it out.
 */
static bool holds_tasks(const struct cube_region *region)
{
    return strcmp(region->name, "TASKS") == 0 &&
           (region->role[0] == '\0' || strcmp(region->role, "artificial") == 0);
}

struct path_activities *activities_of_paths(const struct anchor *anchor)
{
    const struct cnode *cnodes = anchor->cnodes.items;
    struct path_activities *paths = allocate(anchor->cnodes.count, sizeof *paths);

    for (size_t i = 0; i < anchor->cnodes.count; i++) {
        const struct cube_region *region = anchor_region_of(anchor, &cnodes[i]);

        if (holds_tasks(region)) {
            paths[i] = (struct path_activities){IN_A_TASK, IN_A_TASK, IN_A_TASK};
        } else if (cnodes[i].parent == NO_CNODE) {
            paths[i] = (struct path_activities){.own = enter(ACTIVE | USEFUL, effect_of(region))};
        } else {
            struct path_activities parent = paths[cnodes[i].parent];
            paths[i] = (struct path_activities){enter(parent.own, effect_of(region)), parent.own,
                                                parent.counted};
        }
    }
    return paths;
}

int activity_weight(struct path_activities path, enum activity_kind activity, bool is_inclusive)
{
    unsigned before = is_inclusive ? path.outer : path.counted;

    return (int)(path.own >> activity & 1) - (int)(before >> activity & 1);
}
