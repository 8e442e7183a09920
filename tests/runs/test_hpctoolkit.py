"""HPCToolkit's experiment.xml, with and without metric-db files."""
import gzip
import struct

from call_trees import ReaderTest, metrics, paths, threads, values

HEADER = """<?xml version="1.0"?>
<!DOCTYPE HPCToolkitExperiment [ <!-- <PF> ]> --> <!ELEMENT M EMPTY> ]>
<HPCToolkitExperiment><Header n="app"/><SecCallPathProfile><SecHeader>
<Metric i="2" n="CPUTIME (sec):Sum (I)" t="inclusive"><MetricFormula frm="$2"/></Metric>
<Metric i="3" n="CPUTIME (sec):Sum (E)" t="exclusive"/>
<Metric i="4" n="CPUTIME (sec):Mean (I)" t="inclusive"><MetricFormula frm="$4 / $5"/></Metric>
<MetricDB i="0" n="CPUTIME (sec) (I)" t="inclusive" db-id="0"/>
<MetricDB i="1" n="CPUTIME (sec) (E)" t="exclusive" db-id="1"/>
<File i="1" n="/src/a.c"/><File i="2" n="/src/b.c"/>
<Procedure i="1" n="main"/><Procedure i="2" n="f&lt;T&gt;"/><Procedure i="3" n=""/>
</SecHeader><SecCallPathProfileData>
"""
TREE = """<PF i="2" n="1" f="1" l="3"><M n="2" v="10"/><M n="3" v="6"/><M n="4" v="10"/>
<C i="3" l="5"><M n="2" v="4"/><PF i="4" n="2" f="2" l="1"><M n="2" v="4"/></PF></C>
<S i="5" l="6"><M n="2" v="1"/><M n="3" v="1"/></S>
<Pr i="6" n="3" f="1"><L i="7" f="1" l="8"/></Pr></PF>
"""
FOOTER = "</SecCallPathProfileData></SecCallPathProfile></HPCToolkitExperiment>\n"
ROWS = {2: (10, 6), 3: (4, 0), 4: (4, 4), 5: (1, 1), 7: (2, 2)}


def matrix(rows, count=7, columns=2):
    cells = bytearray(8 * count * columns)
    for number, row in rows.items():
        struct.pack_into(">2d", cells, 8 * columns * (number - 1), *row)
    return b"HPCPROF-metricdb__00.10b" + struct.pack(">2I", count, columns) + cells


class HpctoolkitTest(ReaderTest):
    def index(self, tree=TREE):
        return self.write("db/experiment.xml", HEADER + tree + FOOTER)

    def thread(self, contents, rank=0, thread=0):
        return self.write(f"db/1.my-app-{rank:06}-{thread:03}-a8c0-77-0.metric-db", contents)

    def test_each_file_is_a_thread(self):
        self.thread(matrix(ROWS), rank=3, thread=500)
        self.thread(matrix({}), rank=1)
        result = self.reduce(self.index())

        self.assertEqual(threads(result), [(1, 0), (3, 500)])
        self.assertEqual(values(result, "time", 3, 500),
                         {"main": 5, "main/5:f<T>": 4, "main/a.c:6": 1, "main/Loop@a.c:8": 2})
        self.assertEqual(values(result, "time (self)", 3, 500),
                         {"main": 3, "main/5:f<T>": 4, "main/a.c:6": 1, "main/Loop@a.c:8": 2})
        self.assertEqual(paths(result, "label")[1], "main/f<T>")
        self.assertEqual(metrics(result)["time"]["unit"], "s")

    def test_summaries_stand_in_for_missing_files(self):
        path = self.write("db/experiment.xml.gz", gzip.compress((HEADER + TREE + FOOTER).encode()))
        result = self.reduce(path.parent)

        self.assertEqual(values(result, "time (inc)"),
                         {"main": 10, "main/5:f<T>": 4, "main/a.c:6": 1})
        self.assertEqual(values(result, "time"), {"main": 5, "main/a.c:6": 1})
        self.assertEqual(set(metrics(result)), {"time", "time (inc)", "time (self)"})
        self.assertEqual(set(result.warnings()), {"summary_only", "formula_metric"})

    def test_a_large_file_is_shared(self):
        count = 300_000
        ids = range(1000, count + 1, 1000)
        statements = "".join(f'<S i="{number}" l="{number}"/>' for number in ids)
        index = self.index(f'<PF i="2" n="1" f="1">{statements}</PF>')
        self.thread(matrix({2: (300, 301), **{number: (1, 1) for number in ids}}, count))
        result = self.reduce(index, workers=3)

        self.assertEqual(values(result, "time"),
                         {"main": 1, **{f"main/a.c:{number}": 1 for number in ids}})
        self.assertEqual({row["worker"] for row in result["provenance/ranges"]}, {0, 1, 2})
        self.assert_same(result, self.reduce(index, name="alone"))

    def test_a_deep_tree_needs_no_stack(self):
        tree = '<PF n="1"><M n="2" v="1"/><C>' * 20000 + "</C></PF>" * 20000

        self.assertEqual(len(self.reduce(self.index(tree))["nodes"]), 20000)

    def test_files_that_only_share_a_name_are_passed_over(self):
        self.index()
        self.write(f"db/._{self.thread(matrix(ROWS)).name}", b"\0\5\x16\7")
        self.write("db/notes/experiment.xml", "<experiment/>")
        result = self.reduce(self.directory / "db")

        self.assertEqual(len(result["runs"]), 1)
        self.assertEqual({kind: row["count"] for kind, row in result.warnings().items()},
                         {"hidden_or_backup": 1, "unrelated_file": 1})

    def test_a_damaged_matrix_is_named(self):
        directory = self.index().parent
        for contents, *saying in [
                (matrix(ROWS)[:20], "byte 20", "cut short"),
                (matrix(ROWS)[:-8], "byte 24", "do not match"),
                (b"?" + matrix(ROWS)[1:], "byte 0", "HPCPROF"),
                (matrix({}, count=6), "byte 24", "up to 7"),
                (matrix({}, columns=1), "byte 28", "not the 2")]:
            self.refuse_input(directory, self.thread(contents).name, *saying)

    def test_a_damaged_index_is_named(self):
        directory = self.thread(matrix(ROWS)).parent
        self.refuse_input(directory, "no experiment.xml")

        for old, new, *saying in [('n="2" f', 'n="9" f', ":13:", 'n="9" is not in'),
                                  ('i="5"', 'i="4"', ":14:", "earlier element"),
                                  ("</S>", "</L>", ":14:", "mismatched tag")]:
            self.refuse_input(self.index(TREE.replace(old, new)), "experiment.xml", *saying)
        self.refuse_input(self.write("db/experiment.xml", HEADER), "xml:12:", "cut short")
