"""The tables of a run on GPUs. Every answer can be worked out on paper."""
import random

import paraver as prv
from gpu_trace import (CALL, CPU, HIP, KERNEL, NCCL, TRANSFER, GpuTrace, columns, factors, stream,
                       two_ranks)
from support import RunTest

TIMES = "kernel_ns", "transfer_ns", "hidden_ns"
SHARED_TIMES = [f"shared_{name}" for name in TIMES]


class GpuTest(RunTest):
    def reduce_trace(self, trace, *flags, **options):
        return self.reduce(trace.save(self.directory), *flags, **options)

    def assert_factors(self, result, **expected):
        for metric, value in expected.items():
            self.assertAlmostEqual(factors(result)[metric], value, msg=metric)


class FactorTest(GpuTest):
    def test_each_factor_with_cuda_with_hip_and_without_states(self):
        for options in {}, {"offset": HIP}, {"has_states": False}:
            with self.subTest(options):
                result = self.reduce_trace(two_ranks(**options))

                self.assert_factors(
                    result, device_parallel_efficiency=400 / 1000, device_load_balance=400 / 600,
                    device_communication_efficiency=600 / 800,
                    device_orchestration_efficiency=800 / 1000,
                    device_offload_efficiency=(200 + 100) / (700 + 900),
                    mpi_parallel_efficiency=800 / 1000, parallel_efficiency=150 / 1000)
                self.assertNotIn("openmp_load_balance", factors(result))
                self.assertEqual(columns(result["devices"], "rank", "device", "streams", *TIMES),
                                 [(0, 1, 1, 600, 0, 0), (1, 2, 2, 200, 600, 100)])
                self.assertEqual(
                    columns(result["gpu_calls"], "name", "role", "count", "total_ns", "useful_ns"),
                    [("cudaLaunch", "launch", 2, 100, 0),
                     ("cudaDeviceSynchronize", "synchronise", 1, 450, 0),
                     ("cudaMemcpy", "copy", 1, 750, 0)])

    def test_a_window_applies_to_every_table(self):
        result = self.reduce_trace(two_ranks(), "--window", "250ns:750ns", "--bins", 2)

        self.assert_factors(result, device_parallel_efficiency=250 / 500,
                            device_communication_efficiency=450 / 500,
                            device_orchestration_efficiency=1, device_offload_efficiency=0)
        self.assertEqual(columns(result["kernels"], "name", "count", "total_ns"),
                         [("pack", 1, 50), ("solve", 1, 450)])
        self.assertEqual(columns(result["copies"], "total_ns", "bytes"), [(500, 5000)])
        self.assertEqual(columns(result["device_gaps"], "rank", "start_ns", "end_ns"),
                         [(0, 700, 750)])
        self.assertEqual(
            columns(result.of_ranks("device_timeline"), "rank", "start_ns", "kernel_ns",
                    "transfer_ns", "idle_ns"),
            [(0, 250, 250, 0, 0), (0, 500, 200, 0, 50), (1, 250, 50, 200, 0), (1, 500, 0, 250, 0)])

    def test_ranks_that_share_a_device_are_united(self):
        trace = GpuTrace([CPU, stream(1)], [CPU, stream(1)])
        trace.host(0)
        trace.host(1)
        trace.kernel(0, 1, 0, 400)
        trace.kernel(1, 1, 300, 500)
        trace.copy(0, 1, 400, 800)
        result = self.reduce_trace(trace, workers=2)

        self.assertEqual(columns(result["devices"], "rank", "first_rank", *TIMES, *SHARED_TIMES),
                         [(0, 0, 400, 400, 0, 500, 300, 100), (1, 0, 200, 0, 0, 500, 300, 100)])
        self.assert_factors(result, device_parallel_efficiency=0.5, device_load_balance=1)

    def test_openacc_alone_gives_the_offload_efficiency(self):
        trace = GpuTrace([CPU], has_states=False)
        trace.type_names[66000000] = "OpenACC"
        trace.named(0, 0, 100, 400, 66000000, "OpenACC compute")
        trace.named(0, 0, 200, 250, 66000002, "OpenACC enqueue launch")
        result = self.reduce_trace(trace)

        self.assert_factors(result, device_offload_efficiency=0.7)
        self.assertNotIn("device_load_balance", factors(result))
        self.assertEqual(columns(result["gpu_calls"], "role", "total_ns"),
                         [("runtime", 250), ("launch", 50)])

    def test_a_run_without_gpus_has_none_of_this(self):
        trace = prv.Trace([1])
        trace.program(0, [], 100)
        result = self.reduce_trace(trace)

        self.assertEqual(columns(result["threads"], "kind", "device"), [("cpu", -1)])
        self.assertFalse([metric for metric in factors(result) if metric.startswith("device")])
        self.assertEqual(result["devices"] + result["gpu_calls"] + result["device_gaps"], [])


class HostTest(GpuTest):
    def test_streams_count_in_no_figure_of_the_host(self):
        def hybrid(*names):
            trace = GpuTrace(names)
            trace.host(0)
            trace.span(0, 200, 600, prv.REGION, 3)
            trace.state(0, 200, 400, thread=len(names) - 1)
            return trace

        with_stream = hybrid(CPU, stream(1), CPU)
        with_stream.kernel(0, 1, 0, 1000)
        plain = self.reduce_trace(hybrid(CPU, CPU), name="plain")
        result = self.reduce_trace(with_stream, workers=3)

        self.assertEqual(columns(result.of_ranks("regions"), "useful_mean_ns"), [(300,)])
        self.assertEqual(result.of_ranks("timeline"), plain.of_ranks("timeline"))
        for table in "functions", "phases", "hosts":
            self.assertEqual(repr(result[table]), repr(plain[table]), table)
        of_host = [row for row in result["efficiency"] if "device" not in row["metric"]]
        self.assertEqual(repr(of_host), repr(plain["efficiency"]))
        self.assertEqual([row["thread"] for row in result.of_ranks("functions")], [0, 2])

    def test_names_give_the_kind_and_the_device(self):
        trace = GpuTrace([CPU, "HIP-D3.S1-node", "GPU-D12.S2", "GPU b7.1", "GPU_a1.1", "GPU b7.2",
                          "Metrics GPU0"])
        trace.host(0)

        self.assertEqual(
            columns(self.reduce_trace(trace)["threads"], "kind", "device"),
            [("cpu", -1), *(("stream", device) for device in (3, 12, 0, 1, 0)), ("other", -1)])

    def test_without_states_only_threads_that_call_count(self):
        trace = GpuTrace([CPU], [CPU, CPU, stream(0)], has_states=False)
        trace.host(1, ("Send", 100, 400), ("cudaDeviceSynchronize", 800, 900))
        trace.host(1, ("cudaMemcpy", 200, 300))
        trace.named(1, 2, 0, 500, NCCL, "AllReduce")
        result = self.reduce_trace(trace, workers=2)

        self.assertEqual(columns(result["threads"], "kind", "useful_ns"),
                         [("other", 0), ("cpu", 600), ("other", 0), ("stream", 0)])
        self.assert_factors(result, parallel_efficiency=0.6, device_offload_efficiency=600 / 700)
        self.assertEqual(columns(result["devices"], *TIMES), [(0, 500, 0)])
        self.assertIn("derived_states", result.warnings())

    def test_a_gap_names_what_the_launching_thread_did(self):
        trace = GpuTrace([CPU, CPU, stream(1)])
        trace.host(0, ("cudaLaunch", 90, 100), ("Allreduce", 720, 1000))
        trace.named(0, 0, 0, 1000, prv.USER_FUNCTION, "main")
        trace.named(0, 0, 10, 80, prv.USER_FUNCTION, "read_mesh")
        trace.host(0, ("cudaMalloc", 210, 590), ("cudaLaunch", 590, 600), thread=1)
        trace.kernel(0, 2, 100, 200)
        trace.kernel(0, 2, 600, 700)

        self.assertEqual(
            columns(self.reduce_trace(trace, workers=3)["device_gaps"], "start_ns", "idle_ns",
                    "thread", "activity", "activity_ns", "call"),
            [(200, 400, 1, "runtime", 380, "cudaMalloc"), (700, 300, 1, "useful", 300, ""),
             (0, 100, 0, "useful", 90, "read_mesh")])


class StreamTest(GpuTest):
    def test_kernels_are_found_by_label_and_only_on_streams(self):
        """As in Extrae 4.3.2, where the usual number is that of the launch."""
        trace = GpuTrace([CPU, stream(1)])
        trace.type_names.update({KERNEL: "CUDA kernel", KERNEL + 3: "CUDA kernel execution"})
        trace.host(0)
        trace.named(0, 0, 0, 10, KERNEL, "launched")
        trace.named(0, 0, 0, 10, KERNEL + 3, "solve")
        trace.named(0, 1, 100, 400, KERNEL + 3, "solve", prv.RUNNING)
        trace.named(0, 1, 400, 500, KERNEL + 3, "ncclDevKernel_AllReduce", prv.RUNNING)
        trace.named(0, 1, 500, 600, KERNEL + 3, "solve", prv.RUNNING)
        result = self.reduce_trace(trace)

        self.assertEqual(
            columns(result["kernels"], "name", "kind", "count", "total_ns", "min_ns", "max_ns"),
            [("ncclDevKernel_AllReduce", "communication", 1, 100, 100, 100),
             ("solve", "computation", 2, 400, 100, 300)])
        self.assertEqual(columns(result["devices"], *TIMES), [(400, 100, 0)])

    def test_copies_take_their_direction_from_labels_or_arrows(self):
        trace = GpuTrace([CPU, stream(1)])
        trace.host(0)
        trace.arrow(0, 1, 200, 0, 310, 20)
        trace.named(0, 1, 100, 200, CALL, "cudaMemcpy", TRANSFER)
        trace.named(0, 1, 200, 300, CALL, "cudaMemcpy", TRANSFER)
        trace.arrow(0, 0, 90, 1, 200, 10)
        trace.copy(0, 1, 400, 450, "CUDA memcpy Host-to-Device", 5)
        trace.copy(0, 1, 500, 510, "CUDA memcpy Device-to-Device", 40)
        trace.copy(0, 1, 600, 620, "CUDA memset")
        trace.copy(0, 1, 700, 730, size=80)
        result = self.reduce_trace(trace)

        self.assertEqual(
            columns(result["copies"], "direction", "count", "total_ns", "bytes", "sized_ns"),
            [("to_device", 2, 150, 15, 150), ("to_host", 1, 100, 20, 100),
             ("device_to_device", 1, 10, 40, 10), ("memset", 1, 20, 0, 0),
             ("unknown", 1, 30, 80, 30)])
        self.assertEqual(result["messages"], [])

    def test_random_streams_agree_with_sets_of_nanoseconds_on_any_workers(self):
        chance = random.Random(5)
        names = [CPU, stream(1), stream(2), stream(1, 2)]
        trace = GpuTrace(names, names, end=30000, has_states=False)
        computing, copying = {1: set(), 2: set()}, {1: set(), 2: set()}
        for rank in 0, 1:
            trace.host(rank, *(("cudaLaunch", time, time + 9) for time in range(0, 29000, 50)))
            for thread, device in (1, 1), (2, 2), (3, 1):
                edges = sorted(chance.sample(range(trace.end), 12000))
                for start, end in zip(edges[::2], edges[1::2]):
                    add, moments = chance.choice([(trace.kernel, computing), (trace.copy, copying)])
                    add(rank, thread, start, end)
                    moments[device].update(range(start, end))
        chance.shuffle(trace.records)
        result = self.reduce_trace(trace)

        self.assertEqual(
            columns(result["devices"][:2], *SHARED_TIMES),
            [(len(computing[device]), len(copying[device] - computing[device]),
              len(copying[device] & computing[device])) for device in (1, 2)])
        for workers in 2, 5:
            self.assert_same(result, self.reduce_trace(trace, "--memory", "1M", workers=workers,
                                                       name="other"))
