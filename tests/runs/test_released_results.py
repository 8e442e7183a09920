"""Results of every released format version stay readable, by every view and through the API."""
import csv
import hashlib
import io
import json
import shutil

import h5py
import numpy

from api_reading import ReadingTest, tables_as_groups
from installed import BUILD, help_items
from made_results import table_names
from support import DATA, Result, run

RESULTS = sorted((DATA / "results").glob("*/*.h5"))
FIRST = DATA / "results/1.0.0"
TRACE = DATA / "traces/stencil_2x2.prv"

TABLE_FORMATS = {"csv", "json"}
TREE_FORMATS = {"hatchet", "caliper-json", "folded", "dot"}

# What each kind of result can be exported to, besides the formats of a table.
EXPORTS = {
    "trace": {"catapult"},
    "call-trees": TREE_FORMATS,
    "swift": {*TREE_FORMATS, "catapult", "lnt", "baseline"},
    "perun": {*TREE_FORMATS, "perun"},
    "htgs": TREE_FORMATS,
}


def kind_of(path):
    return next(kind for kind in EXPORTS if path.stem.startswith(kind))


def rows_by_table(result):
    """The rows of each table, with those of the ranks' groups joined, by its name in a command."""
    tables = {}
    for path, rows in tables_as_groups(result).items():
        name = "ranks/" + path.split("/", 2)[2] if path.startswith("ranks/") else path
        tables.setdefault(name, []).extend(rows)
    return tables


class ReleasedResultsTest(ReadingTest):
    def each(self, check):
        for path in RESULTS:
            with self.subTest(f"{path.parent.name}/{path.name}"):
                check(path)

    def test_each_version_has_a_result_of_each_kind(self):
        newest = self.reduce(DATA / "papi/v7-reads", "--layout", "flat")
        current = newest.attributes["format_version"]

        self.assertEqual(
            {(Result(path).attributes["format_version"], kind_of(path)) for path in RESULTS},
            {(version, kind) for version in range(1, current + 1) for kind in EXPORTS})

    def test_no_kept_file_has_changed(self):
        listed = [line.split() for line in (DATA / "released.sha256").read_text().splitlines()]
        kept = [*RESULTS, *DATA.glob("headers/*/*/*.h")]

        self.assertCountEqual(listed, [
            [hashlib.sha256(path.read_bytes()).hexdigest(), str(path.relative_to(DATA))]
            for path in kept])

    def test_a_table_is_either_of_the_first_release_or_asks_for_a_new_reduction(self):
        results = [Result(path) for path in FIRST.iterdir()]
        for kind, example, inputs in ("trace", "trace", "trace"), ("profile", "swift", "profiles"):
            released = {name for result in results if result.attributes["kind"] == kind
                        for name in rows_by_table(result)} | {"warnings"}
            for name in table_names(kind):
                with self.subTest(name):
                    done = run("export", FIRST / f"{example}.h5", "--to", "csv", "--table", name)
                    if {name, f"ranks/{name}"} & released:
                        self.assertEqual(done.returncode, 0, done.stderr)
                    else:
                        self.assertEqual((done.returncode, done.stdout), (1, ""))
                        self.assertIn(f"reduce the {inputs} again to get this", done.stderr)

    def test_programs_built_with_released_headers_run_with_this_library(self):
        for release in sorted(path.name for path in (DATA / "headers").iterdir()):
            with self.subTest(release):
                new = self.directory / f"{release}.h5"
                self.call("mpirun", "-n", 2, BUILD / f"tests/call_reduce_{release}",
                          "world", TRACE, "-o", new, "--records")

                self.assert_same(Result(new), self.reduce(TRACE, "--records"))
                for path in new, DATA / "results" / release / "trace.h5":
                    self.assert_api_reads(path, f"dump_result_{release}")

    def test_no_command_or_format_is_left_out_here(self):
        self.assertEqual(set(help_items("Commands")),
                         {"reduce", "cut", "show", "export", "scaling", "compare", "report"})
        self.assertEqual(set(help_items("Formats", "export")),
                         TABLE_FORMATS.union(*EXPORTS.values()))

    def test_the_api_reads_every_table(self):
        self.each(self.assert_api_reads)

    def check_tables(self, path):
        for name, rows in rows_by_table(Result(path)).items():
            self.assertTrue(self.succeed("show", path, name, "--top", 1).stdout)

            text = self.succeed("export", path, "--to", "csv", "--table", name).stdout
            self.assertEqual(len(list(csv.DictReader(io.StringIO(text)))), len(rows), name)

            text = self.succeed("export", path, "--to", "json", "--table", name).stdout
            for exported, row in zip(json.loads(text), rows):
                numbers = {column: value for column, value in row.items() if value == value}
                self.assertEqual({column: exported[column] for column in numbers}, numbers)

    def test_every_table_is_shown_and_exported(self):
        self.each(self.check_tables)

    def check_views(self, path):
        self.assertIn(path.name, self.succeed("show", path).stdout)
        self.assertIn(path.name, self.succeed("report", path, "-o", "-").stdout)
        for form in ("text", "csv", "json", "markdown"):
            self.assertTrue(self.succeed("compare", path, path, "--to", form,
                                         "--include-unchanged").stdout)
            if kind_of(path) == "trace":
                self.assertIn(path.name, self.succeed("scaling", path, "--to", form).stdout)

    def test_summary_report_comparison_and_scaling(self):
        self.each(self.check_views)

    def check_exports(self, path):
        applicable = EXPORTS[kind_of(path)]
        if kind_of(path) == "trace" and "ranks/regions" not in rows_by_table(Result(path)):
            applicable = applicable - {"catapult"}
        for target in set().union(*EXPORTS.values()):
            done = run("export", path, "--to", target)
            if target in applicable:
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertTrue(done.stdout, target)
            else:
                self.assertIn(done.returncode, (1, 2), target)
                self.assertNotIn("damaged", done.stderr)

    def test_every_format_is_written_or_does_not_apply(self):
        self.each(self.check_exports)


class OtherReleasesTest(ReadingTest):
    """Today's result, changed to what an earlier or a later release would have written."""

    def setUp(self):
        super().setUp()
        self.today = self.reduce(TRACE, name="today").path
        self.other = shutil.copy(self.today, self.directory / "other.h5")

    def test_a_table_that_the_file_predates_is_told_from_an_empty_one(self):
        with h5py.File(self.other, "r+") as file:
            del file["messages"], file["states"]
            names = file["provenance"].attrs["known_tables"].split()
            names.remove("messages")
            file["provenance"].attrs["known_tables"] = " ".join(names)

        for view in ["show", self.other], ["export", self.other, "--to", "json", "--table"]:
            done = self.refuse(*view, "messages", saying=[
                "other.h5", "messages", "reduce the trace again to get this"])
            self.assertEqual(done.stdout, "")
            self.assertEqual(self.succeed(*view, "states").stderr, "")

    def test_later_columns_and_tables_are_passed_over(self):
        with h5py.File(self.other, "r+") as file:
            file["later"] = file["ranks/000000/later"] = numpy.zeros(2, [("x", "i8")])
            for name in "threads", "ranks/000001/regions":
                rows = file[name][:]
                added = [("later_ns", "i8"), ("later_name", h5py.string_dtype())]
                kept = [(column, rows.dtype[column]) for column in rows.dtype.names]
                del file[name]
                file[name] = numpy.array([(*row, 7, "x") for row in rows.tolist()], kept + added)

        for name in "threads", "regions":
            self.assertEqual(*(self.succeed("export", path, "--to", "csv", "--table", name).stdout
                               for path in (self.today, self.other)))
        self.assertEqual(self.succeed("show", self.today).stdout.replace("today.h5", "other.h5"),
                         self.succeed("show", self.other).stdout)
