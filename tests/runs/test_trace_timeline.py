"""The fine timeline, and each bin's main call."""
import paraver
from support import DATA, RunTest

USER_FUNCTION = 60000019


class TimelineTest(RunTest):
    def test_fine_bins_add_up_to_the_bins(self):
        for name in "stencil_4x2", "burst_2x2", "roi_2x2":
            result = self.reduce(DATA / f"traces/{name}.prv", *["--roi"] * (name == "roi_2x2"))
            bins, fine = result.of_ranks("timeline"), result.of_ranks("fine_timeline")
            split = len(fine) // len(bins)

            self.assertGreater(split, 1)
            for index, row in enumerate(bins):
                parts = fine[index * split:(index + 1) * split]
                self.assertEqual((row["start_ns"], row["end_ns"]),
                                 (parts[0]["start_ns"], parts[-1]["end_ns"]))
                for key in "useful_ns", "mpi_ns":
                    self.assertEqual(row[key], sum(part[key] for part in parts))

    def test_a_call_takes_its_time_from_the_function_around_it(self):
        trace = paraver.Trace([2], end=500)
        trace.state(0, 0, 500)
        trace.span(0, 0, 390, USER_FUNCTION, 7)
        trace.call(0, "Barrier", 90, 170)
        trace.span(0, 230, 330, paraver.REGION, 3)
        trace.span(0, 230, 330, paraver.OUTLINED, 9)
        trace.span(0, 400, 500, USER_FUNCTION, 8, thread=1)
        path = trace.save(self.directory)
        result = self.reduce(path, "--bins", 5)

        barrier = next(row for row in result["calls"] if row["name"] == "MPI_Barrier")
        self.assertEqual([tuple(row.values()) for row in result["ranks/000000/main_calls"]],
                         [(0, USER_FUNCTION, 7, 90), (1, barrier["type"], barrier["value"], 70),
                          (2, 0, 9, 70), (3, USER_FUNCTION, 7, 60)])
        self.assert_same(result, self.reduce(path, "--bins", 5, workers=2, name="shared"))
