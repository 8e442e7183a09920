"""`cut`: what its edges, ranks and bursts leave of a trace, and its files."""
import gzip
import resource
from random import Random

import looping_program
import paraver as prv
from paraver import Trace
from pytorch import operator, rank_file
from random_trace import ORDERS, choose_windows, random_bytes, random_trace
from support import DATA, RunTest

STENCIL = DATA / "traces/stencil_2x2.prv"
PHASE, SAMPLE, MPI_TIME = 1000, 30000000, 54000009


def records_of(path):
    return [line for line in path.read_text().splitlines() if line[0] in "123"]


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


class CutTest(RunTest):
    def cut(self, source, *flags, name="small.prv", **options):
        source = source.save(self.directory) if isinstance(source, Trace) else source
        self.stderr = self.succeed("cut", source, "-o", self.directory / name, *flags,
                                   **options).stderr
        return self.directory / name

    def events(self, trace, *flags):
        """The cut's events, each as (time, type, value)."""
        lines = [list(map(int, line.split(":"))) for line in records_of(self.cut(trace, *flags))]
        return [(line[5], *pair) for line in lines if line[0] == 2
                for pair in zip(line[6::2], line[7::2])]


class EdgeTest(CutTest):
    WINDOW = "--window=100ns:200ns"

    def test_a_call_is_reopened_with_its_details_and_closed(self):
        trace = Trace([1], end=300)
        trace.call(0, "Bcast", 10, 20, (prv.IS_ROOT, 1))
        trace.call(0, "Allreduce", 90, 110, (prv.CALLER, 7))
        trace.event(0, 95, (SAMPLE, 4))
        trace.call(0, "Recv", 190, 210)

        self.assertEqual(self.events(trace, self.WINDOW), [
            (0, prv.COLLECTIVE, 10), (0, prv.COMMUNICATOR, 1), (0, prv.CALLER, 7),
            (10, prv.COLLECTIVE, 0), (90, prv.POINT_TO_POINT, 2), (100, prv.POINT_TO_POINT, 0)])

    def test_what_only_touches_an_edge_is_left_out(self):
        trace = Trace([1], end=300)
        for start, end in (50, 100), (200, 250):
            trace.state(0, start, end)
            trace.call(0, "Send", start, end)
            trace.span(0, start, end, prv.USER_FUNCTION, 1)

        self.assertEqual(records_of(self.cut(trace, self.WINDOW)), [])

    def test_nested_functions_keep_their_order(self):
        trace = Trace([1], end=300)
        for value, (start, end) in enumerate([(0, 290), (10, 20), (30, 280), (40, 150)], 1):
            trace.span(0, start, end, prv.USER_FUNCTION, value)

        self.assertEqual([(time, value) for time, _, value in self.events(trace, self.WINDOW)],
                         [(0, 1), (0, 3), (0, 4), (50, 0), (100, 0), (100, 0)])

    def test_a_region_keeps_a_function_that_its_thread_has_left(self):
        trace = Trace([1], end=300)
        trace.span(0, 50, 150, prv.REGION, 3)
        trace.span(0, 60, 70, prv.OUTLINED, 5)

        self.assertEqual(self.events(trace, self.WINDOW), [
            (0, prv.REGION, 3), (0, prv.OUTLINED, 5), (0, prv.OUTLINED, 0), (50, prv.REGION, 0)])

    def test_other_values_hold_on_and_are_closed_only_if_the_trace_closes_them(self):
        trace = Trace([1], end=300)
        trace.span(0, 10, 290, prv.APPLICATION, 1)
        for time, value in (20, 1), (30, 2), (250, 3), (260, 0):
            trace.event(0, time, (PHASE, value))

        self.assertEqual(self.events(trace, self.WINDOW),
                         [(0, prv.APPLICATION, 1), (0, PHASE, 2), (100, prv.APPLICATION, 0)])

    def test_counters_and_burst_statistics_keep_the_share_inside(self):
        for kind in prv.INSTRUCTIONS, MPI_TIME:
            trace = Trace([1], end=300)
            for time, value in (10, 5), (80, 7), (120, 40), (150, 9), (250, 60), (260, 3):
                trace.event(0, time, (kind, value))

            self.assertEqual(self.events(trace, self.WINDOW),
                             [(20, kind, 20), (50, kind, 9), (100, kind, 30)])

    def test_a_message_is_kept_if_it_is_sent_and_arrives_inside(self):
        trace = Trace([1, 1], end=300)
        for sent, posted, completed in (90, 110, 120), (110, 50, 130), (190, 150, 210):
            trace.message(0, 1, sent, posted, completed)

        self.assertEqual(records_of(self.cut(trace, self.WINDOW)),
                         ["3:0:1:1:1:10:10:0:1:2:1:0:30:8:1"])

    def test_a_cut_of_a_cut_knows_where_it_began(self):
        second = self.cut(self.cut(STENCIL, "--window=300ms:", name="first.prv"),
                          "--window=50ms:60ms")
        notes = [line.split(":")[-3:] for line in second.read_text().splitlines()
                 if ":CUTTER:" in line]

        self.assertEqual([note[0] for note in notes], ["300000000", "50000000"])
        self.assertEqual(self.reduce(second).attributes["duration_ns"], 10**7)

    def test_numbers_of_every_length_are_spelt_right(self):
        values = [number for digits in range(20) for number in (10**digits - 1, 10**digits)]
        values += [2**64 - 1, *(Random(bits).getrandbits(bits) for bits in range(1, 65))] * 3
        trace = Trace([1], end=1)
        trace.event(0, 1, *((PHASE, value) for value in values))

        self.assertEqual([value for _, _, value in self.events(trace)], values)


class SelectionTest(CutTest):
    def test_ranks_are_renumbered_in_records_communicators_and_names(self):
        trace = Trace([1], [1, 2, 1, 1], end=9)
        odd, gone = (trace.communicator(*tasks, application=1) for tasks in [(3, 1), (0,)])
        trace.state(2, 1, 2, thread=1)
        trace.message(4, 2, 3, 3, 4)
        trace.message(4, 3, 3, 3, 4)
        path = trace.save(self.directory)
        head, *rest = trace.text().splitlines()
        inters = [f"i:2:8:{odd}:2:2:1", f"i:2:9:{odd}:2:{gone}:1"]
        path.write_text("\n".join([head, *inters, *rest, ""]))
        self.write("trace.row", "LEVEL NODE SIZE 1\nn1\n\nLEVEL TASK SIZE 5\na\nb\nc\nd\ne\n\n"
                   "LEVEL THREAD SIZE 6\nt\nu\nTHREAD 2.2.1\nhelper\nv\nTHREAD 2.4.1\n")

        self.assertEqual(self.cut(path, "--ranks", "4,2-2").read_text().splitlines(), [
            "#Paraver (01/02/2025 at 10:30):9_ns:1(64):1:2(2:1,1:1),3",
            "c:1:2:2:1:2", "c:1:3:2:2:1", "i:1:8:3:1:2:1",
            "1:0:1:1:2:1:2:1", "3:0:1:2:1:3:3:0:1:1:1:3:4:8:1"])
        self.assertEqual((self.directory / "small.row").read_text().strip(),
                         "LEVEL NODE SIZE 1\nn1\n\nLEVEL TASK SIZE 2\nc\ne\n\n"
                         "LEVEL THREAD SIZE 3\nTHREAD 1.1.1\nhelper\nTHREAD 1.2.1")

    def test_a_rank_without_threads_is_left_out_with_a_warning(self):
        self.assertIn(":1:2(1:1,1:1),", self.cut(Trace([1, 0, 1], end=5)).read_text())
        self.assertIn("a rank without threads", self.stderr)

    def test_min_burst_keeps_long_bursts_with_their_counters_and_nothing_else(self):
        trace = Trace([1, 1])
        trace.program(0, [("Send", 100, 110), ("Recv", 120, 400)], 450)
        trace.message(0, 1, 100, 100, 110)
        for time in 0, 60, 100, 110, 120, 400, 460, 470:
            trace.event(0, time, (prv.CYCLES, time + 1))

        self.assertEqual(records_of(self.cut(trace, "--min-burst", "50ns")), [
            "1:0:1:1:1:0:100:1", "2:0:1:1:1:60:42000059:61", "2:0:1:1:1:100:42000059:101",
            "1:0:1:1:1:400:450:1", "2:0:1:1:1:460:42000059:461"])

    def test_windows_that_need_the_records_are_those_of_reduce(self):
        path = looping_program.generate(looping_program.plain, Random(5)).save(self.directory)
        path.write_text(path.read_text() + "no record\n")

        for flags in (["--focus=auto"], ["--focus=mpi"], ["--iterations=1:2"],
                      ["--from-event=MPI_Init"]):
            (window,) = self.reduce(path, *flags, "--skip-bad-lines")["windows"]
            times = f"--window={window['start_ns']}ns:{window['end_ns']}ns"
            expected = self.cut(path, times, "--skip-bad-lines").read_bytes()
            warning = self.stderr

            self.assertEqual(self.cut(path, *flags, "--skip-bad-lines").read_bytes(), expected)
            self.assertEqual(self.stderr, warning)
            self.assertEqual(warning.count("warning"), 1)


class FileTest(CutTest):
    def test_a_whole_trace_loses_nothing(self):
        whole = self.cut(STENCIL, name="whole.prv.gz", workers=2)

        self.assert_same(self.reduce(whole, "--records", name="copy"),
                         self.reduce(STENCIL, "--records"))
        for suffix in ".pcf", ".row":
            self.assertEqual((self.directory / "whole").with_suffix(suffix).read_bytes(),
                             STENCIL.with_suffix(suffix).read_bytes())

    def test_a_trace_of_several_files_is_converted(self):
        for rank in range(2):
            self.write(f"run/{rank}.json", rank_file([operator("add", 1000, 1400 + rank)], rank))
        original = self.reduce(self.directory / "run")
        converted = self.reduce(self.cut(self.directory / "run", workers=2), name="converted")

        self.assertEqual(len(original.of_ranks("calls")), 2)
        self.assertEqual(converted.of_ranks("calls"), original.of_ranks("calls"))

    def test_gz_is_bgzf_and_may_share_the_side_files_of_its_input(self):
        plain = self.cut(STENCIL, name="run.prv")
        packed = self.cut(plain, name="run.prv.gz").read_bytes()

        self.assertEqual(gzip.decompress(packed), plain.read_bytes())
        self.assertTrue(packed.endswith(prv.bgzf(b"")))
        while packed:
            self.assertEqual(packed[:16], prv.bgzf(b"")[:16])
            packed = packed[int.from_bytes(packed[16:18], "little") + 1:]

    def test_many_threads_and_little_memory_give_the_same_bytes(self):
        trace = Trace([2] * 300)
        for step in range(0, 400, 20):
            for rank in range(300):
                trace.state(rank, step, step + 20, thread=step % 40 // 20)
                trace.call(rank, "Send", step, step + 15,
                           *((prv.CYCLES + i, rank) for i in range(9)))
        path = trace.save(self.directory)
        expected = self.cut(path, "--window=30ns:370ns", name="small.prv.gz").read_bytes()

        self.assertGreater(len(gzip.decompress(expected)), 2**19)
        self.assertEqual(self.cut(path, "--window=30ns:370ns", "--memory=1M", name="small.prv.gz",
                                  workers=3).read_bytes(), expected)

    def test_a_refusal_changes_no_file(self):
        path = self.cut(STENCIL, name="run.prv")
        self.write("bad.prv", path.read_text() + "1:1\n")
        self.write("stacks.folded", "main;solve 3\n")
        for name in "old.prv", "old.pcf", "old.row":
            self.write(name, "old")
        (self.directory / "linked.pcf").symlink_to("run.row")
        (self.directory / "blocked.row").mkdir()

        def contents():
            return {file: file.is_file() and file.read_bytes() for file in self.directory.iterdir()}

        def limit_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size - 1,) * 2)

        before = contents()
        for arguments, status, message in [
            ("run.prv -o run.prv", 1, "would replace the input run.prv"),
            ("run.prv -o linked.prv", 1, "would replace the input run.row"),
            ("run.prv -o run.prv.gz --ranks 0", 1, "would replace the input run.row"),
            ("bad.prv -o bad.prv.gz --ranks 0", 1, "cannot share its .row"),
            ("run.prv -o blocked.prv", 1, "blocked.row: cannot write"),
            ("run.prv -o old.prv --window 5s:", 1, "the window is empty"),
            ("bad.prv -o old.prv", 1, "a state record has 8 fields"),
            ("stacks.folded -o old.prv", 1, "only a trace can be cut"),
            ("run.prv -o old.prv --ranks 1-2", 2, "has no rank 2"),
            ("run.prv -o old.prv --ranks 1,", 2, "such as 0,4-7"),
            ("run.prv -o old.h5", 2, "ends in .prv or .prv.gz"),
            ("run.prv bad.prv -o old.prv", 2, "not with bad.prv"),
        ]:
            self.refuse("cut", *arguments.split(), status=status, saying=[message],
                        cwd=self.directory)
        self.refuse("cut", path, "-o", "old.prv", saying=["old.prv: cannot write"],
                    cwd=self.directory, preexec_fn=limit_size)
        self.assertEqual(contents(), before)


class PropertyTest(CutTest):
    def figures(self, result, start):
        counters = [row for row in result.of_ranks("counters") if row["total"] != 0]
        return {
            "analysed": result.attributes["analysed_ns"],
            "threads": columns(result["threads"], "useful_ns", "omp_useful_ns", "mpi_ns",
                               "disabled_ns"),
            "states": result["states"],
            "calls": repr(result.of_ranks("calls")),
            "regions": [(row["rank"], row["start_ns"] - start, row["end_ns"] - start,
                         row["useful_sum_ns"], row["useful_max_ns"])
                        for row in result.of_ranks("regions")],
            "counters": columns(counters, "rank", "thread", "type", "total"),
        }

    def test_reducing_a_cut_gives_what_a_window_gives(self):
        for seed in range(12):
            with self.subTest(seed=seed):
                trace = random_trace(seed, ORDERS[seed % 4])
                ((start, end),), flags = choose_windows(trace, 0, Random(seed), 1)
                path = trace.save(self.directory)
                small = self.cut(path, *flags)
                expected = self.figures(self.reduce(path, *flags, "--no-replay"), start)

                for name, figures in self.figures(self.reduce(small, "--no-replay"), 0).items():
                    self.assertEqual(figures, expected[name], name)

                lines = [line.split(":") for line in records_of(small)]
                times = [int(line[5]) for line in lines]
                self.assertEqual(times, sorted(times))
                self.assertEqual(
                    sum(line[0] == "3" for line in lines),
                    sum(isinstance(record, prv.Message) and start <= record.time < end
                        and start <= record.physical_receive <= end for record in trace.records))

    def test_the_bytes_depend_on_neither_order_nor_packing_nor_workers(self):
        for seed, (order, packaging, workers) in enumerate([
                ("shuffled", "plain", 3), ("by thread", "gzip", 2), ("shuffled", "bgzf", 5)]):
            with self.subTest(seed=seed):
                trace = random_trace(seed, "by time", steps=900)
                times = [record.time for record in trace.records]
                window = f"--window={times[len(times) // 4]}ns:{times[-len(times) // 4]}ns"
                expected = self.cut(trace, window).read_bytes()
                other = random_bytes(random_trace(seed, order, steps=900), packaging, seed)

                self.assertEqual(self.cut(self.write("trace.prv", other), window, "--memory=1M",
                                          workers=workers).read_bytes(), expected)

    def test_a_window_in_any_time_unit_gives_the_same_when_no_line_can_be_skimmed(self):
        for seed, (unit, factor) in enumerate([("_ns", 1), ("_us", 1000), ("_ms", 10**6)]):
            with self.subTest(unit=unit):
                trace = random_trace(seed, "by time", steps=3000)
                times = [record.time * factor for record in trace.records]
                window = f"--window={times[len(times) // 2] + 1}ns:{times[-len(times) // 3] - 1}ns"
                text = trace.save(self.directory).read_bytes().replace(b"_ns", unit.encode(), 1)
                expected = self.cut(self.write("trace.prv", text), window).read_bytes()
                padded = self.write("trace.prv", text.replace(b"\n", b" \n"))

                self.assertGreater(len(text), 2**18)
                self.assertEqual(self.cut(padded, window).read_bytes(), expected)

    def test_the_useful_counts_of_bursts_that_are_read_at_both_ends_are_those_of_a_window(self):
        chance, trace = Random(3), Trace([1] * 8)
        for rank in range(8):
            times = [0, *sorted(chance.sample(range(1, 9999), 40)), 9999]
            for start, end in zip(times, times[1:]):
                trace.state(rank, start, end, chance.choice([prv.RUNNING, prv.IN_MPI]))
                trace.event(rank, end, (prv.INSTRUCTIONS, chance.randrange(4 * (end - start))),
                            (prv.CYCLES, chance.randrange(2 * (end - start))))
        path, window = trace.save(self.directory), "--window=3us:7us"
        counts = [columns(result["threads"], "useful_instructions", "useful_cycles")
                  for result in (self.reduce(path, window), self.reduce(self.cut(path, window)))]

        self.assertGreater(min(counts[0][0]), 0)
        self.assertEqual(*counts)
