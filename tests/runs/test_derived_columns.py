"""What the views add to stored values: the metrics of --derive, and names for numbers."""
import csv
import io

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
