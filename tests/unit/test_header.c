#include "support/support.h"

#include "trace/formats/paraver/header_line.h"

#define DATE "#Paraver (01/02/2025 at 10:30)"

static struct trace_header parse(const char *line)
{
    struct trace_header header;
    struct error error;

    if (!header_line_parse(&header, line, &error)) {
        fail_msg("%s: %s", line, error.text);
    }
    return header;
}

static void times_are_in_nanoseconds(void **state)
{
    static const struct {
        const char *line;
        uint64_t unit_ns;
        bool is_unknown;
    } cases[] = {
        {DATE ":12_ns:0:1:1(1:0)", 1, false},       {DATE ":00012_us:0:1:1(1:0)", 1000, false},
        {DATE ":12_ms:0:1:1(1:0)", 1000000, false}, {DATE ":12:0:1:1(1:0)", 1000, false},
        {DATE ":12_nsec:0:1:1(1:0)", 1000, true},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trace_header header = parse(cases[i].line);

        assert_string_equal(header.date, "01/02/2025 at 10:30");
        assert_int_equal(header.unit_ns, cases[i].unit_ns);
        assert_int_equal(header.end_ns, 12 * cases[i].unit_ns);
        assert_int_equal(header.has_unknown_unit, cases[i].is_unknown);
        header_free(&header);
    }
}

static void resources_have_three_forms(void **state)
{
    static const struct {
        const char *line;
        uint64_t nodes;
        uint64_t cpus;
    } cases[] = {
        {DATE ":9:2(4,8):1:1(1:1)", 2, 12},
        {DATE ":9:4:1:1(1:1)", 4, 4},
        {DATE ":9:0:1:1(1:0)", 0, 0},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trace_header header = parse(cases[i].line);

        assert_int_equal(header.node_count, cases[i].nodes);
        assert_int_equal(header.cpu_count, cases[i].cpus);
        header_free(&header);
    }
}

static void ranks_and_threads_are_numbered_through_all_applications(void **state)
{
    static const char *const lines[] = {
        DATE ":9:2(4,4):2:3(2:1,0:0,1:2),1(3:2),5",
        DATE ":9:2(4,4):2:3(2:1,0:0,1:2):1(3:2)",
        DATE ":9:2(4,4):2:3(2:1,0:0,1:2),4:1(3:2),1 \r",
    };
    static const struct rank ranks[] = {{0, 2, 0, 1}, {2, 0, 0, 0}, {2, 1, 0, 2}, {3, 3, 1, 2}};
    static const struct application applications[] = {{0, 3, 2}, {3, 1, 1}};
    static const uint32_t ranks_of_threads[] = {0, 0, 2, 3, 3, 3};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        struct trace_header header = parse(lines[i]);

        assert_int_equal(header.ranks.count, COUNT_OF(ranks));
        assert_memory_equal(header.ranks.items, ranks, sizeof ranks);
        assert_int_equal(header.applications.count, COUNT_OF(applications));
        assert_memory_equal(header.applications.items, applications, sizeof applications);
        assert_int_equal(header.widest_rank, 3);
        assert_int_equal(header.thread_count, COUNT_OF(ranks_of_threads));
        for (uint32_t thread = 0; thread < COUNT_OF(ranks_of_threads); thread++) {
            assert_int_equal(header_rank_of(&header, thread), ranks_of_threads[thread]);
        }
        header_free(&header);
    }
}

static void a_refusal_gives_its_cause_and_allocates_little(void **state)
{
    static const char *const cases[][2] = {
        {"1:1:1:1:1:0:10:1", "not a Paraver trace"},
        {"new format", "'new format'"},
        {"\xff\xfe#", "UTF-16"},
        {"#Paraver (01/02", "column 16: expected ')'"},
        {DATE ":soon:0:1:1(1:0)", "column 32: expected the trace's end time"},
        {DATE ":9223372036855_ms:0:1:1(1:0)", "too large"},
        {DATE ":9:2(4,4", "a node's number of CPUs"},
        {DATE ":9:0:1:2(1:0)", "expected ','"},
        {DATE ":9:0:1:1(1:0,1:0)", "expected ')'"},
        {DATE ":9:0:1:1(1:0),1(1:0)", "the end of the line"},
        {DATE ":9:0:1:1(1:0)\r1:1:1:1:1:0:10:1\r", "bare CR"},
        {DATE ":9:0:1:1(0:0)", "no threads"},
        {DATE ":9:0:1:4194304(1:0)", "expected ','"},
        {DATE ":9:0:1:2(4194304:0,1:0)", "more than 4194304 threads"},
        {DATE ":9:0:1:1(4294967297:0)", "more than 4194304 threads"},
        {DATE ":9:0:1:2000000000(1:0)", "more than 4194304 tasks"},
        {DATE ":9:0:2000000000:1(1:0)", "more than 4194304 applications"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trace_header header;
        struct error error;

        assert_false(header_line_parse(&header, cases[i][0], &error));
        assert_contains(error.text, cases[i][1]);
        assert_in_range(header.ranks.capacity + header.applications.capacity, 0, 1000);
        header_free(&header);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_in_nanoseconds),
        cmocka_unit_test(resources_have_three_forms),
        cmocka_unit_test(ranks_and_threads_are_numbered_through_all_applications),
        cmocka_unit_test(a_refusal_gives_its_cause_and_allocates_little),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
