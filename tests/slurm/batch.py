"""Submits jobs to the cluster that cluster.py has started, and follows them."""
import re
import shutil
import subprocess
from collections import namedtuple

from faults import PATIENCE_S, FaultTest, wait_until
from support import DATA, ENVIRONMENT, PROGRAM, ROOT, Result

JOBS = ROOT / "jobs"
TRACE = DATA / "traces/stencil_4x2.prv"
ENDED = {"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "NODE_FAIL"}

Outcome = namedtuple("Outcome", "state status log")


def settings_of(path):
    return {row["key"]: row["value"] for row in Result(path)["provenance/command"]}


class BatchTest(FaultTest):
    """Commands run in the test's directory, where the jobs' logs then appear."""

    def setUp(self):
        super().setUp()
        self.assertIn("shardprof-slurm-", ENVIRONMENT.get("SLURM_CONF", ""),
                      "run this through cluster.py, so that it reaches no other Slurm")
        self.environment = {**ENVIRONMENT, "SHARDPROF": PROGRAM, "SHARDPROF_SITE": "/dev/null"}
        # A cancelled job's workers need the grace that Open MPI gives them before SIGKILL.
        del self.environment["OMPI_MCA_odls_base_sigkill_timeout"]
        self.working_directory = self.directory

    def call(self, *command, **environment):
        return subprocess.run(
            list(map(str, command)), env={**self.environment, **environment},
            cwd=self.working_directory, stdin=subprocess.DEVNULL, capture_output=True,
            encoding="utf-8", timeout=PATIENCE_S)

    def job_from(self, *command, **environment):
        done = self.call(*command, **environment)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.addCleanup(self.call, "scancel", done.stdout.strip())
        return done.stdout.strip()

    def submit(self, *arguments, **environment):
        return self.job_from("sbatch", "--parsable", *arguments, **environment)

    def finish(self, job):
        """Polls, because sbatch --wait looks only every few seconds."""
        def ended():
            text = self.call("scontrol", "show", "job", job).stdout
            return re.search(r"JobState=(\w+)", text)[1] in ENDED and text

        text = wait_until(ended, f"job {job}")
        logs = [path for path in self.directory.rglob("*.out") if path.stem.endswith(f"-{job}")]
        return Outcome(re.search(r"JobState=(\w+)", text)[1],
                       int(re.search(r"ExitCode=(\d+)", text)[1]),
                       "".join(path.read_text() for path in logs))

    def complete(self, job):
        outcome = self.finish(job)
        self.assertEqual(outcome.state, "COMPLETED", outcome.log)
        return outcome.log

    def copy_trace(self, name, path):
        path = self.working_directory / path
        path.parent.mkdir(parents=True, exist_ok=True)
        for suffix in ".prv", ".pcf", ".row":
            shutil.copyfile(DATA / "traces" / f"{name}{suffix}", path.with_suffix(suffix))
        return path.relative_to(self.working_directory)

    def launchers(self):
        """The environment in which the job scripts use each launcher."""
        yield "srun", {}

        without_pmix = self.write("without-pmix/srun", "#!/bin/sh\necho none pmi2\n")
        without_pmix.chmod(0o755)
        yield "mpirun", {"PATH": f"{without_pmix.parent}:{self.environment['PATH']}"}
