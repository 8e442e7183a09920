"""Counters under a window, in several sets, and with garbage, in figures worked out by hand."""
import csv
import math

import paraver as prv
from support import RunTest

MISSES = 42000000


def reading(instructions, cycles):
    return (prv.INSTRUCTIONS, instructions), (prv.CYCLES, cycles)


class CountersTest(RunTest):
    def rates(self, *results):
        """The last run's figures of `scaling`."""
        text = self.succeed("scaling", *(result.path for result in results), "--to", "csv").stdout
        return {row["metric"]: float(row["value"] or "nan")
                for row in csv.DictReader(text.splitlines())}

    def test_a_window_takes_its_share_of_each_piece(self):
        trace = prv.Trace([1])
        trace.event(0, 0, *reading(0, 0))
        trace.span(0, 0, 1000, prv.REGION, 3, (prv.OUTLINED, 7))
        trace.state(0, 0, 1000)
        trace.event(0, 1000, *reading(4000, 2000))
        trace.state(0, 1200, 2200)
        trace.event(0, 2400, *reading(1000, 2800))
        path = trace.save(self.directory)

        for window, useful, total, in_function in (("900ns:1500ns", 700, 757, 400),
                                                   ("100ns:350ns", 1000, 1000, 1000),
                                                   ("2200ns:", 0, 143, 0)):
            with self.subTest(window):
                result = self.reduce(path, "--window", window)
                row = result.of_ranks("counters")[0]
                self.assertEqual((row["useful"], row["total"]), (useful, total))
                self.assertEqual(
                    sum(row["useful_instructions"] for row in result.of_ranks("functions")),
                    in_function)

    def test_rates_are_taken_over_the_time_in_which_a_counter_was_live(self):
        trace = prv.Trace([1, 1])
        trace.state(0, 0, 4000)
        trace.event(0, 0, (prv.COUNTER_SET, 1), *reading(0, 0))
        trace.event(0, 1000, *reading(3000, 2000), (prv.COUNTER_SET, 2), (MISSES, 0))
        trace.event(0, 3000, (prv.CYCLES, 4000), (MISSES, 9), (prv.COUNTER_SET, 1),
                    (prv.INSTRUCTIONS, 0))
        trace.event(0, 4000, *reading(3000, 2000))
        trace.state(1, 0, 4000)
        trace.event(1, 0, (prv.COUNTER_SET, 3), (MISSES, 0))
        trace.event(1, 4000, (MISSES, 5))
        path = trace.save(self.directory)

        for flags, live in ([], (2000, 4000, 2000)), (["--window=500ns:1500ns"], (500, 1000, 500)):
            with self.subTest(flags):
                result = self.reduce(path, *flags)
                self.assertEqual([(row["instructions_live_ns"], row["cycles_live_ns"])
                                  for row in result["threads"]], [live[:2], (0, 0)])
                self.assertEqual(result.of_ranks("counters")[0]["live_ns"], live[2])
                rates = self.rates(result)
                self.assertEqual((rates["average_ipc"], rates["average_frequency_ghz"]), (1.5, 2))

    def steady_trace(self, third_reading):
        trace = prv.Trace([1])
        trace.state(0, 0, 4000)
        for time in range(1000, 5000, 1000):
            trace.event(0, time, *(third_reading if time == 3000 else reading(3000, 2000)))
        return trace

    def test_garbage_begins_above_a_million_and_100_a_nanosecond(self):
        for count, is_garbage in (1_100_000, False), (1_100_001, True), (2**61, True):
            with self.subTest(count):
                result = self.reduce(self.steady_trace(reading(count, 2000)).save(self.directory))
                self.assertEqual(result["threads"][0]["useful_instructions"], count + 9000)
                self.assertEqual(result["threads"][0]["garbage_instruction_readings"], is_garbage)
                self.assertEqual("garbage_reading" in result.warnings(), is_garbage)

    def test_garbage_takes_away_the_rates_of_its_own_counter(self):
        path = self.steady_trace(reading(10**12, 2000)).save(self.directory)
        path.with_suffix(".pcf").write_text(f"EVENT_TYPE\n7 {prv.INSTRUCTIONS} PAPI_TOT_INS\n")
        result = self.reduce(path)
        self.assertRegex(result.stderr, "at 3000 ns: .*PAPI_TOT_INS")

        rates = self.rates(result)
        self.assertEqual(rates["average_frequency_ghz"], 2)
        for metric in "average_ipc", "ipc_scalability", "instruction_scalability":
            self.assertTrue(math.isnan(rates[metric]), metric)
        self.assertNotRegex(self.succeed("show", result.path).stdout, r"IPC \d")

        before = self.reduce(path, "--window", ":2000ns")
        self.assertEqual((before.warnings(), self.rates(before)["average_ipc"]), ({}, 1.5))

    def test_a_late_stamp_outside_useful_time_is_no_garbage(self):
        trace = self.steady_trace(reading(3000, 2000))
        trace.event(0, 4001, *reading(1_200_000, 1_200_000))
        self.assertEqual(self.reduce(trace.save(self.directory)).warnings(), {})

    def test_a_cut_may_begin_with_what_was_counted_before_it(self):
        trace = self.steady_trace(reading(3000, 2000))
        trace.event(0, 0, *reading(10**10, 10**10))
        path = trace.save(self.directory)
        self.assertIn("garbage_reading", self.reduce(path).warnings())

        note = '#20250403093000:CUTTER:ORIGINAL:"run.prv":5000000000:5000000000:5000004000\n'
        path.write_text(trace.text() + note)
        self.assertEqual(self.reduce(path, workers=2).warnings(), {})
