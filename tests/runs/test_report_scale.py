"""The report on large results: its size, and that it bins and prunes as it says."""
import random

import paraver
from reports import PageTest, ReportTest, caliper_profile

LARGEST_PAGE = 10_000_000
RANKS, REGIONS, NODES = 20_000, 1_000_000, 100_000
SLOW_RANK = 12_345


def many_ranks(test):
    """Each rank sends to three others at random, which fills the matrix."""
    generator = random.Random(1)
    trace = paraver.Trace([1] * RANKS, end=10**9)
    for rank in range(RANKS):
        useful = 990_000_000 if rank == SLOW_RANK else generator.randrange(10**8, 8 * 10**8)
        trace.program(rank, [("Barrier", useful, 10**9)], 10**9)
        for _ in range(3):
            other = (rank + generator.randrange(1, RANKS)) % RANKS
            trace.message(rank, other, 10, 10, 20, generator.randrange(10**9))
    return test.make(trace.save(test.directory), "--no-replay", name="ranks")


def many_regions(test):
    """Forty ranks of two threads run 25 functions in turn. The second thread does half as much."""
    trace = paraver.Trace([2] * 40, end=REGIONS // 40 * 1000)
    path = trace.save(test.directory)
    with path.open("a") as file:
        for start in range(0, trace.end, 1000):
            file.writelines(
                f"2:0:1:{task}:1:{start}:{paraver.REGION}:3:{paraver.OUTLINED}:"
                f"{1 + start // 1000 % 25}\n1:0:1:{task}:1:{start}:{start + 800}:1\n"
                f"1:0:1:{task}:2:{start}:{start + 400}:1\n"
                f"2:0:1:{task}:1:{start + 900}:{paraver.OUTLINED}:0:{paraver.REGION}:0\n"
                for task in range(1, 41))
    return test.make(path, name="regions")


def many_nodes(test):
    """Long C++ names, each spelt out in the page, and one node with values on every rank."""
    generator = random.Random(2)
    nodes = [(f"solver{node}{'<std::vector<T&>>' * (node % 9)}", (node - 1) // 3 if node else None)
             for node in range(NODES)]
    rows = [[node, generator.randrange(RANKS), generator.uniform(1, 1000), node % 7 + 1]
            for node in range(1, NODES)]
    rows += [[0, rank, 9000 if rank == SLOW_RANK else 1000, 1] for rank in range(RANKS)]
    return test.make(test.write("run.json", caliper_profile(nodes, rows)), name="nodes")


class ScaleTest(PageTest):
    def open(self, *arguments):
        super().open(*arguments)
        self.assertLess((self.directory / "report.html").stat().st_size, LARGEST_PAGE)
        self.assertLess(self.page.evaluate("document.querySelectorAll('*').length"), 10_000)

    def test_many_ranks(self):
        self.open(many_ranks(self))

        self.assertIn("Each row is the mean of 100 ranks", self.page.texts("#timeline")[0])
        self.assertIn("Each cell sums 157 senders", self.page.texts("#messages")[0])
        self.assertIn("60,000 point-to-point messages", self.page.texts("#messages")[0])
        self.assertEqual(self.page.hover("#timeline .area", across=0.05, down=0.5025)["Useful"],
                         "100.0%")

        tip = self.page.hover("#load .area", across=12_340 / RANKS)
        self.assertEqual((tip["title"], tip["Most useful"]),
                         ("rank 12320 to rank 12359", "990 ms (99.0%) on rank 12345"))

    def test_many_regions(self):
        self.open(many_regions(self))

        self.assertIn("400 slices of 62.5 \u00b5s", self.page.texts("#openmp")[0])
        self.assertEqual(self.page.hover("#openmp .area", down=0.97)["title"], "15 other functions")
        self.page.click("#openmp button", "By rank")
        tip = self.page.hover("#openmp .area", down=0.02)
        self.assertEqual((tip["title"], tip["Regions"], tip["Balance"]),
                         ("ranks 0 to 1", "126", "75.0%"))

    def test_many_nodes(self):
        self.open(many_nodes(self))

        self.assertRegex(self.page.texts("#flame")[0], r"[\d,]+ costliest of 100,000 nodes")
        tip = self.page.hover("#spread .area", across=78.5 / 128)
        self.assertEqual((tip["title"], tip["Self"]),
                         ("rank 12246 to rank 12402", "1.05 ms, from 1.00 ms to 9.00 ms"))


class ManyResultsTest(ReportTest):
    def test_results_share_the_page(self):
        generator = random.Random(3)
        trace = paraver.Trace([1] * 200, end=10**9)
        for rank in range(200):
            trace.state(rank, 0, generator.randrange(10**9))
            for receiver in range(200):
                trace.message(rank, receiver, 10, 10, 20, generator.randrange(10**9))
        result = self.make(trace.save(self.directory), "--bins", 400)

        self.assertGreater(self.report(result).stat().st_size, LARGEST_PAGE / 20)
        self.assertLess(self.report(*[result] * 40).stat().st_size, LARGEST_PAGE)
