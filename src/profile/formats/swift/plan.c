#include "profile/formats/swift/plan.h"

#include "base/integers.h"
#include "base/memory.h"
#include "profile/formats/swift/options.h"

struct planned_job {
    const struct swift_name *name;
    int32_t rank;
};

struct planner {
    struct planning *planning;
    const struct swift_options *options;
    struct swift_name *names; /* of the run's files */
    struct vector jobs;       /* of struct planned_job, by identity and start */
    int32_t rank_count;
};

static bool parse_names(const struct planner *planner, struct error *error)
{
    const struct run *run = planner->planning->run;

    for (size_t i = 0; i < run->file_count; i++) {
        if (!swift_parse_path(run->files[i].path, run->files[i].name, &planner->names[i])) {
            planner->planning->culprit = &run->files[i];
            return FAIL(error,
                        "%s: a Swift job's file must keep its name, "
                        "stats-START-swift-KIND-MODULE-INPUT-TRIPLE-OUT-OPT-ID.json",
                        run->files[i].path);
        }
    }
    return true;
}

static int compare_identities(const struct swift_name *a, const struct swift_name *b)
{
    return a->identity.length != b->identity.length
               ? THREE_WAY(a->identity.length, b->identity.length)
               : memcmp(a->identity.text, b->identity.text, a->identity.length);
}

static int compare_jobs(const void *left, const void *right)
{
    const struct planned_job *a = left;
    const struct planned_job *b = right;
    int order = compare_identities(a->name, b->name);

    order = order != 0 ? order : THREE_WAY(a->name->start_us, b->name->start_us);
    return order != 0 ? order : THREE_WAY(a->rank, b->rank);
}

static void plan_jobs(struct planner *planner)
{
    for (size_t i = 0; i < planner->planning->run->file_count; i++) {
        const struct swift_name *name = &planner->names[i];

        if (!name->is_profile &&
            swift_selects_module(planner->options, name->fields[SWIFT_MODULE])) {
            struct planned_job job = {name, planner->rank_count++};

            vector_append(&planner->jobs, &job, 1);
            plan_whole(planner->planning,
                       (struct unit){.file = i, .rank = job.rank, .first = SWIFT_UNIT_JOB});
        }
    }
    vector_sort(&planner->jobs, compare_jobs);
}

/* Where a job of this name would stand among the others. */
static size_t find_place(const struct vector *jobs, const struct swift_name *name)
{
    size_t first = 0;

    for (size_t end = jobs->count; first < end;) {
        size_t middle = first + (end - first) / 2;

        if (compare_jobs(vector_at(jobs, middle), &(struct planned_job){name, 0}) < 0) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

/* What the units of a profile directory have in common. */
static struct unit pair_with_job(struct planner *planner, const struct swift_name *name)
{
    size_t place = find_place(&planner->jobs, name);
    const struct planned_job *nearest = NULL;

    for (size_t i = place > 0 ? place - 1 : 0; i <= place && i < planner->jobs.count; i++) {
        const struct planned_job *job = vector_at(&planner->jobs, i);

        if (compare_identities(job->name, name) == 0 &&
            (nearest == NULL ||
             job->name->start_us - name->start_us < name->start_us - nearest->name->start_us)) {
            nearest = job;
        }
    }
    return nearest != NULL
               ? (struct unit){.rank = nearest->rank, .first = SWIFT_UNIT_STACKS}
               : (struct unit){.rank = planner->rank_count++, .first = SWIFT_UNIT_STRAY_STACKS};
}

/* The compiler writes a file for every counter, and leaves most of them empty. */
static bool has_wanted_stacks(const struct planner *planner, size_t index)
{
    const struct run_file *file = &planner->planning->run->files[index];
    const struct swift_name *name = &planner->names[index];

    if (!name->is_profile || file->size == 0 ||
        !swift_selects_module(planner->options, name->fields[SWIFT_MODULE])) {
        return false;
    }

    char *counter = duplicate_text(file->name);
    counter[strrchr(file->name, '.') - file->name] = '\0';
    bool is_wanted = swift_selects_stat(planner->options, file->name, counter);
    free(counter);
    return is_wanted;
}

static bool share_directory(const char *path, const char *other_path)
{
    size_t length = (size_t)(basename(path) - path);

    return (size_t)(basename(other_path) - other_path) == length &&
           memcmp(path, other_path, length) == 0;
}

static bool plan_stacks(struct planner *planner, struct error *error)
{
    const struct run *run = planner->planning->run;
    const char *previous_path = "";
    struct unit like = {0};

    for (size_t i = 0; i < run->file_count; i++) {
        if (!has_wanted_stacks(planner, i)) {
            continue;
        }
        if (!share_directory(run->files[i].path, previous_path)) {
            like = pair_with_job(planner, &planner->names[i]);
        }
        previous_path = run->files[i].path;
        like.file = i;
        if (!plan_lines(planner->planning, like, error)) {
            return false;
        }
    }
    return true;
}

static void plan_nothing(struct planning *planning)
{
    for (size_t i = 0; i < planning->run->file_count && planning->units->count == 0; i++) {
        if (planning->run->files[i].size > 0) {
            vector_append(planning->units, &(struct unit){.file = i, .first = SWIFT_UNIT_NOTHING},
                          1);
        }
    }
}

bool swift_plan(struct planning *planning, struct error *error)
{
    struct planner planner = {
        .planning = planning,
        .options = swift_options_of(planning->options->own),
        .names = allocate(planning->run->file_count, sizeof *planner.names),
        .jobs = VECTOR_OF(struct planned_job),
    };
    bool ok = parse_names(&planner, error);

    if (ok) {
        plan_jobs(&planner);
        ok = plan_stacks(&planner, error);
        plan_nothing(planning);
    }
    free(planner.names);
    vector_free(&planner.jobs);
    return ok;
}
