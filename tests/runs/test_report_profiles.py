"""The report on a profile, in a browser."""
import json

from reports import HOSTILE, PageTest, caliper_profile
from support import DATA

NODES = [("main", None), ("solve", 0), ("kernel", 1), ("write", 0), ("kernel", 3), ("tiny", 3)]
SELF_TIMES = [[1000] * 4, [2000] * 4, [4000, 4000, 4000, 20_000], [500] * 4, [2000, 0, 0, 0],
              [10, 0, 0, 0]]

TASK_GRAPH = r"""digraph { rankdir="TB"
forcelabels=true;
graph [label="Compute time: 1.000000 s\nCreation time: 0.000100 s\n"];
x0x1; x0x2;
x0x1 -> x0x2;
x0x1[label="Read x1\ncomputeTime: 0.900000 s\nwaitTime: 0.010000 s\nmaxQueueSize: 12\n",shape=box];
x0x2[label="Blur x3\ncomputeTime: 0.250000 s\nwaitTime: 0.200000 s\nmaxQueueSize: 0\n",shape=box];
}
"""


class ProfileReportTest(PageTest):
    def open_solver(self):
        rows = [[node, rank, time, 1 + 9 * (node == 3)]
                for node, times in enumerate(SELF_TIMES) for rank, time in enumerate(times) if time]
        result = self.reduce(self.write("run.json", caliper_profile(NODES, rows)))
        self.open(result.path)
        return result

    def widths(self):
        """Of the labelled frames, in percent."""
        return self.page.each(".frame:not(:empty)",
                              "[element.textContent, Math.round(parseFloat(element.style.width))]")

    def test_every_example_draws_in_every_metric(self):
        for path in sorted(DATA.glob("*/*")):
            if path.parent.name in ("dot", "papi", "pyinstrument", "tau"):
                with self.subTest(path.name):
                    self.open(self.make(path))
                    for metric in self.page.texts(".metric option"):
                        self.page.enter(".metric select", metric)
                        self.assertEqual(self.page.texts(".frame")[0], "all")
                        self.assert_quiet()

    def test_callers_that_were_not_measured(self):
        self.write("tau/profile.0.0.0", """3 templated_functions_MULTI_TIME
# Name Calls Subrs Excl Incl ProfileCalls #
"main" 1 1 1000 10000 0
"main => solve" 1 1 3000 9000 0
"solve => dot" 1 0 6000 6000 0
0 aggregates
""")
        self.open(self.make(self.directory / "tau"))
        self.assertEqual(self.page.hover(".frame", "dot")["Total"], "6.00 ms (60.0%)")
        self.assertIn(["solve", "\u2013"], self.page.each(
            "tbody tr", "[...element.cells].slice(0, 2).map(cell => cell.innerText.trim())"))

    def test_findings_are_those_of_show(self):
        self.assert_findings_are_those_of_show(self.open_solver().path)

    def test_zoom(self):
        self.open_solver()
        whole = [["all", 100], ["main", 100], ["solve", 83], ["write", 8], ["kernel", 67],
                 ["kernel", 4]]

        self.assertEqual(self.widths(), whole)
        self.assertEqual(self.page.hover(".frame", "solve"),
                         {"title": "solve", "Total": "40.0 ms (83.3%)", "Self": "8.00 ms (16.7%)",
                          "Rank imbalance": "2.20"})
        self.assertEqual(self.page.texts(".frame:empty"), [])

        self.page.click(".frame", "write")
        self.assertEqual(self.widths(),
                         [["all", 100], ["main", 100], ["write", 100], ["kernel", 50]])
        self.assertEqual(self.page.hover(".frame:empty")["title"], "tiny")
        self.page.click("#flame button", "Reset zoom")
        self.assertEqual(self.widths(), whole)

    def test_search(self):
        self.open_solver()

        self.page.enter("#flame input", "KERN")
        self.assertEqual(self.page.texts(".frame.match"), ["kernel", "kernel"])
        self.assertEqual(self.page.texts(".found"), ["Found 2 nodes, 70.8% of the total"])
        self.assertEqual([row[0] for row in self.page.rows("#nodes")],
                         ["kernel \u2190 solve", "kernel \u2190 write"])
        self.assertEqual(self.page.rows("#functions"),
                         [["kernel", "34.0 ms70.8%", "34.0 ms70.8%", "2"]])

        self.page.enter("#flame input", "e")
        self.assertEqual(self.page.texts(".found"), ["Found 4 nodes, 91.7% of the total"])
        self.page.enter("#flame input", "(.*")
        self.assertEqual(self.page.texts(".found, .match, #nodes td"), ["Found 0 nodes"])

    def test_another_metric(self):
        result = self.open_solver()

        self.page.enter(".metric select", "visits")
        self.assertEqual(self.page.rows("#nodes")[0][0], "write \u2190 main")
        self.assertEqual(self.page.hover(".frame", "write")["Self"], "40 (74.1%)")
        self.assert_findings_are_those_of_show(result.path, "--metric", "visits")

    def test_the_table_has_the_statistics_and_sorts(self):
        result = self.open_solver()
        metric = next(row["metric"] for row in result["metrics"] if row["name"] == "time (inc)")
        expected = sorted((row for row in result["statistics"] if row["metric"] == metric),
                          key=lambda row: (-row["rank_imbalance"], -row["sum"]))

        self.page.click("#nodes th button", "Rank imbalance")
        for row, statistics in zip(self.page.rows("#nodes"), expected, strict=True):
            self.assertEqual(row[0].split()[0], result["nodes"][statistics["node"]]["label"])
            self.assert_duration(row[2], 1000 * statistics["sum"])
            self.assertEqual((row[3], row[5]),
                             (f"{statistics['rank_imbalance']:.2f}", str(statistics["max_rank"])))

    def test_the_spread_follows_the_chosen_node(self):
        self.open_solver()

        self.assertEqual(self.page.texts("#spread h3"), ["kernel"])
        self.page.click("#nodes td", "solve")
        self.assertEqual(self.page.hover("#spread .area", across=0.9),
                         {"title": "rank 3", "Total": "22.0 ms", "Self": "2.00 ms"})
        self.page.click(".frame", "write")
        self.assertIn("Least 500 \u00b5s, mean 1.00 ms (dashed), most 2.51 ms",
                      self.page.texts("#spread")[0])

    def test_the_spread_of_several_runs(self):
        self.open(self.make(self.write("a.folded", "main;f 3\n"),
                            self.write("b.folded", "main;f 5\n")))

        tip = self.page.hover("#spread .area", across=0.9)
        self.assertEqual(tip["title"], f"run 1 ({self.directory}/b.folded)")
        self.assertEqual(tip["Total"].split()[0], "5")

    def test_a_deep_tree_is_reached_by_zooming(self):
        self.open(self.make(self.write("deep.folded",
                                       ";".join(f"f{i}." for i in range(3000)) + " 1\n")))

        self.assertIn("goes deeper", self.page.texts("#flame")[0])
        self.page.click(".frame", "f38.")
        self.assertIn("f70.", self.page.texts(".frame"))

    def test_names_stay_text(self):
        names = [*HOSTILE, "\u00e9" * 5000 + "end"]
        rows = [[node, rank, 100 - node, 1] for node in range(len(names)) for rank in (0, 1)]
        self.open(self.make(self.write(
            "run.json", caliper_profile([(name, None) for name in names], rows))))

        shortened = "\u00e9" * 200 + "\u2026" + "\u00e9" * 48 + "end"
        self.assertEqual(self.page.texts(".frame"), ["all", *HOSTILE, shortened])
        self.assertEqual(self.page.texts("#nodes td.name"), [*HOSTILE, shortened])
        self.assertEqual(self.page.hover(".frame", "<img")["title"], HOSTILE[2])
        self.page.enter("#flame input", "</script>")
        self.assertEqual(self.page.texts(".frame.match"), HOSTILE[:1])
        self.assertEqual(self.page.texts("img, main script"), [])

    def test_swift_jobs_lie_on_a_time_axis(self):
        jobs = [("driver", "all", 0, 4), ("frontend", "a.swift", 0, 1),
                ("frontend", "b.swift", 0.5, 3), ("frontend", "c.swift", 2, 2)]
        for number, (kind, source, start_s, wall_s) in enumerate(jobs):
            job = f"App-{source}-arm64-o-Onone"
            start_us = 10**15 + int(start_s * 1e6)
            self.write(f"stats/stats-{start_us}-swift-{kind}-{job}-{number}.json",
                       json.dumps({f"time.swift-{kind}.{job}.wall": float(wall_s)}))
        self.open(self.make(self.directory / "stats"))

        for across, lane, title, wall in [(0.1, 0, "App all", "4.00 s"),
                                          (0.1, 1, "App a.swift", "1.00 s"),
                                          (0.6, 1, "App c.swift", "2.00 s"),
                                          (0.6, 2, "App b.swift", "3.00 s"), (0.4, 1, "", None)]:
            tip = self.page.hover("#jobs .area", across=across, down=(lane + 0.5) / 3)
            self.assertEqual((tip["title"], tip.get("Duration")), (title, wall))
        self.assertEqual(self.page.rows("#jobs")[1],
                         ["App", "b.swift", "frontend", "2", "500 ms", "3.00 s"])

    def test_htgs_tasks_have_its_colours(self):
        result = self.make(self.write("graph.dot", TASK_GRAPH))
        self.open(result)

        self.assert_findings_are_those_of_show(result)
        self.assertEqual(self.page.texts("#tasks .loss"), ["Costs 650 ms."])
        self.assertEqual(self.page.rows("#tasks"), [["Read", "1", "900 ms", "10.0 ms", "12", "0"],
                                                    ["Blur", "3", "250 ms", "200 ms", "0", "0"]])
        self.assertEqual(
            self.page.each("#tasks .meter", "element.style.getPropertyValue('--tone')"),
            ["#ff0000", "#0055ff", "#ff0000", "black", "#00ffff", "#ff0000", "black", "black"])
