#include "profile/formats/swift/options.h"

#include "base/memory.h"
#include "syntax/baseline.h"

static void add_baseline_name(struct string_set *names, const char *name)
{
    const char *dot = strchr(name, '.');

    string_set_intern(names, name, strlen(name));
    if (dot != NULL) {
        string_set_intern(names, dot + 1, strlen(dot + 1));
    }
}

static bool parse_baseline(const struct flag *flag, const char *path, void *field,
                           struct error *error)
{
    struct baseline_selection *selection = field;
    struct baseline baseline = {0};
    bool ok = baseline_load(&baseline, path, error) &&
              (baseline.names.count > 0 || FAIL(error, "%s: the file is empty", path));

    (void)flag;
    selection->path = path;
    string_set_free(&selection->names);
    for (uint32_t i = 0; ok && i < baseline.names.count; i++) {
        add_baseline_name(&selection->names, string_set_text(&baseline.names, i));
    }
    baseline_free(&baseline);
    return ok || FAIL(error, "a CSV baseline (%s)", error->text);
}

#define FIELD(member) offsetof(struct swift_options, member)

const struct flag swift_flags[] = {
    {"group-by-module", NULL, flag_switch, FIELD(groups_by_module),
     "merge each module's jobs apart, under names that begin with the module", 0},
    {"select-module", "MODULE", flag_texts, FIELD(modules),
     "keep only the jobs of this module; may be repeated", 0},
    {"select-stat", "PATTERN", flag_patterns, FIELD(stats),
     "keep only counters and timers whose name holds this PCRE2 pattern; may be repeated", 0},
    {"select-stats-from-csv-baseline", "FILE", parse_baseline, FIELD(baseline),
     "keep only the counters and timers that this baseline lists", 0},
    {"exclude-timers", NULL, flag_switch, FIELD(excludes_timers), "leave out the timers", 0},
    {"merge-timers", NULL, flag_switch, FIELD(merges_timers),
     "merge the timers of whole jobs by kind, as time.swift-frontend.wall", 0},
    {0},
};

void *swift_options_create(void)
{
    struct swift_options *options = allocate(1, sizeof *options);

    options->modules = VECTOR_OF(const char *);
    return options;
}

void swift_options_destroy(void *options)
{
    struct swift_options *own = options;

    vector_free(&own->modules);
    patterns_free(&own->stats);
    string_set_free(&own->baseline.names);
    free(own);
}

const struct swift_options *swift_options_of(const void *own)
{
    static const struct swift_options defaults;

    return own != NULL ? own : &defaults;
}

bool swift_selects_module(const struct swift_options *options, struct swift_word module)
{
    for (size_t i = 0; i < options->modules.count; i++) {
        if (swift_word_is(module, *(const char **)vector_at(&options->modules, i))) {
            return true;
        }
    }
    return options->modules.count == 0;
}

bool swift_selects_stat(const struct swift_options *options, const char *key, const char *name)
{
    const struct string_set *listed = &options->baseline.names;
    uint32_t number = 0;

    if (listed->count == 0) {
        return patterns_select(&options->stats, key);
    }
    return string_set_find(listed, key, strlen(key), &number) ||
           string_set_find(listed, name, strlen(name), &number) ||
           patterns_match(&options->stats, key);
}
