"""Traces with so many threads that they share their lanes, and are parted again by their owners."""
import itertools
import random

import paraver as prv
from support import RunTest

STEP = 1000


def wide_trace(thread_counts, steps):
    """In time order. In each step every thread works for a time of its own, in a region."""
    trace = prv.Trace(thread_counts)
    for start, (rank, count) in itertools.product(range(0, steps * STEP, STEP),
                                                  enumerate(thread_counts)):
        trace.span(rank, start, start + 900, prv.REGION, 3)
        for thread in range(count):
            end = start + useful_in_a_step(rank, thread)
            trace.state(rank, start, end, thread=thread)
            trace.event(rank, end, (prv.CYCLES, thread + 1), thread=thread)
    return trace


def useful_in_a_step(rank, thread):
    return 1 + (37 * rank + thread) % 800


class WideTraceTest(RunTest):
    def assert_each_thread_has_its_own(self, result, thread_counts, steps):
        self.assertEqual(
            [(row["useful_ns"], row["omp_useful_ns"], row["useful_cycles"])
             for row in result["threads"]],
            [(steps * useful_in_a_step(rank, thread),) * 2 + (steps * (thread + 1),)
             for rank, count in enumerate(thread_counts) for thread in range(count)])

    def test_groups_within_ranks_and_across_them_in_any_order(self):
        for thread_counts in [700, 1, 400], [1, 2, 3] * 100:
            trace = wide_trace(thread_counts, 5)
            random.Random(1).shuffle(trace.records)
            path = trace.save(self.directory)
            alone = self.reduce(path, "--records", "--bins", 2)

            self.assert_each_thread_has_its_own(alone, thread_counts, 5)
            self.assert_same(alone, self.reduce(path, "--records", "--bins", 2, "--memory", "1M",
                                                workers=7))

    def test_so_many_workers_that_no_thread_shares_its_lanes(self):
        path = wide_trace([1] * 5, 3).save(self.directory)
        self.assert_each_thread_has_its_own(self.reduce(path, "--memory", "1M", workers=6),
                                            [1] * 5, 3)

    def test_events_of_one_time_keep_the_order_of_the_file(self):
        trace = prv.Trace([600])
        for value, thread in itertools.product(range(60), range(600)):
            trace.event(0, 5, (1000, value), thread=thread)
        result = self.reduce(trace.save(self.directory), "--records", "--memory", "1M", workers=2)

        self.assertEqual([row["value"] for row in result.of_ranks("records/events")],
                         list(range(60)) * 600)

    def test_little_memory_spills_less_than_the_trace_holds(self):
        thread_counts = [48] * 50
        path = wide_trace(thread_counts, 60).save(self.directory)
        result = self.reduce(path, "--memory", "1M")

        self.assert_each_thread_has_its_own(result, thread_counts, 60)
        self.assertLess(result["provenance/workers"][0]["spilled_bytes"], path.stat().st_size / 2)
