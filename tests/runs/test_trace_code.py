"""Counters by call site and function, and what `show` and `scaling --by` make of them."""
import bisect
import csv
import json
import random
import re
from collections import Counter

import paraver as prv
from support import DATA, RunTest

MISSES = 42000000
FIRST_RELEASE = DATA / "results/1.0.0/trace.h5"
LONG_NAME = "_ZN6solver" + "".join(f"12namespace_{n:02}" for n in range(12)) + "5sweepEv"


def counts(instructions, cycles):
    return (prv.INSTRUCTIONS, instructions), (prv.CYCLES, cycles)


def stepping(*ranks):
    """Each rank is its bursts, as (time, instructions, cycles). Burst n ends at a barrier of line
    n + 1, and all leave it 100 ns after the last has come."""
    trace = prv.Trace([1] * len(ranks))
    trace.labels[prv.CALLER] = {1: "__mesh_MOD_refine", 2: LONG_NAME}
    trace.labels[prv.CALLER_LINE] = {1: "10 (mesh.f90)", 2: "20 (a_long_file_name.cpp, program)"}
    start = 0
    for site, bursts in enumerate(zip(*ranks), 1):
        end = start + max(time for time, _, _ in bursts) + 100
        for rank, (time, instructions, cycles) in enumerate(bursts):
            trace.state(rank, start, start + time)
            trace.state(rank, start + time, end, prv.IN_MPI)
            trace.call(rank, "Barrier", start + time, end, (prv.CALLER, site),
                       (prv.CALLER_LINE, site), *counts(instructions, cycles))
        start = end
    return trace


class CodeTest(RunTest):
    def result(self, trace, *flags, name="trace", **options):
        return self.reduce(trace.save(self.directory, name), *flags, name=name, **options)

    def show(self, result):
        return " ".join(self.succeed("show", result.path).stdout.split())


class CountersTest(CodeTest):
    def test_a_site_has_its_counts_their_spread_and_its_burst_lengths(self):
        result = self.result(stepping([(1000, 2000, 2000), (100, 50, 200)],
                                      [(3000, 3000, 6000), (127, 50, 254)]))

        self.assertEqual([(row["site"], row["location"][:2]) for row in result["sites"]],
                         [(0, "10"), (1, "20")])
        self.assertEqual(result["site_counters"][0], {
            "site": 0, "type": prv.INSTRUCTIONS, "name": "42000050", "count": 5000, "live_ns": 4000,
            "ranks": 2, "min_rank_count": 2000, "max_rank_count": 3000, "max_rank": 1,
            "rank_balance": 2500 / 3000})
        self.assertEqual(result["site_rates"][0], {
            "site": 0, "instructions": 5000, "cycles": 8000, "ipc": 0.625, "frequency_ghz": 2,
            "min_ipc": 0.5, "max_ipc": 1, "min_ipc_rank": 1, "slowest_rank": 1, "slowest_thread": 0,
            "slowest_instructions": 1.2, "slowest_ipc": 0.8, "slowest_frequency": 1})
        self.assertEqual([tuple(row.values()) for row in result["burst_lengths"]],
                         [(0, 512, 1023, 1), (0, 2048, 4095, 1), (1, 64, 127, 2)])

    def test_garbage_spoils_only_its_own_site(self):
        result = self.result(stepping([(1000, 2000, 2000), (100, 2**40, 200)]))

        self.assertEqual([row["count"] for row in result["site_counters"]], [2000, 2000, -1, 200])
        self.assertEqual([str(row["ipc"]) for row in result["site_rates"]], ["1.0", "nan"])

    def test_a_rate_is_taken_while_its_counter_is_live(self):
        trace = prv.Trace([1])
        trace.program(0, [("Barrier", 100, 100), ("Barrier", 400, 400)], 400)
        trace.event(0, 0, (prv.COUNTER_SET, 1), *counts(0, 0))
        trace.event(0, 100, *counts(300, 200), (prv.COUNTER_SET, 2), (MISSES, 0))
        trace.event(0, 400, (MISSES, 6))
        result = self.result(trace)

        self.assertEqual([(row["count"], row["live_ns"], row["max_rank_count"])
                          for row in result["site_counters"]],
                         [(6, 300, 8), (300, 100, 1200), (200, 100, 800)])
        self.assertEqual(result["site_rates"][0]["frequency_ghz"], 2)

    def irregular(self, seed):
        """Readings fall anywhere, lack counters, and are at times hundreds of bursts apart."""
        chance = random.Random(seed)
        trace = prv.Trace([2, 1])
        trace.labels[prv.CALLER_LINE] = {value: f"line {value % 5}" for value in range(1, 8)}
        for rank, thread in (0, 0), (0, 1), (1, 0):
            time = 0
            for step in range(5000):
                length, pause = chance.randint(1, 30), chance.choice([0, 1, 7])
                end = time + length
                trace.state(rank, time, end, thread=thread)
                for stamp in chance.randint(time, end), end, end + pause:
                    if step // 700 % 3 != seed % 3 and chance.random() < 0.6:
                        trace.event(rank, stamp, *(
                            (kind, chance.randint(0, 90)) for kind in (
                                MISSES, prv.INSTRUCTIONS, prv.CYCLES) if chance.random() < 0.95),
                            (prv.APPLICATION, 1), thread=thread)
                if thread == 0 and step // 900 != 3 and chance.random() < 0.7:
                    trace.call(rank, "Comm_rank", end, end + pause,
                               (prv.CALLER_LINE, chance.randint(1, 7)))
                elif thread == 0 and chance.random() < 0.5:
                    trace.span(rank, time, end + pause, prv.REGION, 1,
                               (prv.OUTLINED, chance.randint(1, 3)))
                time = end + pause
        return trace

    def by_line(self, trace, kind, first, last):
        """The rule of the manual, one piece at a time."""
        sums = Counter()
        for rank in range(2):
            own = [record for record in trace.records if record[:2] == (rank, 0)]
            events = [(record.time, dict(record.pairs)) for record in own
                      if isinstance(record, prv.Event)]
            readings = {time: pairs[kind] for time, pairs in reversed(events) if kind in pairs}
            stamps = sorted(readings)
            calls = [(time, f"line {pairs[prv.CALLER_LINE] % 5}") for time, pairs in events
                     if prv.CALLER_LINE in pairs] + [(float("inf"), "")]
            for state in (record for record in own if isinstance(record, prv.State)):
                start = state.time
                while start < state.end and (after := bisect.bisect(stamps, start)) < len(stamps):
                    end = min(stamps[after], state.end)
                    inside, length = max(min(end, last) - max(start, first), 0), end - start
                    sums[calls[bisect.bisect_left(calls, (end, ""))][1]] += (
                        readings[stamps[after]] * inside + length // 2) // length
                    start = end
        return sums

    def test_every_piece_goes_to_its_site_and_function_with_any_workers_and_windows(self):
        for seed, first, last in (0, 0, 10**6), (1, 0, 10**6), (2, 10003, 70001):
            trace = self.irregular(seed)
            window = ["--window", f"{first}ns:{last}ns"]
            result = self.result(trace, *window)
            with self.subTest(seed):
                for kind in MISSES, prv.INSTRUCTIONS, prv.CYCLES:
                    found = Counter({result["sites"][row["site"]]["location"]: row["count"]
                                     for row in result["site_counters"] if row["type"] == kind})
                    self.assertEqual(+found, +self.by_line(trace, kind, first, last))

                expected = Counter()
                for row in result.of_ranks("functions"):
                    expected[row["function"]] += row["useful_cycles"]
                self.assertEqual(len(expected), 3)
                self.assertEqual({row["function"]: row["count"] for row in result[
                    "function_counters"] if row["type"] == prv.CYCLES}, expected)
                self.assert_same(result, self.result(trace, *window, workers=3))


class ShowTest(CodeTest):
    def test_work_is_told_from_speed(self):
        for slow, cause, kind in (((3000, 6000, 6000), "work +50%", "work"),
                                  ((3000, 2000, 6000), "IPC -33%", "speed"),
                                  ((3000, 2000, 2000), "clock -33%", "speed")):
            with self.subTest(cause):
                text = self.show(self.result(stepping([(1000, 2000, 2000)], [slow])))
                self.assertIn(f"{cause} MPI_Barrier in mesh::refine at 10 (mesh.f90)", text)
                self.assertIn(f"It is an imbalance of {kind}", text)

    def test_a_late_rank_is_named_with_the_call(self):
        text = self.show(self.result(stepping([(1000, 1, 1)], [(3000, 1, 1)])))

        self.assertIn("for rank 1 (100.0% of that wait), chiefly in MPI_Barrier.", text)
        self.assertIn("MPI_Barrier (100.0%)", text)

    def test_a_long_name_is_demangled_and_shortened_and_keeps_its_line(self):
        result = self.result(stepping([(9, 1, 1), (1000, 1, 1)], [(9, 1, 1), (3000, 1, 1)]))
        lines = self.succeed("show", result.path).stdout.splitlines()

        self.assertEqual(result["sites"][0]["caller"], LONG_NAME)
        self.assertRegex(
            next(line for line in lines if line.endswith("program)") and "MPI_Barrier" in line),
            r"MPI_Barrier in sol.*\.\.\..*sweep\(\) at 20 \(a_long_file_name.cpp, program\)")

    def on_nodes(self, last):
        """Three ranks, on a node each."""
        trace = stepping([(1000, 2000, 2000)], [(1000, 2000, 2000)], [last])
        path = trace.save(self.directory)
        path.write_text(trace.text().replace("1(64):1:3(1:1,1:1,1:1)", "3(1,1,1):1:3(1:1,1:2,1:3)"))
        self.write("trace.row", "LEVEL NODE SIZE 3\nash\nbeech\ncedar\n")
        return self.reduce(path)

    def test_a_slow_node_is_named_and_one_with_more_work_is_not(self):
        slow = self.on_nodes((2000, 2000, 2000))

        self.assertEqual(slow["hosts"][2], {
            "host": "cedar", "ranks": 1, "threads": 1, "useful_mean_ns": 2000,
            "instructions_mean": 2000, "ipc": 1, "frequency_ghz": 1})
        self.assertIn("The node cedar is slow: it runs at an IPC of 1.00 and 1.00 GHz, against "
                      "1.00 and 2.00 GHz", self.show(slow))

        text = self.show(self.on_nodes((2000, 4000, 4000)))
        self.assertNotIn("is slow", text)
        self.assertIn("1 150.0% 1.00 2.00 cedar", text)

    def test_a_result_of_the_first_release_says_what_it_lacks(self):
        self.assertIn("reduce the trace again", self.succeed("show", FIRST_RELEASE).stdout
                      .replace("\n  ", " "))
        self.assertIn("reduce the trace again",
                      self.succeed("scaling", FIRST_RELEASE, FIRST_RELEASE, "--by", "site").stderr)


class ScalingTest(CodeTest):
    def setUp(self):
        super().setUp()
        one = stepping([(8000, 8000, 8000), (2000, 2000, 2000)])
        two = stepping(*[[(4000, 4000, 4000), (2000, 2000, 4000)]] * 2)
        self.paths = [self.result(one, name="one").path, self.result(two, name="two").path]

    def scaling(self, *flags):
        return self.succeed("scaling", *self.paths, "--by", "site", *flags).stdout

    def test_the_site_that_does_not_scale_comes_first_and_all_add_up_to_the_run(self):
        code = json.loads(self.scaling("--to", "json"))["code"]

        self.assertEqual(code[0]["function"], LONG_NAME)
        self.assertEqual(code[0]["runs"][1], {
            "file": str(self.paths[1]), "time_ns": 2100, "lost_ns": 1050, "lost_computing_ns": 1000,
            "lost_waiting_ns": 50, "instruction_scalability": 0.5, "ipc_scalability": 0.5})
        self.assertEqual(sum(row["runs"][1]["lost_ns"] for row in code), 6200 - 10200 / 2)

    def test_weak_scaling_expects_the_same_time(self):
        rows = list(csv.DictReader(self.scaling("--to", "csv", "--scaling", "weak").splitlines()))

        self.assertEqual([(row["location"][:2], float(row["lost_ns"])) for row in rows
                          if row["ranks"] == "2" and row["call"]], [("20", 0), ("10", -4000)])

    def test_people_get_demangled_names(self):
        self.assertRegex(self.scaling(),
                         r"50 ns +0 ns +50 ns +100.0% +100.0% +MPI_Barrier in mesh::")
        self.assertIn("solver::namespace\\_00::", self.scaling("--to", "markdown"))

    def test_functions_are_matched_by_name_whatever_their_values(self):
        paths = []
        for threads, value, length in (1, 5, 4000), (2, 9, 3000):
            trace = prv.Trace([threads])
            trace.labels[prv.OUTLINED] = {value: "relax"}
            trace.span(0, 0, length, prv.REGION, 1, (prv.OUTLINED, value))
            for thread in range(threads):
                trace.state(0, 0, length - 1000 * thread, thread=thread)
            paths.append(self.result(trace, name=f"threads-{threads}").path)
        text = self.succeed("scaling", *paths, "--by", "function").stdout

        self.assertEqual(re.split(r"  +", text.splitlines()[1].strip()),
                         ["1.00 us", "500 ns", "500 ns", "relax"])

    def test_wrong_uses_are_refused(self):
        self.refuse("scaling", *self.paths, "--by", "line", status=2, saying=["site or function"])
        self.refuse("scaling", self.paths[0], "--by", "site", status=2, saying=["at least two"])
