"""The shared library, called from programs of its own."""
import re
import resource
import shutil
from pathlib import Path

from api_reading import ReadingTest
from installed import BUILD, ToolTest, setting
from support import DATA, ENVIRONMENT, ROOT, Result

TRACE = DATA / "traces/stencil_4x2.prv"
PROFILE = DATA / "papi/v7-reads"  # JSON, so that call_reduce can check its cJSON hooks
LIBRARY = BUILD / "lib/libshardprof.so"

# Every function of a release, by its symbol version. Nothing is ever taken out of this.
RELEASED = {"SHARDPROF_1.0": """
    error version reduce read_integer read_real read_text read_unsigned
    result_open result_close result_integer result_text result_ranks result_tables
    table_open table_close table_column table_description table_row_count""",
            "SHARDPROF_1.1": "table_is_known"}


class ReduceTest(ToolTest):
    def calls(self, *words, processes):
        """Sorted (call, status, error), one for each process that took part in each call."""
        done = self.call("mpirun", "-n", processes, BUILD / "tests/call_reduce", *words)
        self.stderr = done.stderr
        lines = (line.split(" ", 2) for line in done.stdout.splitlines())
        return sorted((int(number), int(status), error) for number, status, error in lines)

    def test_calls_in_turn_on_the_world_and_on_a_part_of_it(self):
        calls = self.calls("world", TRACE, "-o", "first.h5", "--records", "+",
                           "odd", PROFILE, "-o", "second.h5", "+",
                           "odd", TRACE, "-o", "third.h5", processes=4)

        self.assertEqual(calls, [(0, 0, "")] * 4 + [(1, 0, "")] * 2 + [(2, 0, "")] * 2)
        for name, arguments, workers in [("first", [TRACE, "--records"], 4),
                                         ("second", [PROFILE], 2), ("third", [TRACE], 2)]:
            result = Result(self.directory / f"{name}.h5")
            self.assert_same(result, self.reduce(*arguments))
            self.assertEqual(len(result["provenance/workers"]), workers)

    def test_failures_reach_every_worker_unprinted_and_the_next_call_works(self):
        self.write("bad.prv", TRACE.read_text() + "1:x\n")
        line = TRACE.read_text().count("\n") + 1
        calls = self.calls("world", "bad.prv", "-o", "bad.h5", "+", "world", "--none", "+",
                           "world", "+", "world", PROFILE, "-o", "good.h5", "-q", processes=2)

        self.assertEqual(calls[0::2], calls[1::2])
        self.assertEqual([status for _, status, _ in calls[0::2]], [1, 2, 2, 0])
        self.assertIn(f"bad.prv:{line}:", calls[0][2])
        self.assertIn("--none", calls[2][2])
        self.assertEqual(self.stderr, "")
        self.assertEqual(sorted(path.name for path in self.directory.iterdir()),
                         ["bad.prv", "good.h5"])

    def test_unusable_communicators_are_refused(self):
        for name, message in [("null", "MPI_COMM_NULL"), ("inter", "intercommunicator"),
                              ("early", "MPI_Init"), ("late", "MPI_Finalize")]:
            with self.subTest(name):
                calls = self.calls(name, TRACE, "-o", "result.h5", processes=2)
                self.assertEqual([status for _, status, _ in calls], [2, 2])
                self.assertIn(message, calls[0][2])

    def test_a_decimal_comma_in_the_caller_changes_nothing(self):
        if not shutil.which("localedef") or not Path("/usr/share/i18n/locales").exists():
            self.skipTest("no sources of locales")
        self.call("localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.directory / "comma")
        self.environment = {**ENVIRONMENT, "LOCPATH": str(self.directory), "LC_ALL": "comma"}
        arguments = [DATA / "dot/pstats.dot", "--divide-by", "1.5"]

        self.assertEqual(self.calls("world", *arguments, "-o", "comma.h5", processes=1),
                         [(0, 0, "")])
        self.assert_same(Result(self.directory / "comma.h5"), self.reduce(*arguments))

    def test_the_command_ends_cleanly_after_a_failed_write(self):
        """A parallel HDF5 would crash in MPI_Finalize, and a serial one at exit."""
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

        self.refuse("reduce", TRACE, "--records", "-o", self.directory / "result.h5",
                    saying=["result.h5: cannot write"], preexec_fn=limit_file_size)
        self.assertEqual(list(self.directory.iterdir()), [])


class LibraryTest(ReadingTest):
    def test_every_value_is_read_as_h5py_reads_it(self):
        for arguments in ([TRACE, "--records"], [PROFILE, DATA / "dot/pstats.dot"]):
            with self.subTest(arguments):
                self.assert_api_reads(self.reduce(*arguments).path)

    def test_it_exports_the_released_functions_of_its_headers_and_nothing_else(self):
        symbols = self.call(setting("CMAKE_NM"), "--dynamic", "--defined-only", LIBRARY).stdout
        exported = {line.split()[2] for line in symbols.splitlines() if line.split()[1] != "A"}
        headers = "".join(path.read_text() for path in (ROOT / "include/shardprof").iterdir())
        declared = re.findall(r"^SHARDPROF_EXPORT [^(]*?(\w+)\(", headers, re.MULTILINE)
        released = {f"shardprof_{name}@@{version}"
                    for version, names in RELEASED.items() for name in names.split()}

        self.assertEqual(exported, released)
        self.assertEqual({name.partition("@")[0] for name in exported}, set(declared))

    def test_it_installs_no_signal_handler_and_never_starts_mpi(self):
        symbols = self.call(setting("CMAKE_NM"), "--dynamic", "--undefined-only", LIBRARY).stdout
        used = {line.split()[-1].partition("@")[0] for line in symbols.splitlines()}

        self.assertIn("MPI_Comm_dup", used)
        self.assertEqual(used & {"sigaction", "signal", "MPI_Init", "setenv", "setlocale"}, set())
