"""Writes OTF2 archives for the tests, with libotf2's own writer."""
import unittest
from collections import defaultdict

from support import RunTest, run

try:
    import _otf2 as otf2
except ImportError:
    otf2 = None

WORLD, SELF = 0, 1
NO_ROOT = 2**32 - 1
NOTHING = 2**32 - 1


def location_of(rank, thread=0):
    """As Score-P numbers them."""
    return thread << 32 | rank


class Archive:
    """`thread_counts` has an entry for each rank. Times are ticks since `offset`."""
    ranks_per_node = 2

    def __init__(self, thread_counts, length=0, ticks_per_second=10**9, offset=0):
        self.thread_counts, self.clock = thread_counts, (ticks_per_second, offset, length)
        self.events, self.clock_offsets = defaultdict(list), {}
        self.strings, self.regions, self.metrics = {"": 0}, {}, []
        self.streams = {}  # the names of the threads that are streams, by (rank, thread)
        self.communicators = [[list(range(len(thread_counts)))], [None]]

    def string(self, text):
        return self.strings.setdefault(text, len(self.strings))

    def region(self, name, paradigm=None, role="FUNCTION", file="", line=0):
        paradigm = paradigm or ("MPI" if name.startswith("MPI_") else "COMPILER")
        return self.regions.setdefault((name, paradigm, role, file, line), len(self.regions))

    def communicator(self, *groups):
        """Of one list of ranks, or of two for an intercommunicator. Returns its id."""
        self.communicators.append(groups)
        return len(self.communicators) - 1

    def event(self, rank, time, kind, *fields, thread=0):
        """`kind` and the fields are those of OTF2_EvtWriter_KIND."""
        self.events[location_of(rank, thread)].append((time, kind, fields))

    def span(self, rank, start, end, region, *inner, thread=0):
        """Enters and leaves a region, given by name or id. `inner` are (time, kind, field...)."""
        region = self.region(region) if isinstance(region, str) else region
        for event in (start, "Enter", region), *inner, (end, "Leave", region):
            self.event(rank, *event, thread=thread)

    def collective(self, rank, name, start, end, communicator=WORLD, root=NO_ROOT):
        operation = getattr(otf2, f"COLLECTIVE_OP_{name.upper()}")
        self.span(rank, start, end, f"MPI_{name}", (start, "MpiCollectiveBegin"),
                  (end, "MpiCollectiveEnd", operation, communicator, root, 8, 8))

    def totals(self, rank, time, *values):
        """Of the metrics in `self.metrics`, each (name, mode)."""
        self.event(rank, time, "Metric", 0, [otf2.TYPE_UINT64] * len(values),
                   [otf2.MetricValue(unsigned_int=value) for value in values])

    def locations(self):
        return [(rank, thread) for rank, count in enumerate(self.thread_counts)
                for thread in range(count)]

    def write_location(self, handle, location):
        writer = otf2.Archive_GetEvtWriter(handle, location)
        for time, kind, fields in sorted(self.events[location], key=lambda event: event[0]):
            getattr(otf2, f"EvtWriter_{kind}")(writer, None, self.clock[1] + time, *fields)
        otf2.Archive_CloseEvtWriter(handle, writer)

        writer = otf2.Archive_GetDefWriter(handle, location)
        for time in (0, 10**6) if location in self.clock_offsets else ():
            otf2.DefWriter_WriteClockOffset(writer, time, self.clock_offsets[location], 0)
        otf2.Archive_CloseDefWriter(handle, writer)

    def define_communicators(self, define):
        ranks = range(len(self.thread_counts))
        define("Group", 0, 0, otf2.GROUP_TYPE_COMM_LOCATIONS, otf2.PARADIGM_MPI, 0, list(ranks))
        for number, groups in enumerate(self.communicators):
            ids = [2 * number + 1 + side for side in range(len(groups))]
            for group, members in zip(ids, groups):
                kind = otf2.GROUP_TYPE_COMM_GROUP if members else otf2.GROUP_TYPE_COMM_SELF
                define("Group", group, 0, kind, otf2.PARADIGM_MPI, 0, members or [])
            define("Comm" if len(ids) == 1 else "InterComm", number, 0, *ids, NOTHING, 0)

    def write_definitions(self, writer):
        def define(kind, *fields):
            getattr(otf2, f"GlobalDefWriter_Write{kind}")(writer, *fields)

        define("ClockProperties", *self.clock, otf2.UNDEFINED_TIMESTAMP)
        for (name, paradigm, role, file, line), number in self.regions.items():
            define("Region", number, self.string(name), 0, 0, getattr(otf2, f"REGION_ROLE_{role}"),
                   getattr(otf2, f"PARADIGM_{paradigm}"), 0, self.string(file), line, line)
        for rank in range(len(self.thread_counts)):
            node = rank // self.ranks_per_node
            define("SystemTreeNode", node, self.string(f"node{node}"), 0, NOTHING)
            define("LocationGroup", rank, 0, otf2.LOCATION_GROUP_TYPE_PROCESS, node, NOTHING)
        for number, ((rank, thread), name) in enumerate(self.streams.items()):
            group = len(self.thread_counts) + number
            define("LocationGroup", group, 0, otf2.LOCATION_GROUP_TYPE_ACCELERATOR, rank // 2, rank)
            define("Location", location_of(rank, thread), self.string(name),
                   otf2.LOCATION_TYPE_ACCELERATOR_STREAM, 1, group)
        for rank, thread in sorted(self.locations() - self.streams.keys(), reverse=True):
            define("Location", location_of(rank, thread),
                   self.string(f"THREAD 1.{rank + 1}.{thread + 1}"),
                   otf2.LOCATION_TYPE_CPU_THREAD, 1, rank)
        self.define_communicators(define)
        for number, (name, mode) in enumerate(self.metrics):
            define("MetricMember", number, self.string(name), 0, otf2.METRIC_TYPE_PAPI,
                   getattr(otf2, f"METRIC_{mode}"), otf2.TYPE_UINT64, otf2.BASE_DECIMAL, 0, 0)
        define("MetricClass", 0, list(range(len(self.metrics))), otf2.METRIC_SYNCHRONOUS_STRICT,
               otf2.RECORDER_KIND_CPU)
        for text, number in self.strings.items():
            define("String", number, text)

    def save(self, directory, name="run"):
        """Returns the anchor file."""
        handle = otf2.Archive_Open(str(directory / name), "traces", otf2.FILEMODE_WRITE, 2**18,
                                   2**18, otf2.SUBSTRATE_POSIX, otf2.COMPRESSION_NONE)
        callbacks = otf2.FlushCallbacks(pre_flush=lambda *_: otf2.FLUSH, post_flush=None)
        otf2.Archive_SetFlushCallbacks(handle, callbacks, None)
        otf2.Archive_SetSerialCollectiveCallbacks(handle)
        otf2.Archive_OpenEvtFiles(handle)
        otf2.Archive_OpenDefFiles(handle)
        for rank, thread in self.locations():
            self.write_location(handle, location_of(rank, thread))
        otf2.Archive_CloseEvtFiles(handle)
        otf2.Archive_CloseDefFiles(handle)
        self.write_definitions(otf2.Archive_GetGlobalDefWriter(handle))
        otf2.Archive_Close(handle)
        return directory / name / "traces.otf2"


def has_reader():
    return "without libotf2" not in run("reduce", "absent.otf2", "--dry-run").stderr


class Otf2Test(RunTest):
    @classmethod
    def setUpClass(cls):
        if otf2 is None or not has_reader():
            raise unittest.SkipTest("needs a build with libotf2, and its Python module")
