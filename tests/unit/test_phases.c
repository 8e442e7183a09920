#include "support/support.h"

#include "trace/records/phases.h"

static void assert_phase(const struct phases *phases, size_t index, struct interval span,
                         uint64_t iterations)
{
    const struct phase *phase = vector_at(&phases->list, index);

    assert_int_equal(phase->span.start, span.start);
    assert_int_equal(phase->span.end, span.end);
    assert_int_equal(phase->iterations, iterations);
}

static void loops_reach_another_worker_without_gaps_or_overlaps(void **state)
{
    struct phases sent = phases_make(MIB, NULL);
    struct phases received = phases_make(MIB, NULL);
    struct vector bytes = VECTOR_OF(char);
    uint64_t next_tile = 0;

    (void)state;
    phases_begin_loop(&sent, 10, "first");
    phases_end_iteration(&sent, 20);
    phases_begin_loop(&sent, 15, "second");
    phases_end_iteration(&sent, 30);
    phases_end_iteration(&sent, 40);
    phases_pack(&sent, &next_tile, &bytes);
    phases_add_packed(&received, &bytes);
    phases_finish(&received, 50);

    assert_int_equal(received.list.count, 4);
    assert_phase(&received, 0, (struct interval){0, 10}, 0);
    assert_phase(&received, 1, (struct interval){10, 20}, 1);
    assert_phase(&received, 2, (struct interval){20, 40}, 2);
    assert_phase(&received, 3, (struct interval){40, 50}, 0);
    assert_string_equal(phases_main_loop(&received)->marker, "second");

    vector_free(&bytes);
    phases_free(&sent);
    phases_free(&received);
}

static void bursts_are_divided_among_tiles(void **state)
{
    static const uint64_t ends[] = {10, 10, 20, 30, 40, 50};
    static const struct interval overlapping[] = {{5, 35}, {30, 38}, {45, 50}};
    static const struct interval on_edges[] = {{10, 20}, {40, 42}};
    static const uint64_t sums[] = {5, 0, 20, 10, 8, 7};
    static const uint64_t maxima[] = {5, 0, 10, 10, 8, 5};
    struct storage storage = {.memory = MIB};
    struct tiling tiling = tiling_make(&storage);

    (void)state;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        tiling_add(&tiling, ends[i]);
    }
    tiling_begin_thread(&tiling);
    tiling_add_bursts(&tiling, overlapping, COUNT_OF(overlapping));
    tiling_end_thread(&tiling);
    tiling_begin_thread(&tiling);
    tiling_add_bursts(&tiling, on_edges, COUNT_OF(on_edges));
    tiling_end_thread(&tiling);
    tiling_settle(&tiling);

    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        assert_int_equal(tiling_at(&tiling, i)->useful_sum, sums[i]);
        assert_int_equal(tiling_at(&tiling, i)->useful_max, maxima[i]);
    }
    tiling_free(&tiling);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_reach_another_worker_without_gaps_or_overlaps),
        cmocka_unit_test(bursts_are_divided_among_tiles),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
