"""The scripts of jobs/, as a user submits them."""
import csv
import shutil

from batch import JOBS, TRACE, BatchTest, settings_of
from support import PROGRAM, Result

AWKWARD = "a b 'c' \"d\" $(touch e) *;& %j é"


class ReductionTest(BatchTest):
    def test_each_launcher(self):
        expected = self.reduce(TRACE)
        for launcher, environment in self.launchers():
            with self.subTest(launcher=launcher):
                output = self.directory / f"{launcher}.h5"
                self.complete(self.submit("--ntasks=3", JOBS / "reduce.sbatch", TRACE, "-o", output,
                                          **environment))
                self.assertEqual(settings_of(output)["workers"], "3")
                self.assert_same(Result(output), expected)

    def test_tasks_may_be_counted_by_node(self):
        for launcher, environment in self.launchers():
            with self.subTest(launcher=launcher):
                self.complete(self.submit("--nodes=1", "--ntasks-per-node=2",
                                          JOBS / "reduce.sbatch", TRACE, "-o", self.output,
                                          **environment))
                self.assertEqual(settings_of(self.output)["workers"], "2")

    def test_open_mpi_gets_a_directory_of_its_own_for_as_long_as_it_runs(self):
        launcher = self.write("launcher", '#!/bin/sh\nls -d "$OMPI_MCA_orte_tmpdir_base"\n')
        launcher.chmod(0o755)
        done = self.call(JOBS / "reduce.sbatch", TRACE, SHARDPROF_LAUNCHER=str(launcher),
                         OMPI_MCA_orte_tmpdir_base=str(self.scratch))

        self.assertIn(f"{self.scratch}/shardprof.", done.stdout)
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_checkout_and_installation_under_awkward_names(self):
        self.working_directory = self.directory / AWKWARD
        trace = self.copy_trace("stencil_4x2", f"{AWKWARD}.prv")

        for jobs, program in [("checkout/jobs", "checkout/build/bin/shardprof"),
                              ("prefix/share/shardprof/jobs", "prefix/bin/shardprof")]:
            with self.subTest(jobs=jobs):
                shutil.copytree(JOBS, self.working_directory / jobs)
                (self.working_directory / program).parent.mkdir(parents=True)
                (self.working_directory / program).symlink_to(PROGRAM)
                output = self.working_directory / f"{AWKWARD}.h5"
                output.unlink(missing_ok=True)

                self.complete(self.submit(f"{jobs}/reduce.sbatch", trace, "-o", output.name,
                                          SHARDPROF=""))
                self.assertEqual(settings_of(output)["workers"], "1")
        self.assertEqual(list(self.directory.rglob("e")), [])

    def test_job_with_another_directory(self):
        (self.directory / "jobs").symlink_to(JOBS)
        self.complete(self.submit("-n2", f"--chdir={self.scratch}", "jobs/reduce.sbatch", TRACE,
                                  "-o", "run.h5"))
        self.assertTrue((self.scratch / "run.h5").exists())

    def test_copy_of_a_script(self):
        copy = self.write("mine.sh", (JOBS / "reduce.sbatch").read_text())
        arguments = ["-n2", copy, TRACE, "-o", self.output]
        outcome = self.finish(self.submit(*arguments))
        self.assertEqual(outcome.status, 1)
        self.assertIn("SHARDPROF_JOBS", outcome.log)
        self.complete(self.submit(*arguments, SHARDPROF_JOBS=str(JOBS)))

    def test_site_file_in_a_job_without_the_environment(self):
        shutil.copytree(JOBS, self.directory / "jobs")
        exports = "".join(f"export {name}='{value}'\n" for name, value in self.environment.items()
                          if name.startswith(("OMPI_", "ASAN_", "SLURM_CONF")))
        self.write("jobs/site.sh", f"{exports}echo $UNSET read; false\nSHARDPROF='{PROGRAM}'\n"
                   f"SHARDPROF_SCRATCH='{self.scratch}'\n"
                   "SHARDPROF_LAUNCHER='srun --mpi=pmix --ntasks=2'\n")

        log = self.complete(self.submit(
            f"--export=SLURM_CONF={self.environment['SLURM_CONF']}", "-n3", "jobs/reduce.sbatch",
            TRACE, "-o", self.output))
        settings = settings_of(self.output)
        self.assertIn("read\n", log)
        self.assertEqual((settings["workers"], settings["scratch"]), ("2", str(self.scratch)))

    def test_bad_input_fails_the_job(self):
        for launcher, environment in self.launchers():
            with self.subTest(launcher=launcher):
                outcome = self.finish(self.submit(JOBS / "reduce.sbatch", "absent.prv",
                                                  "-o", self.output, **environment))
                self.assertEqual(outcome[:2], ("FAILED", 1), outcome.log)
                self.assertEqual(outcome.log.count("shardprof: absent.prv: cannot read"), 1,
                                 outcome.log)
                self.assert_nothing_changed()

    def test_outside_a_job(self):
        done = self.call(JOBS / "reduce.sbatch", TRACE, "-o", self.output)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(settings_of(self.output)["workers"], "1")

    def test_usage(self):
        for script in "reduce.sbatch", "regression.sbatch", "scaling.sh":
            with self.subTest(script=script):
                done = self.call(JOBS / script)
                self.assertEqual(done.returncode, 2)
                self.assertRegex(done.stderr, f"^usage: .*{script}")
                self.assertEqual(self.call(JOBS / script, "--help").stdout, done.stderr)


class ScalingStudyTest(BatchTest):
    def setUp(self):
        super().setUp()
        self.traces = [self.copy_trace(f"stencil_{ranks}x2", f"{ranks} {AWKWARD}/run.prv")
                       for ranks in (1, 2, 4)]
        self.study = self.directory / AWKWARD

    def test_table_and_report(self):
        log = self.complete(self.job_from(JOBS / "scaling.sh", "--ntasks=2", AWKWARD, *self.traces,
                                          "--", "--bins", "7"))
        self.assertEqual(sorted(path.name for path in self.study.iterdir()), [
            "1-run.h5", "2-run.h5", "3-run.h5", "report.html", "scaling.csv", "scaling.txt"])
        with (self.study / "scaling.csv").open() as file:
            self.assertEqual({row["ranks"] for row in csv.DictReader(file)}, {"1", "2", "4"})
        self.assertIn((self.study / "scaling.txt").read_text(), log)
        self.assertIn("3-run", (self.study / "report.html").read_text())

        settings = settings_of(self.study / "3-run.h5")
        self.assertEqual(settings["workers"], "2")
        self.assertIn("--bins 7", settings["command"])

    def test_failed_reduction_cancels_the_table(self):
        job = self.job_from(JOBS / "scaling.sh", "--ntasks=1", AWKWARD, self.traces[0],
                            self.write("bad.prv", "no trace\n"))
        self.assertEqual(self.finish(job).state, "CANCELLED")
        self.assertFalse((self.study / "scaling.txt").exists())

    def test_missing_trace_is_refused_before_anything_is_submitted(self):
        done = self.call(JOBS / "scaling.sh", AWKWARD, self.traces[0], "absent.prv")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("absent.prv", done.stderr)


class RegressionCheckTest(BatchTest):
    def setUp(self):
        super().setUp()
        self.baseline = self.reduce(self.stacks("old", 1000), name=AWKWARD).path

    def stacks(self, name, samples):
        return self.write(f"{name}.folded", f"main;solve {samples}\nmain;read 1000\n")

    def check(self, *arguments):
        return self.finish(self.submit("-n2", JOBS / "regression.sbatch", *arguments))

    def test_verdicts(self):
        slower = self.stacks("slower", 2000)
        outcome = self.check(self.baseline, "new.h5", self.stacks("same", 1000))
        self.assertEqual(outcome[:2], ("COMPLETED", 0), outcome.log)

        outcome = self.check(self.baseline, "new.h5", slower)
        self.assertEqual(outcome[:2], ("FAILED", 3), outcome.log)
        self.assertIn("solve", outcome.log)

        outcome = self.check(self.baseline, "new.h5", slower, "--quiet", "--",
                             "--delta-pct-thresh", "500")
        self.assertEqual(outcome[:2], ("COMPLETED", 0), outcome.log)

    def test_wrong_baselines(self):
        before, profile = self.baseline.read_bytes(), self.stacks("new", 5)
        outcome = self.check(self.baseline, self.baseline.name, profile)
        self.assertEqual(outcome.status, 1)
        self.assertIn("would replace the baseline", outcome.log)
        self.assertEqual(self.baseline.read_bytes(), before)

        self.assertEqual(self.check("absent.h5", "new.h5", profile).status, 1)
        self.assertFalse((self.directory / "new.h5").exists())
