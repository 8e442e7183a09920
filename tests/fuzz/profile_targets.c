/* The readers of profiles, and of Swift's CSV baseline. */
#include "base/text.h"
#include "bundle.h"
#include "input/source.h"
#include "profile/formats/reader.h"
#include "profile/tree/local_profile.h"
#include "reduce/profile/options.h"
#include "syntax/baseline.h"
#include "tables/catalog.h"

enum {
    BUDGET = 1 << 20
};

static void offer_to_all_formats(const char *path, struct arena *arena)
{
    struct vector head = VECTOR_OF(char);
    struct error error;

    if (source_peek(path, HEAD_SIZE, &head, &error)) {
        struct candidate candidate = {path, run_file_make(path, 0, arena).name, text_string(&head),
                                      head.count};

        for (const struct format *const *format = formats; *format != NULL; format++) {
            if ((*format)->has_name != NULL) {
                (*format)->has_name(&candidate);
            }
            if ((*format)->has_content != NULL) {
                (*format)->has_content(&candidate);
            }
        }
    }
    vector_free(&head);
}

static void read_run(const struct format *format, const struct format_options *options,
                     const struct vector *paths)
{
    struct spool *spool = spool_create(BUDGET, bundle_directory());
    struct local_profile local = local_profile_make(spool);
    struct outbox outbox = outbox_make(BUDGET, bundle_directory());
    struct error error = {0};

    catalog_list(RESULT_PROFILE, &outbox.specs);

    struct builder *builder = builder_create(&local, &outbox);
    struct reader reader = reader_make(format, options, builder);
    size_t count = format->grouping == RUN_PER_FILE ? 1 : paths->count;
    if (!reader_read_alone(&reader, paths->items, count, &error)) {
        require(strstr(error.text, bundle_directory()) != NULL, "an error names its file");
    }

    reader_free(&reader);
    builder_finish(builder);
    outbox_free(&outbox);
    local_profile_free(&local);
    spool_destroy(spool);
}

/* A bundle of files goes to every format's recognisers, and then to this one's reader. */
void fuzz_profile(int format, struct fuzz_input input)
{
    struct bundle bundle = bundle_split(input);
    struct profile_options all_options = profile_options_make();
    struct format_options options = profile_options_of(&all_options, format);

    bundle_save(&bundle);
    for (size_t i = 0; i < bundle.paths.count; i++) {
        offer_to_all_formats(*(const char **)vector_at(&bundle.paths, i), &bundle.arena);
    }
    if (bundle.paths.count > 0) {
        read_run(formats[format], &options, &bundle.paths);
    }
    profile_options_free(&all_options);
    bundle_free(&bundle);
}

void fuzz_baseline(struct fuzz_input input)
{
    struct baseline baseline = {0};
    struct error error;

    if (baseline_load(&baseline, save_whole(input), &error)) {
        for (size_t i = 0; i < baseline.entries.count; i++) {
            const struct baseline_entry *entry = vector_at(&baseline.entries, i);
            require(baseline_find(&baseline, entry->name) == entry, "a name has one entry");
        }
    }
    baseline_free(&baseline);
}
