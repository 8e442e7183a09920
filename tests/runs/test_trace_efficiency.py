"""The three efficiency models, and the choice of time and application, worked out on paper."""
import paraver as prv
from support import DATA, RunTest

ITERATION = 1000


def hybrid(*other_applications):
    """Two ranks of two threads, each with one region and then a barrier."""
    trace = prv.Trace([2, 2], *other_applications, end=1250)
    trace.program(0, [("Barrier", 500, 900)], 1000)
    trace.span(0, 100, 500, prv.REGION, 3)
    trace.state(0, 100, 300, thread=1)

    for start, end, state in [(0, 700, prv.RUNNING), (700, 800, prv.FORK_JOIN),
                              (800, 950, prv.IN_MPI), (950, 1000, prv.RUNNING)]:
        trace.state(1, start, end, state)
    trace.span(1, 200, 800, prv.REGION, 3)
    trace.call(1, "Barrier", 800, 950)
    trace.event(1, 1000, (prv.APPLICATION, 0))
    trace.state(1, 200, 800, thread=1)
    return trace


def iterations():
    """Two ranks that always run. Iteration n is marked at 100 n, and 10 later on rank 1."""
    trace = prv.Trace([1, 1], end=1000)
    for rank in range(2):
        trace.state(rank, 0, 1000)
        for number in range(1, 10):
            trace.event(rank, 100 * number + 10 * rank, (ITERATION, 1))
    return trace


def switched(*times_of_ranks):
    """Tracing goes off at each rank's first time, on at its second, and so on."""
    trace = iterations()
    for rank, times in enumerate(times_of_ranks):
        for number, time in enumerate(times):
            trace.event(rank, time, (prv.TRACING, number % 2))
    return trace


def windows(result):
    return [(row["start_ns"], row["end_ns"]) for row in result["windows"]]


class EfficiencyTest(RunTest):
    def assert_model(self, result, model, **expected):
        """Metrics are named without their ending "_efficiency"."""
        found = {row["metric"].removesuffix("_efficiency"): row["value"]
                 for row in result["efficiency"] if row["model"] == model}
        for metric, value in expected.items():
            self.assertAlmostEqual(found[metric], value, places=12, msg=f"{model} {metric}")
        return found

    def assert_hybrid(self, result):
        useful, most_useful = (600 + 200 + 750 + 600) / 4, 750
        in_regions_useful = (400 + 200 + 500 + 600) / 4
        serial, in_regions = (200 + 250) / 2, (400 + 600) / 2
        process, most_process = serial + in_regions, 850
        outside_mpi, most_outside_mpi = 1250 - (400 + 150) / 2, 1250 - 150
        ideal = 800 + 100

        self.assertEqual(result.attributes["ideal_duration_ns"], ideal)
        self.assert_model(
            result, "bsc", parallel=useful / 1250, load_balance=useful / most_useful,
            communication=most_useful / 1250, mpi_parallel=outside_mpi / 1250,
            mpi_load_balance=outside_mpi / most_outside_mpi,
            mpi_communication=most_outside_mpi / 1250, serialisation=850 / ideal,
            transfer=most_outside_mpi / 1250 / (850 / ideal),
            openmp_parallel=useful / outside_mpi,
            openmp_load_balance=useful / most_useful / (outside_mpi / most_outside_mpi),
            openmp_communication=most_useful / most_outside_mpi)

        # These two take the longest active time of a thread, 1000, for the duration.
        common = {"parallel": useful / 1000, "communication": most_process / 1000,
                  "transfer": ideal / 1000, "process": process / 1000}
        self.assert_model(result, "additive", **common, serialisation=0.95, load_balance=0.875,
                          thread=0.8125, openmp_region=0.925, serial_region=0.8875)
        self.assert_model(
            result, "multiplicative", **common, serialisation=most_process / ideal,
            load_balance=process / most_process, thread=useful / process,
            openmp_region=(in_regions_useful + serial) / process,
            serial_region=useful / (in_regions_useful + serial))

    def test_the_three_models_of_a_hybrid_run(self):
        self.assert_hybrid(self.reduce(hybrid().save(self.directory), workers=3))

    def test_a_pure_mpi_run_has_no_openmp_factors(self):
        trace = prv.Trace([1, 1])
        trace.program(0, [("Barrier", 200, 700)], 1000)
        trace.program(1, [("Barrier", 600, 900)], 1000)
        found = self.assert_model(
            self.reduce(trace.save(self.directory)), "bsc", parallel=0.6, load_balance=6 / 7,
            communication=0.7, serialisation=7 / 9, transfer=0.9)
        self.assertEqual(len(found), 5, found)

    def test_metrics_are_for_one_application(self):
        trace = hybrid([1, 1])
        trace.program(2, [("Barrier", 250, 600)], 600)
        trace.program(3, [("Barrier", 500, 600)], 600)
        path = trace.save(self.directory)
        self.assert_hybrid(self.reduce(path))

        second = self.reduce(path, "--application", 1, workers=2)
        self.assert_model(second, "bsc", parallel=0.3, load_balance=0.75, communication=0.4)
        self.assertEqual(second.attributes["ideal_duration_ns"], 500)
        self.assertEqual(len(second["threads"]), 6)
        self.refuse("reduce", path, "--application", 2, "-o", second.path, status=2,
                    saying=["no application 2", "it has 2"])

    def test_a_window_clips_states_regions_and_calls(self):
        result = self.reduce(hybrid().save(self.directory), "--window", "0.4us:850ns")
        self.assertEqual(windows(result), [(400, 850)])
        self.assertEqual(result.attributes["duration_ns"], 1250)
        self.assertEqual(result.attributes["analysed_ns"], 450)
        self.assertEqual([(row["useful_ns"], row["mpi_ns"]) for row in result["threads"]],
                         [(100, 350), (0, 0), (300, 50), (400, 0)])
        self.assertEqual([(row["start_ns"], row["end_ns"], row["useful_sum_ns"], row["complete"])
                          for row in result.of_ranks("regions")],
                         [(400, 500, 100, 0), (400, 800, 700, 0)])
        self.assertEqual([(row["count"], row["total_ns"]) for row in result["calls"]], [(2, 400)])
        self.assert_model(result, "bsc", parallel=200 / 450, load_balance=0.5,
                          communication=400 / 450)
        self.assertEqual(result.attributes["ideal_duration_ns"], 400)


class WindowTest(RunTest):
    def assert_windows(self, trace, flags, expected, **options):
        result = self.reduce(trace.save(self.directory), *flags, **options)
        analysed = sum(end - start for start, end in expected)
        self.assertEqual(windows(result), expected)
        self.assertEqual(result.attributes["analysed_ns"], analysed)
        self.assertEqual([row["useful_ns"] for row in result["threads"]], [analysed] * 2)
        self.assertEqual(sum(row["useful_ns"] for row in result.of_ranks("timeline")), 2 * analysed)
        return result

    def test_a_window_may_be_open_or_reach_past_the_end(self):
        for window, expected in ("300ns:", (300, 1000)), (":300ns", (0, 300)), ("0:1s", (0, 1000)):
            self.assert_windows(iterations(), ["--window", window], [expected])

    def test_events_pick_from_the_first_thread_to_the_last(self):
        self.assert_windows(iterations(), ["--from-event", f"{ITERATION}=1"], [(100, 1000)])
        self.assert_windows(iterations(), ["--to-event", f"{ITERATION}=1:9"], [(0, 910)])

        backwards = iterations()
        backwards.records.reverse()
        self.assert_windows(backwards, ["--from-event", f"{ITERATION}=1:3", "--to-event",
                                        f"{ITERATION}=1:7"], [(300, 710)], workers=3)

    def test_a_choice_that_leaves_no_time_is_refused(self):
        path = iterations().save(self.directory)
        for flags, cause in [
            (["--window", "2us:3us"], "outside the trace, which lasts 1.00 us"),
            (["--from-event", f"{ITERATION}=2"], "--from-event"),
            (["--to-event", f"{ITERATION}=1:10"], "occurrence 10"),
            (["--from-event", f"{ITERATION}=1:7", "--to-event", f"{ITERATION}=1:3"],
             "ends before it starts"),
        ]:
            with self.subTest(flags=flags):
                self.refuse("reduce", path, *flags, "-o", self.directory / "out.h5",
                            saying=["trace.prv", cause])

    def test_the_region_of_interest_runs_from_the_earliest_on_to_the_latest_off(self):
        self.assert_windows(switched([10, 220, 640], [20, 200, 600]), ["--roi"], [(200, 640)])
        result = self.reduce(DATA / "traces/roi_2x2.prv", "--roi")
        self.assertEqual(windows(result), [(34660277, 71482000)])

    def test_tracing_that_was_switched_several_times(self):
        self.assert_windows(switched([10, 200, 300, 500, 620, 900], [20, 210, 310, 490, 600, 950]),
                            ["--roi"], [(200, 310), (490, 620), (900, 1000)], workers=2)

    def test_tracing_that_was_never_switched_off(self):
        result = self.assert_windows(iterations(), ["--roi"], [(0, 1000)])
        self.assertIn("whole trace", result.stderr)
