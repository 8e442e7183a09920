"""--focus, --iterations, and events that are named by their labels."""
from random import Random

import looping_program
from paraver import COLLECTIVE, Trace
from support import RunTest

STEP, STAGE, OTHER_STAGE = 1000, 1001, 1002


def windows_of(result):
    return [(row["start_ns"], row["end_ns"]) for row in result["windows"]]


class FocusTest(RunTest):
    def program(self, shape):
        return looping_program.generate(shape, Random(5)).save(self.directory)

    def test_auto_is_a_window_on_the_longest_loop(self):
        path = self.program(looping_program.two_loops)
        focused = self.reduce(path, "--focus", "auto", workers=2)
        start, end = max(((row["start_ns"], row["end_ns"]) for row in focused["phases"]
                          if row["kind"] == "loop"), key=lambda span: span[1] - span[0])
        windowed = self.reduce(path, "--window", f"{start}ns:{end}ns")

        self.assertEqual(windows_of(focused), [(start, end)])
        self.assertEqual(focused.attributes["window"], "--focus auto")
        windowed.attributes["window"] = "--focus auto"
        self.assert_same(focused, windowed)

    def test_iterations_include_both_ends(self):
        path = self.program(looping_program.plain)
        rows = self.reduce(path)["iterations"]

        for option, first, last in [("2:4", 2, 4), ("3:3", 3, 3), (":1", 0, 1), ("1:", 1, -1)]:
            self.assertEqual(windows_of(self.reduce(path, "--iterations", option)),
                             [(rows[first]["start_ns"], rows[last]["end_ns"])])
        self.refuse("reduce", path, "-o", self.directory / "no.h5", "--iterations",
                    f"0:{len(rows)}", saying=[f"no iteration {len(rows)}: it has {len(rows)}"],
                    workers=2)
        self.refuse("reduce", path, "--dry-run", "--iterations", "4:2", status=2,
                    saying=["the first and the last iteration"])

    def test_without_a_loop(self):
        path = self.program(looping_program.no_loop)
        result = self.reduce(path, "--focus", "auto", workers=2)

        self.assertEqual(windows_of(result), [(0, result.attributes["duration_ns"])])
        self.assertEqual(result.stderr.count("no main loop was found"), 1)
        self.refuse("reduce", path, "-o", self.directory / "no.h5", "--iterations", "0:1",
                    saying=["needs a main loop"])

    def reduce_mpi(self, *calls_of_ranks, **options):
        trace = Trace([1] * len(calls_of_ranks), end=1000)
        for rank, calls in enumerate(calls_of_ranks):
            trace.program(rank, calls, 1000)
        return self.reduce(trace.save(self.directory), "--focus", "mpi", "--no-replay", **options)

    def test_mpi_runs_from_the_last_init_to_the_first_finalize(self):
        result = self.reduce_mpi([("Init", 10, 100), ("Finalize", 900, 950)],
                                 [("Init", 20, 120), ("Finalize", 910, 950)], workers=2)

        self.assertEqual(windows_of(result), [(120, 900)])
        self.assertEqual(result["warnings"], [])

    def test_mpi_warns_of_an_early_finalize_and_of_missing_calls(self):
        early = self.reduce_mpi([("Init", 10, 100), ("Finalize", 500, 950)],
                                [("Init", 20, 100), ("Finalize", 900, 950)])
        self.assertIn("400 ns apart", early.warnings()["early_finalize"]["message"])

        for calls, window, missing in [([("Init", 10, 100)], (100, 1000), "MPI_Finalize"),
                                       ([("Finalize", 900, 950)], (0, 900), "MPI_Init")]:
            result = self.reduce_mpi(calls)
            self.assertEqual(windows_of(result), [window])
            self.assertIn(missing, result.warnings()["no_mpi_bound"]["message"])


class EventLabelTest(RunTest):
    def setUp(self):
        super().setUp()
        trace = Trace([1], end=1000)
        trace.program(0, [("Allreduce", 100, 110), ("Allreduce", 200, 210)], 1000)
        for time, kind, value in [(300, STEP, 7), (350, STEP, 0), (400, STEP, 8), (500, STAGE, 1),
                                  (600, STAGE, 2), (700, OTHER_STAGE, 1), (800, STAGE, 3)]:
            trace.event(0, time, (kind, value))
        trace.labels[STEP] = {0: "End"}
        trace.labels[STAGE] = {1: "solve", 2: "ns::f(a=1)", 3: "lo..me [long_name]"}
        trace.labels[OTHER_STAGE] = {1: "solve"}
        self.path = trace.save(self.directory)

    def test_each_way_to_name_an_event(self):
        for name, time in [
            ("MPI_Allreduce", 100), ("MPI_Allreduce:2", 200),
            (f"{COLLECTIVE}=MPI_Allreduce:2", 200),
            (f"Type {STEP}:2", 400), (f"Type {STEP}=8", 400), (f"{STEP}", 300),
            (f"Type {OTHER_STAGE}=solve", 700), ("ns::f(a=1)", 600), ("long_name", 800),
        ]:
            with self.subTest(name):
                self.assertEqual(windows_of(self.reduce(self.path, "--from-event", name)),
                                 [(time, 1000)])

    def test_both_ends_on_several_workers(self):
        result = self.reduce(self.path, "--from-event", "MPI_Allreduce", "--to-event", "End",
                             workers=2)

        self.assertEqual(windows_of(result), [(100, 350)])
        self.assertEqual(result.attributes["window"],
                         "--from-event MPI_Allreduce:1 --to-event End:1")

    def test_an_unknown_or_ambiguous_label_is_refused_before_the_records_are_read(self):
        self.refuse("reduce", self.path, "--dry-run", "--to-event", "MPI_Alreduce", status=2,
                    saying=["'MPI_Alreduce', which --to-event names, is not among"], workers=2)
        self.refuse("reduce", self.path, "--dry-run", "--from-event", "solve", status=2,
                    saying=["fits 2 events", f"{STAGE}=1", f"{OTHER_STAGE}=1"])
