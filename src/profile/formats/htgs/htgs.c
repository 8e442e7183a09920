/* The profiles of HTGS task graphs: a DOT file or a text dump, each one run. */
#include "base/text.h"
#include "input/source.h"
#include "profile/formats/htgs/dot.h"
#include "profile/formats/htgs/dump.h"
#include "profile/formats/registry.h"
#include "syntax/dot.h"

static bool has_content(const struct candidate *candidate)
{
    return htgs_head_is_dot(candidate->head) || htgs_head_is_dump(candidate->head);
}

static bool parse(struct htgs_profile *profile, const struct reading *reading, struct error *error)
{
    struct vector head = VECTOR_OF(char);
    bool ok =
        source_peek(reading->path, HEAD_SIZE, &head, error) &&
        (dot_head_is_digraph(text_string(&head)) ? htgs_read_dot(profile, reading->path, error)
                                                 : htgs_read_dump(profile, reading, error));

    vector_free(&head);
    return ok;
}

static bool has_figures(const struct htgs_profile *profile)
{
    for (size_t i = 0; i < profile->threads.count; i++) {
        const struct task_row *thread = vector_at(&profile->threads, i);

        if (thread->compute_us > 0 || thread->wait_us > 0 || thread->memory_wait_us > 0 ||
            thread->max_queue > 0) {
            return true;
        }
    }
    return false;
}

static bool read_unit(struct reading *reading, struct error *error)
{
    struct htgs_profile profile = htgs_profile_make();
    bool ok = parse(&profile, reading, error);

    if (ok && profile.threads.count == 0) {
        reading->is_foreign = true;
        ok = FAIL(error, "%s: holds no HTGS task", reading->path);
    }
    if (ok && !has_figures(&profile)) {
        builder_warn(reading->builder, "no_figures",
                     "an HTGS profile has no figures; build the program with -DPROFILE, and write "
                     "the file after the run",
                     0);
    }
    if (ok) {
        htgs_profile_build(&profile, reading);
    }
    htgs_profile_free(&profile);
    return ok;
}

const struct format htgs_format = {
    .name = "htgs",
    .has_content = has_content,
    .read = read_unit,
};
