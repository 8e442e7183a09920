"""What `show`, `scaling`, `compare` and `report` say of GPUs."""
import json

from gpu_trace import CPU, GpuTrace, stream, two_ranks
from reports import HOSTILE, PageTest
from support import RunTest, run

MILLISECOND = 10**6


class ViewTest(RunTest):
    def result_of(self, trace, name="result"):
        return self.reduce(trace.save(self.directory), name=name).path

    def show(self, trace):
        return " ".join(self.succeed("show", self.result_of(trace)).stdout.split())

    def test_show_gives_both_trees_and_the_causes(self):
        shown = self.show(two_ranks(MILLISECOND))

        for words in (
                "2 ranks, 2 threads, 2 GPUs",
                "Device parallel efficiency is 40.0%. The largest loss is uneven work between "
                "devices (Device load balance 66.7%).",
                "The others wait for device 1 of rank 0: it computes for 600 ms, against a mean of "
                "400 ms.",
                "Devices only transfer during 30.0% of the run; kernels hide 14.3% of their",
                "300 ms from 700 ms, with the host mostly in MPI (MPI_Allreduce).",
                "65.0% of the run in the GPU's runtime: 22.5% synchronising, 37.5% copying and "
                "5.0% launching.",
                "Host parallel efficiency 15.0%", "Offload efficiency 18.8%",
                "Orchestration efficiency 80.0%", "30.0% 600 ms 1 600 ms 600 ms solve"):
            self.assertIn(words, shown)
        for words in "in state", "OpenMP load", "share it":
            self.assertNotIn(words, shown)

    def test_a_shared_device_is_pointed_out(self):
        trace = GpuTrace([CPU, stream(1)], [CPU, stream(1)])
        for rank in 0, 1:
            trace.host(rank)
            trace.kernel(rank, 1, 0, 1000)
        shown = self.show(trace)

        self.assertIn("taken to share it (1 of 1)", shown)
        self.assertNotIn("wait for", shown)

    def test_scaling_and_compare_have_the_device_factors_and_the_kernels(self):
        slower = two_ranks(MILLISECOND)
        slower.kernel(0, 1, 700 * MILLISECOND, 1000 * MILLISECOND)
        paths = self.result_of(two_ranks(MILLISECOND), "old"), self.result_of(slower, "new")

        table = " ".join(self.succeed("scaling", *paths).stdout.split())
        self.assertIn("Device parallel efficiency 40.0% 55.0%", table)
        self.assertIn("Offload efficiency 18.8% 18.8%", table)
        self.assertIn("new.h5: the others wait for device 1 of rank 0", table)

        compared = run("compare", *paths, "--to", "json").stdout
        changes = {(row["section"], row["name"]): (row["old"], row["new"])
                   for row in json.loads(compared)["rows"]}
        self.assertIn("the others wait for device 1 of rank 0", run("compare", *paths).stdout)
        self.assertEqual(changes["kernel", "solve"], (600 * MILLISECOND, 900 * MILLISECOND))
        self.assertEqual(changes["efficiency", "device_orchestration_efficiency"], (0.8, 0.9))


class ReportTest(PageTest):
    def test_both_trees_and_the_tables(self):
        trace = two_ranks(MILLISECOND)
        trace.kernel(0, 1, 0, 10 * MILLISECOND, HOSTILE[2])
        self.open(self.make(trace.save(self.directory)))

        factors = {row[0]: row[1] for row in self.page.rows("#efficiency")}
        self.assertEqual((factors["Host parallel efficiency"], factors["Orchestration efficiency"]),
                         ("15.0%", "80.0%"))
        rows = self.page.rows("#devices")
        self.assertIn(["1", "2", "20.0%", "60.0%", "20.0%", "14.3%"], rows)
        for name in "solve", HOSTILE[2], "to host", "in MPI (MPI_Allreduce)":
            self.assertIn(name, [row[0] for row in rows])
