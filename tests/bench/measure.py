"""Times commands against one another, and reads what a result says of its own making."""
import hashlib
import os
import shlex
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import h5py
import numpy

from make_profiles import files_of

# All workers are on one machine. The user's own settings win.
ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    **os.environ,
}


@dataclass
class Timing:
    """A command, and its runs so far. The lists have an item for each run."""

    label: str
    command: list[str]
    source: Path | None = None  # the input that it reads
    output: Path | None = None  # the result that it writes
    yardstick: "Timing | None" = None
    launch: "Timing | None" = None  # the same command on a tiny input
    baseline: "Timing | None" = None  # the same command of the second build
    same_as: "Timing | None" = None  # whose tables it must equal
    replaced: Path | None = None  # a file that it writes, and that is no result

    seconds: list[float] = field(default_factory=list)
    yardstick_seconds: list[float] = field(default_factory=list)  # of its run just before
    workers: list[numpy.ndarray] = field(default_factory=list)  # /provenance/workers
    phases: list[dict[str, float]] = field(default_factory=list)  # of the slowest worker in each
    digest: str = ""

    def net_seconds(self) -> list[float]:
        launch = median(self.launch.seconds) if self.launch else 0
        return [seconds - launch for seconds in self.seconds]


def tables_digest(file: h5py.File) -> str:
    """Leaves out the warnings too, which name the input's file."""
    digest = hashlib.md5(repr(sorted(file.attrs.items())).encode())

    def add(name: str, item: h5py.HLObject) -> None:
        if isinstance(item, h5py.Dataset) and not name.startswith(("provenance", "warnings")):
            rows = item[:]
            digest.update(name.encode())
            digest.update(repr(rows.tolist()).encode() if rows.dtype.hasobject else rows.tobytes())

    file.visititems(add)
    return digest.hexdigest()


def read_result(timing: Timing) -> None:
    with h5py.File(timing.output, "r") as file:
        phases: dict[str, float] = {}
        for row in file["provenance/phases"][:]:
            phase = row["phase"].decode()
            phases[phase] = max(phases.get(phase, 0), float(row["time_s"]))

        timing.phases.append(phases)
        timing.workers.append(file["provenance/workers"][:])
        timing.digest = timing.digest or tables_digest(file)


def run_once(timing: Timing) -> None:
    # Replacing a file makes ext4 flush the new one, which is no cost of the program's.
    for path in filter(None, [timing.output, timing.replaced]):
        path.unlink(missing_ok=True)

    start = time.perf_counter()
    done = subprocess.run(timing.command, env=ENVIRONMENT, stdin=subprocess.DEVNULL,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise ChildProcessError(f"{shlex.join(timing.command)} exited with {done.returncode}:\n"
                                + done.stderr.decode(errors="replace"))

    timing.seconds.append(seconds)
    if timing.output is not None:
        read_result(timing)


def load_into_page_cache(path: Path) -> None:
    for name in files_of(path):
        with name.open("rb") as file:
            while file.read(1 << 20):
                pass


def measure(timings: list[Timing], rounds: int, pause: int) -> None:
    """Runs each command once in each round, just after its yardstick.

    A slow spell of the machine then falls on both alike. No command runs twice in a row, since the
    second run would find memory that was just freed, which can be far cheaper to touch.
    """
    for source in {timing.source for timing in timings if timing.source is not None}:
        load_into_page_cache(source)

    for _ in range(rounds):
        for timing in timings:
            if timing.yardstick is not None:
                run_once(timing.yardstick)
                timing.yardstick_seconds.append(timing.yardstick.seconds[-1])
            if timing.output is not None:
                time.sleep(pause)
            run_once(timing)
            if timing.launch is not None:
                run_once(timing.launch)
