#!/usr/bin/python3
"""Made-up Cube profiles, from the writer of the tests."""
import random
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "runs"))
from cube_archive import TIME, VISITS, Call, Metric, Profile, mpi  # noqa: E402

CALLERS, CALLEES, THREADS = 20, 24, 16
METRICS = [VISITS, TIME, Metric("min_time", dtype="MINDOUBLE"),
           Metric("max_time", dtype="MAXDOUBLE")]


def cube(locations: int, target: Path) -> None:
    """Every location has a value of each metric in each of 501 call paths."""
    generator = random.Random(0)
    weights = [1 + generator.random() for _ in range(locations)]

    def values(scale: float) -> dict[str, list]:
        times = [scale * weight for weight in weights]
        return {"time": times, "min_time": times, "max_time": times, "visits": [1] * locations}

    leaf, caller = values(1), values(CALLEES + 1)
    callees = [mpi("MPI_Wait", **leaf), *(Call(f"g{i}", **leaf) for i in range(CALLEES - 1))]
    main = Call("main", *(Call(f"f{i}", *callees, **caller) for i in range(CALLERS)),
                **values(CALLERS * (CALLEES + 2)))
    target.write_bytes(
        Profile([main], [divmod(i, THREADS) for i in range(locations)], METRICS).archive())


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: make_cubes.py LOCATIONS FILE")
    cube(int(sys.argv[1]), Path(sys.argv[2]))
