#include "reduce/dry_run.h"

#include <inttypes.h>
#include <math.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/string_set.h"
#include "base/text.h"
#include "base/units.h"
#include "input/source.h"
#include "reduce/cost_model.h"
#include "tables/common_tables.h"

enum {
    MOST_LISTED = 16,
    MOST_SUGGESTED_WORKERS = 1024,
    SAMPLE_SIZE = 1 << 22,
    MEMORY_STEP = 1 << 28,
};

/* Round figures on the safe side of real inputs. */
struct input_cost {
    uint64_t text_per_worker; /* with less, a worker would take longer to start than to read */
    uint64_t kept_percent;    /* of the text's size: what ends up in memory or in scratch */
};

static const struct input_cost trace_cost = {512 * MIB, 100};
static const struct input_cost records_cost = {128 * MIB, 500};
static const struct input_cost profile_cost = {64 * MIB, 200};

/* Each new frame of a stack is a few bytes of text, but a node and a row in several tables. */
static const struct input_cost stacks_cost = {64 * MIB, 1000};

/* The largest file stands for them all. */
static const struct input_row *largest_input(const struct vector *inputs)
{
    const struct input_row *rows = inputs->items;
    const struct input_row *largest = rows;

    for (size_t i = 1; i < inputs->count; i++) {
        largest = rows[i].size_bytes > largest->size_bytes ? &rows[i] : largest;
    }
    return largest;
}

static const struct input_cost *cost_of(const struct job *job)
{
    if (job->kind == RESULT_PROFILE) {
        const char *format = largest_input(&job->provenance.inputs.rows)->format;
        return strcmp(format, "folded") == 0 ? &stacks_cost : &profile_cost;
    }
    return job->options->trace.keeps_records ? &records_cost : &trace_cost;
}

/* Bytes of text for each stored byte, judged by the file's start. A fault is the run's to report.
 */
static double measure_inflation(const char *path)
{
    struct error ignored;
    struct source *source = source_open(path, &ignored);
    char *sample = allocate(SAMPLE_SIZE, 1);
    size_t got = 0;
    double inflation = 1;

    if (source != NULL && source_is_gzip(source) &&
        source_read(source, sample, SAMPLE_SIZE, &got, &ignored) && got > 0) {
        inflation = (double)got / (double)source_position(source);
    }
    free(sample);
    source_close(source);
    return inflation;
}

static uint64_t estimate_text_size(const struct vector *inputs, uint64_t stored_size)
{
    return (uint64_t)((double)stored_size * measure_inflation(largest_input(inputs)->path));
}

static void print_inputs(const struct vector *inputs)
{
    struct vector path = VECTOR_OF(char);

    puts("Inputs");
    for (size_t i = 0; i < smaller(inputs->count, MOST_LISTED); i++) {
        const struct input_row *row = vector_at(inputs, i);

        path.count = 0;
        text_append_printable(&path, row->path);
        printf("  %-14s %10s  %s\n", row->format, human_size((double)row->size_bytes).text,
               text_string(&path));
    }
    if (inputs->count > MOST_LISTED) {
        printf("  and %zu more\n", inputs->count - MOST_LISTED);
    }
    vector_free(&path);
}

static void print_format(const struct vector *inputs, const char *format)
{
    const struct input_row *rows = inputs->items;
    size_t files = 0;
    int64_t size = 0;

    for (size_t i = 0; i < inputs->count; i++) {
        if (strcmp(rows[i].format, format) == 0) {
            files++;
            size += rows[i].size_bytes;
        }
    }
    printf("  %-14s %10s  in %zu file%s\n", format, human_size((double)size).text, files,
           files == 1 ? "" : "s");
}

static void print_formats(const struct vector *inputs)
{
    const struct input_row *rows = inputs->items;
    struct string_set seen = {0};
    uint32_t printed = 0;

    puts("\nFormats");
    for (size_t i = 0; i < inputs->count; i++) {
        if (string_set_intern(&seen, rows[i].format, strlen(rows[i].format)) == printed) {
            print_format(inputs, rows[i].format);
            printed++;
        }
    }
    string_set_free(&seen);
}

static void print_workers(const struct reduce_options *options, const struct vector *shares)
{
    const uint64_t *bytes = shares->items;
    struct vector scratch = VECTOR_OF(char);

    text_append_printable(&scratch, options->scratch);
    printf("\nAs started: %zu worker%s, --memory %s, --scratch %s\n", shares->count,
           shares->count == 1 ? "" : "s", human_size((double)options->memory).text,
           text_string(&scratch));
    for (size_t i = 0; i < shares->count; i++) {
        printf("  worker %-7zu %10s  to read\n", i, human_size((double)bytes[i]).text);
    }
    vector_free(&scratch);
}

static void print_seconds(const char *what, double seconds, const char *remark)
{
    printf("  %-14s %10s  %s\n", what, human_duration(seconds * 1e9).text, remark);
}

static void print_prediction(uint64_t text_size, uint64_t ranks, uint64_t workers, bool is_flat)
{
    struct predicted_cost cost = cost_predict(text_size, is_flat ? 0 : ranks, workers);
    char *meetings = format_text("in %" PRIu64 " meetings, and more for the replay", cost.meetings);

    puts("\nPredicted for those workers, besides the time of the file system");
    print_seconds("computing", cost.computing_s, "on each worker");
    if (workers > 1) {
        print_seconds("network", cost.meeting_s, meetings);
    }
    if (cost.groups_s > fmax(cost.computing_s, 1)) {
        print_seconds("rank groups", cost.groups_s, "on worker 0 alone; --layout flat saves this");
    }
    free(meetings);
}

static void print_suggestion(const struct job *job, uint64_t text_size, struct workload workload)
{
    const struct input_cost *cost = cost_of(job);
    uint64_t workers = clamp(divide_up(text_size, cost->text_per_worker), 1,
                             smaller(workload.most_workers, MOST_SUGGESTED_WORKERS));
    uint64_t kept = share_start(text_size, cost->kept_percent, 100);

    /* Half of --memory holds records, and the rest is for buffers and tables. */
    uint64_t wanted = divide_up(2 * kept / workers, MEMORY_STEP) * MEMORY_STEP;
    uint64_t memory = clamp(wanted, MEMORY_STEP, DEFAULT_MEMORY);

    printf("\nSuggested for about %s of uncompressed input\n", human_size((double)text_size).text);
    printf("  workers        %10" PRIu64 "  with %s each\n", workers,
           human_size((double)text_size / (double)workers).text);
    printf("  memory         %10s  as --memory\n", human_size((double)memory).text);
    printf("  scratch        %10s  in all, if everything spills\n", human_size((double)kept).text);
    if (workload.trace_ranks > 0) {
        print_prediction(text_size, workload.trace_ranks, workers,
                         job->options->layout == LAYOUT_FLAT);
    }
    printf("\n#SBATCH --ntasks=%" PRIu64 "\n#SBATCH --mem-per-cpu=%" PRIu64 "M\n", workers,
           memory * MEMORY_HEADROOM / MIB);
}

void dry_run_report(struct job *job, struct workload workload)
{
    const struct vector *inputs = &job->provenance.inputs.rows;
    uint64_t stored_size = team_combine_one(job->team, TEAM_SUM, workload.own_bytes);
    struct vector shares = VECTOR_OF(uint64_t);

    vector_append(&shares, &workload.own_bytes, 1);
    team_gather(job->team, &shares);
    if (team_leads(job->team)) {
        progress_clear(&job->progress);
        print_inputs(inputs);
        print_formats(inputs);
        print_workers(job->options, &shares);
        print_suggestion(job, estimate_text_size(inputs, stored_size), workload);
    }
    vector_free(&shares);
}
