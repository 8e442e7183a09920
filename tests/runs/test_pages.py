"""The manual is true: its examples run and print what it shows, and its links lead somewhere."""
import contextlib
import io
import os
import re
import shutil

from installed import InstalledTest, ToolTest, help_items
from pages import PAGES, anchors, blocks, is_shown, links
from support import DATA, ROOT, Result, run

FIRST_STEPS = ROOT / "docs/first-steps.md"
CHOSEN = [page for page in PAGES
          if page.name in os.environ.get("SHARDPROF_PAGES", page.name).split()]


class ExamplesTest(InstalledTest):
    def run_python(self, block, variables):
        before = os.getcwd()
        os.chdir(self.directory)
        try:
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(compile(block.text, block.place, "exec"), variables)
        finally:
            os.chdir(before)
        return output.getvalue()

    def follow(self, page):
        """Does in the test's directory what a reader of the page would do."""
        variables, output = {}, None

        for block in blocks(page):
            earlier_output, output = output, None
            if block.excuse or not block.language:
                continue
            if block.language == "sh":
                output = self.shell("set -o pipefail\n" + block.text)
            elif block.language == "python":
                output = self.run_python(block, variables)
            elif block.language in ("c", "cmake"):
                self.write(block.text.split()[1].rstrip(":"), block.text)
            else:
                self.assertEqual(block.language, "text", f"{block.place} needs a reason not to run")
                self.assertIsNotNone(earlier_output, f"{block.place} follows no block that ran")
                self.assertTrue(is_shown(earlier_output, block.text),
                                f"{block.place} shows\n{block.text}but it is\n{earlier_output}")

    def check_the_results_of_the_api(self):
        for number, (path, workers) in enumerate([("tests/data/traces/stencil_4x2.prv", 2),
                                                  ("tests/data/papi/v7-reads", 1)]):
            result = Result(self.directory / f"study-{number}.h5")
            self.assert_same(result, self.reduce(path, cwd=ROOT))
            self.assertEqual(len(result["provenance/workers"]), workers)

    def test_every_example_runs_and_prints_what_its_page_shows(self):
        start = self.directory = self.directory / "start"
        (start / "tests").mkdir(parents=True)
        (start / "tests/data").symlink_to(DATA)
        self.follow(FIRST_STEPS)

        self.assertTrue(CHOSEN)
        for number, page in enumerate(page for page in CHOSEN if page != FIRST_STEPS):
            with self.subTest(str(page.relative_to(ROOT))):
                self.directory = shutil.copytree(start, start.parent / str(number), symlinks=True)
                self.follow(page)
                if page.name == "api.md":
                    self.check_the_results_of_the_api()


class PagesTest(ToolTest):
    def test_shown_output_must_match_line_for_line(self):
        for shown in ("a\nb.\nc\n", "...\nb.\n...\n", "a\n...\nb.\nc\n"):
            self.assertTrue(is_shown("a\nb.\nc\n", shown), shown)
        for shown in ("a\nb.\n", "...\nb\n...\n", "...\nc\n...\na\n", "a\n..\nc\n"):
            self.assertFalse(is_shown("a\nb.\nc\n", shown), shown)

    def test_no_command_hides_in_a_block_without_a_language(self):
        for block in (block for page in CHOSEN for block in blocks(page) if not block.language):
            word = block.text.split()[0]
            is_program = shutil.which(word) or shutil.which(ROOT / word)
            self.assertFalse(is_program or re.search(r"(?m)\bshardprof \w|^ *import ", block.text),
                             f"{block.place} must be fenced as sh or python")

    def test_commands_that_are_not_run_are_well_formed(self):
        helps = {name: run(name, "--help").stdout for name in help_items("Commands")}

        for block in (block for page in CHOSEN for block in blocks(page)):
            if block.excuse and block.language == "sh":
                self.call("bash", "-n", input=block.text)
                for name, words in re.findall(r"(?m)(?:^| )shardprof (\w+)([^|#\n]*)", block.text):
                    self.assertIn(name, helps, block.place)
                    for option in re.findall(r" (--[\w-]+)", words):
                        self.assertRegex(helps[name], rf"{option}\s", block.place)

    def test_every_page_opens_with_its_purpose_and_has_an_example(self):
        for page in CHOSEN:
            with self.subTest(page.name):
                self.assertRegex(page.read_text(), r"\A# .+\n\n[\w`*\[]")
                self.assertTrue(blocks(page))

    def test_every_link_leads_somewhere(self):
        for page in CHOSEN:
            for target, anchor in links(page):
                with self.subTest(page=page.name, link=f"{target}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_the_readme_links_to_every_page(self):
        readme, *others = PAGES
        self.assertEqual(set(others) - {target for target, _ in links(readme)}, set())

    def test_every_path_of_the_checkout_exists(self):
        path = r"(?<![\w/.-])(?:src|tests|cmake|docs|include|jobs)/[\w/.*${}-]*[\w*}]"
        placeholder = r"\$\{?\w+\}?|\b[A-Z]+\b"

        for page in CHOSEN:
            for name in set(re.findall(path, page.read_text())) - {"jobs/site.sh"}:
                with self.subTest(page=page.name, path=name):
                    self.assertTrue(any(ROOT.glob(re.sub(placeholder, "*", name))))
