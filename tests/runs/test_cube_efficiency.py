"""The threads' times and the POP efficiencies of Cube profiles, in `show` and `scaling`."""
import json

from cube_archive import TIME, Call, Metric, Profile, depth_first, mpi, openmp
from otf2_archive import Archive, Otf2Test, otf2
from support import DATA, RunTest

COUNTERS = [Metric(name, "INCLUSIVE", "UINT64", "#") for name in ("PAPI_TOT_INS", "PAPI_TOT_CYC")]
COLUMNS = "active_ns", "useful_ns", "omp_useful_ns", "region_ns", "mpi_ns", "disabled_ns"
SECOND = 10**9


def hybrid():
    """Two ranks of two threads, for 20 s. A region lasts 10 s on the first and 6 s on the other."""
    barrier = openmp("implicit barrier", time=[0, 4, 1, 0])
    return Profile([Call("PARALLEL", openmp("parallel", barrier, time=[10, 10, 6, 6]),
                         mpi("MPI_Barrier", time=[2, 0, 9, 0]),
                         kind=("mpi", "artificial"), time=[20, 10, 20, 6])],
                   [(0, 0), (0, 1), (1, 0), (1, 1)])


def flat(useful, runtime):
    """Each rank runs 6 instructions in 4 cycles every 4 ns, and 1 in 4 while it waits."""
    waits = [runtime - each for each in useful]
    wait = mpi("MPI_Wait", time=waits, PAPI_TOT_INS=[each * SECOND // 4 for each in waits],
               PAPI_TOT_CYC=[each * SECOND for each in waits])
    return Profile([Call("main", wait, time=[runtime] * len(useful),
                         PAPI_TOT_INS=[(5 * each + runtime) * SECOND // 4 for each in useful],
                         PAPI_TOT_CYC=[runtime * SECOND] * len(useful))],
                   [(rank, 0) for rank in range(len(useful))], [TIME, *COUNTERS])


class CubeRuns(RunTest):
    def read(self, profile, name="result"):
        return self.reduce(self.write(f"{name}.cubex", profile.archive()), name=name)

    def study(self, *arguments):
        return json.loads(self.succeed("scaling", *arguments, "--to", "json").stdout)

    def show(self, *arguments):
        return " ".join(self.succeed("show", *arguments).stdout.split())

    def seconds(self, profile):
        return [[row[column] / SECOND for column in COLUMNS]
                for row in self.read(profile)["thread_times"]]


class TimesTest(CubeRuns):
    HYBRID = [[20, 18, 10, 10, 2, 0], [10, 6, 6, 10, 0, 0], [20, 10, 5, 6, 9, 0],
              [6, 6, 6, 6, 0, 0]]

    def test_mpi_and_barriers_are_not_useful(self):
        self.assertEqual(self.seconds(hybrid()), self.HYBRID)

    def test_exclusive_times_and_files_without_roles(self):
        profile = hybrid()
        profile.metrics = [Metric("time")]
        for call in depth_first(profile.roots):
            call.kind = None
            call.values["time"] = [own - sum(child.values["time"][i] for child in call.children)
                                   for i, own in enumerate(call.values["time"])]
        self.assertEqual(self.seconds(profile), self.HYBRID)

    def test_a_task_is_useful_in_a_barrier_and_counts_once(self):
        for is_root in True, False:
            tasks = Call("TASKS", openmp("task", mpi("MPI_Send", time=[1]), time=[3]),
                         kind=("measurement", "artificial"), time=[3])
            region = openmp("parallel", openmp("barrier", openmp("task", time=[3]), time=[5]),
                            time=[8])
            roots = [Call("main", region, time=[10]), tasks] if is_root else [
                Call("main", region, tasks, time=[10])]
            self.assertEqual(self.seconds(Profile(roots)), [[10, 7, 5, 8, 1, 0]])

    def test_nested_calls_and_pauses(self):
        profile = Profile([Call(
            "main", Call("MPI_Reduce", Call("operator", time=[1]), mpi("MPI_Send", time=[1]),
                         kind=("mpi", "all2one"), time=[4]),
            Call("mpi_setup", time=[8]), Call("pthread_join", time=[16]),
            Call("TRACE BUFFER FLUSH", time=[32]), Call("MEASUREMENT OFF", time=[64]), time=[128])])
        self.assertEqual(self.seconds(profile), [[128, 12, 0, 0, 4, 64]])
        shown = self.show(self.directory / "result.h5")
        self.assertIn("Measurement was disabled for 50.0% of the time", shown)
        self.assertNotIn("--roi", shown)

    def test_times_that_would_mislead_are_absent(self):
        main = Call("main", time=[1])
        for profile, reason in [
            (Profile([main], metrics=[TIME, Metric("execution")]), "it was remapped"),
            (Profile([main], metrics=[TIME, Metric("num_threads")]), "were aggregated"),
            (Profile([Call("main", mpi("MPI_Send", time=[2]), time=[1])]), "do not add up"),
            (Profile([Call("main", visits=[1])]), "no metric 'time'"),
            (Profile([main], metrics=[Metric("time", unit="ticks")]), "no metric 'time'"),
        ]:
            result = self.read(profile)
            self.assertEqual(result["thread_times"], [])
            self.assertIn(reason, self.show(result.path))
            self.refuse("scaling", result.path, saying=["give no efficiencies"])


class ViewsTest(CubeRuns):
    def test_show(self):
        path = self.read(hybrid()).path
        shown = self.show(path)
        for text in ("Parallel efficiency 50.0%", "Load balance 55.6%", "MPI load balance 80.6%",
                     "Communication efficiency 90.0%", "Parallel efficiency is 50.0%. The largest",
                     "No serialisation or transfer efficiency", "No IPC"):
            self.assertIn(text, shown)
        self.assertIn("Serial region efficiency 83.8%", self.show(path, "--model", "additive"))
        self.assertNotIn("efficiency", self.show(path, "--rank", 1))

    def test_one_result_is_a_study(self):
        self.write("runs/a-four/profile.cubex", flat([4, 2, 2, 2], 5).archive())
        self.write("runs/b-two/profile.cubex", flat([4, 4], 8).archive())
        self.write("runs/c.folded", "main 1\n")
        path = self.reduce(self.directory / "runs").path
        study = self.study(path)
        self.assertEqual([run["file"] for run in study["runs"]],
                         [str(self.directory / "runs" / name) for name in ("b-two", "a-four")])
        self.assertEqual(study["warnings"],
                         [f"{path}: only 2 of its 3 runs give efficiencies; the rest are left out"])
        for metric, value in {
                "parallel_efficiency": 0.5, "load_balance": 0.625, "communication_efficiency": 0.8,
                "computation_scalability": 0.8, "instruction_scalability": 0.8, "speedup": 1.6,
                "average_ipc": 1.5, "average_frequency_ghz": 1,
                "transfer_efficiency": None}.items():
            self.assertAlmostEqual(study["runs"][1]["metrics"][metric], value, msg=metric)

        turned = self.study(path, "--reference", self.directory / "runs/a-four")
        self.assertAlmostEqual(turned["runs"][0]["metrics"]["speedup"], 0.625)
        self.assertIn("0 4 4 5.00 s 50.0% 62.5% 80.0%", self.show(path))
        self.assertIn("The IPC of the useful time is 1.50", self.show(path, "--run", 1))


class MixedTest(CubeRuns, Otf2Test):
    def trace_of_hybrid(self):
        archive = Archive([2, 2], ticks_per_second=1)
        parallel = archive.region("!$omp parallel", "OPENMP", "PARALLEL")
        barrier = archive.region("!$omp implicit barrier", "OPENMP", "IMPLICIT_BARRIER")
        for rank, (end, waits, in_mpi) in enumerate([(11, (0, 4), 2), (7, (1, 0), 9)]):
            archive.event(rank, 0, "Enter", archive.region("main"))
            archive.event(rank, 1, "ThreadFork", otf2.PARADIGM_OPENMP, 2)
            for thread, wait in enumerate(waits):
                archive.span(rank, 1, end, parallel, (end - wait, "Enter", barrier),
                             (end, "Leave", barrier), thread=thread)
            archive.event(rank, end, "ThreadJoin", otf2.PARADIGM_OPENMP)
            archive.collective(rank, "Barrier", 19 - in_mpi, 19)
            archive.event(rank, 20, "Leave", archive.region("main"))
        return self.reduce(archive.save(self.directory), name="trace").path

    def test_a_profile_and_the_trace_of_its_run_agree(self):
        paths = self.read(hybrid()).path, self.trace_of_hybrid()
        for model in "bsc", "additive", "multiplicative":
            runs = self.study(*paths, "--model", model)["runs"]
            profile, trace = (run["metrics"] for run in runs)
            self.assertGreater(trace["transfer_efficiency"], 0)
            self.assertEqual(
                profile, trace | {"serialisation_efficiency": None, "transfer_efficiency": None})

    def test_three_formats_in_one_study(self):
        paraver = self.reduce(min(DATA.glob("**/*.prv*")), name="paraver").path
        paths = paraver, self.read(hybrid()).path, self.trace_of_hybrid()
        runs = self.study(*paths)["runs"]
        self.assertCountEqual([run["file"] for run in runs], map(str, paths))
        self.assertNotIn(None, [run["metrics"]["global_efficiency"] for run in runs])
