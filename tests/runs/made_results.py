"""Results written with h5py, so that a test of a view can choose every number."""
import functools
import tempfile
from pathlib import Path

import h5py
import numpy

from support import run

TEXT_COLUMNS = {"host", "name", "location", "kind", "model", "metric", "call", "caller", "key",
                "first_place", "message"}


def create_result(path: Path, tables: list, **attributes) -> h5py.File:
    """A result of a release that knew these tables, at the root or for each rank."""
    known_tables = [prefix + name for name in tables for prefix in ("", "ranks/")]
    file = h5py.File(path, "w")
    file.attrs.update({"format_version": 1, **attributes})
    file.create_group("provenance").attrs["known_tables"] = " ".join(known_tables)
    return file


def write_result(path: Path, tables: dict, kind: str = "trace", **attributes) -> Path:
    """`tables` maps a path in the file to a list of dicts. A column left out is blank, but a
    thread is a CPU's."""
    with create_result(path, table_names(kind), kind=kind, **attributes) as file:
        for name, rows in tables.items():
            rows = [{"kind": "cpu", **row} for row in rows] if name == "threads" else rows
            file[name] = make_array(columns_of(name), rows)
    return path


def ask_of_empty_result(kind: str, table: str):
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "empty.h5"
        create_result(path, [table], kind=kind).close()
        return run("export", path, "--to", "csv", "--table", table)


@functools.cache
def table_names(kind: str) -> list:
    return ask_of_empty_result(kind, "none").stderr.splitlines()[0].split("it has ")[1].split(", ")


@functools.cache
def exported_columns(kind: str, table: str) -> list:
    return ask_of_empty_result(kind, table).stdout.strip().split(",")


def stored_columns(kind: str, table: str) -> list:
    """Without the names that the views look up."""
    looked_up = {"statistics": 2, "ensemble": 2, "values": 2, "records/states": 1,
                 "records/events": 2}.get(table.removeprefix("ranks/"), 0)
    return exported_columns(kind, table)[:-looked_up or None]


def columns_of(name: str) -> list:
    if name.startswith("ranks/"):
        return stored_columns("trace", "ranks/" + name.split("/", 2)[2])[1:]
    return stored_columns("trace", name)


def column_type(column: str, values: list):
    if column in TEXT_COLUMNS or any(isinstance(value, (str, bytes)) for value in values):
        return h5py.string_dtype()
    if any(isinstance(value, float) for value in values):
        return "f8"
    return "u8" if any(value >= 2**63 for value in values) else "i8"


def make_array(columns: list, rows: list) -> numpy.ndarray:
    types = [(column, column_type(column, [row[column] for row in rows if column in row]))
             for column in columns]
    blanks = {column: 0 if isinstance(kind, str) else "" for column, kind in types}
    blanks |= {column: -1 for column in columns if column.endswith("live_ns")}
    return numpy.array([tuple({**blanks, **row}.values()) for row in rows], dtype=types)


def efficiencies(model: str, **values: float) -> list:
    return [{"model": model, "metric": metric, "value": value} for metric, value in values.items()]
