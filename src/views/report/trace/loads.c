/* The useful time of each thread, or of bands of threads with their extremes. */
#include "base/integers.h"
#include "views/report/trace/sections.h"

enum {
    MOST_BARS = 512
};

static void write_thread(struct json *json, const struct thread_row *thread)
{
    json_begin_object(json);
    json_integer(json_key(json, "rank"), thread->rank);
    json_integer(json_key(json, "thread"), thread->thread);
    json_integer(json_key(json, "useful_ns"), thread->useful_ns);
    json_end_object(json);
}

static void write_bar(struct json *json, const struct thread_row *threads, size_t count)
{
    const struct thread_row *least = threads;
    const struct thread_row *most = threads;
    double useful_ns = 0;
    double mpi_ns = 0;

    for (size_t i = 0; i < count; i++) {
        least = threads[i].useful_ns < least->useful_ns ? &threads[i] : least;
        most = threads[i].useful_ns > most->useful_ns ? &threads[i] : most;
        useful_ns += (double)threads[i].useful_ns;
        mpi_ns += (double)threads[i].mpi_ns;
    }

    json_begin_object(json);
    json_unsigned(json_key(json, "threads"), count);
    json_real(json_key(json, "useful_ns"), useful_ns / (double)count);
    json_real(json_key(json, "mpi_ns"), mpi_ns / (double)count);
    put_text(json_key(json, "host"), most->host);
    write_thread(json_key(json, "first"), &threads[0]);
    if (count > 1) {
        write_thread(json_key(json, "last"), &threads[count - 1]);
        write_thread(json_key(json, "least"), least);
        write_thread(json_key(json, "most"), most);
    }
    json_end_object(json);
}

bool report_loads(const struct chapter *chapter, const struct trace_summary *trace,
                  struct error *error)
{
    const struct thread_row *threads = trace->threads.rows.items;
    size_t count = trace->threads.rows.count;
    size_t width = bands_make(0, count, chapter_limit(chapter, MOST_BARS)).width;

    /* First threads differ from the others, so bars that cut ranks would show false waves. */
    bool keeps_ranks = width > 1 && 2 * width * trace->ranks.count > count;

    (void)error;
    json_begin_array(json_key(chapter->json, "loads"));
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = smaller(first + width, count);

        while (end < count && threads[end].rank == threads[end - 1].rank && keeps_ranks) {
            end++;
        }
        write_bar(chapter->json, threads + first, end - first);
    }
    json_end_array(chapter->json);
    return true;
}
