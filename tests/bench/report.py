"""The timings of one input, as a table. A cell that is None is left empty."""
from collections.abc import Iterable
from statistics import median

from measure import Timing

TEXT_COLUMNS = {"", "to", "tables", "phases (s)"}
SHARED_WORK = {"steps": "replayed_steps", "received": "received_bytes", "CPU": "cpu_ns"}

Row = dict[str, str | None]


def tables_differ(timing: Timing) -> bool:
    return timing.same_as is not None and timing.digest != timing.same_as.digest


def verdict(timing: Timing) -> str | None:
    return timing.same_as and ("DIFFER" if tables_differ(timing) else "same")


def figure(values: Iterable[float], decimals: int) -> str | None:
    values = list(values)
    return f"{median(values):.{decimals}f}" if values else None


def ratios(seconds: list[float], others: list[float]) -> list[float]:
    """Of runs that were next to each other."""
    return [own / other for own, other in zip(seconds, others)]


def times(timing: Timing) -> Row:
    net = timing.net_seconds()
    net_ratios = ratios(net, timing.yardstick_seconds)
    peaks = [workers["peak_memory_bytes"].max() / 2**20 for workers in timing.workers]
    phases = timing.phases[0] if timing.phases else []
    return {
        "": timing.label,
        "seconds": figure(timing.seconds, 3),
        "ratio": figure(ratios(timing.seconds, timing.yardstick_seconds), 2),
        "net s": timing.launch and figure(net, 3),
        "net ratio": timing.launch and figure(net_ratios, 2),
        "range": f"{min(net_ratios):.2f}..{max(net_ratios):.2f}" if net_ratios else None,
        "to": timing.yardstick and timing.yardstick.label,
        "to baseline": timing.baseline and figure(ratios(net, timing.baseline.net_seconds()), 2),
        "peak MiB": f"{max(peaks):.0f}" if peaks else None,
        "tables": verdict(timing),
        "phases (s)": ", ".join(f"{phase} {figure((run[phase] for run in timing.phases), 2)}"
                                for phase in phases),
    }


def shares(timing: Timing) -> Row:
    row: Row = {"": timing.label}
    for heading, column in SHARED_WORK.items():
        parts = [workers[column].max() / workers[column].sum()
                 for workers in timing.workers if workers[column].any()]
        count = len(timing.workers[0])
        row[heading] = f"{median(parts):.1%} ({median(parts) * count:.2f}x)" if parts else "none"
    return {
        **row,
        "all CPU s": figure((workers["cpu_ns"].sum() / 1e9 for workers in timing.workers), 2),
        "meetings": figure((workers["meetings"].max() for workers in timing.workers), 0),
        "tables": verdict(timing),
    }


def print_rows(rows: list[Row]) -> None:
    """Leaves out the columns that are empty."""
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    lines = [headings, *([row[heading] or "" for heading in headings] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines)]

    for line in lines:
        print("  ".join(cell.ljust(width) if heading in TEXT_COLUMNS else cell.rjust(width)
                        for heading, cell, width in zip(headings, line, widths)).rstrip(),
              flush=True)


def print_times(timings: list[Timing]) -> None:
    yardsticks = {timing.yardstick.label: timing.yardstick
                  for timing in timings if timing.yardstick}
    print_rows([times(timing) for timing in [*yardsticks.values(), *timings]])


def print_shares(timings: list[Timing]) -> None:
    print("The busiest worker's share of each, and that as a multiple of the mean:")
    print_rows([shares(timing) for timing in timings])
