"""The forms that a Paraver trace takes, and the ways in which people save one."""
import gzip
import json
import os
import shutil
import subprocess

import paraver as prv
from support import DATA, ROOT, RunTest

DATE = "#Paraver (01/02/2025 at 10:30)"
HEADER = f"{DATE}:100_ns:1(2):1:1(2:1)\n"
EXAMPLE = DATA / "traces/tasks_2x2"

NAMED_TRACE = f"""{DATE}:100_ns:2(1,1):1:2(1:2,1:1)
1:1:1:1:1:0:40:1
1:1:1:1:1:40:50:77
1:1:1:1:1:50:60:78
2:1:1:1:1:10:60000001:3:60000018:5:60000118:9
2:1:1:1:1:30:60000018:0:60000118:0:60000001:0:42000050:7
2:1:1:1:1:40:50000001:1
2:1:1:1:1:50:50000001:0:60000019:5
2:1:1:1:1:60:60000019:0
"""
PCF = """DEFAULT_OPTIONS

LEVEL THREAD
UNITS MICROSEC

EVENT_TYPE
0\t60000018\tExecuted OpenMP parallel function
0 60000019 User function
VALUES
0 End
5 an earlier name
# a comment
5 solve: x [y]

STATES
1 Running
77\tIn a state of its own

STATES_COLOR
77 {1,2,3}

EVENT_TYPE
7 42000050 PAPI_TOT_INS [Instr completed]

EVENT_TYPE
0 -5 A type that Extrae let overflow
VALUES
-1 and a value

EVENT_TYPE
0 60000118 Executed OpenMP parallel function line and file
VALUES
9 25 (stencil.c, stencil)

EVENT_TYPE
9 50000001 MPI Point-to-point
VALUES
1 MPI_Send
"""
ROW = """LEVEL NODE SIZE 2
first-node
second-node

LEVEL THREAD SIZE 2
the master
THREAD 1.2.1
"""


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


class FormatTest(RunTest):
    def reduce_text(self, text, *flags, **options):
        if not (self.directory / "trace.pcf").exists():
            self.write("trace.pcf", "STATES\n")
        return self.reduce(self.write("trace.prv", text), *flags, **options)

    def test_time_units(self):
        for unit, scale in ("_ns", 1), ("_us", 1000), ("_ms", 10**6), ("", 1000), ("_xy", 1000):
            with self.subTest(unit=unit):
                result = self.reduce_text(f"{DATE}:000100{unit}:1(1):1:1(1:1)\n1:1:1:1:1:10:40:1\n"
                                          "2:1:1:1:1:50:50000001:1\n2:1:1:1:1:57:50000001:0\n")
                self.assertEqual(result.attributes["duration_ns"], 100 * scale)
                self.assertEqual(columns(result["threads"], "useful_ns", "mpi_ns"),
                                 [(30 * scale, 7 * scale)])

    def test_header_forms(self):
        two_applications = [(0, 0, 0, 0), (1, 0, 1, 0), (1, 1, 1, 0), (2, 0, 1, 1)]
        for header, threads in [
            ("#Paraver (01/02/04 at 10:30):9_ns:4:1:1(1:4)", [(0, 0, 0, 0)]),
            (f"{DATE}:9_ns:0:1:1(1:0),0", [(0, 0, 0, 0)]),
            (f"{DATE}:9_ns:2(4,4):1:2(2:1,1:2)", [(0, 0, 0, 0), (0, 1, 0, 0), (1, 0, 0, 1)]),
            (f"{DATE}:9_ns:1(4):1:3(1:1,0:0,1:1)", [(0, 0, 0, 0), (2, 0, 0, 2)]),
            (f"{DATE}:9_ns:1(4):2:1(1:1),2(2:1,1:1),0", two_applications),
            (f"{DATE}:9_ns:1(4):2:1(1:1):2(2:1,1:1)", two_applications),
        ]:
            with self.subTest(header=header):
                result = self.reduce_text(f"{header}\n1:0:1:1:1:2:7:1\n")
                self.assertEqual(
                    columns(result["threads"], "rank", "thread", "application", "task"), threads)
                self.assertEqual(result["threads"][0]["useful_ns"], 5)

    def test_a_header_of_many_ranks(self):
        result = self.reduce_text(f"{DATE}:9_ns:1(4):1:1500({','.join(['1:1'] * 1500)})\n"
                                  "1:0:1:1500:1:2:7:1\n", "--bins", 1)
        self.assertEqual([row["useful_ns"] for row in result["threads"]], [0] * 1499 + [5])

    def test_the_duration_is_the_later_of_the_header_and_the_last_state_or_event(self):
        for record, duration in [("1:1:1:1:1:0:130:1", 130), ("2:1:1:1:2:120:7:7", 120),
                                 ("3:1:1:1:1:5:6:1:1:1:2:7:900:8:1", 100)]:
            with self.subTest(record=record):
                self.assertEqual(self.reduce_text(f"{HEADER}{record}\n").attributes["duration_ns"],
                                 duration)

    def test_communicators_notes_comments_and_obsolete_records(self):
        result = self.reduce_text(
            f"{DATE}:100_ns:1(2):1:2(1:1,1:1),4\n"
            "c:1:1:2:1:2\nC:1:2:2:1:-1\nc:1:3:1:2\ni:1:4:2:1:3:2\n"
            '#20250201103000:CUTTER:ORIGINAL:"/a path/run.prv":123456:123456:123556\n'
            "1:1:1:1:1:0:10:1\n\n# 1:1:1:1:1:10:20:1\n4:1:1:1:1:20:1:8:8:0:1\n1:1:1:1:1:20:25:1\n")
        self.assertEqual(result["threads"][0]["useful_ns"], 15)
        values = [row["value"] for row in result["metadata"]]
        self.assertTrue(any("123456" in value for value in values), values)
        self.assertTrue(any("01/02/2025" in value for value in values), values)

    def test_a_header_alone_is_a_trace_in_which_nothing_happened(self):
        result = self.reduce_text(HEADER, workers=2)
        self.assertEqual(columns(result["threads"], "thread", "useful_ns"), [(0, 0), (1, 0)])
        self.succeed("show", result.path)

    def test_a_backward_state_is_dropped_with_a_warning(self):
        result = self.reduce_text(f"{HEADER}1:1:1:1:1:0:10:1\n1:1:1:1:1:30:20:1\n")
        self.assertEqual(columns(result["states"], "count", "total_ns"), [(1, 10)])
        self.assertEqual(columns(result["warnings"], "count"), [(1,)])
        self.assertEqual(result.stderr.count("shardprof: "), 1, result.stderr)

    def test_a_state_that_ends_at_minus_one_lasts_to_the_end(self):
        result = self.reduce_text(f"{HEADER}1:1:1:1:1:30:-1:1\n", "--records")
        self.assertEqual(result["threads"][0]["useful_ns"], 70)
        self.assertEqual(columns(result.of_ranks("records/states"), "end_ns"), [(100,)])
        self.assertRegex(result.warnings()["unfinished_state"]["first_place"], r"\.prv:2$")

    def test_what_is_dropped_or_guessed_is_counted_and_said_once(self):
        self.write("trace.pcf", "STATES\n1 Running\nnonsense\n")
        lines = ["1:1:1:1:1:0:10:1", "1:1:1:1:1:5:20:1", "2:1:1:1:1:1:60000001:0",
                 "2:1:1:1:1:2:60000001:3", "2:1:1:1:2:3:60000019:0", "4:1:1:1:1:20:1:8:8:0:1",
                 "4:1:1:1:1:21:1:8:8:0:1", f"2:1:1:1:2:4:42000050:{2**63}", HEADER]
        result = self.reduce_text(HEADER.replace("_ns", "_xy") + "\n".join(lines), workers=2)

        self.assertEqual({kind: row["count"] for kind, row in result.warnings().items()}, {
            "bad_label": 1, "unknown_time_unit": 1, "overlapping_state": 1, "unopened_region": 1,
            "unfinished_region": 1, "unpaired_call": 1, "obsolete_record": 2,
            "counter_overflow": 1, "garbage_reading": 1, "second_header": 1,
            "impossible_factor": 1, "records_stop_early": 1})
        self.assertRegex(result.warnings()["obsolete_record"]["first_place"], r"trace\.prv:7$")
        self.assertRegex(result.warnings()["bad_label"]["first_place"], r"trace\.pcf:3$")
        self.assertRegex(result.warnings()["counter_overflow"]["message"], "42000050|PAPI_TOT_INS")
        for row in result["warnings"]:
            self.assertIn(f"`{row['kind']}`", (ROOT / "docs/warnings.md").read_text())
            self.assertEqual(result.stderr.count(row["message"]), 1, result.stderr)

    def test_a_whole_last_line_without_an_end_is_read_with_a_warning(self):
        result = self.reduce_text(f"{HEADER}1:1:1:1:1:0:10:1")
        self.assertEqual(result["threads"][0]["useful_ns"], 10)
        self.assertEqual(columns(result["warnings"], "count"), [(1,)])

    def test_an_event_line_may_hold_many_pairs(self):
        result = self.reduce_text(f"{HEADER}2:1:1:1:1:5{':42000050:3' * 5000}\n", workers=3)
        self.assertEqual(columns(result.of_ranks("counters"), "total"), [(15000,)])

    def test_names_come_from_the_pcf_and_the_row(self):
        self.write("trace.pcf", PCF)
        self.write("trace.row", ROW)
        result = self.reduce_text(NAMED_TRACE, workers=2)
        self.assertEqual(columns(result["threads"], "host", "name"),
                         [("second-node", "the master"), ("first-node", "THREAD 1.2.1")])
        self.assertEqual(columns(result["states"], "name")[:2],
                         [("Running",), ("In a state of its own",)])
        self.assertIn("78", result["states"][2]["name"])
        self.assertEqual(columns(result["functions"], "name"), [("solve: x [y]",)])
        self.assertRegex(result["functions"][0]["location"], r"25.*stencil\.c|stencil\.c.*25")
        self.assertCountEqual(columns(result["calls"], "name"), [("MPI_Send",), ("solve: x [y]",)])
        self.assertIn("PAPI_TOT_INS", result.of_ranks("counters")[0]["name"])

    def test_without_them_names_are_numbers(self):
        result = self.reduce_text(NAMED_TRACE)
        self.assertEqual(result["threads"][1]["name"], "THREAD 1.2.1")
        self.assertIn("77", result["states"][1]["name"])
        self.assertIn("5", result["functions"][0]["name"])

    def test_names_that_are_not_utf8_are_spelt_out(self):
        self.write("trace.pcf", PCF.replace("solve", "résolve").encode("latin-1"))
        self.write("trace.row", ROW.replace("master", "maître").encode("latin-1"))
        result = self.reduce_text(NAMED_TRACE)
        self.assertEqual(result["functions"][0]["name"], r"r\xe9solve: x [y]")
        self.assertEqual(result["threads"][0]["name"], r"the ma\xeetre")
        exported = self.succeed("export", result.path, "--to", "json", "--table", "functions")
        self.assertEqual(json.loads(exported.stdout)[0]["name"], r"r\xe9solve: x [y]")


class SavedCopyTest(RunTest):
    def copy(self, stem, change=bytes):
        for suffix in ".row", ".pcf", ".prv":
            path = self.write(stem + suffix, change(EXAMPLE.with_suffix(suffix).read_bytes()))
        return path

    def reduce_anywhere(self, path, **options):
        """The warnings keep their line numbers, and lose the file's name."""
        result = self.reduce(path, **options)
        for row in result["warnings"]:
            row["first_place"] = row["first_place"].removeprefix(str(path))
        return result

    def assert_as_original(self, *paths, **options):
        original = self.reduce_anywhere(EXAMPLE.with_suffix(".prv"))
        for path in paths:
            with self.subTest(path=path.name):
                self.assert_same(original, self.reduce_anywhere(path, **options))

    def test_line_ends_marks_and_blanks(self):
        self.assert_as_original(
            self.copy("crlf", lambda text: text.replace(b"\n", b"\r\n")),
            self.copy("byte-order mark", lambda text: b"\xef\xbb\xbf" + text),
            self.copy("trailing blanks", lambda text: text.replace(b"\n", b" \t\n") + b"  \n"))

    def test_compressed_under_any_name(self):
        text = self.copy("run").read_bytes()
        self.assert_as_original(self.write("run.prv.gz", gzip.compress(text)),
                                self.write("run.prv", prv.bgzf(text, 5000)), workers=3)

        self.assert_as_original(self.copy("all packed", gzip.compress),
                                self.write("run.prv.gz", text),
                                self.write("run.gz", gzip.compress(b"\xef\xbb\xbf" + text)))

    def test_bgzf_is_read_by_all_workers(self):
        path = self.write("run.prv.gz", prv.bgzf(self.copy("run").read_bytes(), 5000))
        ranges = self.reduce(path, workers=3)["provenance/ranges"]
        self.assertEqual([row["worker"] for row in ranges if row["end_byte"] > row["begin_byte"]],
                         [0, 1, 2])

    def test_other_encodings_are_refused_with_their_cause(self):
        for suffix in ".prv", ".pcf", ".row":
            with self.subTest(suffix):
                path = self.copy("wide")
                self.write(f"wide{suffix}", path.with_suffix(suffix).read_text().encode("utf-16"))
                self.refuse("reduce", path, "-o", self.directory / "out.h5",
                            saying=[f"wide{suffix}", "UTF-"])

    def make_comma_locale(self):
        """Few machines have one installed, so it is compiled from a definition of its own."""
        characters = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
        charmap = self.write("ascii", f"<code_set_name> ASCII\nCHARMAP\n{characters}END CHARMAP\n")
        definition = self.write("comma.def", 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\n'
                                             "grouping 3\nEND LC_NUMERIC\n")
        if not shutil.which("localedef"):
            self.skipTest("there is no localedef")
        subprocess.run(["localedef", "-c", "-f", charmap, "-i", definition,
                        self.directory / "comma"], capture_output=True)

        environment = {"LOCPATH": str(self.directory), "LC_ALL": "", "LANG": "C",
                       "LC_NUMERIC": "comma"}
        half = subprocess.check_output([shutil.which("printf"), "%.1f", "5e-1"], env=environment)
        self.assertEqual(half, b"0,5")
        return environment

    def test_a_locale_with_decimal_commas(self):
        environment = self.make_comma_locale()
        arguments = EXAMPLE.with_suffix(".prv"), "--window", "10.5ms:0.06s"
        plain = self.reduce(*arguments, name="plain")
        self.assert_same(plain, self.reduce(*arguments, environment=environment))
        for view in (["show"], ["scaling"], ["export", "--to", "csv", "--table", "regions"],
                     ["export", "--to", "json", "--table", "efficiency"]):
            self.assertEqual(self.succeed(*view, plain.path, environment=environment).stdout,
                             self.succeed(*view, plain.path).stdout)

    def test_paths_with_spaces_and_accents(self):
        self.assert_as_original(self.copy("año de 'prueba'/résumé $1.v2"), workers=2)

    def test_symbolic_links(self):
        for suffix in ".prv", ".pcf", ".row":
            (self.directory / f"all{suffix}").symlink_to(EXAMPLE.with_suffix(suffix))
        (self.directory / "alone.prv").symlink_to(EXAMPLE.with_suffix(".prv"))
        self.assert_as_original(self.directory / "all.prv", self.directory / "alone.prv")

    def test_a_trace_is_recognised_by_its_header(self):
        result = self.reduce(self.write("saved.txt", f"{HEADER}1:1:1:1:1:0:10:1\n"))
        self.assertEqual(result["threads"][0]["useful_ns"], 10)

    def test_a_pipe_is_refused_without_waiting_for_it(self):
        os.mkfifo(self.directory / "piped.prv")
        self.refuse("reduce", self.directory / "piped.prv", "-o", self.directory / "out.h5",
                    saying=["piped.prv", "pipe"])
