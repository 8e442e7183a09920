"""Faults of the machine: one message, status 1, no hang, and nothing left behind."""
import gzip
import itertools
import os
import resource
import shutil
import subprocess

from faults import EARLIER, PATIENCE_S, FaultTest
from support import ENVIRONMENT, Result, command, run

# Each step is this many times further into a run. SHARDPROF_FAULT_STRIDE=1.1 tries many more.
STRIDE = float(os.environ.get("SHARDPROF_FAULT_STRIDE", 4))

# How many workers there are, and which of them meets the fault.
ALONE, LEADER, OTHER = (1, 0), (3, 0), (3, 2)


def moments():
    moment = 0
    while True:
        yield moment
        moment = int(moment * STRIDE) + 1


class MachineFaultTest(FaultTest):
    def assert_failed(self, done, *saying):
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertEqual(done.stderr.count("shardprof: "), 1, done.stderr)
        for text in saying:
            self.assertIn(str(text), done.stderr)
        self.assert_nothing_changed()

    def sweep(self, teams, call, path, *saying):
        """Fails the call ever later in the run, until the run ends before it."""
        for source, (workers, worker) in itertools.product(
                [self.write_trace(), self.write_profiles()], teams):
            with self.subTest(source=source.name, workers=workers, worker=worker):
                self.output.write_bytes(EARLIER)
                for after in moments():
                    done = run("reduce", *self.arguments(source), workers=workers,
                               environment=self.fault(call, path or source, worker, after))
                    if not self.note.is_symlink():
                        break
                    done.stderr += f"(after {after} calls)"
                    self.assert_failed(done, *saying)
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertGreater(after, 0)

    def run_through(self, wrapper, source, workers):
        return subprocess.run(
            [*wrapper, *command("reduce", *self.arguments(source), workers=workers)],
            env=ENVIRONMENT, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
            timeout=PATIENCE_S)

    def release(self, process):
        """Lets the held worker go on, and waits for the end of the run."""
        self.note.unlink()
        stdout, stderr = process.communicate(timeout=PATIENCE_S)
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def skip_unless_runs(self, wrapper):
        if not shutil.which(wrapper[0]) or subprocess.run([*wrapper, "true"]).returncode != 0:
            self.skipTest(f"{wrapper[0]} is missing or not allowed")

    def test_output_disk_fills(self):
        self.sweep([ALONE, LEADER], "pwrite", ".partial",
                   f"{self.output}: cannot write: No space left on device")

    def test_scratch_disk_fills(self):
        self.sweep([ALONE, LEADER, OTHER], "pwrite", self.scratch,
                   self.scratch, "No space left on device", "--scratch")

    def test_scratch_cannot_be_read_back(self):
        self.sweep([ALONE, OTHER], "pread", self.scratch, self.scratch, "Input/output error")

    def test_input_cannot_be_read_on(self):
        self.sweep([ALONE, OTHER], "pread", None, "cannot read: Input/output error")

    def test_allocation_fails(self):
        self.sweep([ALONE, LEADER, OTHER], "reallocarray", None, "out of memory")

    def test_allocation_fails_elsewhere_while_the_output_is_written(self):
        """Worker 0 may be killed outright then, so the worker that fails must clean up."""
        done = run("reduce", *self.arguments(self.write_trace()), workers=3, environment={
            **self.fault("reallocarray", worker=2),
            "FAULT_GLOB": f"{self.output.parent}/.*.partial"})
        self.assert_failed(done, "out of memory")

    def test_memory_really_runs_out(self):
        if "ASAN_OPTIONS" in os.environ:
            self.skipTest("AddressSanitizer cannot live with a limit on the address space")

        source = self.write_trace()
        for workers, worker in ALONE, OTHER:
            fault = self.fault("pread", source, worker, holds=True)
            with self.subTest(workers=workers), self.started(source, workers, fault) as process:
                self.assertTrue(self.is_held(process))
                resource.prlimit(int(os.readlink(self.note)), resource.RLIMIT_AS, (0, 0))
                self.assert_failed(self.release(process), "out of memory")

    def test_really_full_disks(self):
        source = self.write_trace()
        for directory, workers in itertools.product([self.output.parent, self.scratch], [1, 3]):
            small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c",
                          'mount -t tmpfs -o size=64k none "$0" || exit 9; '
                          '"$@"; status=$?; ls -A "$0"; exit $status', directory]
            self.skip_unless_runs(small_disk)
            with self.subTest(directory=directory.name, workers=workers):
                done = self.run_through(small_disk, source, workers)
                self.assert_failed(done, directory, "No space left on device")
                self.assertEqual(done.stdout, "")

    def test_unreadable_file(self):
        # Root reads everything, unless it gives that right up.
        plain_user = ["env"] if os.geteuid() != 0 else [
            "setpriv", "--inh-caps=-all", "--bounding-set=-dac_override,-dac_read_search"]
        self.skip_unless_runs(plain_user)
        trace, profiles = self.write_trace(), self.write_profiles()
        cases = [(trace, trace), (trace, self.write("run.pcf", "")),
                 (profiles, profiles / "3.folded"), (profiles, profiles)]

        for (source, unreadable), workers in itertools.product(cases, [1, 3]):
            with self.subTest(unreadable=unreadable.name, workers=workers):
                unreadable.chmod(0)
                done = self.run_through(plain_user, source, workers)
                unreadable.chmod(0o700)
                self.assert_failed(done, unreadable, "Permission denied")

    def spoil_mid_run(self, spoil, source, victim, workers, *saying):
        """Either the run fails, or it had the file's bytes in hand and its result is whole."""
        contents, expected, failures = victim.read_bytes(), self.reduce(source), 0

        for after in moments():
            victim.write_bytes(contents)
            self.output.write_bytes(EARLIER)
            fault = self.fault("pread", victim, after=after, holds=True)
            with self.started(source, workers, fault) as process:
                if not self.is_held(process):
                    break
                spoil(victim)
                done = self.release(process)
            if done.returncode == 0:
                self.assert_same(Result(self.output), expected)
            else:
                self.assert_failed(done, victim, *saying)
                failures += 1
        self.assertGreater(failures, 0)

    def each_input(self):
        trace, profiles = self.write_trace(), self.write_profiles()
        packed = self.write("packed.prv.gz", gzip.compress(trace.read_bytes(), 1))
        return itertools.product(
            [(trace, trace), (packed, packed), (profiles, profiles / "0.folded")], [1, 3])

    def test_input_shrinks(self):
        for (source, victim), workers in self.each_input():
            with self.subTest(source=source.name, workers=workers):
                self.spoil_mid_run(lambda path: os.truncate(path, path.stat().st_size // 2),
                                   source, victim, workers, "shrank")

    def test_input_is_rewritten(self):
        def overwrite(path):
            path.write_bytes(path.read_bytes().replace(b"10", b"11"))

        def replace_with_the_same_time(path):
            os.replace(shutil.copy2(path, self.directory / "copy"), path)

        def append(path):
            with path.open("ab") as file:
                file.write(b"\n")

        # The first two reads only recognise a profile, and take its size.
        spoils = [(overwrite, 1), (replace_with_the_same_time, 1), (overwrite, 3), (append, 3),
                  (append, 1), (overwrite, 3)]
        for ((source, victim), workers), (spoil, after) in zip(self.each_input(), spoils):
            contents = victim.read_bytes()
            fault = self.fault("pread", victim, after=after, holds=True)
            with self.subTest(source=source.name, workers=workers, spoil=spoil.__name__), \
                    self.started(source, workers, fault) as process:
                self.assertTrue(self.is_held(process))
                spoil(victim)
                self.assert_failed(self.release(process), victim, "changed while it was being read")
            victim.write_bytes(contents)

    def test_input_vanishes(self):
        for (source, victim), workers in self.each_input():
            with self.subTest(source=source.name, workers=workers):
                self.spoil_mid_run(os.unlink, source, victim, workers, "No such file")
