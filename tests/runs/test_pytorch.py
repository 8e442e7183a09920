"""What the events of PyTorch's profiler become."""
import math
import random

from pytorch import EPOCH, annotation, event, kernel, operator, rank_file, runtime_call
from support import DATA, RunTest


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


class PyTorchTest(RunTest):
    def reduce_ranks(self, *files, flags=(), **options):
        for number, text in enumerate(files):
            self.write(f"run/{number}.json", text)
        return self.reduce(self.directory / "run", *flags, **options)

    def reduce_events(self, *events, **options):
        return self.reduce_ranks(rank_file(events, 0), **options)

    def calls(self, result):
        return {row["name"]: (row["count"], row["total_ns"]) for row in result["calls"]
                if row["kind"] == "user_function"}

    def test_times_of_19_digits_are_exact_and_begin_at_the_first_event(self):
        result = self.reduce_ranks(
            rank_file([operator("a", 1001, 1004), event("Trace", "all", 0, 9000, "Spans", "x")], 0),
            rank_file([operator("b", 1002, 2009, clock=0)], 1, baseTimeNanoseconds=EPOCH),
            flags=["--records"])

        self.assertEqual(result.attributes["duration_ns"], 1008)
        self.assertEqual(columns(result.of_ranks("records/states"), "rank", "start_ns", "end_ns"),
                         [(0, 0, 3), (1, 1, 1008)])
        self.assertEqual(result["warnings"], [])

    def test_calls_nest_whatever_their_order_in_the_file(self):
        events = [annotation("outer", 0, 100), operator("first", 0, 40), operator("inner", 10, 40),
                  operator("empty", 40, 40), operator("second", 40, 100),
                  operator("second", 50, 60), event("python_function", "f", 100, 130)]
        for seed in range(3):
            random.Random(seed).shuffle(events)
            result = self.reduce_events(*events)
            self.assertEqual(self.calls(result), {
                "outer": (1, 100), "first": (1, 40), "inner": (1, 30), "empty": (1, 0),
                "second": (2, 60), "f": (1, 30)})
            self.assertEqual(result["warnings"], [])

    def test_of_two_calls_that_cross_the_one_is_shortened_that_loses_less(self):
        result = self.reduce_events(operator("parent", 0, 100), operator("child", 50, 102),
                                    operator("early", 200, 303), operator("late", 300, 400))

        self.assertEqual(self.calls(result), {"parent": (1, 100), "child": (1, 50),
                                              "early": (1, 100), "late": (1, 100)})
        self.assertEqual(result.warnings()["crossed_calls"]["count"], 2)
        self.assertEqual(result["threads"][0]["useful_ns"], 302)

    def test_useful_time_lies_in_operators_and_outside_the_runtime(self):
        result = self.reduce_events(
            annotation("forward", 0, 1000), operator("aten::mm", 100, 400),
            operator("aten::empty", 110, 120), runtime_call("cudaLaunchKernel", 200, 250),
            event("cuda_driver", "cuLaunchKernel", 210, 240), kernel("gemm", 260, 700),
            runtime_call("cudaDeviceSynchronize", 500, 700))

        self.assertEqual({row["state"]: row["total_ns"] for row in result["states"]
                          if row["thread"] == 0}, {1: 250, 32: 50, 5: 200, 63: 500})
        self.assertEqual(result["threads"][0]["useful_ns"], 250)

    def test_the_main_thread_is_first_and_only_rows_with_work_count(self):
        title = '{"ph": "M", "name": "thread_name", "pid": 50, "tid": %d, "args": {"name": "%s"}}'
        result = self.reduce_ranks(rank_file([
            kernel("k", 0, 5, device=2, stream=20), kernel("k", 0, 5, device=2, stream=0),
            operator("backward", 0, 9, tid=7), operator("forward", 0, 9),
            runtime_call("cudaFree", 1, 2, tid="50"), operator("text", 0, 9, pid=51, tid="io"),
            kernel("wait", 0, 99, stream=3, category="cuda_sync"),
            kernel("step", 0, 99, stream=4, category="gpu_user_annotation"),
            title % (7, "thread 7 (pt_autograd_0) "), title % (8, "unused")], host_name="n1"))

        self.assertEqual(columns(result["threads"], "name", "kind", "device", "host"), [
            ("thread 50", "cpu", -1, "n1"), ("thread 7 (pt_autograd_0)", "cpu", -1, "n1"),
            ("thread io", "cpu", -1, "n1"), ("GPU 2 stream 0", "stream", 2, "n1"),
            ("GPU 2 stream 20", "stream", 2, "n1")])
        self.assertEqual(result.attributes["duration_ns"], 9)

    def test_communication_and_copies_are_transfers_and_kernels_may_overlap(self):
        result = self.reduce_events(
            operator("a", 0, 1), kernel("gemm", 0, 30), kernel("relu", 20, 40),
            kernel("ncclDevKernel_AllReduce", 35, 60, stream=8), kernel("rccl_main", 70, 75),
            kernel("Memcpy HtoD (Pinned -> Device)", 80, 90, category="gpu_memcpy", bytes=64))

        self.assertEqual(columns(result["devices"], "kernel_ns", "transfer_ns"), [(40, 35)])
        self.assertEqual(dict(columns(result["kernels"], "name", "total_ns")),
                         {"gemm": 30, "relu": 20, "ncclDevKernel_AllReduce": 25, "rccl_main": 5})
        self.assertEqual(result["warnings"], [])

    def test_ranks_of_one_host_that_all_say_device_0_have_a_device_each(self):
        result = self.reduce_ranks(*(
            rank_file([operator("a", 0, 100), kernel("k", start, end)], rank, host_name="n1")
            for rank, (start, end) in enumerate([(0, 20), (40, 100)])))

        factors = dict(columns(result["efficiency"], "metric", "value"))
        self.assertAlmostEqual(factors["device_load_balance"], 40 / 60)

    def test_the_categories_of_old_releases_are_read(self):
        result = self.reduce_events(
            event("Operator", "ProfilerStep#3", 0, 100), event("Operator", "aten::mm", 10, 50),
            event("Runtime", "cudaLaunchKernel", 20, 30, tid="50"),
            event("Kernel", "gemm", 30, 60, 0, "stream 7", device=0, stream=7))

        self.assertEqual(columns(result["threads"], "kind", "useful_ns"),
                         [("cpu", 30), ("stream", 30)])

    def test_the_steps_of_the_rank_that_has_the_most_are_the_iterations(self):
        steps = [annotation(f"ProfilerStep#{number}", start, end)
                 for number, start, end in [(9, 300, 450), (7, 100, 195), (8, 200, 299)]]
        files = (rank_file([operator("a", 0, 500), annotation("ProfilerStep#7", 90, 180)], 0),
                 rank_file([*steps, kernel("ProfilerStep#7", 0, 9, category="gpu_user_annotation"),
                            kernel("k", 50, 250)], 1))
        result = self.reduce_ranks(*files, flags=["--iterations", "1:"], workers=2)

        self.assertEqual(columns(result["iterations"], "start_ns", "end_ns"),
                         [(100, 200), (200, 300), (300, 450)])
        self.assertEqual(columns(result["windows"], "start_ns", "end_ns"), [(200, 450)])
        self.assertEqual(columns(result["devices"], "rank", "kernel_ns"), [(1, 50)])

    def test_ranks_come_from_the_files_and_keep_their_gaps(self):
        result = self.reduce_ranks(rank_file([operator("a", 0, 34)], 34),
                                   rank_file([operator("a", 0, 3)], 3), workers=3)

        self.assertEqual(columns(result["threads"], "rank", "useful_ns"), [(3, 3), (34, 34)])
        self.assertIn("2 ranks", self.succeed("show", result.path).stdout)

    def test_files_without_a_rank_take_the_free_ones_in_the_order_of_their_names(self):
        for name, rank, length in ("r10", None, 10), ("r9", None, 9), ("z", 1, 1):
            self.write(f"run/{name}.json", rank_file([operator("a", 0, length)], rank))
        result = self.reduce(self.directory / "run")

        self.assertEqual(columns(result["threads"], "rank", "useful_ns"), [(0, 9), (1, 1), (2, 10)])
        self.assertEqual(result.warnings()["rank_guessed"]["count"], 2)

    def test_what_is_left_out_or_doubtful_is_counted(self):
        result = self.reduce_ranks(
            rank_file([operator("a", 0, 9), operator("b", 5, 2), event("novel", "c", 0, 99)], 0),
            rank_file([operator("a", 20, 29)], 1), rank_file([], 2))

        self.assertEqual(sorted(result.warnings()),
                         ["backward_state", "empty_rank", "ranks_apart", "unknown_category"])
        self.assertEqual(self.calls(result), {"a": (2, 18)})

    def test_the_hosts_efficiencies_are_absent_with_the_reason(self):
        result = self.reduce(DATA / "pytorch/two-steps")
        known = {row["metric"] for row in result["efficiency"] if not math.isnan(row["value"])}
        shown = self.succeed("show", result.path).stdout

        self.assertEqual(known, {"device_parallel_efficiency", "device_load_balance",
                                 "device_communication_efficiency",
                                 "device_orchestration_efficiency"})
        self.assertTrue(all(math.isnan(row[factor]) for row in result["phases"]
                            for factor in ("parallel_efficiency", "load_balance")))
        self.assertIn("No efficiencies of the host", shown)
        self.assertNotIn("least loaded", shown)
        table = self.succeed("scaling", result.path, result.path).stdout
        self.assertIn("Device parallel efficiency", table)
        self.assertNotRegex(table, "Host|scalability")

    def test_a_large_shuffled_trace_is_the_same_for_any_workers_and_memory(self):
        count = 12_000  # three events each, and so more than one sorted batch
        events = [made for start in range(0, 100 * count, 100) for made in (
            operator(f"outer {start % 700}", start, start + 90),
            operator("inner", start, start + 40), kernel("k", start + 5, start + 50))]
        random.Random(1).shuffle(events)
        files = rank_file(events, 1), rank_file([operator("only here", 0, 7)], 0)

        result = self.reduce_ranks(*files)
        self.assertEqual(self.calls(result)["inner"], (count, 40 * count))
        self.assertEqual(self.calls(result)["only here"], (1, 7))
        self.assertEqual(columns(result["threads"], "useful_ns"),
                         [(7,), (90 * count,), (45 * count,)])
        self.assert_same(result, self.reduce_ranks(*files, flags=["--memory", "1M"], workers=3))

    def test_a_cut_keeps_the_devices_and_gives_no_efficiency_of_the_host(self):
        result = self.reduce_events(operator("a", 0, 1000), kernel("first", 100, 500),
                                    kernel("overlapping", 490, 700), kernel("next", 700, 800))
        self.succeed("cut", self.directory / "run", "-o", self.directory / "cut.prv")
        cut = self.reduce(self.directory / "cut.prv", name="cut", workers=2)

        self.assertEqual(repr(cut["devices"]), repr(result["devices"]))
        self.assertEqual(repr(cut["efficiency"]), repr(result["efficiency"]))
        self.assertEqual(repr(cut["phases"]), repr(result["phases"]))
        self.assertEqual({row["name"]: row["total_ns"] for row in cut["kernels"]},
                         {"first": 400, "overlapping": 200, "next": 100})

    def test_show_speaks_only_of_what_the_profiler_can_record(self):
        def show(result):
            return " ".join(self.succeed("show", result.path).stdout.split())

        events = [runtime_call("cudaMalloc", 0, 500), kernel("k", 600, 1000)]
        shown = show(self.reduce_ranks(rank_file(events, 0), rank_file(events, 1)))
        self.assertIn("2 GPUs, 1.00 us", shown)
        self.assertIn("0.0% launching. Its other calls take 50.0%.", shown)
        self.assertIn("No main loop: the trace marks no steps", shown)
        self.assertNotRegex(shown, "MPI|OpenMP|IPC")

        events += [annotation("ProfilerStep#1", 600, 800), annotation("ProfilerStep#2", 800, 1000)]
        self.assertIn("The devices' figures include the 60.0% of the run that lies outside",
                      show(self.reduce_ranks(rank_file(events, 0), rank_file(events, 1))))

    def test_by_event_gives_times_and_no_factors(self):
        result = self.reduce_events(operator("a", 0, 100), flags=["--by-event", "User function"])
        row, = [row for row in result["event_efficiency"] if row["name"] == "a"]

        self.assertEqual(row["time_ns"], 100)
        for factor in "parallel_efficiency", "load_balance", "communication_efficiency":
            self.assertTrue(math.isnan(row[factor]))
