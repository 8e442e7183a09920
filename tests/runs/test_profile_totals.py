"""The total of a profile, and the shares of it, where the roots overlap."""
import json
import re

from profile_views import literal
from reports import ReportTest
from support import DATA

HEADER = "templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls #\n"

# Each timer's name, and its exclusive and inclusive seconds, in a run of 10 s.
FLAT = [(".TAU application", 1, 10), ("main", 1, 9), ("solve", 5, 8), ("MPI_Bcast()", 1, 3),
        ("MPI Collective Sync", 2, 2)]
PAIRS = [(".TAU application => main", 1, 9), ("main => solve", 5, 8),
         ("solve => MPI_Bcast()", 1, 3), ("MPI_Bcast() => MPI Collective Sync", 2, 2)]
PARAMETER = [("MPI_Bcast() [ <message size> = <8> ]", 1, 3)]


class TotalsTest(ReportTest):
    def tau(self, timers, ranks=2, name="tau"):
        lines = "".join(f'"{timer}" 1 1 {own}000000 {whole}000000 0 GROUP="TAU_DEFAULT" \n'
                        for timer, own, whole in timers)
        for rank in range(ranks):
            self.write(f"{name}/profile.{rank}.0.0", f"{len(timers)} {HEADER}{lines}0 aggregates\n")
        return self.make(self.directory / name, name=name)

    def show(self, *arguments):
        return self.succeed("show", *arguments).stdout

    def measure_on_page(self, result):
        page = self.report(result).read_text()
        data = json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', page, re.DOTALL)[1])
        return data["results"][0]["measures"][0]

    def assert_is_the_run(self, result):
        text = self.show(result)
        self.assertIn("some roots lie within others", text)
        self.assertIn("is 20.0 s over 2 ranks", text)
        self.assertIn("solve, which itself takes 50.0%", text)
        self.assertIn("MPI calls take 30.0%, most of all MPI_Bcast() (30.0%)", text)
        self.assertRegex(text, r"20.0 s +100.0% +2.00 s +1.00  .TAU application")
        self.assertRegex(text, r"10.0 s +50.0% +16.0 s  solve\n")
        self.assertEqual(self.measure_on_page(result)["total"], 20e6)

    def test_flat_profile(self):
        result = self.tau(FLAT + PARAMETER)
        self.assert_is_the_run(result)
        self.assertIn("is 10.0 s.", self.show(result, "--rank", 1))
        self.assertIn("is 10.0 s.", self.show(result, "--per-rank"))
        self.assertIn("16.0 s (80.0%)", self.succeed("export", result, "--to", "dot").stdout)
        self.assertIn("(3 of 6 nodes", self.show(result, "--min-percent", 75))

    def test_call_paths_of_depth_two(self):
        result = self.tau(FLAT + PAIRS)
        self.assert_is_the_run(result)
        self.assertRegex(self.show(result), r"\n +- +- +- +-  main\n")
        self.assertEqual(sum(node[5] is None for node in self.measure_on_page(result)["nodes"]), 3)

    def test_an_export_keeps_the_total(self):
        exported = self.succeed("export", self.tau(FLAT), "--to", "hatchet").stdout
        self.assertIn("is 20.0 s", self.show(self.make(self.write("again.json", exported))))

    def test_callees_of_another_root_are_no_imbalance_of_the_caller(self):
        self.tau(FLAT)
        second = self.directory / "tau/profile.1.0.0"
        second.write_text(second.read_text().replace(" 5000000 8", " 15000000 18")
                          .replace(" 9000000", " 19000000").replace(" 10000000", " 20000000"))
        text = self.show(self.make(self.directory / "tau"))
        self.assertEqual(re.findall(r"rank 1, thread 0 +(.*)|rank 1  +(.*)", text), [("", "solve")])

    def test_roots_that_lie_apart_add_up(self):
        roots = [literal(name, **{"time (inc)": whole, "time": 1})
                 for name, whole in (("a", 30), ("b", 10))]
        text = self.show(self.make(self.write("pruned.json", json.dumps(roots))))
        self.assertIn("The total of 'time' is 40.", text)
        self.assertNotIn("within others", text)

    def test_papi_without_nesting_has_no_total(self):
        result = self.make(DATA / "papi/v6-old-layout")
        text = self.show(result, "--metric", "cycles")
        self.assertIn("'cycles' has no total", text)
        self.assertNotIn("%", text)
        self.assertIn("may overlap", self.succeed("export", result, "--to", "folded").stderr)
        self.assertFalse(self.measure_on_page(result)["adds_up"])
        rows = self.succeed("compare", result, result, "--to", "csv", "--include-unchanged").stdout
        self.assertIn("solve", rows)
        self.assertNotIn("total", rows)

    def test_peruns_inclusive_amounts_have_no_total(self):
        resources = [{"uid": uid, "type": "mixed", "amount": whole, "exclusive": own}
                     for uid, whole, own in (("main", 10, 4), ("solve", 6, 6))]
        profile = {"header": {"type": "mixed", "units": {"mixed(time delta)": "us"}},
                   "collector_info": {"name": "trace"}, "global": {"resources": resources}}
        result = self.make(self.write("trace.perf", json.dumps(profile)))
        self.assertIn("'amount' has no total", self.show(result, "--metric", "amount"))
        self.assertIn("The total of 'exclusive' is 10", self.show(result, "--metric", "exclusive"))
