"""How reduce finds profiles, and what it does about bad ones."""
import json
import os

from call_trees import ReaderTest, paths, tau_text, values
from support import DATA

TRACE = DATA / "traces/stencil_1x2.prv"
LITERAL = json.dumps([{"frame": {"name": "main"}, "metrics": {"time": 2}}])


class ProfileInputsTest(ReaderTest):
    def runs(self, result):
        return [(os.path.relpath(row["path"], self.directory), row["format"])
                for row in result["runs"]]

    def stacks(self, name, value=1):
        return self.write(name, f"main;solve {value}\n")

    def test_directories_are_searched_and_unrelated_files_counted(self):
        self.stacks("in/z/deep/er/stacks")
        self.write("in/b café/profile.0.0.0", tau_text([("main", 1, 0, 3, 3)]))
        self.write("in/a.json", LITERAL)
        for name, contents in [("README", "Runs\n"), ("b café/job.err", ""), ("._a.cali", "\0\5"),
                               ("settings.json", '{"threads": 4}'), ("list.json", "[1, 2]")]:
            self.write(f"in/{name}", contents)
        os.mkfifo(self.directory / "in/pipe")
        result = self.reduce(self.directory / "in", workers=2)

        self.assertEqual(self.runs(result), [("in/a.json", "hatchet"), ("in/b café", "tau"),
                                             ("in/z/deep/er/stacks", "folded")])
        self.assertEqual([(row["kind"], row["count"]) for row in result["warnings"]],
                         [("hidden_or_backup", 1), ("unrelated_file", 5)])
        self.assertEqual(result.stderr.count("warning"), 2)

    def test_runs_are_in_sorted_order_and_read_once(self):
        first, second = self.stacks("in/a", 1), self.stacks("in/b", 2)
        whole = self.reduce(first.parent)

        self.assert_same(whole, self.reduce(second, first))
        self.assert_same(whole, self.reduce(second, f"{first.parent}/", second, first.parent))

    def test_a_list_names_files_and_directories(self):
        names = ["in/a b", "in/c/d", "in/e"]
        for name in names:
            self.stacks(name)
        self.write("list", "\ufeffin/c\r\n\r\nin/a b  \r\n")
        result = self.reduce("@list", "in/e", cwd=self.directory, workers=2)
        self.assertEqual([row["path"] for row in result["runs"]], names)

        self.refuse_input(f"@{self.write('list', 'gone')}", "gone: cannot read", "listed in")
        self.refuse_input(f"@{self.write('list', '')}", "no profile")
        self.refuse_input(f"@{self.directory}/none", "none: cannot read")

    def test_links_are_followed_but_never_in_a_loop(self):
        inside = self.stacks("in/real/a").parent
        (inside / "up").symlink_to("../..")
        (inside / "here").symlink_to(".")
        (inside / "self").symlink_to("self")
        (inside / "dangling").symlink_to("gone")
        (inside.parent / "alias").symlink_to("real")
        (inside.parent / "file").symlink_to(self.stacks("elsewhere/b"))
        (inside.parent / "outside").symlink_to(self.stacks("far/c").parent)
        (self.directory / "far/back").symlink_to(inside.parent)
        result = self.reduce(inside.parent)

        self.assertEqual([path for path, _ in self.runs(result)],
                         ["in/file", "in/outside/c", "in/real/a"])
        self.assertEqual(result.warnings()["unrelated_file"]["count"], 2)

    def test_format_overrides_and_narrows(self):
        flat = self.write("flat.txt", "main 4\n")
        self.refuse_input(flat, "flat.txt: is neither", "--format")
        self.assertEqual(values(self.reduce(flat, "--format", "folded"), "samples"), {"main": 4})

        self.stacks("in/stacks")
        literal = self.write("in/a.json", LITERAL)
        self.assertEqual(self.runs(self.reduce(literal.parent, "--format", "hatchet")),
                         [("in/a.json", "hatchet")])
        self.refuse("reduce", literal, "--format", "cali", "-o", self.directory / "x.h5",
                    saying=["a.json:1:"])

    def test_a_run_without_values_is_pointed_out(self):
        self.stacks("in/a")
        quoted = self.write("in/b.json", LITERAL.replace("2", '"2"'))
        warning = self.reduce(quoted.parent).warnings()["no_values"]

        self.assertEqual((warning["count"], warning["first_place"]), (1, str(quoted)))

    def test_wrong_usage(self):
        profile = self.stacks("stacks")
        listed = self.write("list", f"{profile}\n{TRACE}\n")
        for arguments, cause in [
                ([profile, TRACE], "a trace is reduced alone"),
                ([f"@{listed}"], "a trace is reduced alone"),
                ([TRACE, "--skip-bad-files"], "is for profiles"),
                ([profile, "--records"], "is for a trace"),
                ([profile, "--format", "gprof"], "tau, "),
                ([profile, "--exclude-region", "x"], "is for the format papi"),
                ([profile, "--select-metric", "time"], "none of the metrics: 'samples'"),
                ([profile, "--select-metric", "("], "--select-metric"),
                ([profile, "--divide-by", "0"], "above 0")]:
            with self.subTest(arguments=arguments):
                self.refuse("reduce", *arguments, "-o", self.directory / "x.h5", status=2,
                            saying=[cause])

    def test_a_trace_in_a_directory_is_pointed_out(self):
        directory = self.write("in/run.prv", TRACE.read_bytes()).parent
        self.refuse_input(directory, "to reduce the trace", "run.prv")

        self.stacks("in/stacks")
        self.assertIn("a trace is reduced alone", self.reduce(directory).stderr)

    def test_the_output_never_replaces_an_input(self):
        path = self.stacks("in/stacks")

        self.refuse("reduce", path.parent, "-o", path, saying=["would replace the input"])
        self.assertEqual(path.read_text(), "main;solve 1\n")

    def test_an_empty_or_damaged_file_among_its_like_is_named(self):
        for number in range(20):
            self.write(f"in/{number:02}.json", LITERAL)
        for contents, cause in [("", ": the file is empty"), (LITERAL[:-9], ":1:"),
                                (LITERAL[:4], ":1:"), (bytes(5000), ":")]:
            self.refuse_input(self.write("in/13.json", contents).parent, f"13.json{cause}")

    def test_the_earliest_error_is_said_once_and_the_output_kept(self):
        for number in range(12):
            self.write(f"in/{number:02}.folded", "a;b 1\n" + "a;b\n" * (number in (5, 11)))
        output = self.write("result.h5", "before")

        for workers in 1, 3:
            self.refuse("reduce", self.directory / "in", "-o", output, workers=workers,
                        saying=["05.folded:2:"])
        self.assertEqual(output.read_text(), "before")

    def test_a_skipped_file_leaves_no_trace_but_its_warning(self):
        for rank in range(4):
            self.write(f"in/tau/profile.{rank}.0.0", tau_text([("main", 1, 0, rank, rank)]))
        self.stacks("in/z.folded")
        clean = self.reduce(self.directory / "in")
        bad = [self.write("in/a.folded", "early;stack 1\n" * 200000 + "broken\n"),
               self.write("in/empty.cali", ""),
               self.write("in/tau/profile.9.0.0", tau_text([("other", 1, 0, 1, 1)])[:-5])]

        for workers in 1, 3:
            result = self.reduce(self.directory / "in", "--skip-bad-files", workers=workers)
            warnings = result.tables.pop("warnings")

            self.assert_same(clean, result)
            self.assertEqual([(row["kind"], row["first_place"]) for row in warnings],
                             [("bad_file", str(path)) for path in bad])
            self.assertIn("a.folded:200001:", warnings[0]["message"])
        self.assertNotIn("early", paths(result).values())
        self.refuse("reduce", bad[1], "--skip-bad-files", "-o", self.directory / "x.h5",
                    saying=["could be read", "empty.cali"])
