"""The report as people use it, in Chromium and in Firefox: history, keys, touch and paper."""
import shutil
import subprocess
import unittest

from browser import CHROMIUM, Browser
from firefox import FIREFOX, Firefox
from reports import ReportTest, caliper_profile, percent
from support import DATA

LEAVES = 150


class Uses:
    @classmethod
    def setUpClass(cls):
        cls.page = cls.start()
        cls.addClassCleanup(cls.page.close)

    def open_traces(self, *ranks):
        paths = [self.make(DATA / f"traces/stencil_{count}x2.prv", name=f"on-{count}")
                 for count in ranks]
        self.page.open(self.report(*paths))

    def open_profile(self):
        nodes = [("main", None), ("solve", 0), ("write", 0),
                 *((f"leaf{index:03}", 1) for index in range(LEAVES))]
        rows = [[node, rank, 1000 + node + 50 * rank, 1]
                for node in range(len(nodes)) for rank in (0, 1)]
        self.page.open(self.report(self.make(self.write("run.json", caliper_profile(nodes, rows)))))

    def seen(self):
        return (self.page.evaluate("document.querySelector('main').innerText"),
                self.page.each("select, input", "element.value"),
                self.page.texts("[aria-pressed=true], [aria-sort], .picked"))

    def assert_history_holds(self, *steps):
        """Each step must change the page, and Back, Forward, reload and a link must restore it."""
        states = [self.seen()]
        for step in steps:
            step()
            self.assertNotEqual(self.seen(), states[-1])
            states.append(self.seen())

        for state in states[-2::-1]:
            self.page.go(-1)
            self.assertEqual(self.seen(), state)
        for state in states[1:]:
            self.page.go(1)
            self.assertEqual(self.seen(), state)
        self.page.reload()
        self.assertEqual(self.seen(), states[-1])
        self.page.open(self.directory / "report.html", self.page.evaluate("location.hash"))
        self.assertEqual(self.seen(), states[-1])

    def test_the_history_of_traces(self):
        self.open_traces(1, 2, 4)
        self.assert_history_holds(
            lambda: self.page.enter("#result select", "on-2"),
            lambda: self.page.click("#timeline button", "Zoom in"),
            lambda: self.page.click("#timeline button", "Calls"),
            lambda: self.page.click("#mpi th button", "Longest"),
            lambda: self.page.click("#mpi .more"),
            lambda: self.page.click("#load summary"))

    def test_the_history_of_a_profile(self):
        self.open_profile()
        self.assert_history_holds(
            lambda: self.page.enter(".metric select", "visits"),
            lambda: self.page.click(".frame", "solve"),
            lambda: self.page.click("#nodes th button", "Node"),
            lambda: self.page.enter("#flame input", "leaf01"),
            lambda: self.page.click("#nodes td", "leaf012"))

    def test_a_trace_by_keyboard(self):
        self.open_traces(4)
        self.page.tab_to("#timeline .area")
        self.page.press("ArrowDown", "ArrowRight")
        self.assertRegex(self.page.tip()["title"], "^rank 1, ")

        whole = self.page.texts(".span h3")
        self.page.press("+", "+", ".")
        self.assertNotEqual(self.page.texts(".span h3"), whole)
        self.page.press("0")
        self.assertEqual(self.page.texts(".span h3"), whole)

        self.page.tab_to("#load .area")
        self.page.press("End")
        self.assertEqual(self.page.tip()["title"], "rank 3 thread 1")

    def test_a_profile_by_keyboard(self):
        self.open_profile()
        self.page.tab_to(".frame")
        self.page.press("ArrowDown", "ArrowDown", "ArrowRight")
        self.assertEqual(self.page.tip()["title"], "write")
        self.page.press("Enter")
        self.assertEqual(self.page.texts(".frame"), ["all", "main", "write"])
        self.assertEqual(self.page.evaluate("document.activeElement.textContent"), "write")

        self.page.tab_to("#nodes .more")
        self.page.press("Enter", "Enter")
        self.assertEqual(self.page.each("#nodes .picked", "element.sectionRowIndex"), [15])

    def assert_nothing_is_cut_off(self, width):
        self.assertEqual(self.page.evaluate("innerWidth"), width)
        self.assertEqual(set(self.page.each(
            "html, .scroller", "element.scrollWidth - element.clientWidth")), {0})
        self.assertGreater(min(self.page.each(
            "section > .scroller td.name, .nodes td.name", "element.offsetWidth")), 0.8 * width)

    def test_a_narrow_touch_screen(self):
        self.addCleanup(self.page.resize, 1200)
        for open_page in self.open_profile, lambda: self.open_traces(1, 2, 4):
            open_page()
            for width in 800, 390:
                self.page.resize(width, is_touch=True)
                self.assert_nothing_is_cut_off(width)

        self.page.drag("touch", self.page.find("#load .area", across=0.05))
        self.assertEqual(self.page.tip()["title"], "rank 0 thread 0")
        self.page.drag("touch", *(self.page.find("#timeline .area", across=across)
                                  for across in (0.3, 0.4, 0.5, 0.6)))
        self.assertIn("span=", self.page.evaluate("location.hash"))

    @unittest.skipUnless(shutil.which("pdftotext"), "needs Poppler")
    def test_paper_has_every_row_under_its_head(self):
        self.open_profile()
        text = subprocess.run(["pdftotext", "-layout", "-", "-"], input=self.page.pdf(),
                              stdout=subprocess.PIPE, check=True).stdout.decode()

        table = text[text.index("Each under its caller"):]
        sheets = [sheet for sheet in table.split("\f") if "leaf" in sheet]
        self.assertGreater(len(sheets), 1)
        for sheet in sheets:
            self.assertRegex(sheet, r"Node +Self")
        self.assertEqual([index for index in range(LEAVES) if f"leaf{index:03}" not in table], [])
        self.assertNotIn("Show more", text)

    def test_an_iteration_has_its_own_figures(self):
        result = self.reduce(DATA / "traces/stencil_4x2.prv")
        self.page.open(self.report(result.path))
        self.page.enter("#timeline input", "3")

        row = result["iterations"][3]
        figures = dict(zip(self.page.texts(".span dt"), self.page.texts(".span dd")))
        self.assertEqual((figures["Parallel efficiency"], figures["Load balance"]),
                         (percent(row["useful_mean_ns"] / (row["end_ns"] - row["start_ns"])),
                          percent(row["useful_mean_ns"] / row["useful_max_ns"])))
        for command in self.page.texts(".command"):
            self.assertIn(f"4x2.prv --window {row['start_ns']}ns:{row['end_ns']}ns", command)


@unittest.skipUnless(CHROMIUM, "needs Chromium")
class ChromiumTest(Uses, ReportTest):
    start = Browser

    def tearDown(self):
        self.assertEqual(self.page.problems, [])


@unittest.skipUnless(FIREFOX, "needs Firefox")
class FirefoxTest(Uses, ReportTest):
    start = Firefox
