"""Runs the built program as a user would, and reads its results with h5py."""
import atexit
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import h5py

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
PROGRAM = os.environ.get("SHARDPROF", str(ROOT / "build/bin/shardprof"))

# Open MPI 4's mpirun fails if another one, as it ends, removes the directory that they share.
LAUNCHER_DIRECTORY = tempfile.TemporaryDirectory()
atexit.register(LAUNCHER_DIRECTORY.cleanup)

# Any number of workers on this one machine, started quickly.
ENVIRONMENT = {
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_MCA_orte_execute_quiet": "1",
    "OMPI_MCA_orte_tmpdir_base": LAUNCHER_DIRECTORY.name,
}


def command(*arguments, workers=1):
    launcher = ["mpirun", "-n", str(workers)] if workers > 1 else []
    return [*launcher, PROGRAM, *map(str, arguments)]


def run(*arguments, workers=1, environment=None, **options):
    environment = {**ENVIRONMENT, **(environment or {})}
    if "ASAN_OPTIONS" in environment and arguments[:1] not in [("reduce",), ("cut",)]:
        environment["ASAN_OPTIONS"] += ":detect_leaks=1"
    return subprocess.run(
        command(*arguments, workers=workers), env=environment,
        stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=300, **options)


class Result:
    """A result file: `result["threads"]` is a list of dicts, empty if the table is absent."""

    def __init__(self, path, stderr=""):
        self.path, self.stderr, self.tables = Path(path), stderr, {}
        with h5py.File(path, "r") as file:
            self.attributes = dict(file.attrs)
            file.visititems(self._add)

    def _add(self, name, item):
        if isinstance(item, h5py.Dataset):
            self.tables[name] = [
                {column: value.decode() if isinstance(value, bytes) else value
                 for column, value in zip(item.dtype.names, row)}
                for row in item[:].tolist()]

    def __getitem__(self, name):
        return self.tables.get(name, [])

    def of_ranks(self, name):
        """The rows of a table in every rank's group, each with its rank."""
        return [{"rank": int(match[1]), **row} for path, rows in self.tables.items()
                if (match := re.fullmatch(rf"ranks/(\d+)/{name}", path)) for row in rows]

    def warnings(self):
        return {row["kind"]: row for row in self["warnings"]}

    def contents(self):
        """Everything that must not depend on the workers, as text, in which NaN equals NaN."""
        tables = {name: repr(rows) for name, rows in self.tables.items()
                  if not name.startswith("provenance")}
        return {"attributes": repr(self.attributes), **tables}


class RunTest(unittest.TestCase):
    """A test with a directory of its own."""

    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)

    def write(self, name, contents):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def succeed(self, *arguments, **options):
        done = run(*arguments, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def refuse(self, *arguments, status=1, saying=(), **options):
        """Expects one message that holds each of the texts in `saying`."""
        done = run(*arguments, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertEqual(done.stderr.count("shardprof: "), 1, done.stderr)
        for text in saying:
            self.assertIn(text, done.stderr)
        return done

    def reduce(self, *arguments, name="result", **options):
        output = self.directory / f"{name}.h5"
        return Result(output, self.succeed("reduce", *arguments, "-o", output, **options).stderr)

    def assert_same(self, result, other):
        contents, other_contents = result.contents(), other.contents()
        self.assertEqual(sorted(contents), sorted(other_contents))
        for name, text in contents.items():
            self.assertTrue(text == other_contents[name],
                            f"{name} differs:\n{text[:2000]}\n{other_contents[name][:2000]}")
