#include "reduce/provenance.h"

#include <inttypes.h>
#include <limits.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "reduce/progress.h"
#include "tables/common_tables.h"

struct provenance provenance_make(int worker)
{
    struct provenance provenance = {
        .worker = worker,
        .inputs = table_make(&inputs_table),
        .ranges = table_make(&ranges_table),
        .phases = table_make(&phases_table),
        .phase_started_s = clock_seconds(),
    };

    vector_append(&provenance.phases.rows, &(struct phase_row){worker, "plan", 0}, 1);
    return provenance;
}

void provenance_free(struct provenance *provenance)
{
    table_free(&provenance->inputs);
    table_free(&provenance->ranges);
    table_free(&provenance->phases);
}

static void charge_running_phase(struct provenance *provenance)
{
    struct phase_row *running = vector_at(&provenance->phases.rows, provenance->phase);
    double now = clock_seconds();

    running->time_s += now - provenance->phase_started_s;
    provenance->phase_started_s = now;
}

void provenance_enter(struct provenance *provenance, const char *phase)
{
    struct vector *rows = &provenance->phases.rows;

    charge_running_phase(provenance);
    for (provenance->phase = 0; provenance->phase < rows->count; provenance->phase++) {
        const struct phase_row *row = vector_at(rows, provenance->phase);
        if (strcmp(row->phase, phase) == 0) {
            return;
        }
    }
    vector_append(rows, &(struct phase_row){provenance->worker, phase, 0}, 1);
}

void provenance_add_input(struct provenance *provenance, const char *path, const char *format,
                          uint64_t size)
{
    struct input_row row = {
        .input = (int32_t)provenance->inputs.rows.count,
        .path = arena_duplicate(&provenance->inputs.texts, path),
        .format = arena_duplicate(&provenance->inputs.texts, format),
        .size_bytes = (int64_t)size,
    };

    vector_append(&provenance->inputs.rows, &row, 1);
}

void provenance_add_range(struct provenance *provenance, int32_t input, struct byte_range range)
{
    struct range_row row = {provenance->worker, input, (int64_t)range.begin, (int64_t)range.end};

    vector_append(&provenance->ranges.rows, &row, 1);
}

static void post_command(const struct team *team, const struct reduce_options *options,
                         struct outbox *outbox)
{
    char date[32] = "";
    char host[HOST_NAME_MAX + 1] = "";
    char *directory = getcwd(NULL, 0);
    char *workers = format_text("%d", team_size(team));
    char *memory = format_text("%" PRIu64, options->memory);
    struct tm utc;

    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &utc));
    gethostname(host, sizeof host - 1);

    struct command_row rows[] = {
        {"command", options->command},
        {"directory", directory},
        {"date", date},
        {"host", host},
        {"workers", workers},
        {"memory", memory},
        {"scratch", options->scratch},
    };
    outbox_add(outbox, &command_table, NO_RANK, rows, COUNT_OF(rows));
    free(memory);
    free(workers);
    free(directory);
}

/* Not ru_maxrss, which starts from the size of whatever program started this one. */
static int64_t peak_memory(void)
{
    static const char key[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "re");
    char line[LINE_MAX];
    int64_t kibibytes = 0;

    if (status == NULL) {
        return 0;
    }
    while (fgets(line, sizeof line, status) != NULL) {
        if (text_starts_with(line, key)) {
            kibibytes = strtoll(line + strlen(key), NULL, 10);
        }
    }
    fclose(status);
    return kibibytes * 1024;
}

void provenance_post(struct provenance *provenance, const struct team *team,
                     const struct reduce_options *options, struct outbox *outbox)
{
    struct team_costs costs = team_costs(team);
    struct worker_row row = {
        .worker = provenance->worker,
        .records = (int64_t)provenance->records,
        .sent_bytes = (int64_t)costs.bytes_sent,
        .sent_messages = (int64_t)costs.messages_sent,
        .spilled_bytes = (int64_t)provenance->spilled_bytes,
        .peak_memory_bytes = peak_memory(),
        .replayed_steps = (int64_t)provenance->replayed_steps,
        .received_bytes = (int64_t)provenance->received_bytes,
        .cpu_ns = (int64_t)costs.cpu_ns,
        .meetings = (int64_t)costs.meetings,
    };

    if (team_leads(team)) {
        post_command(team, options, outbox);
    }
    charge_running_phase(provenance);
    outbox_add(outbox, &workers_table, NO_RANK, &row, 1);
    outbox_add(outbox, &phases_table, NO_RANK, provenance->phases.rows.items,
               provenance->phases.rows.count);
    outbox_take(outbox, &provenance->inputs, NO_RANK);
    outbox_take(outbox, &provenance->ranges, NO_RANK);
}
