"""The man pages, the table reference and the completion know every option, table and column."""
import re
import shutil
import unittest

import h5py

from installed import BUILD, InstalledTest, ToolTest, help_items
from made_results import exported_columns, stored_columns, table_names
from support import DATA, ENVIRONMENT, PROGRAM, ROOT, run

TRACE = DATA / "traces/stencil_2x2.prv"
HELP = {name: run(name, "--help").stdout for name in help_items("Commands")}


def squeezed(text):
    return " ".join(text.split())


@unittest.skipUnless(shutil.which("man"), "no man")
class ManPageTest(ToolTest):
    def render(self, section, width=80):
        self.environment = {**ENVIRONMENT, "MANWIDTH": str(width), "LC_ALL": "C.UTF-8"}
        page = BUILD / f"man/man{section}/shardprof.{section}"
        done = self.call("man", "--warnings=w", "-l", page)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def test_the_command_page_holds_every_word_of_every_help_in_order(self):
        page = squeezed(self.render(1, width=200))

        self.assertGreaterEqual(len(HELP), 4)
        for text in HELP.values():
            self.assertIn(squeezed(text.removeprefix("Usage: ")), page)

    def test_the_format_page_has_every_column_under_its_table(self):
        parts = re.split(r"^TABLES OF ", self.render(5), flags=re.MULTILINE)[1:]
        common, trace, profile = parts

        for kind, text in [("trace", common + trace), ("profile", common + profile)]:
            sections = dict(re.findall(r"^   /(\S+)\n(.*?)(?=^   /|\Z)", text, re.M | re.S))
            self.assertEqual(len(sections), len(table_names(kind)))
            for table in table_names(kind):
                section = sections.get(table)
                columns = stored_columns(kind, table)
                if section is None:
                    section = sections["ranks/N/" + table.removeprefix("ranks/")]
                    columns = columns[1:]
                self.assertEqual(re.findall(r"^ {9}(\w+) \(", section, re.MULTILINE), columns)

    def test_the_format_page_has_every_root_attribute(self):
        headers = "".join(path.read_text() for path in (ROOT / "src/tables").glob("*.h"))
        names = {*re.findall(r'#define ATTRIBUTE_\w+ +"(\w+)"', headers),
                 *self.reduce(TRACE).attributes}
        attributes = self.render(5).split("\nATTRIBUTES\n")[1].split("\nTABLES OF")[0]

        for name in names:
            self.assertRegex(attributes, rf"(?m)^ +(\w+, )*{name}(, \w+)* \(")

    def test_both_render_without_a_warning_and_with_nothing_left_to_fill_in(self):
        for section in (1, 5):
            self.assertNotRegex(self.render(section), r"@[A-Z_]+@")


class TableReferenceTest(InstalledTest):
    def described_tables(self, *parts):
        """The name, unit and meaning of each column, for the tables under those headings."""
        page = (self.prefix / "share/doc/shardprof/tables.md").read_text()
        text = "".join(page.split(f"\n## {part}\n")[1].split("\n## ")[0] for part in parts)
        row = r"(?m)^\| `(\w+)` \| [\w ]+(?:, (\S+))? \| (.+) \|$"
        return {name: re.findall(row, re.sub(r"\\(.)", r"\1", section))
                for name, section in re.findall(r"### `/(\S+)`\n(.*?)(?=###|\Z)", text, re.S)}

    def test_it_has_every_table_as_results_describe_it(self):
        for kind, part, arguments in [("trace", "Tables of a trace", [TRACE, "--records"]),
                                      ("profile", "Tables of profiles", [DATA / "swift/debug"])]:
            described = self.described_tables("Tables of every result", part)
            result = self.reduce(*arguments)
            self.assertEqual(len(described), len(table_names(kind)))

            with h5py.File(result.path) as file:
                tables = [file[name] for name in result.tables if file[name].attrs]
                self.assertGreater(len(tables), 10)
                for table in tables:
                    stored = zip(table.dtype.names, table.attrs["column_units"],
                                 table.attrs["column_descriptions"])
                    self.assertEqual(described[re.sub(r"/\d+/", "/N/", table.name[1:])],
                                     list(stored))


class CompletionTest(ToolTest):
    def complete(self, *words):
        """What is offered for the last word. Leaving it to readline shows as -o and its mode."""
        return sorted(set(self.shell(
            'set +e; source "$1"; shift; compopt() { COMPREPLY=("$@"); }; '
            'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _shardprof; echo "${COMPREPLY[@]}"',
            ROOT / "cmake/package/completion.bash", PROGRAM, *words).split()))

    def test_commands(self):
        self.assertEqual(self.complete(""),
                         sorted([*help_items("Commands"), "--help", "--version"]))
        self.assertEqual(self.complete("red"), ["reduce"])
        self.assertEqual(self.complete("none", ""), [])

    def test_every_option_of_every_command(self):
        for name, text in HELP.items():
            options = re.findall(r"^ {2,6}(?:-\w, )?(--[\w-]+)", text, re.MULTILINE)
            self.assertEqual(self.complete(name, "--"), sorted({*options, "--help"}))

    def test_values(self):
        for words, offered in [
            (["scaling", "--model", ""], ["additive", "bsc", "multiplicative"]),
            (["scaling", "--model", "=", "a"], ["additive"]),
            (["scaling", "--scaling", "="], ["auto", "strong", "weak"]),
            (["export", "--to", ""], sorted(set(help_items("Formats", "export")))),
            (["reduce", "--scratch", ""], ["-o", "dirnames"]),
            (["reduce", "-o", ""], ["-o", "default"]),
            (["reduce", "--records", ""], ["-o", "default"]),
            (["show", "--top", "3", ""], ["-o", "default"]),
            (["reduce", "--bins", ""], []),
        ]:
            self.assertEqual(self.complete(*words), offered, words)

    def test_tables_and_columns_come_from_the_result(self):
        self.reduce(TRACE, name="a run")
        columns = sorted(exported_columns("trace", "calls"))

        for result in ("a\\ run.h5", "'a run.h5'"):
            self.assertEqual(self.complete("show", result, ""), sorted(table_names("trace")))
            self.assertEqual(self.complete("export", result, "--table", "thr"), ["threads"])
            self.assertEqual(self.complete("show", result, "calls", "--sort", ""), columns)
            self.assertEqual(self.complete("export", "--table", "calls", result, "--sort", ""),
                             columns)

    def test_nothing_on_the_line_is_run(self):
        for word in ("$(touch ran)", "-$(touch ran)", "--x[$(touch ran)]", "`touch ran`"):
            self.assertEqual(self.complete("show", "absent.h5", word, "--sort", word), [])
            self.assertFalse((self.directory / "ran").exists())
