"""What `show`, `scaling` and `report` say of the main loop."""
import json
import re

from looping_program import MILLISECOND, Operation, Program
from reports import HOSTILE, PageTest, percent
from support import DATA, RunTest

RELEASED = DATA / "results/1.0.0/trace.h5"


def program_of(lengths, ranks=1, start_up=0, line=10):
    """Steps of these lengths in milliseconds, after a start-up in which the clock runs slowly."""
    program = Program(ranks, has_counters=True)
    program.cycles_per_ns = 1
    program.run(Operation("Init", [1], start_up * MILLISECOND))
    program.cycles_per_ns = 2
    program.loop([Operation("Allreduce", [line], int(length * MILLISECOND))] for length in lengths)
    program.run(Operation("Finalize", [2], 1000))
    return program


class ShowTest(RunTest):
    def show(self, program, *flags):
        result = self.reduce(program.save(self.directory), *flags)
        return " ".join(self.succeed("show", result.path).stdout.split())

    def test_an_even_loop_is_listed_and_no_more(self):
        shown = self.show(program_of([10, 11, 9] * 10, ranks=2))

        self.assertRegex(shown,
                         r"main loop \S+ \w+ 300 ms 95.0% 95.0% 30 MPI_Allreduce < solve.c:10")
        for words in ("verdict", "times the median", "as the run goes on"):
            self.assertNotIn(words, shown)

    def test_slow_iterations_are_named(self):
        lengths = [10] * 40
        lengths[7] = 30
        self.assertIn("1 iteration takes over 1.5 times the median of 10.0 ms, which costs 4.8% of "
                      "the loop: number 7 (30.0 ms).", self.show(program_of(lengths)))

        lengths[17], lengths[27], lengths[37] = 20, 50, 40
        self.assertRegex(self.show(program_of(lengths)),
                         r"4 iterations, one in every 10, take .*: "
                         r"number 27 \(50.0 ms\), 37 \(40.0 ms\), 7 \(30.0 ms\) and others")

    def test_a_drift_is_told_from_scatter(self):
        rising = [10 + step / 10 for step in range(33)]

        self.assertIn("slow down as the run goes on: their median is 10.5 ms in the loop's first "
                      "third, and 12.7 ms in its last", self.show(program_of(rising)))
        self.assertIn("speed up", self.show(program_of(rising[::-1])))
        self.assertNotIn("as the run goes on",
                         self.show(program_of([8, 8, 8, 12, 12] * 4 + [8, 8, 12, 12, 12] * 2)))

    def test_start_up_changes_the_verdict_until_it_is_left_out(self):
        program = Program(ranks=2)
        program.run(Operation("Init", [1], 200 * MILLISECOND, [1]))
        program.loop([[Operation("Allreduce", [2], 10 * MILLISECOND)]] * 20)

        self.assertIn("Start-up changes the verdict: parallel efficiency is 72.5% here, but "
                      "95.0% in the main loop", self.show(program))
        self.assertNotIn("verdict", self.show(program, "--focus", "auto"))

    def test_a_phase_in_a_lost_tail_has_no_efficiency(self):
        path = program_of([10] * 40, ranks=2).save(self.directory)
        header, records = path.read_text().split("\n", 1)
        path.write_text(re.sub(r"\d+_ns", "900000000_ns", header) + "\n" + records)
        shown = " ".join(self.succeed("show", self.reduce(path).path).stdout.split())

        self.assertRegex(shown, r"main loop \S+ \w+ 400 ms 95.0% 95.0%")
        self.assertRegex(shown, r"wind-down 400 ms 500 ms - -")

    def test_no_loop_and_a_result_without_phases(self):
        self.assertIn("No main loop: no MPI call or parallel region returns often enough.",
                      self.show(program_of([10])))
        self.assertIn("No phases or main loop in this result: reduce the trace again",
                      " ".join(self.succeed("show", RELEASED).stdout.split()))


class ScalingTest(RunTest):
    def table(self, programs, *flags):
        paths = [self.reduce(program.save(self.directory), *flags, name=f"run-{number}").path
                 for number, program in enumerate(programs)]
        return json.loads(self.succeed("scaling", *paths, "--to", "json").stdout)

    def test_the_figures_of_the_loop_are_those_of_a_focus_on_it(self):
        programs = [program_of([40] * 10, 1, start_up=100), program_of([11] * 10, 4, start_up=100)]
        whole, focused = self.table(programs), self.table(programs, "--focus", "auto")

        for run, focused_run in zip(whole["runs"], focused["runs"]):
            in_loop = {name.removeprefix("loop_"): value for name, value in run["metrics"].items()
                       if name.startswith("loop_")}
            self.assertGreater(len(in_loop), 8)
            for name, value in in_loop.items():
                self.assertAlmostEqual(value / focused_run["metrics"][name], 1, places=6, msg=name)
            self.assertNotIn("loop_global_efficiency", focused_run["metrics"])
        self.assertEqual(focused["warnings"], [])

        warning, = whole["warnings"]
        self.assertRegex(warning, r"^start-up changes the verdict: .*run-1.h5")
        self.assertRegex(warning,
                         r"frequency scalability to 8\d.\d%, against 100.0% in the main loop")

    def test_loops_that_do_not_match(self):
        for other, words in [(program_of([5] * 12, 2), "has 12 iterations"),
                             (program_of([5] * 10, 2, line=11), "solve.c:11"),
                             (program_of([50], 2), "run-1.h5 has none")]:
            warning, = self.table([program_of([10] * 10), other])["warnings"]
            self.assertIn("the main loops do not match", warning)
            self.assertIn(words, warning)

    def test_a_result_without_phases(self):
        self.assertIn("reduce the trace again", self.succeed("scaling", RELEASED).stderr)


class ReportTest(PageTest):
    def test_the_phases_and_each_iteration(self):
        program = program_of([10] * 7 + [30] + [10] * 12, ranks=2, start_up=50, line=HOSTILE[2])
        result = self.reduce(program.save(self.directory))
        self.open(result.path)

        self.assertEqual(
            [(row[0], row[3], row[6]) for row in self.page.rows("#phases")],
            [(label, percent(row["parallel_efficiency"]), row["marker"])
             for label, row in zip(["start-up", "main loop", "wind-down"], result["phases"])])
        self.assertIn("number 7 (30.0 ms)", self.page.texts("#phases li")[0])

        tip = self.page.hover("#phases .area", across=7.5 / 20, down=0.5)
        self.assertEqual(tip["title"], "Iteration 7")
        self.assert_duration(tip["Mean useful time"], result["iterations"][7]["useful_mean_ns"])

    def test_many_iterations_are_drawn_in_bands(self):
        self.open(self.make(program_of([1] * 1500).save(self.directory)))

        self.assertEqual(self.page.hover("#phases .area", across=0.5005, down=0.5)["title"],
                         "Iterations 750 to 752")
