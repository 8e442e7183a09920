"""The report on one trace, and on several, in a browser."""
import json

import paraver
from reports import HOSTILE, PageTest, nanoseconds, percent
from support import DATA

STENCIL = DATA / "traces/stencil_4x2.prv"


class TraceReportTest(PageTest):
    def open_stencil(self, *flags):
        result = self.reduce(STENCIL, *flags)
        self.open(result.path)
        return result

    def test_every_example_draws(self):
        for trace in sorted(DATA.glob("traces/*.prv")):
            with self.subTest(trace.name):
                self.open(self.make(trace))
                self.assertEqual(self.page.texts("h2")[-2:], ["Warnings", "Provenance"])
                self.assertIn(str(trace), self.page.texts("#provenance")[0])

    def test_findings_and_pop_tree_follow_the_model(self):
        result = self.reduce(STENCIL)
        for model in "bsc", "additive":
            self.open(result.path, "--model", model)
            self.assert_findings_are_those_of_show(result.path, "--model", model)

            values = {row["metric"]: percent(row["value"]) for row in result["efficiency"]
                      if row["model"] == model}
            rows = self.page.rows("#efficiency")
            self.assertGreater(len(rows), 8)
            for label, value, *_ in rows:
                self.assertEqual(value, values[label.lower().replace(" ", "_")])

    def test_the_heat_map_has_each_bin(self):
        result = self.reduce(STENCIL)
        bins = [row for row in result.of_ranks("fine_timeline") if 500 <= row["bin"] < 510]
        self.page.open(self.report(result.path),
                       f"#span={bins[0]['start_ns']}-{bins[-1]['end_ns']}")

        self.assertEqual(len(bins), 40)
        for row in bins[::3]:
            tip = self.page.hover("#timeline .area", across=(row["bin"] - 499.5) / 10,
                                  down=(row["rank"] + 0.5) / 4)
            whole = row["useful_ns"] + row["mpi_ns"] + row["other_ns"]
            self.assertTrue(tip["title"].startswith(f"rank {row['rank']}, "))
            self.assert_share(tip["Useful"], row["useful_ns"] / whole)
            self.assert_share(tip["MPI"], row["mpi_ns"] / whole)

    def test_the_heat_map_is_painted_where_the_time_went(self):
        trace = paraver.Trace([1, 1], end=1000)
        trace.program(0, [("Barrier", 500, 1000)], 1000)
        trace.program(1, [("Barrier", 900, 1000)], 1000)
        self.open(self.make(trace.save(self.directory)))

        def colour(across, down):
            return self.page.each("#timeline canvas", f"""[...element.getContext('2d').getImageData(
                {across} * element.width, {down} * element.height, 1, 1).data.slice(0, 3)]""")[0]

        self.assertEqual(colour(0.7, 0.25), [230, 159, 0])
        self.page.click("#timeline button", "Useful")
        self.assertEqual(colour(0.7, 0.75), [0, 114, 178])
        self.assertEqual(self.page.texts("#timeline .x-title"), ["Time (\u00b5s)"])

    def test_each_thread_has_its_load(self):
        threads = self.open_stencil()["threads"]

        for index, row in enumerate(threads):
            tip = self.page.hover("#load .area", across=(index + 0.5) / len(threads))
            self.assertEqual(tip["title"], f"rank {row['rank']} thread {row['thread']}")
            self.assert_duration(tip["Useful"], row["useful_ns"])
            self.assert_duration(tip["MPI"], row["mpi_ns"])

    def test_functions_are_ranked_by_the_time_lost(self):
        functions = sorted(self.open_stencil()["functions"], key=lambda row: -row["lost_share"])

        self.assertEqual(
            [(row[0], row[1], row[5], row[7]) for row in self.page.rows("#openmp")],
            [(f"{row['name']} line {row['location']}", percent(row["lost_share"]),
              percent(row["thread_balance"]), str(row["instances"])) for row in functions])

    def test_regions_lie_along_the_run_with_their_balance(self):
        trace = paraver.Trace([2, 2], end=40_000)
        for rank, start, function, second_thread in (0, 0, 1, 10_000), (1, 20_000, 2, 2000):
            trace.span(rank, start, start + 10_000, paraver.REGION, 3)
            for thread, useful in enumerate([10_000, second_thread]):
                trace.span(rank, start, start + useful, paraver.OUTLINED, function, thread=thread)
                trace.state(rank, start, start + useful, thread=thread)
        trace.labels[paraver.OUTLINED] = {1: "even", 2: "uneven"}
        self.open(self.make(trace.save(self.directory)))

        tip = self.page.hover("#openmp .area", across=0.6, down=0.25)
        self.assertEqual([tip[key] for key in ("title", "Balance", "Share of the time", "It is")],
                         ["uneven", "60.0%", "50.0%", "region 0 of rank 1"])
        self.assertEqual(self.page.hover("#openmp .area", across=0.6, down=0.75)["Regions"], "0")

        self.page.click("#openmp button", "By rank")
        tip = self.page.hover("#openmp .area", across=0.1, down=0.25)
        self.assertEqual((tip["title"], tip["Balance"]), ("rank 0", "100.0%"))

    def test_calls_are_listed_and_sorted(self):
        calls = [row for row in self.open_stencil()["calls"] if row["kind"] == "mpi"]
        calls.sort(key=lambda row: -row["total_ns"])

        self.assertEqual(len(self.page.rows("#mpi")), 10)
        self.page.click("#mpi .more")
        rows = self.page.rows("#mpi")
        self.assertEqual([(row[0], int(row[3])) for row in rows],
                         [(call["name"], call["count"]) for call in calls])
        for row, call in zip(rows, calls):
            self.assert_duration(row[2], call["total_ns"])

        for is_reversed in True, False:
            self.page.click("#mpi th button", "Longest")
            longest = [nanoseconds(row[6]) for row in self.page.rows("#mpi")]
            self.assertEqual(longest, sorted(longest, reverse=is_reversed))
        self.page.click("#mpi th button", "Call")
        self.assertEqual([row[0] for row in self.page.rows("#mpi")],
                         sorted(call["name"] for call in calls))

    def test_the_matrix_has_senders_down_and_receivers_across(self):
        trace = paraver.Trace([1, 1, 1], end=100)
        trace.state(0, 0, 100)
        for _ in range(3):
            trace.message(0, 2, 10, 10, 20, size=1024)
        self.open(self.make(trace.save(self.directory)))

        self.assertEqual(self.page.hover("#messages .area", across=0.9, down=0.1),
                         {"title": "rank 0 \u2192 rank 2", "Messages": "3", "Size": "3.00 KiB"})
        self.assertEqual(self.page.hover("#messages .area", across=0.1, down=0.9)["Messages"], "0")

    def test_a_window_and_an_application_are_followed(self):
        trace = paraver.Trace([1], [1, 1], end=1000)
        for rank in range(3):
            trace.state(rank, 0, 400 + 100 * rank)
        self.open(self.make(trace.save(self.directory), "--application", 1, "--window",
                            "500ns:700ns", "--bins", 2))

        self.assertIn("application 1", self.page.texts(".cautions")[0])
        tip = self.page.hover("#timeline .area", across=0.25, down=0.75)
        self.assertEqual((tip["title"], tip["Useful"]), ("rank 2, 500 to 600 ns", "100.0%"))

    def test_warnings_close_the_page(self):
        trace = paraver.Trace([1], end=100)
        trace.state(0, 50, 20)
        result = self.reduce(trace.save(self.directory))
        self.open(result.path)

        self.assertTrue(result["warnings"])
        for text, row in zip(self.page.texts("#warnings li"), result["warnings"], strict=True):
            self.assertIn(row["message"], text)

    def test_names_stay_text(self):
        trace = paraver.Trace([2], end=1000)
        trace.labels[paraver.OUTLINED] = dict(enumerate(HOSTILE, 1))
        for value in trace.labels[paraver.OUTLINED]:
            trace.span(0, 100 * value, 100 * value + 90, paraver.REGION, 3)
            trace.span(0, 100 * value, 100 * value + 90, paraver.OUTLINED, value)
            trace.state(0, 100 * value, 100 * value + 10 * value)
        self.open(self.make(trace.save(self.directory), name="<b>&amp;"))

        self.assertEqual(self.page.texts("#openmp td.name"), HOSTILE)
        self.assertEqual(self.page.hover("#openmp .area", down=0.1)["title"], HOSTILE[0])
        self.assertEqual(self.page.texts("h1"), ["<b>&amp;"])
        self.assertEqual(self.page.texts("img, b, main script"), [])

    def test_it_prints_without_its_controls(self):
        self.open_stencil()
        self.page.call("Emulation.setEmulatedMedia", media="print")
        self.addCleanup(self.page.call, "Emulation.setEmulatedMedia", media="")

        self.assertEqual(set(self.page.each("nav, .more", "element.offsetWidth")), {0})
        self.assertNotIn(0, self.page.each("canvas", "element.offsetWidth"))


class ScalingReportTest(PageTest):
    def setUp(self):
        super().setUp()
        self.paths = [self.make(DATA / f"traces/stencil_{ranks}x2.prv", name=f"on-{ranks}")
                      for ranks in (4, 1, 2)]

    def test_the_table_and_the_plots_are_those_of_scaling(self):
        flags = ["--model", "multiplicative", "--scaling", "weak", "--reference", self.paths[2]]
        table = json.loads(self.succeed("scaling", *self.paths, *flags, "--to", "json").stdout)
        metrics = [run["metrics"] for run in table["runs"]]
        self.open(*self.paths, *flags)

        rows = [row for row in zip(metrics[0], self.page.rows("#scaling"), strict=True)
                if row[1][1].endswith("%")]
        self.assertGreater(len(rows), 8)
        for metric, (label, *cells) in rows:
            self.assertEqual(cells, [percent(run[metric]) for run in metrics])
            self.assertIn(f"{label} (%)", self.page.texts("#trends .y-title"))

        efficiencies = [run["global_efficiency"] for run in metrics]
        self.assertEqual(self.page.each("#scaling tbody tr:first-child td", "element.className"),
                         ["bad" if value < 0.6 else "weak" if value < 0.8 else "good"
                          for value in efficiencies])
        self.assertEqual(self.page.hover("#trends .point"),
                         {"title": "on-1", "Threads": "2",
                          "Speedup": f"{metrics[0]['speedup']:.2f}"})
        self.assertEqual(self.page.texts(".finding")[0],
                         f"From 4 to 8 threads the speed-up is {metrics[2]['speedup']:.2f}, of an "
                         "ideal 2.00.")

    def test_each_result_can_be_chosen(self):
        profile = self.make(DATA / "dot/pstats.dot", name="profile")
        self.open(profile, *self.paths, self.paths[0])

        self.assertEqual(self.page.texts("#timeline .y-axis span"), ["0", "1", "2", "3"])
        self.page.enter("#result select", "on-2")
        self.assertEqual(self.page.texts("#timeline .y-axis span"), ["0", "1"])
        self.page.enter("#result select", "profile")
        self.assertIn("Flame graph", self.page.texts("nav a"))
        self.assertEqual(len(self.page.rows("#scaling")[0]), 5)
