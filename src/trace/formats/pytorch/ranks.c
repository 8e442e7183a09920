#include "trace/formats/pytorch/ranks.h"

#include <inttypes.h>

#include "base/packing.h"
#include "base/string_set.h"

#define YEAR_2000_NS UINT64_C(946684800000000000)

struct layout {
    const struct trace_source *source;
    const char *const *paths;
    const struct rank_file *files;
    struct placed_file *placed;
    size_t count;
    struct vector holders; /* of size_t: for each rank, its file plus 1, or 0 */
};

static void warn(const struct layout *layout, const char *kind, const char *message, size_t file)
{
    if (layout->source->warnings != NULL) {
        warnings_add(layout->source->warnings,
                     (struct warning){kind, message, layout->paths[file], file, 1});
    }
}

static size_t *holder_of(struct layout *layout, size_t rank)
{
    vector_resize(&layout->holders, larger(layout->holders.count, rank + 1));
    return vector_at(&layout->holders, rank);
}

static void give_rank(struct layout *layout, size_t file, size_t rank)
{
    *holder_of(layout, rank) = file + 1;
    layout->placed[file].rank = (uint32_t)rank;
}

/* Two periods in one trace would count the time between them, which nobody recorded, as lost. */
static bool take_given_ranks(struct layout *layout, struct error *error)
{
    for (size_t i = 0; i < layout->count; i++) {
        int64_t rank = layout->files[i].rank;
        size_t holder = rank >= 0 ? *holder_of(layout, (size_t)rank) : 0;

        if (holder != 0) {
            return FAIL(error,
                        "%s: is of rank %" PRId64 ", and so is %s; name the files of one profiled "
                        "period of one run",
                        layout->paths[i], rank, layout->paths[holder - 1]);
        }
        if (rank >= 0) {
            give_rank(layout, i, (size_t)rank);
        }
    }
    return true;
}

static void guess_other_ranks(struct layout *layout)
{
    size_t rank = 0;

    for (size_t i = 0; i < layout->count; i++) {
        if (layout->files[i].rank >= 0) {
            continue;
        }
        while (*holder_of(layout, rank) != 0) {
            rank++;
        }
        give_rank(layout, i, rank);
        if (layout->count > 1) {
            warn(layout, "rank_guessed",
                 "a file names no rank, and got the lowest free one in the order of the names", i);
        }
    }
}

/* Some releases write the base after the events, where a cut takes it. The ranks of a run have the
 * same one, which is the start of a quarter of a year.
 */
static uint64_t base_of(const struct rank_file *file, uint64_t usual_base)
{
    if (file->base_time >= 0) {
        return (uint64_t)file->base_time;
    }
    return file->is_incomplete && file->first < usual_base ? usual_base : 0;
}

static uint64_t find_usual_base(const struct layout *layout)
{
    for (size_t i = 0; i < layout->count; i++) {
        if (layout->files[i].base_time >= 0) {
            return (uint64_t)layout->files[i].base_time;
        }
    }
    return 0;
}

static bool align_times(struct layout *layout, struct trace_header *header, struct error *error)
{
    uint64_t usual_base = find_usual_base(layout);
    uint64_t zero = UINT64_MAX;
    uint64_t earliest_end = UINT64_MAX;

    for (size_t i = 0; i < layout->count; i++) {
        const struct rank_file *file = &layout->files[i];
        uint64_t base = base_of(file, usual_base);

        if (base + file->last > INT64_MAX) {
            return FAIL(error, "%s: with \"baseTimeNanoseconds\", its times pass 2^63 ns",
                        layout->paths[i]);
        }
        layout->placed[i].shift = base;
        if (file->row_count > 0) {
            zero = smaller(zero, base + file->first);
            earliest_end =
                file->is_incomplete ? earliest_end : smaller(earliest_end, base + file->last);
        }
    }

    for (size_t i = 0; i < layout->count; i++) {
        const struct rank_file *file = &layout->files[i];

        if (file->row_count > 0 && layout->placed[i].shift + file->first > earliest_end) {
            warn(layout, "ranks_apart",
                 "a rank begins after another has ended, so the files are of different periods or "
                 "the clocks differ, and every share of the time is too low",
                 i);
        }
        layout->placed[i].shift -= zero;
    }

    header->unit_name = "us";
    header->unit_ns = 1000;
    if (zero >= YEAR_2000_NS) {
        header_set_date(header, zero);
    }
    return true;
}

static void find_rows(struct layout *layout, const struct rank_files *files)
{
    struct unpacker texts = unpacker_of(&files->texts);
    size_t first_row = 0;

    for (size_t i = 0; i < layout->count; i++) {
        uint32_t count = layout->files[i].row_count;

        layout->placed[i].rows = count > 0 ? vector_at(&files->rows, first_row) : NULL;
        layout->placed[i].texts = texts.next;
        first_row += count;
        for (uint32_t text = 0; text <= count; text++) {
            unpack_text(&texts);
        }
    }
}

/* Each rank has an entry of its own among the nodes, so that it shares no device: a launcher that
 * shows each rank only its own GPU has them all say device 0.
 */
static void declare_rank(const struct layout *layout, size_t file, struct string_set *hosts,
                         struct trace *trace)
{
    struct names *names = &trace->names;
    struct unpacker texts = {.next = layout->placed[file].texts};
    const char *host = unpack_text(&texts);

    if (host[0] != '\0') {
        string_set_intern(hosts, host, strlen(host));
        names_add(names, &names->nodes, host);
    }
    header_add_rank(&trace->header, layout->files[file].row_count,
                    host[0] != '\0' ? (uint32_t)names->nodes.count : 0);
    for (uint32_t thread = 0; thread < layout->files[file].row_count; thread++) {
        names_add(names, &names->threads, unpack_text(&texts));
    }
}

static void declare_threads(const struct layout *layout, struct trace *trace)
{
    struct trace_header *header = &trace->header;
    const size_t *holders = layout->holders.items;
    struct string_set hosts = {0};

    for (size_t rank = 0; rank < layout->holders.count; rank++) {
        if (holders[rank] != 0) {
            declare_rank(layout, holders[rank] - 1, &hosts, trace);
        } else {
            header_add_rank(header, 0, 0);
        }
    }
    header_end_application(header);
    header->node_count = hosts.count;
    string_set_free(&hosts);

    for (size_t i = 0; i < layout->count; i++) {
        const struct placed_file *placed = &layout->placed[i];
        uint32_t first_thread = header_rank(header, placed->rank)->first_thread;

        for (uint32_t row = 0; row < layout->files[i].row_count; row++) {
            header_set_role(header, first_thread + placed->rows[row].thread,
                            placed->rows[row].role);
        }
    }
}

static bool check_thread_count(const struct trace_source *source, size_t count, struct error *error)
{
    if (count == 0) {
        return FAIL(error, "%s: the trace has no operator, call or kernel", source->path);
    }
    return count <= MOST_THREADS ||
           FAIL(error, "%s: the trace has %zu threads and streams, more than the limit of %d",
                source->path, count, MOST_THREADS);
}

bool ranks_place(const struct trace_source *source, const char *const *paths,
                 const struct rank_files *files, struct vector *placed, struct trace *trace,
                 struct error *error)
{
    vector_resize(placed, files->files.count);

    struct layout layout = {
        .source = source,
        .paths = paths,
        .files = files->files.items,
        .placed = placed->items,
        .count = placed->count,
        .holders = VECTOR_OF(size_t),
    };
    bool ok = check_thread_count(source, files->rows.count, error) &&
              take_given_ranks(&layout, error) && align_times(&layout, &trace->header, error);

    if (ok) {
        guess_other_ranks(&layout);
        find_rows(&layout, files);
        declare_threads(&layout, trace);
    }
    vector_free(&layout.holders);
    return ok;
}
