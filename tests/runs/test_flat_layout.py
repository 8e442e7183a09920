"""--layout flat holds what the groups hold, and every reader gives the same from both."""
import shutil

import h5py

from api_reading import ReadingTest, tables_as_groups
from installed import BUILD
from paraver import Trace
from support import DATA, Result

TRACE = DATA / "traces/stencil_4x2.prv"
PROFILES = [DATA / "tau/callpath-depth2", DATA / "papi/v7-reads"]
FLAT = ["--layout", "flat"]


def wide_trace(ranks):
    """Only every third rank has a region, and every rank waits for the last."""
    trace = Trace([1] * ranks, end=ranks + 100)
    for rank in range(ranks):
        trace.state(rank, 0, 10 + rank)
        trace.call(rank, "Barrier", 10 + rank, ranks + 50)
        if rank % 3 == 0:
            trace.span(rank, 0, 5, 60000001, 1)
    return trace.text()


def as_groups(flat):
    return {path: repr(rows) for path, rows in tables_as_groups(flat).items()
            if not path.startswith("provenance")}


class FlatLayoutTest(ReadingTest):
    def both(self, *arguments, workers=1):
        """The results have one name, so that the views' outputs can be the same."""
        for folder in "groups", "flat":
            (self.directory / folder).mkdir()
        groups = self.reduce(*arguments, name="groups/run", workers=2)
        flat = self.reduce(*arguments, *FLAT, "--memory", "1M", name="flat/run", workers=workers)

        expected = groups.contents()
        del expected["attributes"]
        self.assertTrue(as_groups(flat) == expected)
        self.assertEqual(flat.attributes,
                         {**groups.attributes, "format_version": 2, "layout": "flat"})
        return groups, flat

    def assert_read_alike(self, results, views):
        for command, *flags in views:
            with self.subTest(command=command, flags=flags):
                self.assertEqual(*(
                    self.succeed(command, "run.h5", *flags, cwd=result.path.parent).stdout
                    for result in results))

        dumps = [self.call(BUILD / "tests/dump_result", result.path).stdout for result in results]
        self.assertTrue(len({dump.partition("\nprovenance/")[0] for dump in dumps}) == 1)
        self.assertIn("\nranks/", dumps[0].partition("\nprovenance/")[0])

    def report_without_provenance(self, result):
        copy = shutil.copy(result.path, self.directory / "run.h5")
        with h5py.File(copy, "r+") as file:
            for name in list(file["provenance"]):
                del file["provenance"][name]
        return self.succeed("report", copy, "-o", "-").stdout

    def test_a_trace_with_more_workers_than_ranks(self):
        results = self.both(TRACE, "--records", workers=5)

        self.assert_read_alike(results, [
            ["show"], ["show", "regions", "--rank", 2], ["show", "calls", "--rank", 3],
            ["show", "waits", "--sort", "rank"], ["export", "--to", "catapult"],
            ["export", "--to", "csv", "--table", "records/events"], ["scaling"]])
        self.assertTrue(len(set(map(self.report_without_provenance, results))) == 1)
        self.refuse("show", results[1].path, "regions", "--rank", 4, status=2,
                    saying=["has no rank 4"])

    def test_profiles(self):
        results = self.both(*PROFILES, workers=3)

        self.assert_read_alike(results, [
            ["show"], ["show", "--run", 0, "--rank", 1], ["show", "values"],
            ["export", "--to", "caliper-json", "--run", 0]])
        self.assertTrue(len(set(map(self.report_without_provenance, results))) == 1)

    def test_more_ranks_than_are_gathered_at_a_time(self):
        trace = self.write("wide.prv", wide_trace(1050))
        _, flat = self.both(trace, "--bins", 1, workers=3)

        self.assertEqual([row["rank"] for row in flat["rank_index/ranks"]], list(range(1050)))
        self.assertEqual([row["rank"] for row in flat["rank_regions"]], list(range(0, 1050, 3)))
        self.assertEqual(self.succeed("export", flat.path, "--to", "json", "--table", "regions",
                                      "--rank", 1049).stdout.split(), ["[]"])

    def test_ranks_far_apart(self):
        for rank in 3, 2_000_000_000:
            self.write(f"tau/profile.{rank}.0.0", (PROFILES[0] / "profile.0.0.0").read_bytes())
        _, flat = self.both(self.directory / "tau", workers=2)

        self.assertEqual([row["rank"] for row in flat["rank_index/ranks"]], [3, 2_000_000_000])

    def test_an_index_that_no_longer_fits_is_refused(self):
        def drop_a_row(file):
            file["rank_regions"] = file.pop("rank_regions")[1:]

        def reverse_the_rows(file):
            file["rank_regions"][:] = file["rank_regions"][:][::-1]

        def drop_the_index(file):
            del file["rank_index/regions"]

        def drop_the_ranks(file):
            del file["rank_index/ranks"]

        whole = self.reduce(TRACE, *FLAT).path
        for edit in drop_a_row, reverse_the_rows, drop_the_index, drop_the_ranks:
            with self.subTest(edit.__name__):
                edited = shutil.copy(whole, self.directory / "edited.h5")
                with h5py.File(edited, "r+") as file:
                    edit(file)
                self.refuse("show", edited, "regions", saying=["edited.h5", "/rank_index/"])

    def test_one_rank_is_read_without_the_rows_of_the_others(self):
        path = self.reduce(TRACE, *FLAT).path
        view = ["export", path, "--to", "csv", "--table", "regions", "--rank", 2]
        before = self.succeed(*view).stdout

        with h5py.File(path, "r+") as file:
            rows = file["rank_regions"][:]
            rows["rank"][rows["rank"] != 2] = 99
            file["rank_regions"][:] = rows

        self.assertEqual(self.succeed(*view).stdout, before)
        self.assertEqual(before.count("\n") - 1,
                         sum(row["rank"] == 2 for row in Result(path)["rank_regions"]))
