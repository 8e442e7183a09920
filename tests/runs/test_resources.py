"""The dry run, and what a run takes from the environment of its launcher and its job."""
import gzip
import os
import re

from support import DATA, RunTest, run

TRACE = DATA / "traces/stencil_4x2.prv"
MIB, GIB = 1 << 20, 1 << 30
UNITS = {"B": 1, "KiB": 1 << 10, "MiB": MIB, "GiB": GIB}


def sizes(pattern, text):
    """The sizes that stand where the pattern has SIZE."""
    return [float(number) * UNITS[unit]
            for number, unit in re.findall(pattern.replace("SIZE", r"([\d.]+) (\w+)"), text)]


class DryRunTest(RunTest):
    def plan(self, *arguments, **options):
        return self.succeed("reduce", "--dry-run", *arguments, **options).stdout

    def sparse_trace(self, size):
        """Only its start is a trace, which is all that a dry run may read."""
        path = self.write("large.prv", TRACE.read_bytes())
        os.truncate(path, size)
        return path

    def test_trace(self):
        plan = self.plan(TRACE, workers=3)
        for suffix, name in (".prv", "paraver"), (".pcf", "pcf"), (".row", "row"):
            self.assertRegex(plan, rf"  {name} .* {re.escape(str(TRACE.with_suffix(suffix)))}\n")
        shares = sizes(r"worker \d+ +SIZE", plan)
        self.assertEqual(len(shares), 3)
        for share in shares:
            self.assertAlmostEqual(share / TRACE.stat().st_size, 1 / 3, places=2)
        self.assertEqual(plan.count("#SBATCH --ntasks=1\n"), 1)

    def test_the_flat_layout_is_advised_where_groups_would_take_longest(self):
        tasks = ",".join(["1:1"] * 100_000)
        path = self.write("wide.prv", f"#Paraver (date):9_ns:1(1):1:100000({tasks})\n")
        os.truncate(path, 8 * 2**30)

        self.assertRegex(self.plan(path), r"rank groups +20(\.0+)? s .* --layout flat")
        self.assertNotIn("rank groups", self.plan(path, "--layout", "flat"))
        self.assertNotIn("rank groups", self.plan(self.sparse_trace(8 * 2**30)))

    def test_profiles(self):
        for run_number in range(20):
            self.write(f"profiles/{run_number:02}\x1b.folded", "main;work 1\n")
        plan = self.plan(self.directory / "profiles", DATA / "papi/v7-reads", workers=2)
        self.assertRegex(plan, r"folded +240 B  in 20 files\n")
        self.assertRegex(plan, r"papi .* in 2 files\n")
        self.assertIn("and 6 more", plan)
        self.assertNotIn("\x1b", plan)
        self.assertEqual(len(sizes(r"worker \d+ +SIZE", plan)), 2)

    def test_writes_nothing(self):
        earlier = self.write("earlier.h5", "earlier")
        for source in TRACE, DATA / "papi":
            self.plan(source, "-o", earlier)
        self.assertEqual(os.listdir(self.directory), ["earlier.h5"])
        self.assertEqual(earlier.read_text(), "earlier")

    def test_refuses_what_a_run_would(self):
        self.refuse("reduce", "--dry-run", self.directory / "no.prv", saying=["No such file"])
        self.refuse("reduce", "--dry-run", TRACE, "-o", self.directory / "no/run.h5",
                    saying=["cannot write"])

    def test_suggestion_grows_with_the_input(self):
        plan = self.plan(self.sparse_trace(3 * GIB))
        self.assertIn("#SBATCH --ntasks=6\n#SBATCH --mem-per-cpu=3072M\n", plan)
        self.assertEqual(sizes("scratch +SIZE", plan), [3 * GIB])

        plan = self.plan(self.sparse_trace(3 * GIB), "--records")
        self.assertEqual(sizes("scratch +SIZE", plan), [15 * GIB])

    def test_scratch_covers_what_distinct_stacks_spill(self):
        stacks = self.write("a.folded", "".join(
            f"main;solve_{i % 97};assemble_block_{i} {i + 1}\n" for i in range(50000)))
        spilled = self.reduce(stacks, "--memory", "1M")["provenance/workers"][0]["spilled_bytes"]

        self.assertGreater(spilled, 2 * stacks.stat().st_size)
        self.assertLess(spilled, sizes("scratch +SIZE", self.plan(stacks))[0])

    def test_no_more_workers_than_threads(self):
        self.assertIn("--ntasks=8\n", self.plan(self.sparse_trace(100 * GIB)))

    def test_gzip_counts_as_its_text(self):
        packed = self.write("run.prv.gz", gzip.compress(TRACE.read_bytes()))
        plan = self.plan(packed, workers=2)
        self.assertEqual(sizes(r"worker 1 +SIZE", plan), [0])
        self.assertAlmostEqual(sizes("about SIZE", plan)[0] / TRACE.stat().st_size, 1, places=1)


class EnvironmentTest(RunTest):
    def settings(self, *arguments, workers=1, **environment):
        # The tests themselves may be running in a job.
        environment = {"SLURM_MEM_PER_NODE": "", "SLURM_MEM_PER_CPU": "", **environment}
        result = self.reduce(TRACE, *arguments, workers=workers, environment=environment)
        return {row["key"]: row["value"] for row in result["provenance/command"]}

    def test_memory(self):
        for environment, workers, expected in [
                ({}, 1, GIB),
                ({"SLURM_MEM_PER_NODE": "0"}, 1, GIB),
                ({"SLURM_MEM_PER_NODE": "plenty"}, 1, GIB),
                ({"SLURM_MEM_PER_NODE": "1"}, 1, MIB),
                ({"SLURM_MEM_PER_NODE": "1200"}, 1, 400 * MIB),
                ({"SLURM_MEM_PER_NODE": "1200"}, 2, 200 * MIB),
                ({"SLURM_MEM_PER_CPU": "300", "SLURM_CPUS_ON_NODE": "4"}, 2, 200 * MIB)]:
            with self.subTest(environment=environment, workers=workers):
                self.assertEqual(int(self.settings(workers=workers, **environment)["memory"]),
                                 expected)

    def test_scratch(self):
        job, user = (str(self.write(f"{name}/file", "").parent) for name in ("job", "user"))
        self.assertEqual(self.settings(SLURM_TMPDIR=job, TMPDIR=user)["scratch"], job)
        self.assertEqual(self.settings(SLURM_TMPDIR="", TMPDIR=user)["scratch"], user)

    def test_flags_win(self):
        settings = self.settings("--memory", "7M", "--scratch", self.directory,
                                 SLURM_MEM_PER_NODE="1200", SLURM_TMPDIR="/absent")
        self.assertEqual((int(settings["memory"]), settings["scratch"]),
                         (7 * MIB, str(self.directory)))

    def test_copies_of_another_launcher_do_not_race(self):
        output = self.directory / "result.h5"
        self.refuse("reduce", TRACE, "-o", output, status=2, saying=["4 copies", "did not connect"],
                    environment={"PMI_SIZE": "4", "PMI_RANK": "0"})
        done = run("reduce", TRACE, "-o", output, environment={"PMI_SIZE": "4", "PMI_RANK": "1"})
        self.assertEqual((done.returncode, done.stderr), (2, ""))
        self.assertFalse(output.exists())
