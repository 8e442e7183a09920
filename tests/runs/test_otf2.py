"""OTF2 archives: their threads, states, calls, counters and clocks."""
import resource

from otf2_archive import Archive, Otf2Test, location_of, otf2
from support import DATA


def states(result, rank=0, thread=0):
    return {row["name"]: row["total_ns"] for row in result["states"]
            if (row["rank"], row["thread"]) == (rank, thread)}


def calls(result):
    return {row["name"]: (row["kind"], row["count"], row["total_ns"]) for row in result["calls"]}


class ThreadTest(Otf2Test):
    def test_a_team_is_useful_outside_its_barriers_and_in_their_tasks(self):
        archive = Archive([2])
        parallel = archive.region("!$omp parallel", "OPENMP", "PARALLEL", "/src/solve.c", 12)
        barrier = archive.region("!$omp barrier", "OPENMP", "IMPLICIT_BARRIER")
        task = archive.region("!$omp task", "OPENMP", "TASK")
        archive.span(0, 0, 200, "main")
        archive.event(0, 10, "ThreadFork", otf2.PARADIGM_OPENMP, 2)
        for thread, arrival in enumerate([100, 50]):
            archive.event(0, 19, "ThreadTeamBegin", 9, thread=thread)
            archive.span(0, 20, 111, parallel, thread=thread)
            archive.span(0, arrival, 110, barrier, thread=thread)
            archive.event(0, 112, "ThreadTeamEnd", 9, thread=thread)
        archive.span(0, 60, 80, task, thread=1)
        archive.event(0, 120, "ThreadJoin", otf2.PARADIGM_OPENMP)
        result = self.reduce(archive.save(self.directory))

        self.assertEqual(states(result), {"Running": 190, "Synchronization": 10})
        self.assertEqual(states(result, thread=1),
                         {"Idle": 19, "Running": 31 + 20 + 2, "Synchronization": 40})
        self.assertEqual([(row["start_ns"], row["end_ns"], row["useful_sum_ns"])
                          for row in result.of_ranks("regions")], [(10, 120, 100 + 53)])
        self.assertEqual([(row["name"], row["location"]) for row in result["functions"]],
                         [("!$omp parallel", "12 (solve.c)")])
        self.assertEqual(calls(result)["!$omp task"], ("task", 1, 20))

    def test_a_parallel_region_without_a_fork_is_a_region_too(self):
        archive = Archive([1])
        archive.span(0, 5, 25, archive.region("loop", "OPENMP", "PARALLEL"))
        result = self.reduce(archive.save(self.directory))

        self.assertEqual([(row["start_ns"], row["end_ns"]) for row in result.of_ranks("regions")],
                         [(5, 25)])

    def test_a_pthread_is_useful_in_its_functions_but_not_while_it_joins(self):
        archive = Archive([2])
        archive.span(0, 0, 100, "main")
        archive.span(0, 20, 90, archive.region("pthread_join", "PTHREAD", "THREAD_WAIT"))
        archive.span(0, 15, 85, "worker", thread=1)
        result = self.reduce(archive.save(self.directory))

        self.assertEqual([row["useful_ns"] for row in result["threads"]], [30, 70])

    def test_flushes_and_measurement_that_is_off_are_not_useful(self):
        archive = Archive([1], length=1000)
        archive.event(0, 10, "Enter", archive.region("main"))
        archive.event(0, 100, "BufferFlush", 130)
        archive.span(0, 100, 150, "MPI_Comm_rank")
        for time, mode in (200, "OFF"), (260, "ON"), (900, "OFF"):
            archive.event(0, time, "MeasurementOnOff", getattr(otf2, f"MEASUREMENT_{mode}"))

        self.assertEqual(states(self.reduce(archive.save(self.directory))),
                         {"Not created": 10, "Running": 90 + 50 + 640, "I/O": 30, "Others": 20,
                          "Tracing Disabled": 60 + 100})

    def test_more_locations_than_a_process_may_have_open_files(self):
        archive = Archive([3] * 50)
        for rank, thread in archive.locations():
            archive.span(rank, 0, 1 + 3 * rank + thread, "work", thread=thread)
        path = archive.save(self.directory)
        result = self.reduce(path.parent, "--bins", 1, preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_NOFILE, (100, 100)))

        self.assertEqual([row["useful_ns"] for row in result["threads"]], list(range(1, 151)))
        self.assertEqual(result["threads"][-1]["host"], "node24")
        self.assert_same(result, self.reduce(path, "--bins", 1, "--memory", "1M", workers=3))


class CallTest(Otf2Test):
    def test_functions_have_their_source_and_name_the_sites_of_mpi_calls(self):
        archive = Archive([1])
        archive.span(0, 0, 100, archive.region("solve", file="/src/solve.c", line=7))
        archive.span(0, 30, 40, "MPI_Init_thread")
        archive.span(0, 50, 55, "MPI_Type_dup")
        archive.span(0, 60, 70, archive.region("PARALLEL", "MPI", "ARTIFICIAL"))
        result = self.reduce(archive.save(self.directory))

        self.assertEqual(calls(result), {"solve": ("user_function", 1, 100),
                                         "MPI_Init": ("mpi", 1, 10), "MPI_Type_dup": ("mpi", 1, 5)})
        self.assertEqual(result["calls"][-1]["location"], "7 (solve.c)")
        self.assertIn(("MPI_Init", "solve", "7 (solve.c)", 30),
                      [tuple(row[key] for key in ("call", "caller", "location", "useful_ns"))
                       for row in result["sites"]])

    def test_regions_that_do_not_nest_keep_their_times(self):
        archive = Archive([1])
        archive.span(0, 0, 50, "first")
        archive.span(0, 20, 90, "second")
        archive.event(0, 95, "Leave", archive.region("never entered"))
        result = self.reduce(archive.save(self.directory))

        self.assertEqual({name: total for name, (_, _, total) in calls(result).items()},
                         {"first": 50, "second": 70})
        self.assertLessEqual({"crossed_calls", "unopened_call"}, set(result.warnings()))

    def test_running_totals_become_readings_and_other_metrics_are_not_summed(self):
        archive = Archive([1])
        archive.metrics = [("PAPI_TOT_INS", "ACCUMULATED_START"), ("memory", "ABSOLUTE_POINT"),
                           ("PAPI_L2_TCM", "ACCUMULATED_START")]
        for time, instructions in (0, 5), (40, 105), (60, 112), (100, 312):
            archive.totals(0, time, instructions, 4096, time)
        archive.span(0, 40, 60, "MPI_Comm_rank")
        result = self.reduce(archive.save(self.directory))

        self.assertEqual({row["name"]: (row["total"], row["useful"])
                          for row in result.of_ranks("counters")},
                         {"PAPI_TOT_INS": (312, 300), "PAPI_L2_TCM": (100, 80)})
        self.assertEqual(result["threads"][0]["useful_instructions"], 300)


class ClockTest(Otf2Test):
    def test_ticks_beyond_a_double_become_exact_nanoseconds(self):
        archive = Archive([1], ticks_per_second=3 * 10**9, offset=10**17 + 1)
        archive.span(0, 0, 3 * 10**16 + 5, "main")

        self.assertEqual(self.reduce(archive.save(self.directory)).attributes["duration_ns"],
                         10**16 + 1)

    def test_ticks_are_converted_exactly_up_to_the_limit_of_time(self):
        for rate in (3, 999_999_937, 1_900_000_001):
            most_ticks = (2**63 - 1) * rate // 10**9
            for ticks in (rate - 1, (2**63 - 1) // 10**9 * rate - 1, most_ticks):
                with self.subTest(rate=rate, ticks=ticks):
                    archive = Archive([1], ticks_per_second=rate, offset=0)
                    archive.span(0, 0, ticks, "main")
                    result = self.reduce(archive.save(self.directory / f"{rate}-{ticks}"))

                    self.assertEqual(result.attributes["duration_ns"], ticks * 10**9 // rate)

    def test_the_offset_of_a_location_corrects_its_clock(self):
        archive = Archive([1, 1])
        archive.collective(0, "Barrier", 100, 600)
        archive.collective(1, "Barrier", 50, 100)
        archive.clock_offsets[location_of(1)] = 500
        result = self.reduce(archive.save(self.directory), workers=2)

        self.assertEqual([(row["rank"], row["wait_ns"]) for row in result.of_ranks("waits")],
                         [(0, 450)])

    def test_eztrace_is_aligned_at_its_first_barrier(self):
        path = DATA / "otf2/eztrace-late-rank"
        result = self.reduce(path, "--records", workers=3)
        barrier_ends = [row["end_ns"] for row in result.of_ranks("records/states")
                        if row["state"] == 5]

        self.assertEqual(len(barrier_ends), 4)
        self.assertLess(max(barrier_ends) - min(barrier_ends), 10_000)
        self.assertEqual({kind: row["count"] for kind, row in result.warnings().items()},
                         {"clocks_aligned": 1, "unmatched_send": 20})
        self.assertEqual(max(result["late_ranks"], key=lambda row: row["caused_ns"])["rank"], 2)
        self.assertRegex(self.succeed("show", result.path).stdout, r"(?m)MPI_Allreduce in Working$")
        self.assert_same(result, self.reduce(path, "--records"))


class DamageTest(Otf2Test):
    def save(self, name):
        archive = Archive([1, 1])
        for time in range(0, 30_000, 2):
            archive.span(1, time, time + 1, "work")
        archive.span(0, 0, 1, "work")
        return archive.save(self.directory, name)

    def refuse_archive(self, path, *saying):
        for workers in 1, 2:
            self.refuse("reduce", path, "-o", self.directory / "a.h5", saying=saying,
                        workers=workers)

    def test_a_file_that_is_missing_or_cut_is_named(self):
        path = self.save("run")
        for name in "traces.def", "traces/1.evt", "traces/1.def":
            file = path.parent / name
            whole = file.read_bytes()
            file.unlink()
            self.refuse_archive(path, name, "No such file")
            file.write_bytes(whole[:-5])
            self.refuse_archive(path, name, "cut short")
            file.write_bytes(whole)

    def test_a_cut_that_happens_to_end_like_a_whole_file_is_not_read_for_ever(self):
        path = self.save("run")
        events = path.parent / "traces/1.evt"
        events.write_bytes(events.read_bytes()[:2**18 + 1000] + b"\x02\x01")
        self.refuse_archive(path, "1.evt", "damaged")

    def test_an_anchor_that_is_none(self):
        self.refuse_archive(self.write("notes.otf2", "hello"), "notes.otf2", "damaged")

    def test_an_undefined_region_is_refused_with_its_place(self):
        archive = Archive([1])
        archive.span(0, 0, 9, "main", (5, "Enter", 77))
        self.refuse_archive(archive.save(self.directory), "0.evt: at event 2", "not defined")

    def test_a_directory_of_two_traces(self):
        path = self.save("run")
        self.write("run/other.otf2", path.read_bytes())
        self.refuse_archive(path.parent, "2 OTF2 traces")
