"""The rules that hold for Caliper's .cali and json-split alike."""
import csv
import io

from caliper import as_cali, as_json_split
from call_trees import ReaderTest, metrics, paths, values

FUNCTION, STACK = "source.function#cali.sampler.pc", "source.function#callpath.address"
TOTAL, MAX = "sum#inclusive#sum#time.duration", "max#inclusive#sum#time.duration"
RANKS_IN_REGION = "avg.count#inclusive#sum#time.duration"


class CaliperTest(ReaderTest):
    def both(self, records, **globals_):
        """The result of each format."""
        return [self.reduce(self.write(name, write(records, globals_)), name=name)
                for name, write in [("run.cali", as_cali), ("run.json", as_json_split)]]

    def test_operators_give_scope_combination_and_unit(self):
        expected = {
            "sum#iscale#t": ("inclusive", "sum", ""),
            "scale#sum#time.duration.ns": ("exclusive", "sum", ""),
            "ipercent_total#t": ("inclusive", "sum", ""),
            "imin#heap": ("inclusive", "min", ""),
            "avg#imax#heap": ("inclusive", "mean", ""),
            "max#sum#time.duration.ns": ("exclusive", "max", "ns"),
            "variance#time.duration.ns": ("exclusive", "mean", ""),
            "iratio#sum#work/time.duration.ns": ("inclusive", "mean", ""),
            "any#any#max#Reps": ("exclusive", "mean", ""),
            "scale#max_bytes": ("exclusive", "sum", ""),
            "alloc.region.highwatermark": ("exclusive", "max", ""),
            "sum#max#heap": ("none", "sum", ""),
            "timeseries.starttime": ("none", "min", ""),
            "iteration#steps": ("none", "min", "")}

        for result in self.both([{"path": ["main"], "omp.thread.id": 3,
                                  **dict.fromkeys(expected, 1)}]):
            self.assertEqual({name: (row["scope"], row["combine"], row["unit"])
                              for name, row in metrics(result).items() if not row["derived"]},
                             expected)
            self.assertEqual({name for name, row in metrics(result).items() if row["derived"]},
                             {"sum#iscale#t (self)", "scale#sum#time.duration.ns (inc)",
                              "ipercent_total#t (self)", "scale#max_bytes (inc)"})

    def test_records_of_one_path_and_rank_combine_by_their_operator(self):
        names = "mpi.rank", "count", "min#t", "max#t", "sum#t", "avg#t", "ratio#a/t"
        rows = [(0, 1, 8, 8, 8, 8, 1), (1, 1, 50, 50, 50, 50, 9), (0, 3, 2, 6, 12, 4, 2)]

        for result in self.both([{"path": ["main"], **dict(zip(names, row))} for row in rows]):
            self.assertEqual([values(result, name)["main"] for name in names[1:]],
                             [4, 2, 8, 20, 5, 1.5])
            self.assertEqual(values(result, "min#t", rank=1), {"main": 50})

    def test_a_mean_is_weighed_by_its_own_count_first(self):
        records = [{"path": ["main"], "avg#t": 8, "avg.count#t": 1, "count": 9},
                   {"path": ["main"], "avg#t": 4, "avg.count#t": 3, "count": 1}]
        result = self.reduce(self.write("run.cali", as_cali(records, {})))

        self.assertEqual(values(result, "avg#t"), {"main": 5})
        self.assertNotIn("avg.count#t", metrics(result))

    def test_gpu_work_hangs_below_its_region(self):
        for kind, name in [("cupti.activity.kind", "cupti.kernel.name"),
                           ("rocm.activity", "rocm.kernel.name")]:
            for result in self.both([{"path": ["m"], "t": 1},
                                     {"path": ["m"], kind: ["DISPATCH"], name: ["axpy"], "t": 2},
                                     {"path": ["m"], name: ["dot"], "t": 4},
                                     {"path": ["m"], kind: ["COPY"], "t": 8},
                                     {name: ["outside"], "t": 16}]):
                self.assertEqual(values(result, "t"),
                                 {"m": 1, "m/axpy": 2, "m/dot": 4, "m/COPY": 8})
                self.assertEqual(result.warnings()["outside_regions"]["count"], 1)

    def test_sampled_functions_need_no_regions(self):
        bare = {FUNCTION: ["exp"], "module#cali.sampler.pc": ["libm.so"], "count": 2}

        for result in self.both([{"path": ["main"], FUNCTION: ["relax"], "count": 1}, bare]):
            self.assertEqual(values(result, "count"), {"main/relax": 1, "exp": 2})
        for result in self.both([bare]):
            self.assertEqual([(row["name"], row["module"]) for row in result["nodes"]],
                             [("exp", "libm.so")])

    def test_a_sampled_stack_is_the_tree(self):
        record = {"path": ["region"], STACK: ["main", "exp"], FUNCTION: ["exp"], "count": 3}

        for result in self.both([record]):
            self.assertEqual(list(paths(result).values()), ["main", "main/exp"])
            self.assertEqual(values(result, "count (inc)"), {"main": 3, "main/exp": 3})

    def test_regions_of_two_scopes_are_joined(self):
        records = [{"path": ["solve", "dot"], "phase": [phase], "t": t}
                   for phase, t in [("setup", 1), ("run", 2), ("setup", 4)]]
        result = self.reduce(self.write("run.cali", as_cali(records, {})))

        self.assertEqual(values(result, "t"), {"setup/solve/dot": 5, "run/solve/dot": 2})

    def spot_records(self, **more):
        return [{"path": ["main"], "spot.channel": [channel], TOTAL: 80, MAX: 12, **more}
                for channel in ("regionprofile", "timeseries")]

    def test_a_spot_file_has_the_ranks_that_it_sums(self):
        for result in self.both(self.spot_records(), **{"mpi.world.size": 8, "jobsize": 2}):
            run = result["runs"][0]
            self.assertEqual((run["ranks"], run["threads"], run["summarised"]), (8, 8, 1))

            text = self.succeed("export", result.path, "--to", "csv", "--per-rank").stdout
            row = next(csv.DictReader(io.StringIO(text)))
            self.assertEqual((float(row[TOTAL]), float(row[MAX])), (10, 12))
            self.refuse("show", result.path, "--rank", 0, status=2, saying=["combined"])

    def test_spot_ranks_without_the_size_of_the_world(self):
        for more, globals_, ranks in [({RANKS_IN_REGION: 4}, {"jobsize": 2}, 4),
                                      ({}, {"jobsize": 2}, 2), ({}, {}, 1)]:
            text = as_cali(self.spot_records(**more), globals_)
            result = self.reduce(self.write("run.cali", text))

            self.assertEqual(result["runs"][0]["ranks"], ranks)
            self.assertEqual("unknown_rank_count" in result.warnings(), ranks == 1)

    def test_the_file_of_one_process_is_one_rank(self):
        for result in self.both([{"path": ["main"], "mpi.rank": 5, "t": 1}],
                                **{"mpi.world.size": 8}):
            self.assertEqual((result["runs"][0]["ranks"], result["warnings"]), (1, []))

    def test_ranks_that_the_world_has_and_the_file_lacks_are_pointed_out(self):
        records = [{"path": ["main"], "mpi.rank": rank, "t": 1} for rank in (0, 2)]

        for result in self.both(records, **{"mpi.world.size": 5}):
            self.assertEqual(result.warnings()["missing_rank"]["count"], 3)
