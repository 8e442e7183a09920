"""Writes Paraver traces for the tests. Ranks and threads count from 0, as in a result."""
import struct
import zlib
from collections import namedtuple

State = namedtuple("State", "rank thread time end state cpu", defaults=[0])
Event = namedtuple("Event", "rank thread time pairs cpu", defaults=[0])
Message = namedtuple(
    "Message", "rank thread time physical_send receiver receiver_thread logical_receive "
    "physical_receive size tag cpu receiver_cpu", defaults=[1, 0, 0])

IDLE, RUNNING, FORK_JOIN, FLUSHING, DISABLED, IN_MPI = 0, 1, 7, 12, 14, 15

APPLICATION, TRACING = 40000001, 40000012
COUNTER_SET, INSTRUCTIONS, CYCLES = 41999999, 42000050, 42000059
POINT_TO_POINT, COLLECTIVE, OTHER_MPI, ONE_SIDED, MPI_IO = MPI_TYPES = range(50000001, 50000006)
SENT_SIZE, RECEIVED_SIZE, IS_ROOT, COMMUNICATOR = range(50100001, 50100005)
REGION, OUTLINED, OUTLINED_LINE, TASK = 60000001, 60000018, 60000118, 60000023
NEW_REGION, NEW_OUTLINED, NEW_OUTLINED_LINE, NEW_TASK = 60002, 60012, 60013, 60018
USER_FUNCTION, CALLER, CALLER_LINE = 60000019, 70000001, 80000001

MPI_CALLS = {
    POINT_TO_POINT: {
        "Send": 1, "Recv": 2, "Isend": 3, "Irecv": 4, "Wait": 5, "Waitall": 6, "Bsend": 33,
        "Ssend": 34, "Rsend": 35, "Ibsend": 36, "Issend": 37, "Irsend": 38, "Test": 39,
        "Sendrecv": 41, "Waitany": 59, "Probe": 61},
    COLLECTIVE: {
        "Bcast": 7, "Barrier": 8, "Reduce": 9, "Allreduce": 10, "Alltoall": 11, "Gather": 13,
        "Scatter": 15, "Scan": 30, "Iallreduce": 155},
    OTHER_MPI: {"Comm_rank": 19, "Comm_split": 23, "Init": 31, "Finalize": 32, "Start": 123},
    ONE_SIDED: {"Win_fence": 68},
    MPI_IO: {"File_write": 145, "File_write_all": 146},
}


class Trace:
    """`applications` holds, for each application, the thread count of each of its tasks."""

    def __init__(self, *applications, end=0):
        self.applications, self.end = applications, end
        self.records, self.communicators = [], []
        self.places = [(application, task) for application, tasks in enumerate(applications)
                       for task in range(len(tasks))]
        self.thread_counts = [count for tasks in applications for count in tasks]
        self.labels = {kind: {value: f"MPI_{name}" for name, value in calls.items()}
                       for kind, calls in MPI_CALLS.items()}
        for application, tasks in enumerate(applications):
            self.communicator(*range(len(tasks)), application=application)

    def communicator(self, *tasks, application=0):
        """Returns its number. The first ones are each application's world."""
        self.communicators.append((application, tasks))
        return len(self.communicators)

    def state(self, rank, start, end, state=RUNNING, thread=0):
        self.records.append(State(rank, thread, start, end, state))

    def event(self, rank, time, *pairs, thread=0):
        self.records.append(Event(rank, thread, time, pairs))

    def span(self, rank, start, end, kind, value, *pairs, thread=0):
        """An event with a value, and its close unless `end` is None."""
        self.event(rank, start, (kind, value), *pairs, thread=thread)
        if end is not None:
            self.event(rank, end, (kind, 0), thread=thread)

    def call(self, rank, name, start, end, *pairs, thread=0):
        kind = next(kind for kind, calls in MPI_CALLS.items() if name in calls)
        if kind == COLLECTIVE and COMMUNICATOR not in dict(pairs):
            pairs += ((COMMUNICATOR, self.places[rank][0] + 1),)
        self.span(rank, start, end, kind, MPI_CALLS[kind][name], *pairs, thread=thread)

    def program(self, rank, calls, end):
        """A first thread that makes the calls, each (name, start, end, pair...), and runs in
        between, from 0 until its last event at `end`."""
        time = 0
        for name, start, stop, *pairs in calls:
            if time < start:
                self.state(rank, time, start)
            self.state(rank, start, stop, IN_MPI)
            self.call(rank, name, start, stop, *pairs)
            time = stop
        if time < end:
            self.state(rank, time, end)
        self.event(rank, end, (APPLICATION, 0))

    def message(self, sender, receiver, sent, posted, completed, size=8, tag=1):
        self.records.append(
            Message(sender, 0, sent, sent, receiver, 0, posted, completed, size, tag))

    def address(self, cpu, rank, thread):
        application, task = self.places[rank]
        return [cpu, application + 1, task + 1, thread + 1]

    def line(self, record):
        fields = [*self.address(record.cpu, record.rank, record.thread), record.time]
        if isinstance(record, State):
            fields = [1, *fields, record.end, record.state]
        elif isinstance(record, Event):
            fields = [2, *fields, *(number for pair in record.pairs for number in pair)]
        else:
            fields = [3, *fields, record.physical_send,
                      *self.address(record.receiver_cpu, record.receiver, record.receiver_thread),
                      record.logical_receive, record.physical_receive, record.size, record.tag]
        return ":".join(map(str, fields))

    def preamble(self):
        shapes = ",".join(f"{len(tasks)}({','.join(f'{count}:1' for count in tasks)})"
                          for tasks in self.applications)
        return [f"#Paraver (01/02/2025 at 10:30):{self.end}_ns:1(64):{len(self.applications)}:"
                f"{shapes},{len(self.communicators)}",
                *(":".join(map(str, ["c", application + 1, number, len(tasks),
                                     *(task + 1 for task in tasks)]))
                  for number, (application, tasks) in enumerate(self.communicators, 1))]

    def text(self):
        return "\n".join([*self.preamble(), *map(self.line, self.records), ""])

    def pcf(self):
        return "".join(f"EVENT_TYPE\n0 {kind} Type {kind}\nVALUES\n"
                       + "".join(f"{value} {label}\n" for value, label in labels.items()) + "\n"
                       for kind, labels in self.labels.items())

    def save(self, directory, name="trace"):
        (directory / f"{name}.pcf").write_text(self.pcf())
        (directory / f"{name}.prv").write_text(self.text())
        return directory / f"{name}.prv"


def bgzf(data, block_size=0xff00):
    """What bgzip writes: gzip members that state their own size, and an empty one last."""
    members = []
    for start in [*range(0, len(data), block_size), len(data)]:
        block = data[start:start + block_size]
        deflated = zlib.compress(block, 1)[2:-4]
        members += [b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0",
                    struct.pack("<H", len(deflated) + 25), deflated,
                    struct.pack("<II", zlib.crc32(block), len(block))]
    return b"".join(members)
