"""What is timed on an input."""
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import make_pytorch
import make_traces
from made_inputs import MadeInputs
from make_profiles import files_of, otf2_anchor
from measure import Timing

CASES = ("memory", "no-replay", "flat", "gzip", "bgzf", "json", "cut", "start-up")


def has_tool(tool: str, case: str) -> bool:
    if shutil.which(tool) is None:
        print(f"The case {case} is left out: it needs {tool}.", file=sys.stderr)
    return shutil.which(tool) is not None


def has_options(program: Path, flags: tuple[str, ...]) -> bool:
    """An older build may lack some."""
    usage = subprocess.run([program.absolute(), "reduce", "--help"], capture_output=True, text=True)
    return all(flag in usage.stdout for flag in flags if flag.startswith("--"))


def yardstick_for(path: Path) -> Timing:
    anchor = otf2_anchor(path)
    if anchor is not None:
        return Timing("otf2-print --silent", ["otf2-print", "--silent", str(anchor)])
    if path.is_file():
        return Timing("md5sum", ["md5sum", "--", str(path)])
    return Timing("cat | md5sum",
                  ["sh", "-c", 'find -L "$0" -type f -exec cat {} + | md5sum', str(path)])


@dataclass
class Cases:
    program: Path
    baseline: Path | None
    directory: Path  # for the results
    made: MadeInputs
    names: list[str]
    worker_counts: list[int]
    peer: str | None

    def tiny_trace(self) -> Path:
        tiny = self.directory / "tiny.prv"
        tiny.write_bytes(make_traces.one_step(ranks=2, threads=1))
        return tiny

    def reduce(self, program: Path, label: str, path: Path, workers: int, flags: tuple[str, ...],
               yardstick: Timing | None) -> Timing:
        def timing(source: Path, output: Path) -> Timing:
            launcher = ["mpirun", "-n", str(workers)] if workers > 1 else []
            command = [*launcher, program.absolute(), "reduce", source, "-o", output, "--quiet",
                       *flags]
            return Timing(label, list(map(str, command)), source, output)

        result = timing(path, self.directory / "result.h5")
        result.yardstick = yardstick
        if workers > 1 and yardstick is not None:
            result.launch = timing(self.tiny_trace(), self.directory / "tiny.h5")
        return result

    def variant(self, name: str, path: Path, *flags: str, yardstick: Timing | None,
                same_as: Timing | None = None) -> Iterator[Timing]:
        """For each number of workers, the second build's timing and then the program's.

        The program's tables must equal those of `same_as`, or else those of its first timing.
        """
        if not has_options(self.program, flags):
            print(f"The case {name} is left out: the program lacks it.", file=sys.stderr)
            return

        for workers in self.worker_counts:
            label = f"{name}, {workers} worker{'s' * (workers > 1)}"
            timing = self.reduce(self.program, label, path, workers, flags, yardstick)
            timing.same_as, same_as = same_as, same_as or timing
            if self.baseline is not None and has_options(self.baseline, flags):
                timing.baseline = self.reduce(self.baseline, f"{label}, baseline", path, workers,
                                              flags, yardstick)
                yield timing.baseline
            yield timing

    def show(self) -> Timing:
        """Of the result that the timing before it wrote."""
        return Timing("show", [str(self.program.absolute()), "show",
                               str(self.directory / "result.h5")])

    def flat(self, path: Path, yardstick: Timing | None) -> Iterator[Timing]:
        if "flat" in self.names:
            yield from self.variant("--layout flat", path, "--layout", "flat", yardstick=yardstick)

    def compressed(self, path: Path, yardstick: Timing, plain: Timing) -> Iterator[Timing]:
        def pack(tool: str) -> Path:
            return self.made.get(f"{path.stem}-{tool}.prv.gz", make_traces.compress, path, tool)

        if "gzip" in self.names and has_tool("igzip", "gzip"):
            inflate = Timing("igzip -dc", ["igzip", "-dc", str(pack("gzip"))])
            yield from self.variant("gzip", pack("gzip"), yardstick=inflate, same_as=plain)
        if "bgzf" in self.names and has_tool("bgzip", "bgzf"):
            yield from self.variant("BGZF", pack("bgzip"), yardstick=yardstick, same_as=plain)

    def cut(self, path: Path, yardstick: Timing) -> Iterator[Timing]:
        """The middle tenth of the trace's time."""
        duration = make_traces.declared_duration(path)
        window = f"--window={duration * 9 // 20}ns:{duration * 11 // 20}ns"

        for workers in self.worker_counts:
            launcher = ["mpirun", "-n", str(workers)] if workers > 1 else []
            small = self.directory / "small.prv"
            command = [*launcher, str(self.program.absolute()), "cut", "--quiet", "-o", str(small)]
            timing = Timing(f"cut of a tenth, {workers} worker{'s' * (workers > 1)}",
                            [*command, str(path), window], path, yardstick=yardstick,
                            replaced=small)
            if workers > 1:
                timing.launch = Timing(timing.label, [*command, str(self.tiny_trace())])
            yield timing

    def of_input(self, path: Path) -> list[Timing]:
        yardstick = yardstick_for(path)
        timings = list(self.variant("default", path, yardstick=yardstick))
        plain = timings[-1]

        if "start-up" in self.names:
            timings.append(self.show())
        if "memory" in self.names:
            timings += self.variant("--memory 128M", path, "--memory", "128M",
                                    yardstick=yardstick, same_as=plain)
        if "no-replay" in self.names and make_traces.is_trace(path):
            timings += self.variant("--no-replay", path, "--no-replay", yardstick=yardstick)
        timings += self.flat(path, yardstick)
        if make_traces.is_trace(path) and not make_traces.is_gzip(path):
            timings += self.compressed(path, yardstick, plain)
        if "json" in self.names and make_pytorch.is_trace(path):
            load = [sys.executable, "-c", make_pytorch.LOAD, *map(str, files_of(path))]
            timings.append(Timing("Python's json.load", load, yardstick=yardstick))
        if "cut" in self.names and make_traces.is_trace(path):
            timings += self.cut(path, yardstick)
        if self.peer is not None:
            command = self.peer.replace("{}", shlex.quote(str(path)))
            timings.append(Timing("peer", ["sh", "-c", command], yardstick=yardstick))
        return timings

    def of_shares(self, path: Path) -> list[Timing]:
        return [*self.variant("default", path, yardstick=None), *self.flat(path, None)]

    def of_start_up(self, small_trace: Path) -> list[Timing]:
        alone = replace(self, worker_counts=[1])
        return [*alone.variant("default", small_trace, yardstick=None), self.show()]
