"""Score-P's accelerator streams."""
from gpu_trace import columns, factors
from otf2_archive import Archive, Otf2Test


class StreamTest(Otf2Test):
    def test_kernels_copies_and_runtime_calls(self):
        archive = Archive([3, 2], length=1000)
        archive.streams = {(0, 1): "CUDA[0:7]", (1, 1): "CUDA[1:7]"}
        solve = archive.region("solve", "CUDA")
        waiting = archive.region("cudaDeviceSynchronize", "CUDA", "WRAPPER")
        driver = archive.region("cuCtxSynchronize", "CUDA", "WRAPPER")
        for rank in 0, 1:
            archive.span(rank, 0, 1000, "main")
        archive.span(0, 0, 1000, "helper", thread=2)
        archive.span(0, 300, 600, waiting, (310, "Enter", driver), (590, "Leave", driver))
        archive.span(0, 0, 100, archive.region("COMPUTE IDLE", "CUDA", "ARTIFICIAL"), thread=1)
        archive.span(0, 100, 600, solve, thread=1)
        archive.span(1, 100, 400, solve, thread=1)
        for start, end, kind, size in (0, 100, "RmaGet", 64), (400, 900, "RmaPut", 32):
            archive.event(1, start, kind, 0, 0, size, 42, thread=1)
            archive.event(1, end, "RmaOpCompleteBlocking", 0, 42, thread=1)
        path = archive.save(self.directory)
        result = self.reduce(path)

        self.assertEqual(columns(result["threads"], "rank", "kind", "device"),
                         [(0, "cpu", -1), (0, "cpu", -1), (0, "stream", 0), (1, "cpu", -1),
                          (1, "stream", 1)])
        self.assertEqual(columns(result["devices"], "kernel_ns", "transfer_ns"),
                         [(500, 0), (300, 600)])
        self.assertEqual(columns(result["kernels"], "name", "count", "total_ns"),
                         [("solve", 2, 800)])
        self.assertEqual(columns(result["copies"], "direction", "total_ns", "bytes"),
                         [("to_device", 100, 64), ("to_host", 500, 32)])
        self.assertEqual(columns(result["gpu_calls"], "name", "total_ns", "useful_ns"),
                         [("cudaDeviceSynchronize", 300, 300)])
        self.assertEqual(factors(result)["parallel_efficiency"], 1)
        self.assertAlmostEqual(factors(result)["device_offload_efficiency"], 0.9)
        self.assertEqual(result.warnings(), {})
        self.assert_same(result, self.reduce(path, workers=3, name="other"))

        for window in [], ["--window", "350ns:550ns"]:
            self.succeed("cut", path, "-o", self.directory / "cut.prv", *window)
            cut = self.reduce(self.directory / "cut.prv", name="cut")
            whole = self.reduce(path, *window, name="whole")
            self.assertEqual(repr(cut["devices"]), repr(whole["devices"]))
            for table in "kernels", "copies", "gpu_calls":
                self.assertEqual(columns(cut[table], "total_ns"), columns(whole[table], "total_ns"))
