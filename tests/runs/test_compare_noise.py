"""`shardprof compare` on repeated runs: noise, groups, ratios, NaN and JUnit."""
import json
import math
import random
from xml.etree import ElementTree

from made_results import efficiencies, write_result
from studies import StudyTest, profile
from support import run


class ComparisonTest(StudyTest):
    def rows(self, *arguments, status):
        rows = self.json("compare", *arguments, "--include-unchanged", status=status)["rows"]
        return {(row["name"], row["metric"], row["group"])[:2 + bool(row["group"])]: row
                for row in rows}

    def repeat(self, name, times):
        return self.study(name, [profile({"main": time}) for time in times])


class NoiseTest(ComparisonTest):
    def test_the_interval_is_that_of_the_tables(self):
        """Equal variances of 1 in three runs give 4 degrees, for which t is 2.776 and 4.604."""
        old, new = self.repeat("old", [9, 10, 11]), self.repeat("new", [12, 13, 14])
        error = math.sqrt(2 / 3)

        for confidence, t, status in (95, 2.7764, 3), (99, 4.6041, 0):
            row = self.rows(old, new, "--confidence", confidence, status=status)["total", "time"]
            self.assertAlmostEqual(row["delta_low"], 3 - t * error, places=3)
            self.assertAlmostEqual(row["delta_high"], 3 + t * error, places=3)
            self.assertAlmostEqual(row["p_value"], 0.02131, places=4)

        # The node has two metrics, which share the risk: t is 3.495 for 2.5%.
        row = self.rows(old, new, status=3)["main", "time"]
        self.assertAlmostEqual(row["delta_high"], 3 + 3.4954 * error, places=3)
        self.refuse("compare", old, new, "--confidence", 100, status=2, saying=["below 100"])

    def test_a_few_runs_that_lie_close_by_chance_prove_nothing(self):
        old = self.repeat("old", [8, 9, 10, 11, 12] * 2)
        new = self.repeat("new", [11.49, 11.5, 11.51])
        row = self.rows(old, new, status=0)["total", "time"]

        self.assertEqual((row["old_runs"], row["new_runs"], row["delta_pct"]), (10, 3, 15))
        self.assertRegex(self.output("compare", old, new), r"within the noise\n.*\n +node +main")

    def test_with_two_runs_the_thresholds_decide(self):
        old, new = self.repeat("old", [5, 15]), self.repeat("new", [5, 11, 17])

        self.assertIsNone(self.rows(old, new, status=3)["total", "time"]["delta_low"])
        for form in "text", "markdown", "junit", "csv":
            done = run("compare", old, new, "--to", form)
            self.assertIn("noise cannot be judged", " ".join((done.stdout + done.stderr).split()))

    def test_a_run_without_a_node_counts_as_zero(self):
        old = self.study("old", [profile({"main": 9, "main;io": time}) for time in (0, 0, 3)])
        new = self.study("new", [profile({"main": 9, "main;io": time}) for time in (3, 3, 0)])
        row = self.rows(old, new, status=0)["main;io", "time"]

        self.assertEqual((row["old"], row["new"], row["old_runs"]), (1, 2, 3))

    def test_the_error_rates(self):
        """Each trial has five old runs, five of the same program, and five with a slower region."""
        generator = random.Random(17)
        false_alarms = caught = 0

        def noisy(costs, **metadata):
            return profile({path: round(cost * generator.gauss(1, 0.05), 4)
                            for path, cost in costs.items()}, **metadata)

        for batch in range(10):
            profiles = []
            for trial in range(10):
                weights = [generator.expovariate(1) for _ in range(199)]
                costs = {f"r{i}": 95 * weight / sum(weights) for i, weight in enumerate(weights)}
                profiles += [noisy({**costs, "hot": hot}, trial=trial, build=build)
                             for build, hot in [("old", 5), ("same", 5), ("slower", 7)] * 5]
            result = self.study(f"batch-{batch}", profiles)

            for trial in range(10):
                sides = ["compare", result, result, "--where", f"trial={trial}", "--to", "csv",
                         "--old-where", "build=old", "--new-where"]
                same, slower = run(*sides, "build=same"), run(*sides, "build=slower")
                self.assertIn(same.returncode, (0, 3), same.stderr)
                false_alarms += same.returncode == 3
                caught += slower.returncode == 3 and "regressed,node,hot," in slower.stdout

        print(f"false alarms: {false_alarms} of 100; caught: {caught} of 100")
        self.assertLessEqual(false_alarms, 5)
        self.assertGreaterEqual(caught, 90)


class SeveralResultsTest(ComparisonTest):
    def traces(self, name, durations, efficiency=0.8, threads=1):
        """Only the first calls MPI_Wait."""
        return [write_result(self.directory / f"{name}-{number}.h5", {
            "threads": [{"thread": thread, "useful_ns": 1} for thread in range(threads)],
            "states": [{"state": 1}],
            "efficiency": efficiencies("bsc", parallel_efficiency=efficiency),
            "calls": [{"kind": "mpi", "name": "MPI_Wait", "total_ns": 300}][number:],
        }, duration_ns=duration, analysed_ns=duration) for number, duration in enumerate(durations)]

    def test_traces(self):
        old = self.traces("old", [900, 1000, 1100])
        same = self.traces("same", [950, 1050, 1150, 1250])
        slow = self.traces("slow", [1500, 1600, 1700])
        rows = self.rows(*old, "--against", *same, status=0)

        self.assertEqual([rows["duration", "time"][key] for key in ("old", "new", "new_runs")],
                         [1000, 1100, 4])
        self.assertEqual([rows["MPI_Wait", "time"][key] for key in ("old", "new")], [100, 75])
        self.assertEqual(self.rows(*old, "--against", *slow, status=3)["duration", "time"]["delta"],
                         600)
        self.refuse("compare", "--against", *slow, status=2, saying=["before --against"])
        self.refuse("compare", *old, old[0], "--against", *slow, status=2, saying=["twice"])

    def test_traces_in_groups(self):
        old = self.traces("old", [1000]) + self.traces("old-wide", [500], threads=2)
        new = self.traces("new", [900]) + self.traces("new-wide", [600], threads=2)
        rows = self.rows(*old, "--against", *new, "--group-by", "threads", status=3)

        self.assertEqual([rows["duration", "time", f"threads={n}"]["delta"] for n in (1, 2)],
                         [-100, 100])

    def test_profiles_in_several_results_are_as_those_in_one(self):
        old = [self.repeat("a", [9, 10]), self.repeat("b", [11])]
        new = self.repeat("new", [14, 15, 16])

        self.assertEqual(self.rows(*old, "--against", new, status=3),
                         self.rows(self.repeat("old", [9, 10, 11]), new, status=3))

    def test_an_efficiency_that_became_nan(self):
        old, new = self.traces("old", [1000]), self.traces("new", [1000], efficiency=math.nan)
        row = self.rows(*old, *new, status=0)["parallel_efficiency", "bsc"]

        self.assertEqual((row["status"], row["delta"]), ("became_nan", None))


class GroupTest(ComparisonTest):
    def sizes(self, name, **seconds):
        return self.study(name, [profile({"main": time * noise}, size=size, compiler="gcc")
                                 for size, time in seconds.items() for noise in (0.99, 1, 1.01)])

    def test_each_size_is_compared_with_itself(self):
        old = self.sizes("old", small=1, large=100)
        new = self.sizes("new", small=2, large=100, xl=1)
        flags = ["--group-by", "size", "--group-by", "compiler"]
        rows = self.rows(old, new, *flags, status=3)
        totals = {key[2]: row["status"] for key, row in rows.items() if key[0] == "total"}

        self.assertEqual(totals, {"size=small, compiler=gcc": "regressed",
                                  "size=large, compiler=gcc": "unchanged"})
        self.assertIn("such as size=xl", run("compare", old, new, *flags).stderr)
        self.output("compare", old, new, status=0)
        self.refuse("compare", old, self.sizes("other", xl=1), *flags, saying=["no group in"])

    def test_the_views_have_a_group_for_each_pair_of_values(self):
        result = self.study("all", [profile({"main": time}, **keys) for time, keys in [
            (1, {"a": 10, "b": "x"}), (2, {"a": 9, "b": "y"}), (4, {"a": 9, "b": "y"}),
            (5, {"a": 9, "b": "x"}), (6, {"a": 9})]])

        self.assertEqual(
            self.output("export", result, "--to", "folded", "--group-by", "a", "--group-by", "b"),
            "a=9, b=x;main 5\na=9, b=y;main 3\na=9, b=(none);main 6\na=10, b=x;main 1\n")


class MeaningTest(ComparisonTest):
    def test_ratios_are_neither_costs_nor_summed(self):
        ratios = ["any#topdown.retiring", "ratio#a/b", "variance#time.duration", "IPC", "Time %"]
        old, new = (self.study(name, [profile({"main": {
            "time": time, "avg#cycles": time, **dict.fromkeys(ratios, 1 / time)}})])
            for name, time in (("old", 5), ("new", 4)))
        rows = self.rows(old, new, status=0)

        self.assertEqual({rows["main", name]["status"] for name in ratios}, {"changed"})
        self.assertEqual(rows["main", "avg#cycles"]["status"], "improved")
        self.assertEqual([key for key in rows if key[0] == "total"], [("total", "time")])

    def test_a_node_that_became_nan(self):
        old, new = (self.study(name, [json.dumps([
            {"frame": {"name": label}, "metrics": {"time": value, "avg rate": value}}
            for label, value in (("main", 5), ("solve", time))])])
            for name, time in (("old", 2), ("new", math.nan)))
        rows = self.rows(old, new, status=0)

        self.assertEqual({row["status"] for key, row in rows.items() if key[0] == "solve"},
                         {"became_nan"})

    def test_a_nan_belongs_to_its_own_group(self):
        old, new = (self.study(name, [json.dumps([
            {"frame": {"name": label}, "metrics": {"time": value}}
            for label, value in (("main", 5), ("solve", time))]) for time in times])
            for name, times in (("old", (2, 2, 2)), ("new", (2, math.nan, 0))))
        rows = self.json("compare", old, new, "--group-by", "run")["rows"]

        self.assertEqual({(row["group"], row["status"]) for row in rows if row["name"] == "solve"},
                         {("run=1", "became_nan"), ("run=2", "vanished")})

    def test_junit(self):
        name = "a<b>&\"c\"\x01\uffff"
        old = self.study("old", [profile({name: 5, "steady": 5, "gone": 1})])
        new = self.study("new", [profile({name: 8, "steady": 5})])
        text = self.output("compare", old, new, "--to", "junit", status=3)
        suite = ElementTree.fromstring(text)[0]
        cases = {case.get("name"): case[0] for case in suite.iter("testcase")}
        failure = cases['a<b>&"c"\\x01\\xef\\xbf\\xbf: time']

        self.assertEqual((failure.tag, failure.get("message")),
                         ("failure", "regressed: from 5.00 s to 8.00 s, +60.00%"))
        self.assertEqual((cases["steady: time"].tag, cases["gone: time"].tag),
                         ("system-out", "skipped"))
        self.assertEqual([int(suite.get(count)) for count in ("tests", "failures", "skipped")],
                         [7, 3, 2])
