"""Traces as other tracers, Paraver's cutter and their users leave them."""
import gzip

import paraver as prv
from support import RunTest

STREAMS = ["CUDA-D1.S2-node1", "CUDA-D0.S7", "HIP-D1.S2-node1", "GPU 4c6a-90ff.2", "GPU_4c6a.12",
           "GPU-D1.S2", "GPU-D10.S2-4c6a", "OpenCL-GPU-CQ1-node1"]
HOST_THREADS = ["THREAD 1.1.2", "Metrics GPU0", "GPU feeder"]


def arrow(time, thread, receiver_thread, size, tag=1, receiver=0):
    return prv.Message(0, thread, time, time, receiver, receiver_thread, time, time + 5, size, tag)


def traffic(result):
    return [tuple(row.values()) for row in result["messages"]]


class WritersTest(RunTest):
    def test_headers_that_paraver_reads(self):
        for header in ("#Paraver (03/04/2025 at 09:30):2500_ms:0:1:2:(2:1,1:1)",
                       "#Paraver (03/04/2025 at 09:30):2500.000000_ms:1(3):1:2(2:1,1:1)",
                       "#PARAVER (03/04/2025 at 09:30):2.5e3_ms:1(3):1:2(2:1,1:1),0",
                       "# Written by a meter (today):2499999.9999:1(3):1:2 (2:1,1:1)"):
            with self.subTest(header):
                result = self.reduce(self.write("trace.prv", header + "\n"))
                self.assertEqual(result.attributes["duration_ns"], 2_500_000_000)
                self.assertEqual([row["rank"] for row in result["threads"]], [0, 0, 1])

    def test_labels_may_be_gzipped_or_in_capitals(self):
        trace = prv.Trace([1])
        trace.call(0, "Barrier", 5, 9)
        texts = trace.text(), trace.pcf(), "LEVEL NODE SIZE 1\nalpha\n"
        for names in (("a.prv.gz", "a.pcf.gz", "a.row.gz"), ("B.PRV", "B.PCF", "B.ROW"),
                      ("C.PRV.GZ", "C.PCF.GZ", "C.ROW.gz"), ("d.prv", "d.pcf.gz", "d.ROW")):
            with self.subTest(names):
                paths = [self.write(name, gzip.compress(text.encode())
                                    if name.lower().endswith(".gz") else text)
                         for name, text in zip(names, texts)]
                result = self.reduce(paths[0])
                self.assertEqual((result["calls"][0]["name"], result["threads"][0]["host"]),
                                 ("MPI_Barrier", "alpha"))
                self.assertEqual(result.warnings(), {})

    def test_missing_names_are_said(self):
        path = self.write("trace.prv", prv.Trace([2], end=9).text())
        self.assertRegex(self.reduce(path).stderr, r"trace\.prv: its \.pcf is missing")
        self.write("trace.pcf", "EVENT_TYPE\n0 63000000 CUDA library call\n")
        self.assertEqual(list(self.reduce(path).warnings()), ["no_thread_names"])

    def test_arrows_to_and_from_streams_are_no_messages(self):
        """Even within an MPI call, as when the library itself copies from the device."""
        names = ["THREAD 1.1.1", *STREAMS, *HOST_THREADS, "THREAD 1.2.1"]
        trace = prv.Trace([len(names) - 1, 1])
        trace.call(0, "Sendrecv", 0, 100)
        for thread in range(1, len(names) - 1):
            trace.records.append(arrow(10, 0, thread, 8))
        trace.records += [arrow(20, 1, 0, 1000), arrow(30, 1, 0, 64, receiver=1)]
        self.write("trace.row", f"LEVEL THREAD SIZE {len(names)}\n" + "\n".join(names))

        result = self.reduce(trace.save(self.directory), "--records", workers=3)
        self.assertEqual(traffic(result), [(0, 0, 3, 24), (0, 1, 1, 64)])
        self.assertEqual(result.warnings()["stream_link"]["count"], len(STREAMS) + 1)
        self.assertEqual(len(result.of_ranks("records/messages")), len(names))

    def test_arrows_to_tasks_are_no_messages_whatever_their_tag(self):
        trace = prv.Trace([2])
        trace.program(0, [("Sendrecv", 50, 60)], 100)
        trace.records += [arrow(10, 0, 1, 1), arrow(20, 0, 0, 2, tag=60000000),
                          arrow(50, 0, 0, 8, tag=60000000), arrow(55, 1, 0, 4)]
        result = self.reduce(trace.save(self.directory))
        self.assertEqual(traffic(result), [(0, 0, 1, 8)])
        self.assertEqual(result.warnings()["task_link"]["count"], 3)

    def test_the_zeros_that_open_a_cut_lose_nothing(self):
        zeros = [(kind, 0) for kind in (*prv.MPI_TYPES, prv.REGION, prv.TASK, prv.COUNTER_SET)]
        for time, warnings in (40, {}), (41, {"unpaired_call": 6, "unopened_region": 1}):
            trace = prv.Trace([1])
            trace.state(0, 40, 100)
            trace.event(0, time, *zeros)
            result = self.reduce(trace.save(self.directory))
            self.assertEqual({kind: row["count"] for kind, row in result.warnings().items()},
                             warnings)

    def test_a_recursion_counts_once(self):
        trace = prv.Trace([1], end=100)
        for depth, value in enumerate([3, 4, 3, 3]):
            trace.span(0, 10 + 5 * depth, 90 - 5 * depth, prv.TASK, value)
        self.assertEqual([(row["count"], row["total_ns"], row["min_ns"], row["max_ns"])
                          for row in self.reduce(trace.save(self.directory))["calls"]],
                         [(3, 80, 50, 80), (1, 70, 70, 70)])

    def test_roi_keeps_a_first_span_that_holds_work_on_any_rank(self):
        for kind, start, is_kept in ((prv.OTHER_MPI, 10, False), (prv.COLLECTIVE, 10, True),
                                     (prv.REGION, 10, True), (prv.COLLECTIVE, 80, False)):
            with self.subTest(kind=kind, start=start):
                trace = prv.Trace([1, 1], end=100)
                trace.span(1, start, start + 10, kind, 8)
                for rank, off in (0, 40), (1, 30):
                    trace.event(rank, off, (prv.TRACING, 0))
                    trace.event(rank, 70, (prv.TRACING, 1))
                result = self.reduce(trace.save(self.directory), "--roi", workers=1 + is_kept)
                self.assertEqual([tuple(row.values()) for row in result["windows"]],
                                 [(0, 40), (70, 100)][not is_kept:])
