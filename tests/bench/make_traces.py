"""Large traces: a real one repeated in time, or a made-up one of any shape."""
import gzip
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

HEADER_END = re.compile(rb"(?<=\):)\d+")
TIME_FIELDS = {b"1": (5, 6), b"2": (5,), b"3": (5, 6, 11, 12)}
CUT = b"\0"


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def read_text(path: Path, size: int = -1) -> bytes:
    with (gzip.open if is_gzip(path) else open)(path, "rb") as file:
        return file.read(size)


def is_trace(path: Path) -> bool:
    return path.is_file() and b"#Paraver" in read_text(path, 16)


def declared_duration(path: Path) -> int:
    """In nanoseconds."""
    end, _, unit = read_text(path, 256).split(b"):")[1].split(b":")[0].partition(b"_")
    return int(end) * {b"ns": 1, b"ms": 10**6}.get(unit, 10**3)


def copy_labels(source: Path, target: Path) -> None:
    """Copies the .pcf and the .row, where the trace has them."""
    for suffix in ".pcf", ".row":
        labels = source.with_name(source.name.removesuffix(".gz")).with_suffix(suffix)
        if labels.exists():
            shutil.copyfile(labels, target.with_suffix(suffix))


def later_copies(records: list[list[bytes]], period: int, low_digits: int) -> Iterator[bytes]:
    """The records shifted by one period, then by two, and so on.

    The period is a whole number of 10 ** low_digits, so the low digits of each time stay as they
    are, and a copy costs one join.
    """
    unit = 10 ** low_digits
    highs, lines = [], []
    for record in records:
        fields = record.copy()
        for index in TIME_FIELDS[fields[0]]:
            high, low = divmod(int(fields[index]), unit)
            highs.append(high)
            fields[index] = CUT + b"%0*d" % (low_digits, low)
        lines.append(b":".join(fields) + b"\n")

    parts = [b""] * (2 * len(highs) + 1)
    parts[::2] = b"".join(lines).split(CUT)
    shift = 0
    while True:
        shift += period // unit
        texts = [b"%d" % (high + shift) for high in range(period // unit)]
        parts[1::2] = map(texts.__getitem__, highs)
        yield b"".join(parts)


def stretch(text: bytes, target: Path, size: int) -> int:
    """Writes the trace back to back until there are `size` bytes. Returns how many times."""
    header, *lines = text.splitlines()
    records = [line.split(b":") for line in lines if line[:1] in TIME_FIELDS]
    end = HEADER_END.search(header)
    if end is None or not records:
        raise ValueError("only a Paraver trace with records can be stretched")

    length = max(int(end[0]), *(int(record[index]) for record in records
                                for index in TIME_FIELDS[record[0]]))
    low_digits = max(1, len(str(length)) - 3)
    period = (length // 10 ** low_digits + 1) * 10 ** low_digits

    def header_for(count: int) -> bytes:
        """Zero-padded, so that the true end can be written over it."""
        return HEADER_END.sub(b"%019d" % ((count - 1) * period + length), header, count=1)

    copies, count = later_copies(records, period, low_digits), 1
    with target.open("wb") as file:
        file.write(b"\n".join([header_for(1), *lines, b""]))
        while file.tell() < size:
            file.write(next(copies))
            count += 1
        file.seek(0)
        file.write(header_for(count))
    return count


def step_of_rank(rank: int, ranks: int, threads: int,
                 has_collective: bool) -> Iterator[tuple[int, str]]:
    """(time, line): uneven work, a message to the next rank in a ring, and an MPI_Allreduce.

    Without the collective, an MPI_Comm_rank takes its time.
    """
    def place(thread: int = 0, of_rank: int = rank) -> str:
        return f"0:1:{of_rank + 1}:{thread + 1}"

    def span(start: int, end: int, state: int, opening: str = "", closing: str = "",
             thread: int = 0) -> Iterator[tuple[int, str]]:
        yield start, f"1:{place(thread)}:{start}:{end}:{state}"
        for time, pairs in (start, opening), (end, closing):
            if pairs:
                count = 1000 + (time + 7919 * rank) % 99991
                yield time, f"2:{place(thread)}:{time}:{pairs}:42000050:{count}:42000059:{count}"

    if threads > 1:
        yield 0, f"2:{place()}:0:60000001:3"
        yield 700_000, f"2:{place()}:700000:60000001:0"
    for thread in range(threads):
        end = 400_000 + 7919 * (rank * threads + thread) % 250_000
        marks = ("60000018:3", "60000018:0") if threads > 1 else ("", "")
        yield from span(100, end, 1, *marks, thread=thread)

    late = 31 * rank % 5000
    yield from span(710_000, 711_000, 11, "50000001:4", "50000001:0")
    yield from span(720_000, 721_000, 10, "50000001:3", "50000001:0")
    yield 720_500, (f"3:{place()}:720000:720500:{place(0, (rank + 1) % ranks)}:"
                    "710000:760000:8192:1")
    yield from span(730_000, 760_000, 8, "50000001:6", "50000001:0")
    yield from span(760_000, 800_000 + late, 1)
    if has_collective:
        yield from span(800_000 + late, 900_000, 13, "50000002:10:50100004:1", "50000002:0")
    else:
        yield from span(800_000 + late, 900_000, 15, "50000003:19", "50000003:0")


def one_step(ranks: int, threads: int, has_collective: bool = True) -> bytes:
    """A trace of one time step of a program of this shape, sorted as Extrae would."""
    records = sorted((record for rank in range(ranks)
                      for record in step_of_rank(rank, ranks, threads, has_collective)),
                     key=lambda pair: pair[0])
    tasks = ",".join([f"{threads}:1"] * ranks)
    members = ":".join(str(rank + 1) for rank in range(ranks))
    return "\n".join([
        f"#Paraver (01/01/2025 at 00:00):900000_ns:1({ranks * threads}):1:{ranks}({tasks}),1",
        f"c:1:1:{ranks}:{members}", *(line for _, line in records), ""]).encode()


def made_up(ranks: int, threads: int, has_collective: bool, size: int, target: Path) -> None:
    stretch(one_step(ranks, threads, has_collective), target, size)


def stretch_file(source: Path, size: int, target: Path) -> None:
    stretch(read_text(source), target, size)
    copy_labels(source, target)


def compress(source: Path, tool: str, target: Path) -> None:
    """With gzip or bgzip, at their default level, which is also Extrae's."""
    with target.open("wb") as file:
        subprocess.run([tool, "-c", source], stdout=file, check=True)
    copy_labels(source, target.with_suffix(""))
