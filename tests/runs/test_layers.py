"""The sources depend on each other in one direction: down the folders, and with no cycle.

A module is x.c with x.h. It depends on another if it includes that one's header, or if it uses a
function or a constant that the other defines, whichever header declares it. An entry of a registry
may include the header that declares it.
"""

import graphlib
import pathlib
import re
import unittest

SOURCES = pathlib.Path(__file__).resolve().parents[2] / "src"

# As in docs/architecture.md. A folder may depend only on those after it.
FOLDERS = """
    cli api cut reduce views
    trace/formats trace/replay trace/phases trace/analyses trace/sort trace/records
    profile/formats profile/tree syntax store tables parallel input base
""".split()

INCLUDE = re.compile(r'^#include "(.+)\.h"', re.MULTILINE)
NOT_CODE = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\''
                      r"|__attribute__\(\([^\n]*?\)\) ?", re.DOTALL)
FUNCTION = re.compile(r"^(?![\w ]*\bstatic )(?:\w[\w *]*[ *])?(\w+)\([^;{}]*\)\n\{",
                      re.MULTILINE)
CONSTANT = re.compile(r"^const [\w *]+[ *](\w+)(?:\[\w*\])* =", re.MULTILINE)
DECLARATION = re.compile(r"^\w[\w *]*[ *](\w+)[(\[;]", re.MULTILINE)
USE = re.compile(r"(?<![.>\w])(?<!struct )(?<!enum )\w+")


def declared_for(path, texts):
    """The names in the headers that a file includes, directly or not. Any other is its own."""
    headers, unread = set(), [path]
    while unread:
        new = {f"{name}.h" for name in INCLUDE.findall(texts[unread.pop()])} & texts.keys()
        unread += new - headers
        headers |= new
    return {name for header in headers for name in DECLARATION.findall(texts[header])}


def dependencies(texts):
    """Maps each module to those that it depends on. `texts` maps paths under src/ to sources."""
    graph = {path[:-2]: set() for path in texts}
    code = {path: NOT_CODE.sub("", text) for path, text in texts.items() if path.endswith(".c")}
    definers = {name: path[:-2] for path, text in code.items()
                for name in FUNCTION.findall(text) + CONSTANT.findall(text)}

    for path, text in texts.items():
        constants = CONSTANT.findall(code.get(path, ""))
        graph[path[:-2]].update(
            name for name in INCLUDE.findall(text) if name in graph
            and not any(f" {constant};" in texts[f"{name}.h"] for constant in constants))
    for path, text in code.items():
        used = set(USE.findall(text)) & declared_for(path, texts)
        graph[path[:-2]].update(definers[name] for name in used if name in definers)
    return {module: others - {module} for module, others in graph.items()}


def cycles(graph):
    found = []
    graph = {module: sorted(others) for module, others in sorted(graph.items())}
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return found
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            found.append(" -> ".join(cycle))
            graph[cycle[0]].remove(cycle[1])


def level(module):
    for number, folder in enumerate(FOLDERS):
        if module.startswith(folder + "/"):
            return number
    raise AssertionError(f"src/{module} is in no folder of the list")


def upward(graph):
    return sorted(f"{module} -> {other}" for module, others in graph.items()
                  for other in others if level(other) < level(module))


class Sources(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.graph = dependencies({str(path.relative_to(SOURCES)): path.read_text()
                                  for path in SOURCES.rglob("*.[ch]")})

    def test_no_modules_depend_on_each_other(self):
        self.assertEqual(cycles(self.graph), [])

    def test_no_module_depends_on_a_higher_folder(self):
        self.assertEqual(upward(self.graph), [])

    def test_no_view_depends_on_a_reader(self):
        readers = ("trace/formats/", "profile/formats/")
        self.assertEqual([f"{module} -> {other}" for module, others in self.graph.items()
                          for other in others
                          if module.startswith("views/") and other.startswith(readers)], [])


class TheCheckItself(unittest.TestCase):
    def test_finds_a_cycle_through_a_source_and_a_header(self):
        graph = dependencies({"base/a.h": "", "base/a.c": '#include "base/b.h"\n',
                              "base/b.h": '#include "base/a.h"\n'})
        self.assertEqual(len(cycles(graph)), 1)

    def test_finds_a_cycle_of_calls_behind_a_shared_header(self):
        source = '#include "base/parts.h"\n\nvoid %s(void)\n{\n    %s();\n}\n'
        graph = dependencies({"base/parts.h": "void one(void);\nvoid two(void);\n",
                              "base/a.c": source % ("one", "two"),
                              "base/b.c": source % ("two", "one")})
        self.assertEqual(len(cycles(graph)), 1)

    def test_finds_an_include_that_points_up(self):
        graph = dependencies({"views/a.h": '#include "base/b.h"\n', "base/b.h": "",
                              "base/c.c": '#include "views/a.h"\n'})
        self.assertEqual(upward(graph), ["base/c -> views/a"])
