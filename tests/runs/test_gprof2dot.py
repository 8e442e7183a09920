"""gprof2dot's call graphs."""
from call_trees import ReaderTest, edges, metrics, values
from support import DATA

GRAPH = r"""digraph {
    graph [fontname=Arial, nodesep=0.125];
    1 [label="main\n100.00%\n(10.00%)", tooltip="/src/main.c"];
    1 -> "a -> [b];" [label="90.00%\n3×"];
    "a -> [b];" [label="app\nlibm.so\n401234\n90.00%\n(89.50%)\n3×"];
    "a -> [b];" -> "a -> [b];";
    "a -> [b];" -> 1;
    3 [label="libc.so\nstd::map<int,long>::find(int\nconst&)\n(0.25)\n0.50%\n1e-05"];
}
"""


class Gprof2dotTest(ReaderTest):
    def test_figures_are_found_by_their_shape(self):
        result = self.reduce(self.write("graph", GRAPH.replace("\n", "\r\n")))

        self.assertEqual(values(result, "time (inc)"), {"1": 100, "a -> [b];": 90, "3": 0.5})
        self.assertEqual(values(result, "time"), {"1": 10, "a -> [b];": 89.5})
        self.assertEqual(values(result, "calls"), {"a -> [b];": 3})
        self.assertEqual(values(result, "absolute time"), {"3": 0.25})
        self.assertEqual(values(result, "absolute time (inc)"), {"3": 1e-5})
        self.assertEqual([(row["label"], row["module"], row["file"]) for row in result["nodes"]], [
            ("main", "", "/src/main.c"), ("401234", "libm.so", ""),
            ("std::map<int,long>::find(int const&)", "libc.so", "")])
        self.assertEqual(edges(result),
                         {("1", "a -> [b];"), ("a -> [b];", "a -> [b];"), ("a -> [b];", "1")})

    def test_any_time_format_is_a_figure_and_no_name(self):
        labels = [r"libc.so\n401234\n{}\n50.00%\n({})\n1×", r"libc.so\n3dsolve\n{}\n50.00%"]
        for form, unit in [("%.7g", ""), ("%.3f s", "s"), ("%dms", "ms"), ("%9.2e sec", "s"),
                           ("t=%.1f", "")]:
            for count in 1, 2:
                nodes = [f'{i} [label="{label.format(form % 8, form % 2)}"];'
                         for i, label in enumerate(labels[-count:])]
                result = self.reduce(self.write("a.dot", "digraph {" + "".join(nodes) + "}"))

                self.assertEqual([row["label"] for row in result["nodes"]],
                                 ["401234", "3dsolve"][-count:])
                self.assertEqual(set(values(result, "absolute time (inc)").values()), {8})
                self.assertEqual(metrics(result)["absolute time (inc)"]["unit"], unit)

    def test_a_number_in_a_name_is_no_time(self):
        for name in "3dsolve", "fft3", "cycle 1", "mod:12:main", "python3.11":
            result = self.reduce(self.write("a.dot", rf'digraph {{ 1 [label="m\n{name}\n9%"] }}'))

            self.assertEqual(result["nodes"][0]["label"], name)

    def test_a_real_graph_keeps_every_edge(self):
        path = DATA / "dot/pstats.dot"
        result = self.reduce(path)
        calls = [line.split() for line in path.read_text().splitlines() if " -> " in line]

        self.assertEqual(edges(result), {(words[0], words[2]) for words in calls})
        self.assertEqual(result["nodes"][0]["label"], "socket:1:<module>")

    def test_a_node_without_a_time_is_reported(self):
        result = self.reduce(self.write("a.dot", GRAPH.replace("-> 1;", "-> lost;")))

        self.assertEqual(result.warnings()["node_without_time"]["count"], 1)

    def test_other_graphs_are_not_profiles(self):
        self.write("in/a.dot", GRAPH)
        other = self.write("in/b.dot", 'digraph { a -> b [label="5%"] }')

        self.assertEqual(len(self.reduce(other.parent)["runs"]), 1)
        self.refuse_input(other, "b.dot", "no node's label gives a time")

    def test_damage_is_named(self):
        self.refuse_input(self.write("a.dot", GRAPH[:-2]), "a.dot:9:", "cut short")
        self.refuse_input(self.write("a.dot", GRAPH.replace("-> 1", "->")), "a.dot:7:",
                          "expected a node")
