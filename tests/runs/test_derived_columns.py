"""What the views add to stored values: the metrics of --derive, and names for numbers."""
import csv
import io
import json

from studies import StudyTest, profile
from support import DATA

IPC = "ipc = INS / CYC"


class ColumnsTest(StudyTest):
    def setUp(self):
        super().setUp()
        self.result = self.study("study", [
            profile({"main": {"time": 1, "INS": instructions, "CYC": cycles},
                     "main;idle": {"time": 1}}, ranks=2, size=size)
            for instructions, cycles, size in [(10, 10, 1), (90, 30, 2)]])

    def csv(self, *arguments):
        return list(csv.DictReader(io.StringIO(self.output("export", *arguments, "--to", "csv"))))

    def test_a_ratio_is_one_of_sums(self):
        main, idle = self.csv(self.result, "--derive", IPC, "--metric", "time")
        self.assertEqual((list(main)[-1], main["ipc"], idle["ipc"]), ("ipc", "2.5", ""))

        main = self.json("export", self.result, "--derive", IPC, "--group-by", "size")[0]["values"]
        self.assertEqual((main["size=1: ipc"], main["size=2: ipc"]), (1, 3))
        self.assertRegex(self.output("show", self.result, "--derive", IPC), r" 2\.5 +main\n")
        self.assertRegex(self.output("export", self.result, "--derive", IPC, "--to", "hatchet"),
                         r'"ipc": ?2\.5')

    def test_metric_chooses_a_derived_one(self):
        shown = self.output("show", self.result, "--derive", IPC, "--metric", "ipc")
        self.assertRegex(shown, r"Call tree of 'ipc'.*\n.*\n +2\.5 +main\n")
        self.assertNotIn("Costliest", shown)
        self.assertIn(r"main\nself 2.5", self.output("export", self.result, "--derive", IPC,
                                                     "--metric", "ipc", "--to", "dot"))
        self.assertIn('"ipc"', self.output("report", self.result, "--derive", IPC, "-o", "-"))

    def test_a_run_without_a_metric_adds_to_neither_sum(self):
        result = self.study("partial", [profile({"main": {"time": 1, "INS": 20, "CYC": 10}}),
                                        profile({"main": {"time": 1, "INS": 30, "CYC": 10}}),
                                        profile({"main": {"time": 1, "INS": 900}})])
        self.assertEqual(self.csv(result, "--derive", IPC)[0]["ipc"], "2.5")

    def test_a_sum_of_metrics_can_be_folded_and_a_ratio_cannot(self):
        fold = ["export", self.result, "--to", "folded", "--metric", "x", "--derive"]
        self.assertEqual(self.output(*fold, "x = INS + 2 * CYC"), "main 360\n")
        for formula in "INS / CYC", "INS * CYC", "INS + 1", 'INS + "CYC (inc)"':
            self.refuse(*fold, f"x = {formula}", status=2, saying=["cannot be"])

    def test_caliper_gets_the_value_of_each_rank(self):
        split = json.loads(self.output("export", self.result, "--derive", IPC, "--metric", "ipc",
                                       "--to", "caliper-json"))
        rows = [dict(zip(split["columns"], row)) for row in split["data"]]
        self.assertEqual([(row["mpi.rank"], row["ipc"]) for row in rows], [(0, 2.5), (1, 2.5)])

    def test_exports_with_missing_values_are_read_back(self):
        for form, name in ("dot", "a.dot"), ("hatchet", "b.json"), ("caliper-json", "c.json"):
            text = self.output("export", self.result, "--derive", IPC, "--to", form)
            back = self.directory / f"{name}.h5"
            self.succeed("reduce", self.write(name, text), "-o", back)
            self.assertEqual(self.csv(back)[0]["ipc"], "2.5", form)

    def test_compare_judges_each_runs_value(self):
        rows = self.json("compare", self.result, self.result, "--old-where", "size=1",
                         "--new-where", "size=2", "--derive", IPC, "--derive", "work = INS + CYC",
                         "--select-stat", "^(ipc|work)$", status=3)["rows"]
        self.assertEqual({(row["name"], row["metric"], row["old"], row["new"], row["status"])
                          for row in rows},
                         {("main", "ipc", 1, 3, "changed"), ("main", "work", 40, 240, "regressed"),
                          ("total", "work", 40, 240, "regressed")})

    def test_scaling_gives_a_ratio_no_efficiency(self):
        study = self.json("scaling", self.result, "--by", "size", "--derive", IPC)
        main, = study["regions"]
        self.assertEqual([(size["mean"], size["efficiency"]) for size in main["sizes"]],
                         [(1, None), (3, None)])

    def test_a_quantity_stands_for_its_self_values(self):
        result = self.study("inclusive", [json.dumps([
            {"frame": {"name": "main"}, "metrics": {"time (inc)": 5},
             "children": [{"frame": {"name": "f"}, "metrics": {"time (inc)": 2}}]}])])
        self.assertEqual([row["x"] for row in self.csv(result, "--derive", "x = 2 * time")],
                         ["6", "4"])

    def test_people_get_demangled_names_and_programs_the_stored_ones(self):
        result = self.study("mangled", [
            profile({"_ZN4Grid4stepEv": size, "__heat_MOD_solve": size}, size=size)
            for size in (1, 2)])
        compare = ["compare", result, result, "--old-where", "size=2", "--new-where", "size=1"]

        for command in (["show", result], ["scaling", result, "--by", "size"], compare):
            shown = self.output(*command)
            self.assertIn("Grid::step()", shown)
            self.assertIn("heat::solve", shown)
            self.assertNotIn("_ZN4", shown)
        for command in (["export", result], ["scaling", result, "--by", "size"],
                        [*compare, "--select-stat", "Grid::"]):
            self.assertIn("_ZN4Grid4stepEv", self.output(*command, "--to", "csv"))

    def test_a_model_is_refused_where_there_are_no_efficiencies(self):
        self.refuse("show", self.result, "--model", "bsc", status=2, saying=["--model"])

    def test_arithmetic(self):
        for formula, value in [("1 + 2 * 3", 7), ("(1 + 2) * 3", 9), ("8 / 4 / 2", 1),
                               ("8-4-2", 2), ("-2 * -(ipc - .5)", 4), ("1e1 - -ipc", 12.5),
                               ('"time (inc)" / "time [s]"', 2)]:
            rows = self.csv(self.result, "--derive", IPC, "--derive", f"x={formula}")
            self.assertEqual(float(rows[0]["x"]), value, formula)

    def test_mistakes(self):
        for formula, cause in [("INS / CYC", "expected '='"), ("x = INS /", "at its end"),
                               ("x = (INS", "expected ')'"), ("x = INS)", "an operator"),
                               ("x = INS CYC", "at 'CYC'"), ("x = FLOPS", "no metric 'FLOPS'"),
                               ("time = 1", "already"), ("x = 1" + "+1" * 200, "more than 256")]:
            done = self.refuse("show", self.result, "--derive", formula, status=2, saying=[cause])
            self.assertEqual(done.stdout, "")

    def test_nodes_and_metrics_are_named_last(self):
        nodes, metrics = (self.csv(self.result, "--table", name) for name in ("nodes", "metrics"))

        for table in "statistics", "ensemble", "values":
            rows = self.csv(self.result, "--table", table, "--sort", "node_name")
            self.assertEqual(list(rows[0])[-2:], ["node_name", "metric_name"])
            self.assertEqual(rows[0]["node_name"], "idle")
            for row in rows:
                self.assertEqual(row["node_name"], nodes[int(row["node"])]["label"])
                self.assertEqual(row["metric_name"], metrics[int(row["metric"])]["name"])
            self.assertRegex(self.output("show", self.result, table), r"main +time \(inc\)\n")

    def test_records_have_their_labels(self):
        result = self.directory / "trace.h5"
        self.succeed("reduce", DATA / "traces/stencil_2x2.prv", "--records", "-o", result)
        states = self.csv(result, "--table", "records/states", "--rank", 1)
        events = self.csv(result, "--table", "records/events")

        self.assertEqual({row["state_name"] for row in states if row["state"] == "1"}, {"Running"})
        self.assertEqual({(row["type_name"], row["value_name"]) for row in events
                          if (row["type"], row["value"]) == ("50000002", "10")},
                         {("MPI Collective Comm", "MPI_Allreduce")})

    def test_counters_have_their_labels(self):
        self.write("counted.pcf", "EVENT_TYPE\n7 42000050 PAPI_TOT_INS\n")
        trace = self.write("counted.prv", "#Paraver (01/01/2024 at 00:00):10_ns:1(1):1:1(1:1)\n"
                                          "1:1:1:1:1:0:10:1\n2:1:1:1:1:10:42000050:7\n")
        row, = self.csv(self.reduce(trace, "--records").path, "--table", "records/events")

        self.assertEqual((row["type_name"], row["value_name"]), ("PAPI_TOT_INS", ""))
