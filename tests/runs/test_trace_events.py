"""Labelled events, samples, and the efficiencies of --by-event, in figures worked out by hand."""
import paraver as prv
from support import RunTest

PHASE, SAMPLE = 1000, 30000000


class EventsTest(RunTest):
    def phases(self):
        """Rank 0 has two threads. The file is not in order of time."""
        trace = prv.Trace([2, 1], end=1000)
        trace.labels[PHASE] = {1: "assemble", 2: "solve"}
        for rank, time, value in (0, 400, 2), (0, 0, 1), (0, 900, 7), (1, 100, 1), (1, 300, 2):
            trace.event(rank, time, (PHASE, value))
        trace.state(0, 0, 600)
        trace.state(0, 200, 500, thread=1)
        trace.state(1, 0, 1000)
        trace.event(1, 300, (prv.INSTRUCTIONS, 600), (prv.CYCLES, 300))
        trace.event(1, 1000, (prv.INSTRUCTIONS, 350), (prv.CYCLES, 700))
        return trace.save(self.directory)

    def test_a_value_holds_until_the_next_of_its_type_labelled_or_not(self):
        for flags, expected in (([], [("assemble", 2, 600), ("solve", 2, 1200)]),
                                (["--window", "350ns:950ns"],
                                 [("assemble", 0, 50), ("solve", 1, 1100)])):
            result = self.reduce(self.phases(), *flags)
            self.assertEqual([(row["name"], row["count"], row["total_ns"])
                              for row in result["events"]], expected)
        self.assertRegex(self.succeed("show", result.path).stdout, r"1.10 us .* Type 1000 +solve")

    def test_all_threads_of_a_rank_follow_its_first(self):
        result = self.reduce(self.phases(), "--by-event", PHASE)
        assemble, solve, unlabelled = result["event_efficiency"]

        self.assertEqual(assemble, {
            "type": PHASE, "value": 1, "name": "assemble", "instances": 2, "ranks": 2,
            "time_ns": 400, "useful_mean_ns": 800 / 3, "useful_max_ns": 400,
            "parallel_efficiency": 800 / 3 / 400, "load_balance": 800 / 3 / 400,
            "communication_efficiency": 1, "ipc": 2, "frequency_ghz": 1})
        self.assertEqual((solve["time_ns"], solve["useful_mean_ns"], solve["ipc"]),
                         (700, 1000 / 3, 0.5))
        self.assertEqual((unlabelled["name"], unlabelled["ranks"]), ("7", 1))
        self.assertRegex(self.succeed("show", result.path).stdout, r"400 ns +66.7% .* assemble")
        self.assert_same(result, self.reduce(self.phases(), "--by-event", "Type 1000", workers=3,
                                             name="three"))

    def test_an_event_that_is_not_there_is_said(self):
        self.assertIn("no_such_event", self.reduce(self.phases(), "--by-event", 5).warnings())
        self.refuse("reduce", self.phases(), "--by-event", "phase", "-o", self.directory / "x.h5",
                    status=2, saying=["--by-event", "'phase'"])

    def test_samples_are_counted_by_label_and_shown_demangled(self):
        trace = prv.Trace([2], end=100)
        trace.labels[SAMPLE] = {3: "_ZN4grid4fillEi", 4: "_ZN4grid4fillEi", 5: "f",
                                6: "mesh_mp_refine_", 7: "_QMmeshPcoarsen", 8: "_Zbroken"}
        for time, value in enumerate([3, 4, 4, 5, 5, 6, 7, 8, 9]):
            trace.event(0, time, (SAMPLE, value), (SAMPLE + 1, 5), thread=time % 2)
        result = self.reduce(trace.save(self.directory))
        text = self.succeed("show", result.path, "--top", 9).stdout
        rows = text.split("most samples\n")[1].split("\n\n")[0].splitlines()[1:]

        self.assertEqual(result["samples_by_function"][0], {"name": "_ZN4grid4fillEi", "count": 3})
        self.assertEqual([row.split()[::2] for row in rows], [
            ["3", "grid::fill(int)"], ["2", "f"], ["1", "9"], ["1", "mesh::coarsen"],
            ["1", "_Zbroken"], ["1", "mesh::refine"]])
