"""What the tests of `shardprof report` share."""
import json
import re
import unittest

from browser import CHROMIUM, Browser
from support import RunTest

HOSTILE = ["</script><script>alert(1)</script>", "<!--<script>", "<img src=x onerror=alert(1)>",
           "std::map<int, std::vector<T&>>::at", "{{data}} $& \"quoted\" \\ \u2028 \u00e9 &amp"]


def percent(fraction):
    return "\u2013" if fraction != fraction else f"{100 * fraction:.1f}%"


def nanoseconds(text):
    """Of the duration that a text begins with."""
    number, unit = re.match(r"([\d.,]+) ?(s|ms|\u00b5s|ns|)", text).groups()
    return float(number.replace(",", "")) * {"s": 1e9, "ms": 1e6, "\u00b5s": 1e3}.get(unit, 1)


def caliper_profile(nodes, rows):
    """`nodes` are (label, parent or None), and `rows` (node, rank, microseconds, visits)."""
    return json.dumps({
        "data": rows, "columns": ["path", "mpi.rank", "sum#time.duration", "visits"],
        "column_metadata": [{"is_value": index > 0} for index in range(4)],
        "nodes": [{"label": label, **({} if parent is None else {"parent": parent})}
                  for label, parent in nodes]})


class ReportTest(RunTest):
    def make(self, *inputs, name="result"):
        """The path of a result that may be too large to read whole."""
        self.succeed("reduce", *inputs, "-o", self.directory / f"{name}.h5")
        return self.directory / f"{name}.h5"

    def report(self, *arguments):
        self.succeed("report", *arguments, "-o", self.directory / "report.html")
        return self.directory / "report.html"


@unittest.skipUnless(CHROMIUM, "needs Chromium")
class PageTest(ReportTest):
    """Whatever a test does on a page, the page must log nothing and ask for nothing."""
    start = Browser

    @classmethod
    def setUpClass(cls):
        cls.page = cls.start()
        cls.addClassCleanup(cls.page.close)

    def open(self, *arguments):
        self.page.open(self.report(*arguments))
        self.assert_quiet()

    def tearDown(self):
        self.assert_quiet()

    def assert_no_stray_words(self):
        self.assertNotRegex(self.page.evaluate("document.body.innerText"),
                            r"\b(undefined|null|NaN|Infinity|false)\b")

    def assert_quiet(self):
        self.assert_no_stray_words()
        self.assertEqual(self.page.problems, [])
        self.assertEqual(self.page.requests, [(self.directory / "report.html").as_uri()])

    def assert_duration(self, text, expected_ns):
        """To the three digits that the page shows."""
        self.assertAlmostEqual(nanoseconds(text), expected_ns, delta=0.0051 * expected_ns, msg=text)

    def assert_share(self, text, expected):
        """The timeline's shares are rounded twice."""
        self.assertAlmostEqual(float(text.rstrip("%")), 100 * expected, delta=0.056, msg=text)

    def assert_findings_are_those_of_show(self, *arguments):
        shown = " ".join(self.succeed("show", *arguments).stdout.split())
        findings = self.page.texts(".finding")
        self.assertTrue(findings)
        self.assertIn(" ".join(f"- {finding}" for finding in findings), shown)
