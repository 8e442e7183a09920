"""Reductions across three nodes, over TCP, under mpirun and under Slurm."""
import os
import shutil
import subprocess

from batch import JOBS, TRACE, BatchTest, settings_of
from cluster import BRIDGE, NODE_NAMES, SUBNET
from faults import PATIENCE_S, wait_until
from nodes import LOCAL, REMOTE_SHELL, Node
from support import DATA, PROGRAM, Result

# Under srun on these nodes, a few in a hundred starts of any MPI program crash within MPI_Init, at
# a null address and with no caller on the stack. Only such a start is repeated.
SRUN = r"""#!/bin/bash
for _ in 1 2 3 4; do
    log=$(srun --mpi=pmix "$@" 2>&1)
    status=$?
    [[ $log == *"Failing at address: (nil)"* && $log != *"[ 1]"* ]] || break
done
printf '%s\n' "$log"
exit "$status"
"""


class NodesTest(BatchTest):
    @classmethod
    def setUpClass(cls):
        assert os.path.exists(f"/proc/sys/net/ipv4/conf/{BRIDGE}"), "run this through cluster.py"
        cls.nodes = []
        for name in NODE_NAMES:
            cls.nodes.append(Node(name))
            cls.addClassCleanup(cls.nodes[-1].kill)

    def setUp(self):
        super().setUp()
        self.scratch = LOCAL / "scratch"
        remote_shell = self.write("remote-shell", REMOTE_SHELL)
        remote_shell.chmod(0o755)
        self.srun = self.write("srun-again", SRUN)
        self.srun.chmod(0o755)
        self.environment.update(
            OMPI_MCA_btl="self,vader,tcp", OMPI_MCA_btl_tcp_if_include=SUBNET,
            OMPI_MCA_oob_tcp_if_include=SUBNET, OMPI_MCA_orte_tmpdir_base=str(LOCAL),
            OMPI_MCA_plm_rsh_agent=str(remote_shell), OMPI_MCA_plm_rsh_no_tree_spawn="1",
            OMPI_MCA_hwloc_base_binding_policy="none")

    def start(self, launcher, arguments, per_node=1, environment={}):
        """Returns a function that waits for the end, and gives the exit status and the messages."""
        if launcher == "mpirun":
            hosts = ",".join(f"{name}:{per_node}" for name in NODE_NAMES)
            process = subprocess.Popen(
                list(map(str, ["mpirun", "--host", hosts, PROGRAM, "reduce", *arguments])),
                env={**self.environment, **environment}, cwd=self.directory, text=True,
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            self.addCleanup(process.terminate)

            def finish():
                log = process.communicate(timeout=PATIENCE_S)[0]
                return process.returncode, log
            return finish

        wait_until(lambda: self.call("sinfo", "-ho", "%t").stdout == "idle\n", "idle nodes")
        environment = {**environment,
                       "SHARDPROF_LAUNCHER": str(self.srun) if launcher == "srun" else "mpirun"}
        job = self.submit("--nodes=3", f"--ntasks-per-node={per_node}", "--no-requeue",
                          JOBS / "reduce.sbatch", *arguments, **environment)

        def finish_job():
            outcome = self.finish(job)
            return outcome.status or int(outcome.state != "COMPLETED"), outcome.log
        return finish_job

    def assert_nothing_changed(self):
        """Each node's scratch directory stands in for that of the test."""
        for node in self.nodes:
            self.scratch = node.path(LOCAL / "scratch")
            super().assert_nothing_changed()
        self.scratch = LOCAL / "scratch"

    def assert_refused(self, launcher, arguments, *saying):
        status, log = self.start(launcher, arguments)()

        self.assertEqual(status, 1, log)
        self.assertEqual(log.count("shardprof: "), 1, log)
        for text in saying:
            self.assertIn(text, log)
        self.assert_nothing_changed()

    def put_on_local_disks(self, source):
        """Copies a file or a directory to each node. Returns its path there."""
        path = LOCAL / self.directory.name / source.name
        for node in self.nodes:
            node.path(path.parent).mkdir(exist_ok=True)
            (shutil.copytree if source.is_dir() else shutil.copyfile)(source, node.path(path))
        return path

    def test_the_tables_are_those_of_one_node(self):
        trace, profiles = self.write_trace(), self.write_profiles()

        for launcher, source, per_node in [
                ("mpirun", trace, 1), ("mpirun", profiles, 2), ("srun", trace, 1),
                ("srun", profiles, 1), ("mpirun in a job", TRACE, 2)]:
            with self.subTest(launcher=launcher, source=source.name):
                sent_before = [node.sent_bytes() for node in self.nodes]
                status, log = self.start(launcher, self.arguments(source), per_node)()
                self.assertEqual(status, 0, log)

                result = Result(self.output)
                workers = result["provenance/workers"]
                self.assert_same(result, self.reduce(
                    source, environment={"OMPI_MCA_oob_tcp_if_include": SUBNET}))
                self.assertEqual(len(workers), 3 * per_node)
                self.assertEqual(settings_of(self.output)["host"], NODE_NAMES[0])
                if per_node == 1:
                    for node, before, worker in zip(self.nodes, sent_before, workers):
                        self.assertGreater(worker["spilled_bytes"], 0)
                        self.assertGreater(node.sent_bytes() - before, worker["sent_bytes"])

    def test_a_trace_that_one_node_cannot_see(self):
        trace = self.put_on_local_disks(TRACE)
        self.nodes[2].path(trace).unlink()

        for launcher in "mpirun", "srun":
            with self.subTest(launcher=launcher):
                self.assert_refused(launcher, self.arguments(trace),
                                    f"{trace}: node node3 cannot read it", "No such file")

    def test_a_trace_that_is_another_file_on_one_node(self):
        trace = self.put_on_local_disks(TRACE)
        self.nodes[1].path(trace).write_bytes(TRACE.read_bytes() * 2)

        self.assert_refused("mpirun", self.arguments(trace),
                            f"{trace}: has {2 * TRACE.stat().st_size} bytes on node node2")

    def test_a_profile_that_one_node_cannot_see_is_not_passed_over(self):
        """PAPI's files are recognised by their content, and TAU's by their names."""
        for launcher, source in [("mpirun", "papi"), ("srun", "tau/callpath-depth2")]:
            with self.subTest(launcher=launcher, source=source):
                profile = self.put_on_local_disks(DATA / source)
                shutil.rmtree(self.nodes[1].path(profile))
                self.assert_refused(launcher, [*self.arguments(profile), "--skip-bad-files"],
                                    f"{profile}/", "node node2 cannot read it")

    def test_a_profile_that_one_node_recognises_and_another_cannot_read(self):
        """Each node recognises a third of the files, but reads a third of the bytes."""
        for name, lines in ("a", 100), ("b", 100), ("c", 1), ("d", 1), ("e", 1), ("f", 1):
            self.write(f"stacks/{name}.folded", "main;work 1\n" * lines * 1000)
        profiles = self.put_on_local_disks(self.directory / "stacks")
        for node in self.nodes[1:]:
            node.path(profiles / "b.folded").unlink()

        self.assert_refused("mpirun", [*self.arguments(profiles), "--skip-bad-files"],
                            f"{profiles}/b.folded: node node", "cannot read it")

    def test_a_scratch_directory_that_one_node_lacks(self):
        (self.directory / "spill").mkdir()
        self.scratch = self.put_on_local_disks(self.directory / "spill")
        self.nodes[1].path(self.scratch).rmdir()

        self.assert_refused("mpirun", self.arguments(TRACE), "spill", "on node node2")

    def test_a_node_is_killed_midway(self):
        trace = self.write_trace()
        first, second, _ = self.nodes

        for launcher, moment, victim in [
                ("mpirun", "reading", second), ("mpirun", "writing", first),
                ("srun", "writing", second)]:
            with self.subTest(launcher=launcher, moment=moment, victim=victim.name):
                fault = (self.while_writing() if moment == "writing" else
                         self.fault("pread", trace, worker=1, after=2, holds=True))
                finish = self.start(launcher, self.arguments(trace), environment=fault)
                wait_until(self.note.is_symlink, f"the {moment} to begin")

                victim.kill()
                try:
                    # Slurm does this by itself, once SlurmdTimeout has passed.
                    self.call("scontrol", "update", f"node={victim.name}", "state=down", "reason=x")
                    status, log = finish()
                finally:
                    victim.boot()
                self.assertNotEqual(status, 0, log)
                self.assert_nothing_changed()
