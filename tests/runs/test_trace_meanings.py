"""Event types whose meaning depends on the release of Extrae, and so on their labels."""
import paraver as prv
from support import RunTest


class MeaningsTest(RunTest):
    def reduce_labelled(self, trace, types, *flags):
        path = trace.save(self.directory)
        with path.with_suffix(".pcf").open("a") as pcf:
            pcf.write("EVENT_TYPE\n" + "".join(f"0 {kind} {text}\n"
                                               for kind, text in types.items()))
        return self.reduce(path, *flags)

    def test_the_openmp_numbers_of_each_release(self):
        for outlined in 60010, 60011, 60012:
            with self.subTest(outlined=outlined):
                line, number, task = outlined + 1, outlined + 2, outlined + 6
                trace = prv.Trace([1])
                trace.labels |= {outlined: {3: "fill"}, line: {6: "12 (a.c)"}, task: {5: "block"}}
                trace.span(0, 100, 400, prv.NEW_REGION, 1, (number, 9), (outlined, 3), (line, 6))
                trace.span(0, 200, 250, task, 5, (task + 1, 8))
                result = self.reduce_labelled(trace, {
                    outlined: "OpenMP Outlined function",
                    line: "OpenMP Outlined function at line/file",
                    task: "OpenMP executed task", task + 1: "OpenMP executed task at line/file"})
                self.assertEqual([(row["name"], row["location"]) for row in result["functions"]],
                                 [("fill", "12 (a.c)")])
                self.assertEqual([(row["name"], row["total_ns"]) for row in result["calls"]],
                                 [("block", 50)])

    def test_java_has_the_numbers_of_ibm_counters(self):
        trace = prv.Trace([1])
        trace.event(0, 10, (48000003, 77))
        for label, totals in ("Java object allocation", []), ("PM_FPU_FMA", [77]):
            result = self.reduce_labelled(trace, {48000003: label})
            self.assertEqual([row["total"] for row in result.of_ranks("counters")], totals)

    def test_the_time_in_mpi_of_burst_mode(self):
        """The interval from 5000 is written twice, and the call has events of its own."""
        for elapsed, other in (54000009, 54000006), (54000006, 54000009):
            with self.subTest(elapsed=elapsed):
                trace = prv.Trace([1], end=10000)
                for time, value in (0, 0), (1000, 600), *[(5000, 0), (7000, 1500)] * 2:
                    trace.event(0, time, (other, 1), (elapsed, value))
                trace.call(0, "Finalize", 9000, 9040)
                labels = {elapsed: "Elapsed time in MPI", other: "Elapsed time in MPI calls"}

                whole = self.reduce_labelled(trace, labels, "--bins", 5)
                self.assertEqual(whole["threads"][0]["mpi_ns"], 2140)
                self.assertEqual([row["mpi_ns"] for row in whole.of_ranks("timeline")],
                                 [600, 0, 750, 750, 40])
                part = self.reduce_labelled(trace, labels, "--bins", 2, "--window=500ns:5500ns")
                self.assertEqual(part["threads"][0]["mpi_ns"], 675)
                self.assertEqual([row["mpi_ns"] for row in part.of_ranks("timeline")], [300, 375])
