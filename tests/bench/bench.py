#!/usr/bin/python3
"""Times shardprof as a ratio to md5sum of the same bytes in the same run.

Each figure is the median of runs that alternate strictly with md5sum. "net" is less the time of the
same command on a tiny trace, which is the launch. Peak memory and each phase's time are those of
the worst worker. The exit status is 1 if tables that must be the same differ.
docs/benchmark.md has the whole method.
"""
import argparse
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import make_profiles
import make_pytorch
import make_traces
from cases import CASES, Cases
from made_inputs import MadeInputs
from measure import Timing, measure
from report import print_shares, print_times, tables_differ

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = [ROOT / "tests/data" / name for name in (
    "traces/stencil_4x2.prv", "traces/stencil_1x2.prv", "traces/nonblocking_4x1.prv",
    "tau/multi-callpath-threads", "swift/debug")]
DEFAULT_SIZE, DEFAULT_COPIES = 200 * 10**6, 200

USES = """examples:
  %(prog)s                                 the project's examples, made large
  %(prog)s run.prv --cases ''              a trace as it is, with default options only
  %(prog)s run.prv --size 5G --rounds 1    stretched past 4 GiB
  %(prog)s --ranks 20000 --threads 1024    two made-up traces: wide, and of one rank
  %(prog)s --ranks 4096 --ring 4096 --size 1G --shares --keep inputs
  %(prog)s run.prv --baseline old/build/bin/shardprof
  %(prog)s run/traces.otf2                 an OTF2 archive, as a ratio to otf2-print --silent
  %(prog)s tau-directory --copies 200
  %(prog)s --samples 250000,1000000        Perun profiles of two sizes
  %(prog)s --pytorch 16 --size 1G          a made-up PyTorch trace of 16 ranks
  %(prog)s run.prv --peer 'paramedir {} useful.cfg useful.csv'
"""

# Makes an input if need be, and returns its path.
Maker = Callable[[MadeInputs], Path]


def size(text: str) -> int:
    match = re.fullmatch(r"([\d.]+)([kMG]?)B?", text)
    if match is None:
        raise ValueError(text)
    return int(float(match[1]) * 1000 ** ["", "k", "M", "G"].index(match[2]))


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def counts(text: str) -> list[int]:
    return [count(part) for part in text.split(",")]


def case_names(text: str) -> list[str]:
    names = text.split(",") if text else []
    if not set(names) <= set(CASES):
        raise argparse.ArgumentTypeError(f"the cases are {','.join(CASES)}")
    return names


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog=USES,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("inputs", nargs="*", type=Path, metavar="INPUT", help="a trace, profile or directory")
    add("--size", type=size, help="stretch each trace to this, such as 1G (10^9 bytes); "
        "the default for examples and made-up traces is 200M")
    add("--copies", type=count, metavar="N", help="widen each profile N times (examples: 200)")
    add("--ranks", type=counts, default=[], metavar="N,...", help="make traces of N ranks")
    add("--ring", type=counts, default=[], metavar="N,...",
        help="make traces of N ranks that have no collective")
    add("--threads", type=counts, default=[], metavar="N,...",
        help="make traces of one rank with N threads")
    add("--pytorch", type=counts, default=[], metavar="N,...",
        help="make PyTorch traces of N ranks")
    add("--samples", type=counts, default=[], metavar="N,...",
        help="make Perun profiles of N samples, in the current layout and as records")
    add("--workers", type=counts, metavar="N,...",
        help="default 1,2, or with --shares 1,2,4,8,16")
    add("--shares", action="store_true",
        help="in place of times, print the busiest worker's share of the work")
    add("--cases", type=case_names, default=list(CASES), metavar="NAME,...",
        help=f"besides the default options: any of {', '.join(CASES)} (default all)")
    add("--rounds", type=count, metavar="N", help="default 5, or with --shares 1")
    add("--pause", type=count, default=0, metavar="SECONDS",
        help="idle before each reduction")
    add("--peer", metavar="COMMAND", help="also time this shell command; {} is the input")
    add("--program", type=Path, default=ROOT / "build/bin/shardprof")
    add("--baseline", type=Path, metavar="PROGRAM", help="also time this build of shardprof")
    add("--directory", type=Path, help="where results lie meanwhile, and made inputs that are "
        "not kept (default $TMPDIR)")
    add("--keep", type=Path, metavar="DIRECTORY", help="keep made inputs here, and reuse them")

    options = parser.parse_args()
    for path in options.program, options.baseline, *options.inputs:
        if path is not None and not path.exists():
            parser.error(f"{path}: no such file or directory")
    if options.shares and (options.baseline or options.peer):
        parser.error("--shares times nothing, so it takes no --baseline or --peer")

    options.workers = options.workers or ([1, 2, 4, 8, 16] if options.shares else [1, 2])
    options.rounds = options.rounds or (1 if options.shares else 5)
    if not (options.inputs or options.ranks or options.ring or options.threads or options.pytorch
            or options.samples):
        options.inputs = EXAMPLES
        options.size = options.size or DEFAULT_SIZE
        options.copies = options.copies or DEFAULT_COPIES
    return options


def enlarged(source: Path, options: argparse.Namespace, made: MadeInputs) -> Path:
    if options.size and make_traces.is_trace(source):
        name = source.name.partition(".")[0] + ".prv"
        return made.get(name, make_traces.stretch_file, source, options.size)
    if options.copies and not (make_traces.is_trace(source) or make_profiles.otf2_anchor(source)):
        return made.get(f"{source.stem}-copies", make_profiles.widen, source, options.copies)
    return source.absolute()


def inputs(options: argparse.Namespace) -> Iterator[tuple[str, Maker]]:
    def made_by(name: str, make: Callable[..., None], *arguments: object) -> Maker:
        return lambda made: made.get(name, make, *arguments)

    def trace(name: str, ranks: int, threads: int, has_collective: bool) -> Maker:
        return made_by(f"{name}.prv", make_traces.made_up, ranks, threads, has_collective,
                       options.size or DEFAULT_SIZE)

    for source in options.inputs:
        yield source.name, partial(enlarged, source, options)
    for ranks in options.ranks:
        yield f"{ranks} ranks", trace(f"ranks-{ranks}", ranks, 1, True)
    for ranks in options.ring:
        yield f"{ranks} ranks without collectives", trace(f"ring-{ranks}", ranks, 1, False)
    for threads in options.threads:
        yield f"1 rank of {threads} threads", trace(f"threads-{threads}", 1, threads, True)
    for ranks in options.pytorch:
        yield f"PyTorch, {ranks} ranks", made_by(f"pytorch-{ranks}", make_pytorch.made_up, ranks,
                                                 options.size or DEFAULT_SIZE)
    for samples in options.samples:
        for layout, make in (("samples", make_profiles.perun_types),
                             ("records", make_profiles.perun_records)):
            yield f"Perun, {samples} {layout}", made_by(f"{layout}-{samples}.perf", make, samples)


def benchmark(name: str, make: Maker, plan: Callable[[Cases, Path], list[Timing]],
              options: argparse.Namespace) -> bool:
    """Returns whether the tables were the same wherever they must be."""
    with tempfile.TemporaryDirectory(prefix="shardprof-", dir=options.directory) as temporary:
        directory = Path(temporary).absolute()
        made = MadeInputs((options.keep or directory).absolute())
        path = make(made)
        cases = Cases(options.program, options.baseline, directory, made, options.cases,
                      options.workers, options.peer)
        timings = plan(cases, path)
        measure(timings, options.rounds, options.pause)

        sizes = [file.stat().st_size for file in make_profiles.files_of(path)]
        files = f" in {len(sizes)} files" if len(sizes) > 1 else ""
        print(f"\n{name}: {sum(sizes) / 1e6:.1f} MB{files}")
        (print_shares if options.shares else print_times)(timings)
    return not any(map(tables_differ, timings))


def main() -> int:
    options = parse_options()
    plan = Cases.of_shares if options.shares else Cases.of_input
    try:
        passed = [benchmark(name, make, plan, options) for name, make in inputs(options)]
        if "start-up" in options.cases and not options.shares:
            benchmark("start-up", lambda _: EXAMPLES[0], Cases.of_start_up, options)
    except (OSError, ValueError) as error:
        sys.exit(f"bench.py: {error}")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
