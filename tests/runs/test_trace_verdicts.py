"""What `show` and `scaling` conclude from traces whose losses are known by construction."""
import csv
import json
import math
import re

import paraver as prv
from support import DATA, RunTest

MS = 1000000
NOT_CREATED, SYNCHRONISATION, IO = 2, 5, 12
MODELS = ("bsc", "additive", "multiplicative")


def make(*ranks):
    """Each rank is a list of threads, and each thread a list of (state, milliseconds) from time 0.
    A name in place of a state is an MPI call, and None records nothing."""
    trace = prv.Trace([len(threads) for threads in ranks])
    for rank, threads in enumerate(ranks):
        for thread, steps in enumerate(threads):
            time = 0
            for state, length in steps:
                start, time = time, time + length * MS
                if isinstance(state, str):
                    trace.call(rank, state, start, time)
                    state = SYNCHRONISATION if state == "Barrier" else prv.IN_MPI
                if state is not None:
                    trace.state(rank, start, time, state, thread=thread)
            trace.event(rank, time, (prv.APPLICATION, 0), thread=thread)
            trace.end = max(trace.end, time)
    return trace


def run(length):
    return (prv.RUNNING, length)


def factors(result, model):
    return {row["metric"]: row["value"] for row in result["efficiency"] if row["model"] == model}


class VerdictTest(RunTest):
    def result_of(self, trace, *flags, **options):
        return self.reduce(trace.save(self.directory), *flags, **options)

    def show(self, result, *flags):
        return " ".join(self.succeed("show", result.path, *flags).stdout.split())

    def assert_loss(self, result, loss, models=("bsc",)):
        for model in models:
            self.assertIn(f"The largest loss is {loss}", self.show(result, "--model", model))


class ModelTest(VerdictTest):
    def test_mpi_factors_weigh_each_rank_by_its_threads_of_any_kind(self):
        result = self.result_of(make(
            [[run(40), ("Barrier", 50), run(10)]],
            [[run(30), (IO, 50), ("Barrier", 10), run(10)], [run(60)], [run(60)]]))
        found = factors(result, "bsc")
        for metric, value in [("mpi_parallel_efficiency", 0.8), ("mpi_load_balance", 8 / 9),
                              ("mpi_communication_efficiency", 0.9),
                              ("openmp_parallel_efficiency", 0.525 / 0.8)]:
            self.assertAlmostEqual(found[metric], value, msg=metric)
        self.assertIn("Thread load balance", self.show(result))
        self.assertNotIn("OpenMP load", self.show(result))

    def test_threads_without_regions_have_only_parallel_efficiency_in_the_other_models(self):
        result = self.result_of(
            make([[run(2), (SYNCHRONISATION, 98)], *[[(NOT_CREATED, 2), run(98)]] * 3]))
        for model in MODELS[1:]:
            found = factors(result, model)
            self.assertEqual(found.pop("parallel_efficiency"), 0.74)
            self.assertEqual([math.isnan(value) for value in found.values()], [True] * 8)

            text = self.show(result, "--model", model)
            self.assertIn("This model cannot split it", text)
            self.assertNotRegex(text, "Process efficiency|Thread efficiency|start late")

    def test_people_see_no_mpi_rows_without_mpi_and_programs_see_every_row(self):
        trace = make([[run(50), (SYNCHRONISATION, 50)], [(SYNCHRONISATION, 50), run(50)]])
        trace.span(0, 0, 100 * MS, prv.REGION, 3)
        result = self.result_of(trace)
        unknown = {metric for metric, value in factors(result, "bsc").items() if math.isnan(value)}
        self.assertEqual(len(unknown), 8)

        self.assertNotRegex(self.show(result), "MPI (load|comm|par)|in MPI|Transfer|Serialisation")
        for form in "text", "markdown":
            text = self.succeed("scaling", result.path, "--to", form).stdout
            self.assertIn("Load balance", text)
            self.assertNotRegex(text, "MPI|Transfer|Serialisation")
        rows = csv.DictReader(self.succeed("scaling", result.path, "--to", "csv").stdout.split())
        self.assertLessEqual(unknown, {row["metric"] for row in rows})
        runs = json.loads(self.succeed("scaling", result.path, "--to", "json").stdout)["runs"]
        self.assertLessEqual(unknown, set(runs[0]["metrics"]))


class CauseTest(VerdictTest):
    def test_io_on_every_rank_is_not_the_network(self):
        result = self.result_of(make(*[[[run(59), (IO, 40), ("Allreduce", 1)]]] * 2))
        self.assert_loss(result, "time outside MPI, in state 12, I/O", MODELS)
        self.assertIn("threads spend 40.0% of the run in state 12, I/O.", self.show(result))

    def test_io_that_the_other_ranks_wait_for_is_not_the_network(self):
        result = self.result_of(make([[run(40), ("Allreduce", 60)]],
                                     [[run(40), (IO, 59), ("Allreduce", 1)]]))
        self.assert_loss(result, "time outside MPI, in state 12, I/O", MODELS)

    def test_io_that_keeps_a_rank_from_computing_is_not_uneven_work(self):
        result = self.result_of(make([[run(99), ("Allreduce", 1)]],
                                     [[run(20), (IO, 79), ("Allreduce", 1)]]))
        self.assert_loss(result, "time outside MPI, in state 12, I/O")

    def test_the_network_and_uneven_work_keep_their_names(self):
        network = self.result_of(make(*[[[run(55), (IO, 5), ("Barrier", 40)]]] * 2))
        self.assert_loss(network, "time in MPI that an ideal network would save", MODELS)
        self.assertNotIn("state 5", self.show(network))

        uneven = self.result_of(make([[run(99), ("Barrier", 1)]], [[run(20), ("Barrier", 80)]]))
        self.assert_loss(uneven, "uneven work between ranks", MODELS)

    def test_a_lock_is_told_from_a_barrier_in_the_same_state(self):
        result = self.result_of(make(*[[[run(50), (SYNCHRONISATION, 40), ("Barrier", 10)]]] * 2))
        self.assert_loss(result, "time outside MPI, in state 5, Synchronization")
        self.assertIn("40.0% of the run in state 5", self.show(result))

    def test_a_late_launch_is_not_uneven_work(self):
        rest = [("Init", 1), run(9)]
        result = self.result_of(
            make([[run(90), *rest]], *[[[(NOT_CREATED, 89), run(1), *rest]]] * 3))
        self.assert_loss(result, "the ranks' late start", MODELS)
        self.assertNotIn("uneven", self.show(result))

    def test_the_wait_for_a_late_rank_is_not_serial_code(self):
        rest = [("Init", 1), run(9)]
        worker = [(NOT_CREATED, 91), run(9)]
        trace = make([[run(90), *rest], worker], [[(NOT_CREATED, 90), *rest], worker])
        for rank in range(2):
            trace.span(rank, 91 * MS, 100 * MS, prv.REGION, 3)
        result = self.result_of(trace)
        self.assert_loss(result, "the ranks' late start")
        self.assertNotIn("Serial code", self.show(result))
        self.assertIn("its ranks takes 90.0%", self.succeed("scaling", result.path).stderr)

    def test_serial_code_is_not_uneven_work(self):
        trace = make([[run(100)], [(None, 80), run(20)]])
        trace.span(0, 80 * MS, 100 * MS, prv.REGION, 3)
        self.assert_loss(self.result_of(trace), "serial code")

    def test_events_that_were_not_analysed_are_named(self):
        trace = make([[run(10)]], [[run(10)]])
        self.assertNotIn("No analysis", self.show(self.result_of(trace)))

        trace.records.insert(0, prv.Event(0, 0, 0, ((61000000, 2),)))
        trace.event(1, MS, (30000000, 7), (30000001, 8))
        self.assertIn("No analysis of the callers of samples, pthread calls,",
                      self.show(self.result_of(trace, workers=2)))

    def test_more_threads_than_cpus(self):
        path = make([[[(3, 25 * turn), run(25)] for turn in range(4)][thread // 2]
                     for thread in range(8)]).save(self.directory)
        self.assertNotIn("CPU", self.show(self.reduce(path)))

        path.write_text(path.read_text().replace(":1(64):", ":1(2):"))
        text = self.show(self.reduce(path))
        self.assertIn("gives 8 threads only 2 CPUs", text)
        self.assertIn("waiting for a CPU: the CPUs themselves compute for 100.0%", text)

    def test_a_rank_without_records(self):
        trace = make([[run(10)]], [[]], [[run(10)]])
        self.assertIn("No state is recorded for 1 of the 3 ranks", self.show(self.result_of(trace)))

    def test_an_unresolved_caller_is_no_place_in_the_code(self):
        trace = prv.Trace([1, 1])
        trace.labels |= {prv.CALLER: {1: "Unresolved", 2: "_NOT_Found"},
                         prv.CALLER_LINE: {1: "0 (Unresolved)", 2: "0 (_NOT_Found)"}}
        for rank, start in enumerate([80, 20]):
            caller = (prv.CALLER, rank + 1), (prv.CALLER_LINE, rank + 1)
            trace.program(rank, [("Allreduce", start, 81, *caller)], 81)
        text = self.show(self.result_of(trace))
        self.assertNotRegex(text, "Unresolved|NOT_Found")
        self.assertIn("Some callers are unknown", text)

    def test_burst_mode_gives_a_bound_and_blames_nothing(self):
        trace = make([[run(60), (None, 40)]], [[run(20), (None, 80)]])
        trace.event(0, 0, (40000018, 2))
        text = self.show(self.result_of(trace))
        self.assertIn("Parallel efficiency is at least 40.0%.", text)
        self.assertNotIn("largest loss", text)

    def test_each_finding_has_its_loss_advice_and_evidence(self):
        result = self.result_of(make(*[[[run(50), (IO, 40), ("Allreduce", 10)]]] * 2))
        self.succeed("report", result.path, "-o", self.directory / "report.html")
        page = (self.directory / "report.html").read_text()
        evidence, _ = json.JSONDecoder().raw_decode(re.split(r'"evidence": ?', page)[1])
        self.assertEqual([(round(each["loss"]), each["section"]) for each in evidence],
                         [(50 * MS, "timeline"), (40 * MS, "timeline"), (10 * MS, "mpi")])
        self.assertIn("I/O", evidence[0]["advice"])


class LostTailTest(VerdictTest):
    STEPS = [run(9), ("Allreduce", 1)] * 10

    def cut(self, trace, time):
        trace.records = [record for record in trace.records if record.time <= time]
        return trace

    def test_the_window_that_is_given_scores_what_is_there(self):
        trace = self.cut(make([self.STEPS], [self.STEPS]), 60 * MS)
        result = self.result_of(trace)
        self.assert_same(result, self.result_of(trace, name="parallel", workers=2))
        self.assertIn("stop at 60.0 ms of the header's 100 ms", result.stderr)
        self.assertIn("records_stop_early", result.warnings())
        self.assertIn("The trace is incomplete", self.show(result))
        self.assertNotRegex(self.show(result), "Parallel efficiency|largest loss")
        self.assertIn("The trace is incomplete", self.succeed("scaling", result.path).stderr)

        window = re.search(r"--window ([\w:]+)", result.stderr)[1]
        self.assertIn(f"--window {window}", self.show(result))
        mended = self.result_of(trace, "--window", window)
        self.assertNotIn("records_stop_early", mended.warnings())
        self.assertIn("Parallel efficiency is 90.0%.", self.show(mended))

    def test_a_wait_that_began_before_the_cut_does_not_hide_it(self):
        work = [run(9), (SYNCHRONISATION, 1)] * 10
        for threads in [[(SYNCHRONISATION, 100)], work], [work, *[[(prv.IDLE, 100)]] * 3]:
            result = self.result_of(self.cut(make(threads), 30 * MS))
            self.assertEqual(result.attributes["records_end_ns"], 30 * MS)

    def test_whole_traces_raise_no_alarm(self):
        for threads in [[run(100)], [run(10)], [run(10)]], [[run(50), (IO, 50)]] * 2:
            trace = make(threads)
            trace.records = [each for each in trace.records if isinstance(each, prv.State)]
            self.assertEqual(self.result_of(trace).warnings(), {})


class PlausibilityTest(VerdictTest):
    def test_a_share_above_1_is_nan_and_the_times_stay(self):
        trace = make([[run(100)]])
        trace.state(0, 0, 50 * MS)
        trace.span(0, 0, 100 * MS, prv.REGION, 3)
        result = self.result_of(trace)
        self.assertEqual(result["threads"][0]["useful_ns"], 150 * MS)
        self.assertTrue(math.isnan(factors(result, "bsc")["parallel_efficiency"]))
        self.assertRegex(result.stderr, r"bsc parallel_efficiency \(150.00%\).*states of a thread")
        self.assertTrue(math.isnan(result["functions"][0]["efficiency"]))
        self.assertIn("no possible efficiency", self.show(result))

    def test_disabled_tracing_gives_no_transfer_efficiency_above_1(self):
        result = self.reduce(DATA / "traces/roi_2x2.prv")
        self.assertTrue(math.isnan(factors(result, "additive")["transfer_efficiency"]))
        self.assertIn("disabled", result.warnings()["impossible_factor"]["message"])

    def test_an_openmp_quotient_may_pass_1(self):
        result = self.result_of(make([[run(10), (IO, 89), ("Barrier", 1)], [run(10)]],
                                     [[run(10), ("Barrier", 90)], [run(10)]]))
        self.assertAlmostEqual(factors(result, "bsc")["openmp_load_balance"], 99 / 54.5)
        self.assertEqual(result.warnings(), {})

    def rates(self, instructions, cycles):
        trace = make([[run(1)]])
        trace.event(0, MS, (prv.INSTRUCTIONS, instructions), (prv.CYCLES, cycles))
        result = self.result_of(trace)
        self.assertEqual(result["threads"][0]["useful_cycles"], cycles)
        metrics = json.loads(self.succeed("scaling", result.path, "--to", "json").stdout)
        metrics = metrics["runs"][0]["metrics"]
        return (metrics["average_ipc"], metrics["average_frequency_ghz"],
                result.warnings().get("impossible_rate", {}).get("message", "").split(":")[0])

    def test_impossible_rates(self):
        self.assertEqual(self.rates(20 * MS, 10 * MS), (2, 10, ""))
        self.assertEqual(self.rates(22 * MS, 11 * MS),
                         (2, None, "the average frequency would be 11.0 GHz and is left out"))
        self.assertEqual(self.rates(2**61, 2 * MS),
                         (None, 2, "IPC and instruction scalability are unknown"))
        self.assertEqual(self.rates(MS, 2**61),
                         (None, None, "IPC and the average frequency are unknown"))
