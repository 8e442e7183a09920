#include "support/support.h"

#include "base/text.h"
#include "trace/formats/paraver/header_line.h"
#include "trace/sort/owners.h"

/* `tasks` is a header's "THREADS:NODE,...". */
static struct trace_header header_of(uint64_t rank_count, const char *tasks)
{
    struct vector line = VECTOR_OF(char);
    struct trace_header header;
    struct error error;

    text_printf(&line, "#Paraver (date):9:0:1:%d(%s)", (int)rank_count, tasks);
    assert_true(header_line_parse(&header, text_string(&line), &error));
    vector_free(&line);
    return header;
}

static void threads_are_shared_evenly(void **state)
{
    static const struct {
        uint64_t ranks;
        const char *tasks;
        int workers;
        uint32_t first_threads[6];
    } cases[] = {
        {4, "2:0,2:0,2:0,2:0", 2, {0, 4, 8}}, {4, "6:0,2:0,2:0,2:0", 2, {0, 6, 12}},
        {1, "8:0", 4, {0, 2, 4, 6, 8}},       {2, "4:0,2:0", 4, {0, 2, 4, 5, 6}},
        {1, "2:0", 4, {0, 1, 2, 2, 2}},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trace_header header = header_of(cases[i].ranks, cases[i].tasks);
        struct owners owners = owners_make(&header, cases[i].workers);

        assert_memory_equal(owners.first_threads, cases[i].first_threads,
                            ((size_t)cases[i].workers + 1) * sizeof(uint32_t));
        owners_free(&owners);
        header_free(&header);
    }
}

static void check_rank(const struct owners *owners, uint32_t number)
{
    const struct rank *rank = header_rank(owners->header, number);
    uint32_t end = rank->first_thread + rank->thread_count;
    int first = owners_of_thread(owners, rank->first_thread);
    int last = owners_last_of_rank(owners, number);

    for (uint32_t thread = rank->first_thread; thread < end; thread++) {
        int owner = owners_of_thread(owners, thread);
        assert_in_range(owner, first, last);
        assert_in_range(thread, owners->first_threads[owner], owners->first_threads[owner + 1] - 1);
    }
    for (int worker = first; worker <= last; worker++) {
        assert_true(owners->first_threads[worker] < owners->first_threads[worker + 1]);
    }

    /* Workers that share a rank have no other. */
    if (first != last) {
        assert_true((size_t)owners->worker_count > owners->header->ranks.count);
        assert_int_equal(owners->first_threads[first], rank->first_thread);
        assert_int_equal(owners->first_threads[last + 1], end);
    }
}

static void every_thread_has_one_owner_whatever_the_shape(void **state)
{
    struct vector tasks = VECTOR_OF(char);
    uint64_t random = 0;

    (void)state;
    for (int round = 0; round < 5000; round++) {
        uint64_t ranks = 1 + test_random(&random, 8);
        uint64_t live_rank = test_random(&random, ranks);

        tasks.count = 0;
        for (uint64_t rank = 0; rank < ranks; rank++) {
            text_printf(&tasks, "%s%d:0", rank > 0 ? "," : "",
                        (int)test_random(&random, round % 2 ? 3 : 20) + (rank == live_rank));
        }

        struct trace_header header = header_of(ranks, text_string(&tasks));
        struct owners owners = owners_make(&header, 1 + (int)test_random(&random, 24));
        for (int worker = 0; worker < owners.worker_count; worker++) {
            assert_true(owners.first_threads[worker] <= owners.first_threads[worker + 1]);
        }
        for (uint32_t rank = 0; rank < ranks; rank++) {
            if (header_rank(&header, rank)->thread_count > 0) {
                check_rank(&owners, rank);
            }
        }
        owners_free(&owners);
        header_free(&header);
    }
    vector_free(&tasks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_are_shared_evenly),
        cmocka_unit_test(every_thread_has_one_owner_whatever_the_shape),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
