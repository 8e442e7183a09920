"""Large profiles: directories made of copies of a real one, and made-up Perun profiles."""
import json
import random
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

# The number in a file's name that tells its TAU rank, or its Swift job, from the others.
NUMBER = re.compile(r"(?<=^profile\.)\d+(?=\.\d+\.\d+$)|(?<=^stats-)\d+(?=-.*\.json$)")

PERUN_HEADER = {"type": "mixed", "cmd": "./made-up", "units": {"mixed(time delta)": "us"}}
SAMPLES_PER_FUNCTION = 100


def otf2_anchor(path: Path) -> Path | None:
    """Of an archive that is named by its anchor or by its directory."""
    return path if path.suffix == ".otf2" else next(path.glob("*.otf2"), None)


def files_of(path: Path) -> list[Path]:
    if path.suffix == ".otf2":
        return [path, path.with_suffix(".def"), *files_of(path.with_suffix(""))]
    return sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]


def widen(source: Path, copies: int, target: Path) -> None:
    """Copies are further ranks for TAU, further jobs for Swift, and otherwise further runs."""
    numbers = {file: int(match[0]) for file in files_of(source)
               if source.is_dir() and (match := NUMBER.search(file.name))}
    stride = max(numbers.values(), default=0) - min(numbers.values(), default=0) + 1

    target.mkdir()
    for copy in range(copies):
        for file, number in numbers.items():
            folder = target / file.parent.relative_to(source)
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / NUMBER.sub(str(number + copy * stride), file.name))
        if not numbers:
            duplicate = shutil.copytree if source.is_dir() else shutil.copyfile
            duplicate(source, target / f"run{copy:06}-{source.name}")


def perun_functions(samples: int) -> Iterator[tuple[dict, list[int]]]:
    """Each function's properties and amounts. Their number grows with the samples."""
    generator = random.Random(0)
    for first in range(0, samples, SAMPLES_PER_FUNCTION):
        count = min(SAMPLES_PER_FUNCTION, samples - first)
        yield ({"uid": f"function_{first}", "type": "mixed", "subtype": "time delta"},
               [generator.randrange(1, 10**6) for _ in range(count)])


def write_perun(target: Path, profile: dict) -> None:
    with target.open("w") as file:
        json.dump({"header": PERUN_HEADER, **profile}, file, indent=2)


def perun_types(samples: int, target: Path) -> None:
    types = {f"{properties['uid']}#0": (properties, {"amount": amounts})
             for properties, amounts in perun_functions(samples)}
    write_perun(target, {
        "resources": {name: columns for name, (_, columns) in types.items()},
        "resource_type_map": {name: properties for name, (properties, _) in types.items()}})


def perun_records(samples: int, target: Path) -> None:
    write_perun(target, {"global": {"resources": [
        {**properties, "amount": amount}
        for properties, amounts in perun_functions(samples) for amount in amounts]}})
