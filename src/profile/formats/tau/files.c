#include "profile/formats/tau/files.h"

#include "base/map.h"
#include "base/text.h"
#include "base/units.h"

struct place {
    uint64_t rank;
    uint64_t context;
    uint64_t thread;
};

static bool parse_name(const char *name, struct place *place)
{
    static const char prefix[] = "profile.";

    if (!text_starts_with(name, prefix)) {
        return false;
    }
    name += strlen(prefix);
    return scan_unsigned(&name, &place->rank) && *name++ == '.' &&
           scan_unsigned(&name, &place->context) && *name++ == '.' &&
           parse_unsigned(name, &place->thread) && place->rank <= INT32_MAX &&
           place->thread <= INT32_MAX;
}

bool tau_has_name(const struct candidate *candidate)
{
    struct place place;

    return parse_name(candidate->name, &place);
}

/* The rest of the path from the name of its directory on. */
static const char *from_directory(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *earlier = slash != NULL ? memrchr(path, '/', (size_t)(slash - path)) : NULL;

    return earlier != NULL ? earlier + 1 : path;
}

static bool is_of_one_metric(const struct run_file *file)
{
    return text_starts_with(from_directory(file->path), TAU_METRIC_DIRECTORY);
}

/* Either fault would count the same time twice. */
static bool check_files(struct planning *planning, struct error *error)
{
    const struct run_file *files = planning->run->files;

    for (size_t i = 1; i < planning->run->file_count; i++) {
        const char *earlier = files[i - 1].path;

        if (is_of_one_metric(&files[i]) != is_of_one_metric(&files[0])) {
            return FAIL(error,
                        "%s: holds both profile files and MULTI__ directories, which are of "
                        "different runs; name the ones to read",
                        planning->run->path);
        }
        if (strcmp(files[i].name, files[i - 1].name) == 0 &&
            text_starts_with(files[i].path, earlier)) {
            planning->culprit = &files[i];
            return FAIL(error, "%s: is the same thread as %s", files[i].path, earlier);
        }
    }
    return true;
}

static bool has_measured_time(const struct run *run)
{
    for (size_t i = 0; i < run->file_count; i++) {
        if (text_starts_with(from_directory(run->files[i].path), TAU_METRIC_DIRECTORY "TIME/")) {
            return true;
        }
    }
    return false;
}

bool tau_plan(struct planning *planning, struct error *error)
{
    const struct run *run = planning->run;
    struct map places = MAP_OF(struct place, struct place);
    uint64_t run_flags = has_measured_time(run) ? TAU_BESIDE_TIME : 0;
    bool ok = check_files(planning, error);

    for (size_t i = 0; ok && i < run->file_count; i++) {
        struct place place;
        bool is_new = false;

        if (!parse_name(run->files[i].name, &place)) {
            planning->culprit = &run->files[i];
            ok = FAIL(error, "%s: a TAU file must be named profile.RANK.CONTEXT.THREAD",
                      run->files[i].path);
            break;
        }
        map_enter(&places, &place, &is_new);

        struct unit unit = {
            .file = i, .rank = (int32_t)place.rank, .thread = (int32_t)place.thread};
        unit.first = run_flags | (is_new ? TAU_HAS_COUNTS : 0);
        unit.first |= place.context != 0 ? TAU_OTHER_CONTEXT : 0;
        plan_whole(planning, unit);
    }
    map_free(&places);
    return ok;
}
