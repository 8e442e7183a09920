"""Writes Cube 4 profiles (.cubex), in each of the ways in which Cube can store them."""
import gzip
import struct
import zlib
from dataclasses import dataclass, field
from xml.sax.saxutils import escape, quoteattr

CODES = {"DOUBLE": "d", "FLOAT": "d", "MINDOUBLE": "d", "MAXDOUBLE": "d", "UINT64": "Q",
         "INT64": "q", "INTEGER": "q", "UINT32": "I", "INT32": "i", "UINT16": "H", "INT16": "h",
         "UINT8": "B", "INT8": "b"}
SPARSE, DENSE = 1, 3


@dataclass
class Metric:
    name: str
    type: str = "EXCLUSIVE"
    dtype: str = "DOUBLE"
    unit: str = "sec"


TIME = Metric("time", "INCLUSIVE")
VISITS = Metric("visits", dtype="UINT64", unit="occ")


class Call:
    """A call path. Each keyword is a metric, with its stored value for each location."""

    def __init__(self, name, *children, kind=("compiler", "function"), parameters=(), **values):
        self.name, self.children, self.kind = name, children, kind
        self.parameters, self.values = parameters, values


def mpi(name, **values):
    return Call(name, kind=("mpi", "point2point"), **values)


def openmp(role, *children, **values):
    return Call(f"!$omp {role} @a.c:1", *children, kind=("openmp", role), **values)


def depth_first(calls):
    return [each for call in calls for each in [call, *depth_first(call.children)]]


def children_first(roots):
    def below(call):
        return [*call.children, *(each for child in call.children for each in below(child))]

    return [each for root in roots for each in [root, *below(root)]]


def header(name, size, kind=b"0"):
    """With a checksum that is wrong."""
    size_field = size if isinstance(size, bytes) else b"%011o\0" % size
    return (name.encode().ljust(124, b"\0") + size_field + b"0" * 11 + b"\0" + b"000001\0 " + kind
            ).ljust(257, b"\0") + b"ustar\0" b"00".ljust(255, b"\0")


def padded(contents):
    return contents + bytes(-len(contents) % 512)


def tar(members):
    return b"".join(header(name, len(contents)) + padded(contents)
                    for name, contents in members.items()) + bytes(1024)


@dataclass
class Profile:
    roots: list
    locations: list = field(default_factory=lambda: [(0, 0)])  # (rank, thread[, type]), by column
    metrics: list = field(default_factory=lambda: [TIME, VISITS])
    order: str = "<"
    compressed: bool = False
    dense: bool = False

    def anchor(self):
        calls = depth_first(self.roots)
        regions = {key: 3 * number for number, key in
                   enumerate(dict.fromkeys((call.name, call.kind) for call in calls))}
        ids = {id(call): number for number, call in enumerate(reversed(calls))}

        def cnode(call):
            return "\n".join([
                f'<cnode id="{ids[id(call)]}" calleeId="{regions[call.name, call.kind]}">',
                *(f'<parameter partype="string" parkey="{key}" parvalue={quoteattr(value)}/>'
                  for key, value in call.parameters), *map(cnode, call.children), "</cnode>"])

        groups = {}
        for column, (rank, thread, *kind) in enumerate(self.locations):
            groups.setdefault(rank, []).append(
                f'<location Id="{column}"><name>t</name><rank>{thread}</rank>'
                f'<type>{kind[0] if kind else "thread"}</type></location>')
        return "\n".join([
            '<?xml version="1.0" encoding="UTF-8"?>', '<cube version="4.4">',
            '<attr key="Creator" value="a test"/>', "<metrics>",
            *(f'<metric id="{number}" type="{metric.type}"><uniq_name>{metric.name}</uniq_name>'
              f"<dtype>{metric.dtype}</dtype><uom>{metric.unit}</uom></metric>"
              for number, metric in enumerate(self.metrics)), "</metrics>", "<program>",
            *(f'<region id="{number}" mod="a.c" begin="{number - 1}" end="-1">'
              f"<name>{escape(name)}</name>"
              + (f"<paradigm>{kind[0]}</paradigm><role>{kind[1]}</role>" if kind else "")
              + "</region>" for (name, kind), number in regions.items()),
            *map(cnode, self.roots), "</program>",
            '<system><systemtreenode Id="0"><attr key="platform" value="Linux"/>',
            *(f'<locationgroup Id="{number}"><rank>{rank}</rank><type>process</type>'
              + "\n".join(members) + "</locationgroup>"
              for number, (rank, members) in enumerate(groups.items())),
            "</systemtreenode></system>", "</cube>\n"]).encode()

    def pack(self, code, *numbers):
        return struct.pack(f"{self.order}{len(numbers)}{code}", *numbers)

    def data(self, rows):
        """Compressed rows of zeros get no stream."""
        if not self.compressed:
            return b"".join([b"CUBEX.DATA", *rows])
        streams = [zlib.compress(row, 1) if any(row) else b"" for row in rows]
        entries, offset = [], 0
        for number, stream in enumerate(streams):
            entries += [number * len(rows[0]), offset, len(stream)] if stream else [0, 0, 0]
            offset += len(stream)
        return b"".join([b"ZCUBEX.DATA", self.pack("Q", len(rows), *entries), *streams])

    def members(self):
        members, zeros = {}, [0] * len(self.locations)
        for number, metric in enumerate(self.metrics):
            calls = (children_first if metric.type == "INCLUSIVE" else depth_first)(self.roots)
            positions = [place for place, call in enumerate(calls) if metric.name in call.values]
            if not positions:
                continue
            index = b"CUBEX.INDEX" + self.pack("I", 1) + self.pack("H", 0)
            if self.dense:
                positions, index = range(len(calls)), index + bytes([DENSE])
            else:
                index += bytes([SPARSE]) + self.pack("I", len(positions), *positions)
            members[f"{number}.data"] = self.data([
                self.pack(CODES.get(metric.dtype, "d"),
                          *calls[place].values.get(metric.name, zeros)) for place in positions])
            members[f"{number}.index"] = index
        anchor = self.anchor()
        return members | {"anchor.xml": gzip.compress(anchor, mtime=0) if self.compressed
                          else anchor}

    def archive(self):
        return tar(self.members())
