/* What `show` says of Swift jobs: the modules, the slowest jobs, incrementality and failures. */
#include "base/integers.h"
#include "base/string_set.h"
#include "base/text.h"
#include "views/formats/swift/build.h"
#include "views/formats/swift/swift.h"
#include "views/writers/numbers.h"

enum {
    MOST_FAILURES_NAMED = 5
};

static const struct swift_job_row *job_at(const struct swift_build *build, size_t index)
{
    return vector_at(&build->jobs.rows, index);
}

static void keep_chosen_jobs(struct swift_build *build, const struct subset *subset)
{
    struct swift_job_row *jobs = build->jobs.rows.items;
    size_t kept = 0;

    build->totals = (struct swift_totals){0};
    for (size_t i = 0; i < build->jobs.rows.count; i++) {
        if (subset_has_run(subset, jobs[i].run) &&
            (subset->rank == NO_RANK || subset->rank == jobs[i].rank)) {
            swift_totals_add(&build->totals, &jobs[i]);
            jobs[kept++] = jobs[i];
        }
    }
    build->jobs.rows.count = kept;
}

static void add_time(struct grid *grid, int64_t microseconds)
{
    grid_cell(grid,
              microseconds < 0 ? ABSENT_NUMBER : human_quantity((double)microseconds, "us").text);
}

static int compare_modules(const void *left, const void *right)
{
    const struct swift_totals *a = left;
    const struct swift_totals *b = right;

    return a->frontend_us != b->frontend_us ? THREE_WAY(b->frontend_us, a->frontend_us)
                                            : strcmp(a->module, b->module);
}

/* Fills a VECTOR_OF(struct swift_totals), the costliest first. */
static void sum_modules(const struct swift_build *build, struct vector *modules)
{
    struct string_set names = {0};

    for (size_t i = 0; i < build->jobs.rows.count; i++) {
        const struct swift_job_row *job = job_at(build, i);
        uint32_t module = string_set_intern(&names, job->module, strlen(job->module));

        vector_resize(modules, names.count);
        swift_totals_add(vector_at(modules, module), job);
    }
    vector_sort(modules, compare_modules);
    string_set_free(&names);
}

static void print_modules(const struct profile_page *page, const struct swift_build *build)
{
    static const struct heading headings[] = {
        {"frontend time", GRID_NUMBER}, {"share", GRID_NUMBER}, {"jobs", GRID_NUMBER},
        {"failed", GRID_NUMBER},        {"module", GRID_NAME},  {0},
    };
    struct grid grid = section_grid(headings);
    struct vector modules = VECTOR_OF(struct swift_totals);

    sum_modules(build, &modules);
    for (size_t i = 0; i < smaller(modules.count, page->top); i++) {
        const struct swift_totals *module = vector_at(&modules, i);

        add_time(&grid, module->frontend_us);
        grid_cell(
            &grid,
            human_percent((double)module->frontend_us / (double)build->totals.frontend_us).text);
        grid_cell(&grid, human_count(module->jobs).text);
        grid_cell(&grid, human_count(module->failed_jobs).text);
        grid_tone(&grid, module->failed_jobs > 0 ? TONE_BAD : TONE_PLAIN);
        grid_cell(&grid, module->module);
    }
    section_finish(&page->screen, &grid, "Swift modules", modules.count);
    vector_free(&modules);
}

static int compare_times(const void *left, const void *right)
{
    const struct swift_job_row *a = left;
    const struct swift_job_row *b = right;

    if (a->wall_us != b->wall_us) {
        return THREE_WAY(b->wall_us, a->wall_us);
    }
    return a->run != b->run ? THREE_WAY(a->run, b->run) : THREE_WAY(a->rank, b->rank);
}

/* A driver lasts as long as all its jobs, so drivers would fill the list. */
static void print_slowest_jobs(const struct profile_page *page, const struct swift_build *build)
{
    static const struct heading headings[] = {
        {"wall time", GRID_NUMBER},
        {"rank", GRID_NUMBER},
        {"module", GRID_NAME},
        {"input", GRID_NAME},
        {"output", GRID_TEXT},
        {"opt", GRID_TEXT},
        {0},
    };
    struct grid grid = section_grid(headings);

    for (size_t i = 0; i < build->jobs.rows.count && grid_row_count(&grid) < page->top; i++) {
        const struct swift_job_row *job = job_at(build, i);

        if (!swift_job_is_driver(job)) {
            add_time(&grid, job->wall_us);
            grid_printf(&grid, "%d", job->rank);
            grid_cell(&grid, job->module);
            grid_cell(&grid, job->input);
            grid_cell(&grid, job->out);
            grid_cell(&grid, job->opt);
        }
    }
    section_finish(&page->screen, &grid, "Slowest frontend jobs",
                   (size_t)(build->totals.jobs - build->totals.drivers));
}

static void add_incrementality(struct grid *grid, int64_t jobs_run, int64_t jobs_skipped)
{
    if (jobs_run == 0 && jobs_skipped == 0) {
        grid_cell(grid, ABSENT_NUMBER);
    } else {
        grid_printf(grid, "%.2f%%", swift_incrementality(jobs_run, jobs_skipped));
    }
    grid_cell(grid, human_count(jobs_run).text);
    grid_cell(grid, human_count(jobs_skipped).text);
}

static void print_incrementality(const struct profile_page *page, const struct swift_build *build)
{
    static const struct heading headings[] = {
        {"incrementality", GRID_NUMBER}, {"run", GRID_NUMBER},  {"skipped", GRID_NUMBER},
        {"wall time", GRID_NUMBER},      {"driver", GRID_NAME}, {0},
    };
    const struct swift_totals *totals = &build->totals;

    if (totals->drivers == 0) {
        screen_heading(&page->screen, "Incrementality is unknown: no job is a driver's");
        return;
    }

    struct grid grid = section_grid(headings);
    for (size_t i = 0; i < build->jobs.rows.count && grid_row_count(&grid) < page->top; i++) {
        const struct swift_job_row *job = job_at(build, i);

        if (swift_job_is_driver(job)) {
            add_incrementality(&grid, job->jobs_run, job->jobs_skipped);
            add_time(&grid, job->wall_us);
            grid_cell(&grid, job->module);
        }
    }

    add_incrementality(&grid, totals->jobs_run, totals->jobs_skipped);
    grid_cell(&grid, "");
    grid_printf(&grid, "total of %s driver%s%s", human_count(totals->drivers).text,
                plural(totals->drivers),
                (size_t)totals->drivers > page->top ? "; --top lists more" : "");
    grid_tone(&grid, TONE_STRONG);
    section_finish(&page->screen, &grid, "Incrementality (100% means that no job was skipped)", 0);
}

static void print_failures(const struct profile_page *page, const struct swift_build *build)
{
    struct vector text = VECTOR_OF(char);
    int64_t named = 0;

    swift_describe_failures(&build->totals, &text);
    for (size_t i = 0; i < build->jobs.rows.count && named < MOST_FAILURES_NAMED; i++) {
        const struct swift_job_row *job = job_at(build, i);

        if (job->failures > 0) {
            text_printf(&text, "%s %s (%s)", named++ == 0 ? ". Failed:" : ",", job->module,
                        swift_job_is_driver(job) ? job->kind : job->input);
        }
    }
    text_append(&text, named < build->totals.failed_jobs ? " and more." : ".");

    fputc('\n', page->screen.stream);
    screen_paragraph(&page->screen, TONE_BAD, "! ", text_string(&text));
    vector_free(&text);
}

bool swift_print_sections(const struct profile_page *page, struct error *error)
{
    const struct subset *subset = page->tree->subset;
    struct swift_build build;
    bool ok = swift_build_load(&build, subset->profile->result, error);

    keep_chosen_jobs(&build, subset);
    if (ok && build.totals.jobs > 0) {
        vector_sort(&build.jobs.rows, compare_times);
        print_modules(page, &build);
        print_slowest_jobs(page, &build);
        print_incrementality(page, &build);
    }
    if (ok && build.totals.failed_jobs > 0) {
        print_failures(page, &build);
    }
    swift_build_free(&build);
    return ok;
}
