"""The benchmark works, and its inputs are what they claim to be. No speed is asserted."""
import shutil
import subprocess
import sys

import numpy

from otf2_archive import has_reader
from support import DATA, ENVIRONMENT, PROGRAM, ROOT, RunTest

BENCH = ROOT / "tests/bench"
sys.path.append(str(BENCH))
import make_profiles  # noqa: E402 (these need the path above)
import make_pytorch  # noqa: E402
import make_traces  # noqa: E402
import report  # noqa: E402
from made_inputs import MadeInputs  # noqa: E402
from measure import Timing, measure  # noqa: E402


class BenchTest(RunTest):
    def test_a_stretched_trace_holds_the_original_many_times(self):
        source, target = DATA / "traces/stencil_2x2.prv", self.directory / "stretched.prv"
        copies = make_traces.stretch(source.read_bytes(), target, 1_000_000)
        original, stretched = self.reduce(source), self.reduce(target, name="stretched")

        self.assertGreater(copies, 3)
        for table, column in ("threads", "useful_ns"), ("threads", "mpi_ns"), ("messages", "bytes"):
            self.assertEqual([row[column] for row in stretched[table]],
                             [row[column] * copies for row in original[table]])
        self.assertIn("ideal_duration_ns", stretched.attributes)

    def test_made_up_traces_are_sound_with_and_without_collectives(self):
        for has_collective in True, False:
            target = self.directory / "made-up.prv"
            copies = make_traces.stretch(make_traces.one_step(5, 3, has_collective), target, 50_000)
            result = self.reduce(target)

            # Its states leave gaps, so PyPOP's runtime is shorter than the time in regions.
            self.assertEqual({(row["kind"], "bsc" in row["message"]) for row in result["warnings"]},
                             {("impossible_factor", False), ("no_labels", False)})
            self.assertEqual(len(result.of_ranks("regions")), 5 * copies)
            self.assertEqual([row["count"] for row in result["messages"]], [copies] * 5)
            self.assertIn("ideal_duration_ns", result.attributes)
            self.assertEqual(any(row["type"] == 50000002 for row in result["calls"]),
                             has_collective)

    def test_a_made_up_pytorch_trace_is_sound(self):
        path = MadeInputs(self.directory).get("pytorch", make_pytorch.made_up, 2, 2_300_000)
        result = self.reduce(path)

        self.assertTrue(make_pytorch.is_trace(path))
        self.assertEqual(result["warnings"], [])
        self.assertEqual([len(result[name]) for name in ("threads", "iterations")], [8, 2])

    def test_both_made_up_perun_profiles_hold_the_samples(self):
        made = MadeInputs(self.directory)
        types, records = (self.reduce(made.get("made-up.perf", make, 250))["samples"]
                          for make in (make_profiles.perun_types, make_profiles.perun_records))
        self.assertEqual(len(types), 250)
        self.assertEqual(types, records)

    def test_a_kept_input_is_reused_until_its_source_or_size_changes(self):
        source = self.write("source.prv", make_traces.one_step(2, 1))

        def get(size):
            path = MadeInputs(self.directory / "kept").get(
                "big.prv", make_traces.stretch_file, source, size)
            return path, path.stat().st_mtime_ns

        first = get(9000)
        self.assertEqual(get(9000), first)
        self.assertNotEqual(get(20000)[0], first[0])
        source.write_bytes(make_traces.one_step(3, 1))
        self.assertIn(b":3(1:1,1:1,1:1)", get(9000)[0].read_bytes())

    def test_each_run_follows_one_of_its_yardstick(self):
        log = self.directory / "log"

        def timing(name, **fields):
            return Timing(name, ["sh", "-c", f'printf {name} >> "$0"', log], **fields)

        yardstick = timing("y")
        first, second = timing("a", yardstick=yardstick), timing("b", yardstick=yardstick)
        measure([first, second], rounds=2, pause=0)

        self.assertEqual(log.read_text(), "yaybyayb")
        self.assertEqual(second.yardstick_seconds, yardstick.seconds[1::2])

    def test_figures_are_medians_of_neighbouring_runs(self):
        launch = Timing("launch", [], seconds=[1, 9, 0])
        row = report.times(Timing(
            "new", [], seconds=[3, 13, 7], yardstick_seconds=[1, 2, 4], launch=launch,
            baseline=Timing("old", [], seconds=[5, 5, 9], launch=launch)))

        self.assertEqual([row[name] for name in ("seconds", "ratio", "net ratio", "to baseline")],
                         ["7.000", "3.00", "2.00", "0.75"])
        self.assertEqual(row["range"], "1.50..6.00")

    def bench(self, *arguments):
        done = subprocess.run([sys.executable, "-B", BENCH / "bench.py", "--program", PROGRAM,
                               *arguments], env=ENVIRONMENT, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_the_command_prints_a_row_for_each_case_and_build(self):
        output = self.bench("--ranks=16", "--size=200k", "--rounds=1", "--workers=1",
                            "--cases=memory", "--peer=wc {}", "--baseline", PROGRAM)

        self.assertRegex(output, r"\n--memory 128M, 1 worker, baseline( +[\d.]+){3} +md5sum +\d+ ")
        self.assertRegex(output,
                         r"\n--memory 128M, 1 worker( +[\d.]+){3} +md5sum +[\d.]+ +\d+ +same")
        self.assertRegex(output, r"\npeer( +[\d.]+){3} +md5sum")

    def test_the_launch_of_several_workers_is_timed_too(self):
        output = self.bench("--ring=16", "--size=200k", "--rounds=1", "--workers=2", "--cases=cut")
        self.assertRegex(output, r"\ncut of a tenth, 2 workers( +-?[\d.]+){4} +\S+ +md5sum")
        self.assertRegex(output, r"\ndefault, 2 workers( +-?[\d.]+){4} +\S+ +md5sum")

    def test_an_otf2_archive_is_timed_against_otf2_print(self):
        if not has_reader() or shutil.which("otf2-print") is None:
            self.skipTest("needs a build with libotf2, and otf2-print")
        anchor = DATA / "otf2/eztrace-late-rank/eztrace_log.otf2"
        file_count = len(make_profiles.files_of(anchor.parent))

        for path in anchor, anchor.parent:
            output = self.bench(path, "--rounds=1", "--workers=1", "--cases=")
            self.assertIn(f" MB in {file_count} files", output)
            self.assertRegex(output, r"\ndefault, 1 worker( +[\d.]+){3} +otf2-print --silent ")

    def test_shares_are_printed_for_both_layouts(self):
        output = self.bench("--ranks=16", "--size=200k", "--shares", "--workers=1,3")
        share = r" +[\d.]+% \([\d.]+x\)"

        self.assertRegex(output, r"\ndefault, 1 worker .* none +100.0% \(1.00x\)")
        self.assertRegex(output, rf"\n--layout flat, 3 workers.*({share}){{2}} +[\d.]+ +\d+ +same")

    def test_a_share_is_the_busiest_workers(self):
        workers = numpy.array([(6, 0, 10**9, 7), (1, 0, 10**9, 7), (1, 0, 2 * 10**9, 7)], dtype=[
            (name, "i8") for name in ("replayed_steps", "received_bytes", "cpu_ns", "meetings")])
        row = report.shares(Timing("three", [], workers=[workers]))

        self.assertEqual(list(row.values())[1:-1],
                         ["75.0% (2.25x)", "none", "50.0% (1.50x)", "4.00", "7"])
