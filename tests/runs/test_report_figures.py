"""Every figure in the report's tables, against the result's table that it came from."""
import collections
import json
import shlex
import unittest

import paraver
from firefox import FIREFOX, Firefox
from gpu_trace import two_ranks
from reports import PageTest, caliper_profile, percent
from support import DATA, Result

STENCIL = DATA / "traces/stencil_4x2.prv"
SAMPLE = 30000000
DASH = "\u2013"


class Time(float):
    """Nanoseconds, which the page rounds."""


def count(value):
    return f"{round(value):,}" if value == value and value >= 0 else DASH


def ratio(value):
    return f"{value:.2f}" if value == value else DASH


def site_name(site):
    return " ".join(filter(None, [site["call"], site["caller"] and f"in {site['caller']}",
                                  site["location"] and f"at line {site['location']}"]))


class FiguresTest(PageTest):
    def assert_table(self, selector, index, expected):
        """Each of its rows must be one of the expected, and each of those must be there."""
        rows = self.page.each(f"{selector} table", """[...element.tBodies[0].rows].map(
            row => [...row.cells].map(cell => cell.textContent))""")[index]
        expected = list(expected)

        def agrees(row, wanted):
            try:
                for cell, value in zip(row, wanted, strict=True):
                    (self.assert_duration if isinstance(value, Time) else self.assertEqual)(
                        cell, value)
            except AssertionError:
                return False
            return True

        self.assertTrue(expected)
        self.assertEqual(len(rows), len(expected))
        for row in rows:
            matches = [wanted for wanted in expected if agrees(row, wanted)]
            self.assertTrue(matches, f"{row} is none of {expected}")
            expected.remove(matches[0])

    def open_in_full(self, *arguments):
        self.open(*arguments)
        self.page.evaluate("dispatchEvent(new Event('beforeprint'))")

    def test_the_tables_of_a_trace(self):
        result = self.reduce(STENCIL)
        run = result.attributes["analysed_ns"]
        self.open_in_full(result.path)

        self.assert_table("#load", 0, (
            [f"rank {row['rank']} thread {row['thread']} {row['host']}", Time(row["useful_ns"]),
             percent(row["useful_ns"] / run), Time(row["mpi_ns"])] for row in result["threads"]))
        self.assert_table("#openmp", 0, (
            [f"{row['name']} line {row['location']}", percent(row["lost_share"]),
             percent(row["imbalance_share"]), percent(row["time_ns"] / run / 4),
             *(percent(row[key]) for key in ("efficiency", "thread_balance", "rank_balance")),
             count(row["instances"])] for row in result["functions"]))
        self.assert_table("#mpi", 0, (
            [row["name"], percent(row["total_ns"] / run / 4), Time(row["total_ns"]),
             count(row["count"]), *(Time(row[key]) for key in ("min_ns", "mean_ns", "max_ns"))]
            for row in result["calls"] if row["kind"] == "mpi"))
        self.assertEqual(
            sorted((row[0], row[1], row[3]) for row in self.page.rows("#messages")),
            sorted((f"rank {row['sender']}", f"rank {row['receiver']}", count(row["count"]))
                   for row in result["messages"]))
        for cells, row in zip(self.page.rows("#phases"), result["phases"], strict=True):
            self.assert_duration(cells[1], row["start_ns"])
            self.assert_duration(cells[2], row["end_ns"] - row["start_ns"])
            self.assertEqual(cells[3:], [percent(row["parallel_efficiency"]),
                                         percent(row["load_balance"]),
                                         count(row["iterations"] or -1), row["marker"]])

    def test_the_tables_of_waits(self):
        result = self.reduce(STENCIL)
        waits = collections.defaultdict(collections.Counter)
        for row in result.of_ranks("waits"):
            waits[row["late_rank"]][row["call"]] += row["wait_ns"]
        self.open_in_full(result.path)

        self.assert_table("#waits", 0, (
            [site_name(row), Time(row["max_rank_useful_ns"] * (1 - row["rank_balance"])),
             percent(row["rank_balance"]), Time(row["max_rank_useful_ns"]), str(row["max_rank"])]
            for row in result["sites"] if not row["call"].startswith("MPI_Init")))
        late = {int(cells[0]): cells for cells in self.page.rows("#waits > :last-child")}
        for row in result["late_ranks"]:
            _, caused, share, waited, call = late[row["rank"]]
            name, time = waits[row["rank"]].most_common(1)[0]
            self.assert_duration(caused, row["caused_ns"])
            self.assert_duration(waited, row["waited_ns"])
            self.assertEqual(share,
                             percent(row["caused_ns"] / result.attributes["analysed_ns"] / 4))
            self.assertEqual(call.split()[0], name)
            self.assert_duration(call.split(maxsplit=1)[1], time)

    def test_counters_and_events(self):
        trace = paraver.Trace([1, 1], end=10_000)
        trace.labels[1000] = {1: "solve", 2: "write"}
        for rank, busy in enumerate([4000, 8000]):
            trace.program(rank, [("Barrier", busy, 10_000)], 10_000)
            trace.event(rank, 0, (42000050, 0), (42000059, 0))
            trace.event(rank, busy, (42000050, 3 * busy), (42000059, 2 * busy))
            trace.span(rank, 0, busy, 1000, 1 + rank)
        result = self.reduce(trace.save(self.directory), "--by-event", 1000)
        self.open_in_full(result.path)

        self.assertEqual(self.page.rows("#counters > div > .scroller")[0][:5],
                         ["MPI_Barrier", "36,000", "1.50", "1.50", "2.00"])
        first = result["site_counters"][0]
        self.assert_table("#counters", 1, [
            ["MPI_Barrier", count(first["count"]), Time(first["live_ns"]),
             percent(first["rank_balance"]), str(first["max_rank"])]])
        self.assert_table("#events", 0, (
            [f"{row['name']} {row['type_name']}", Time(row["total_ns"]),
             percent(row["total_ns"] / 20_000), count(row["count"])]
            for row in result["events"] if row["type"] == 1000 and row["value"]))
        self.assert_table("#events", 1, (
            [row["name"], Time(row["time_ns"]), percent(row["parallel_efficiency"]),
             percent(row["load_balance"]), percent(row["communication_efficiency"]),
             count(row["ranks"]), ratio(row["ipc"])] for row in result["event_efficiency"]))

    def test_nodes_and_samples(self):
        trace = paraver.Trace([1, 1], end=1000)
        trace.labels[SAMPLE] = {3: "_ZN4grid4fillEi", 4: "solve"}
        for rank, busy in enumerate([400, 900]):
            trace.state(rank, 0, busy)
        for time, value in enumerate([3, 4, 4, 4]):
            trace.event(0, time, (SAMPLE, value))
        path = trace.save(self.directory)
        path.write_text(trace.text().replace("1(64):1:2(1:1,1:1)", "2(1,1):1:2(1:1,1:2)"))
        self.write("trace.row", "LEVEL NODE SIZE 2\nash\nbeech\n")
        self.open(self.make(path))

        self.assertEqual(self.page.rows("#hosts"),
                         [["beech", "900 ns", "90.0%", "1"], ["ash", "400 ns", "40.0%", "1"]])
        self.assertEqual(self.page.rows("#samples"),
                         [["solve", "3", "75.0%"], ["grid::fill(int)", "1", "25.0%"]])

    def test_a_window_is_told_in_words(self):
        self.open(self.make(STENCIL, "--window", "200ms:700ms"))
        self.assertIn("Only a part of the trace was analysed: from 200 to 700 ms.",
                      self.page.texts("main > .note")[0])

    def test_a_span_has_the_figures_that_its_command_gives(self):
        source = DATA / "traces/nonblocking_4x1.prv"
        for suffix in ".prv", ".pcf":
            self.write(f"it's $a trace{suffix}", source.with_suffix(suffix).read_bytes())
        self.open(self.make(self.directory / "it's $a trace.prv"))
        self.page.drag("mouse", *(self.page.find("#timeline .area", across=across)
                                  for across in (0.6, 0.7, 0.9)))

        figures = dict(zip(self.page.texts(".span dt"), self.page.texts(".span dd")))
        self.succeed(*shlex.split(self.page.texts(".command")[0])[1:], cwd=self.directory)
        span = Result(self.directory / "span.h5")
        values = {row["metric"]: row["value"] for row in span["efficiency"]
                  if row["model"] == "bsc"}
        self.assert_duration(figures["Length"], span.attributes["analysed_ns"])
        for label in "Parallel efficiency", "Load balance", "Communication efficiency":
            self.assert_share(figures[label], values[label.lower().replace(" ", "_")])

    def test_each_finding_has_its_loss_its_advice_and_its_evidence(self):
        self.open(self.make(STENCIL))

        self.assertRegex(self.page.texts(".next")[0], r"^Costs [\d.]+ m?s\.\w.*\.See the evidence$")
        self.assertNotIn(True, self.page.each(".findings a", "element.hidden"))
        self.page.click(".findings a")
        self.assertEqual(self.page.evaluate("document.activeElement.id"),
                         self.page.each(".findings a", "element.dataset.section")[0])

    def test_the_timeline_shows_only_what_the_trace_knows(self):
        self.open(self.make(DATA / "traces/ovni_thread.prv"))
        self.assertIn("no states", self.page.texts("#timeline .note")[0])
        self.assertEqual(self.page.texts("#timeline canvas"), [])

        trace = paraver.Trace([2], end=100)
        trace.state(0, 0, 50)
        self.open(self.make(trace.save(self.directory)))
        self.assertEqual(self.page.texts(".legend > span:not(.legend)"), ["Useful", "Other"] * 2)

    def test_gpus_have_rows_in_the_timeline(self):
        self.open(self.make(two_ranks(10**6).save(self.directory)))

        self.assertEqual(self.page.texts("#timeline .y-axis span"),
                         ["0", "1", "GPU 0.1", "GPU 1.2"])
        for down, kernels, transfers in (0.6, "100.0%", "0.0%"), (0.9, "0.0%", "100.0%"):
            tip = self.page.hover("#timeline .area", down=down)
            self.assertEqual((tip["Kernels"], tip["Only transfers"]), (kernels, transfers))
        self.assertEqual(self.page.hover("#timeline .area", across=0.8, down=0.1)["Main call"],
                         "MPI_Allreduce, 100.0%")

    def test_an_address_that_was_edited_by_hand(self):
        self.page.open(self.report(self.make(STENCIL)),
                       "#span=9-3&timeline=x&call.sort=no.up&call.rows=-4&at=%3Cb%3E&result=9")
        self.assertEqual(len(self.page.rows("#mpi")), 10)
        self.assertEqual(self.page.texts("#timeline [aria-pressed=true]"), ["All"])

    def test_counts_imbalance_and_namesakes_in_a_profile(self):
        nodes = [("main", None), ("a", 0), ("b", 0), ("step", 1), ("step", 2),
                 ("dot", 3), ("dot", 4)]
        times = {5: [1000, 7000, 1000], 6: [5000, 5000, 20_000]}
        rows = [[node, rank, time, 41_152_263] for node in times
                for rank, time in enumerate(times[node])]
        self.open(self.make(self.write("run.json", caliper_profile(nodes, rows))))

        self.assert_table("#imbalance", 0, [
            ["dot \u2190 step \u2190 b", Time(10e6), "76.9%", "2.00", "2"],
            ["dot \u2190 step \u2190 a", Time(4e6), "30.8%", "2.33", "1"]])
        self.assertIn("Costs 10.0 ms.", self.page.texts(".next")[-1])

        self.page.click("#nodes th button", "Node")
        self.page.enter("#flame input", "O ")
        self.assertEqual(self.page.texts("#nodes mark"), ["o", "o"])
        self.assertEqual(self.page.texts("#nodes [aria-sort]"), ["Node"])
        self.page.enter(".metric select", "visits")
        self.assertRegex(self.page.rows("#nodes")[0][1], "^123,456,789")
        self.assertEqual(self.page.texts("nav a"), self.page.texts("h2"))

    def test_a_comparison_sets_the_noise_apart(self):
        old, new = (self.make(DATA / "repetitions" / name, name=name) for name in ("old", "same"))
        rows = json.loads(self.succeed("compare", old, new, "--to", "json",
                                       "--include-unchanged").stdout)["rows"]
        self.succeed("compare", old, new, "--to", "html", "-o", self.directory / "report.html")
        self.page.open(self.directory / "report.html")

        row = next(row for row in rows if (row["name"], row["metric"]) == ("main;output", "time"))
        low, high = (100 * row[key] / row["old"] for key in ("delta_low", "delta_high"))
        self.assertIn(["main > output node, time", f"{row['old']:.2f} s", f"{row['new']:.2f} s",
                       f"+{1000 * row['delta']:.0f} ms", f"{row['delta_pct']:+.2f}%",
                       f"{low:+.1f}% to {high:+.1f}%", "5, 5"], self.page.rows("#within-the-noise"))
        self.assertEqual(len(self.page.rows("main")), len(rows))
        self.assertIn("no regression", self.page.texts(".finding")[0])

    def test_scaling_by_code(self):
        paths = [self.make(DATA / f"traces/stencil_{ranks}x2.prv", name=f"on-{ranks}")
                 for ranks in (2, 4)]
        self.open_in_full(*paths)

        shown = " ".join(self.succeed("scaling", *paths, "--by", "site").stdout.split())
        for name, *times in self.page.rows("#losses")[1:5]:
            self.assertIn(" ".join([*times, name.split()[0]]).replace("\u00b5", "u"), shown)

    def test_the_total_of_gpu_time_comes_first(self):
        profile = json.loads(caliper_profile([("main", None)], [[0, 0, 1, 3]]))
        profile["columns"][2:] = "GXCOPY (sec)", "GPUOP (sec)"
        self.open(self.make(self.write("run.json", json.dumps(profile))))
        self.assertRegex(self.page.texts(".metric option")[0], "^GPUOP")

    def test_a_deep_zoom_keeps_its_callers(self):
        names = [f"f{index}." for index in range(30)]
        self.open(self.make(self.write("deep.folded", ";".join(names) + " 1\n")))
        self.page.click(".frame", "f25.")
        self.assertEqual(self.page.texts(".frame.caller"), ["all", *names[:25]])

    def test_swift_jobs_have_phases_and_drivers_are_no_zeros(self):
        result = self.reduce(DATA / "swift/debug")
        wall = next(row["metric"] for row in result["metrics"] if row["name"] == "wall time")
        values = [row for row in result.of_ranks("values") if row["metric"] == wall]
        totals = [row["value"] for row in values if result["nodes"][row["node"]]["parent"] < 0]
        self.assertLess(len(totals), len(result["jobs"]))
        self.open(result.path)

        mean = 1000 * sum(totals) / len(totals)
        self.assert_duration(self.page.texts(".finding")[0].split(" or ")[1], mean)
        self.page.click(".frame", "swift-frontend")
        self.assert_duration(self.page.texts("#spread .faint")[0].split("mean ")[1], mean)

        job = int(self.page.texts("#jobs h3")[0].split()[3])
        phases = {result["nodes"][row["node"]]["label"]: row["value"]
                  for row in values if row["rank"] == job}
        rows = self.page.rows("#jobs h3 ~ .scroller")
        self.assertEqual(len(rows), 10)
        for name, time, _ in rows:
            self.assert_duration(time, 1000 * phases[name])

    def test_perun_models_lie_over_their_samples(self):
        common = {"uid": "sort", "x_start": 0, "x_end": 4}
        self.open(self.make(self.write("fit.perf", json.dumps({
            "header": {"type": "mixed", "units": {"mixed(time delta)": "us"}},
            "resources": {"sort#0": {"structure-unit-size": [4, 0, 2], "amount": [10, 1, 5]}},
            "resource_type_map": {
                "sort#0": {"uid": "sort", "type": "mixed", "subtype": "time delta"}},
            "models": [
                {**common, "model": "linear", "r_square": 0.99,
                 "coeffs": [{"name": "b0", "value": 1}, {"name": "b1", "value": 2}]},
                {**common, "model": "regressogram", "r_square": 0.5, "bucket_stats": [3, 8]}]}))))

        self.assertEqual(self.page.hover("#models .area", across=0.95),
                         {"title": "structure-unit-size 4", "Measured": "10.0 \u00b5s",
                          "linear": "9.00 \u00b5s", "regressogram": "8.00 \u00b5s"})
        self.assertEqual(len(self.page.texts("#models polyline")), 2)
        self.assertEqual(self.page.rows("#models")[0],
                         ["linear best", "0.99", "0", "4", "1", "2", DASH])


@unittest.skipUnless(FIREFOX, "needs Firefox")
class FirefoxFiguresTest(FiguresTest):
    start = Firefox

    def assert_quiet(self):
        """Firefox's driver gives neither the console nor the requests."""
        self.assert_no_stray_words()
