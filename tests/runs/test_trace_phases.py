"""The loops of generated programs are recovered, and the times of their phases are exact."""
import os
from random import Random

import looping_program
from looping_program import MILLISECOND, Operation, Program, generate
from paraver import RUNNING, Event, State, Trace
from support import DATA, RunTest

SEEDS = int(os.environ.get("SHARDPROF_LOOP_SEEDS", 2))


def loops_of(result):
    return [row for row in result["phases"] if row["kind"] == "loop"]


def useful_times(trace, start, end):
    times = {(rank, thread): 0 for rank, count in enumerate(trace.thread_counts)
             for thread in range(count)}
    for record in trace.records:
        if isinstance(record, State) and record.state == RUNNING:
            times[record[:2]] += max(0, min(end, record.end) - max(start, record.time))
    return list(times.values())


class PhasesTest(RunTest):
    def reduce_program(self, program, *arguments, **options):
        return self.reduce(program.save(self.directory), "--no-replay", *arguments, **options)

    def assert_tiles(self, rows, start, end):
        self.assertEqual([start] + [row["end_ns"] for row in rows],
                         [row["start_ns"] for row in rows] + [end])

    def assert_recovered(self, program, result):
        self.assert_tiles(result["phases"], 0, result.attributes["duration_ns"])
        self.assertEqual([loop["iterations"] for loop in loops_of(result)],
                         [loop.steps for loop in program.loops])
        for found, true in zip(loops_of(result), program.loops):
            self.assertAlmostEqual(found["start_ns"], true.start, delta=true.longest_step)
            self.assertAlmostEqual(found["end_ns"], true.end, delta=true.longest_step)
            steps = [row for row in result["iterations"] if row["phase"] == found["phase"]]
            self.assert_tiles(steps, found["start_ns"], found["end_ns"])

    def test_the_loops_of_generated_programs_are_recovered(self):
        for shape in looping_program.SHAPES:
            for seed in range(2 * SEEDS):
                with self.subTest(shape=shape.__name__, seed=seed):
                    program = generate(shape, Random(seed), ranks=4, has_callers=seed % 2 == 0)
                    self.assert_recovered(program, self.reduce_program(program))

    def test_useful_times_are_clipped_to_each_phase_and_iteration_whatever_the_window(self):
        program = generate(looping_program.two_loops, Random(1), threads=3)
        program.trace.state(0, 5, program.time - 5, thread=1)
        program.trace.state(1, program.time // 2, program.time // 2 + 9 * MILLISECOND, thread=2)
        result = self.reduce_program(program, "--window", "1ms:2ms")

        self.assertEqual([row["kind"] for row in result["phases"]],
                         ["startup", "loop", "between", "loop", "winddown"])
        for row in result["phases"]:
            times = useful_times(program.trace, row["start_ns"], row["end_ns"])
            self.assertEqual(row["useful_ns"], sum(times))
            self.assertEqual(row["load_balance"], sum(times) / 6 / max(times))
            self.assertEqual(row["parallel_efficiency"],
                             sum(times) / 6 / (row["end_ns"] - row["start_ns"]))
        for row in result["iterations"]:
            times = useful_times(program.trace, row["start_ns"], row["end_ns"])
            self.assertEqual((row["useful_mean_ns"], row["useful_max_ns"]),
                             (sum(times) / 6, max(times)))

    def test_counts_are_shared_at_the_edges_and_known_only_where_analysed(self):
        """The first rank's bursts last across the edges."""
        program = Program(ranks=3, has_counters=True)
        program.run(Operation("Init", [1], MILLISECOND, [1, 2]))
        program.loop([[Operation("Allreduce", [2], MILLISECOND, [1, 2])]] * 10)
        program.run(Operation("Finalize", [3], MILLISECOND, [1, 2]))
        program.compute(0, 0, program.time)

        for flags, is_known in [((), [True] * 3), (("--focus", "auto"), [False, True, False])]:
            rows = self.reduce_program(program, *flags, workers=2)["phases"]
            self.assertEqual([(row["useful_instructions"], row["useful_cycles"]) for row in rows],
                             [(3 * row["useful_ns"], 2 * row["useful_ns"]) if known else (-1, -1)
                              for row, known in zip(rows, is_known, strict=True)])

    def test_the_outer_callers_part_a_step_from_set_up_work(self):
        """The calls differ only at the sixth level, and each pair may have a line of its own."""
        exchange = [[10, 20, 30, 40, 50], [11, 20, 30, 40, 50]]
        program = Program()
        program.run(*[Operation("Sendrecv", path + [60], 1000) for path in exchange] * 9)
        program.loop([[Operation("Sendrecv", path + [61], MILLISECOND) for path in exchange]] * 5)
        result = self.reduce_program(program)
        program.trace.records = [
            piece for record in program.trace.records for piece in (
                [record._replace(pairs=[pair]) for pair in record.pairs]
                if isinstance(record, Event) else [record])]

        self.assertEqual(
            [(row["start_ns"], row["iterations"], row["marker"]) for row in loops_of(result)],
            [(program.loops[0].start, 5,
              "MPI_Sendrecv < solve.c:10 < solve.c:20 < solve.c:30 < solve.c:40")])
        self.assert_same(result, self.reduce_program(program))

    def test_a_step_that_opens_with_its_solver_ends_with_its_last_call(self):
        solving = [Operation("Sendrecv", [1], MILLISECOND), Operation("Allreduce", [2], 1000)]
        rounds = [3, 9, 4, 7, 2, 8, 5, 3]
        program = Program()
        program.loop(solving * count + [Operation("Alltoall", [3], 1000)] for count in rounds)
        result = self.reduce_program(program)

        self.assertEqual([(row["end_ns"] - row["start_ns"]) // MILLISECOND
                          for row in result["iterations"]], rounds)

    def test_a_real_trace(self):
        loop, = loops_of(self.reduce(DATA / "traces/stencil_4x2.prv"))

        self.assertEqual((loop["iterations"], loop["marker"]),
                         (10, "MPI_Irecv < stencil.c:94 < stencil.c:131"))

    def test_no_loop_comes_with_its_reason(self):
        def program_of(*operations, ranks=1):
            program = Program(ranks)
            program.run(*operations, Operation("Barrier", [9], MILLISECOND))
            return program

        silent = Program(1)
        silent.trace.state(0, 0, 100)
        for program, reason in [
            (silent, "no MPI calls or parallel regions"),
            (program_of(Operation("Bcast", [1], 5)), "returns often enough"),
            (program_of(*[Operation("Bcast", [1], 5)] * 20), "less than 5%"),
            (program_of(*[Operation("Send", [1], MILLISECOND, [0])] * 20, ranks=3),
             "fewer than half"),
            (program_of(*(Operation("Bcast", [line], 5) for line in range(1100))),
             "1024 call paths"),
        ]:
            result = self.reduce_program(program)
            self.assertEqual([(row["kind"], row["iterations"], row["marker"])
                              for row in result["phases"]], [("between", 0, "")])
            self.assertEqual(result["iterations"], [])
            self.assertIn(reason, result.attributes["no_loop"])

    def test_the_commonest_count_of_many_ranks_wins(self):
        program = generate(looping_program.master_and_workers, Random(3), ranks=70)

        self.assert_recovered(program, self.reduce_program(program, workers=3))

    def test_only_the_analysed_application_counts(self):
        trace = Trace([1], [1], end=1000)
        trace.program(0, [], 1000)
        calls = [("Allreduce", time + 25, time + 100) for time in range(0, 1000, 100)]
        trace.program(1, calls, 1000)
        path = trace.save(self.directory)

        self.assertEqual(loops_of(self.reduce(path)), [])
        self.assertEqual([(row["iterations"], row["parallel_efficiency"])
                          for row in self.reduce(path, "--application", 1)["phases"]], [(10, 0.25)])

    def test_more_iterations_than_fit_in_memory_on_any_number_of_workers(self):
        program = Program(ranks=2, threads=2)
        program.run(Operation("Init", [1], MILLISECOND))
        program.loop([Operation("Allreduce", [2], 1000 + step % 7)] for step in range(12000))
        program.trace.state(1, 0, program.time, thread=1)
        result = self.reduce_program(program)

        self.assert_recovered(program, result)
        self.assert_same(result, self.reduce_program(program, "--memory", "1M", workers=4))
