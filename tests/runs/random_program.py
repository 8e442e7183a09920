"""Seeded random MPI programs, as the traces that they would leave.

The ranks go through one list of operations, and a call waits only for calls of the same or an
earlier operation. So no program deadlocks, whichever calls block.
"""
import random

import paraver as prv

SIZES = (8, 32767, 32768, 10**6)
SENDS = ("Send", "Send", "Ssend", "Rsend", "Isend", "Issend", "Bsend", "Start")
COLLECTIVES = ("Barrier", "Allreduce", "Bcast", "Gather", "Scatter", "Reduce", "Scan",
               "Iallreduce", "Iallreduce")


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.ranks = range(self.random.randint(2, 6))
        self.trace = prv.Trace([self.random.randint(1, 2) for _ in self.ranks])
        self.trace.labels[prv.CALLER] = {1: "relax", 2: "report"}
        for _ in range(3):
            self.trace.communicator(*self.random.sample(
                self.ranks, self.random.randint(1, len(self.ranks))))
        self.unscoped = {"Win_fence": self.ranks,
                         "File_write_all": self.random.sample(self.ranks, 2)}
        self.clocks = [0 for _ in self.ranks]
        self.calls = [[] for _ in self.ranks]
        self.posted = [[] for _ in self.ranks]

    def together(self, *calls, not_before=0):
        """Each call is (rank, name, pair...). Receives and most others end after all have started.
        Returns their spans.
        """
        starts = [self.clocks[rank] + self.random.choice([0, 1, 10, self.random.randrange(500)])
                  for rank, *_ in calls]
        spans = []
        for (rank, name, *pairs), start in zip(calls, starts):
            blocks = (name in ("Recv", "Sendrecv", "Probe")
                      or name[0] != "I" and self.random.random() < 0.8)
            ready = max(not_before, max(starts) if blocks else start)
            self.clocks[rank] = ready + self.random.randint(1, 20)
            spans.append((start, self.clocks[rank]))
            self.calls[rank].append(
                (name, *spans[-1], *pairs, (prv.CALLER, self.random.randint(1, 2))))
        return spans

    def send(self):
        sender, receiver = self.random.sample(self.ranks, 2)
        receive, size = self.random.choice(["Recv", "Irecv"]), self.random.choice(SIZES)
        probes = self.random.random() < 0.2
        (sent, _), (posted, end) = self.together((sender, self.random.choice(SENDS)),
                                                 (receiver, "Probe" if probes else receive))
        if probes:
            (posted, end), = self.together((receiver, receive))
        if receive == "Recv":
            self.trace.message(sender, receiver, sent, posted, end, size)
        else:
            self.posted[receiver].append((sender, sent, posted, size))

    def complete(self):
        rank = self.random.choice(self.ranks)
        name = self.random.choice(["Wait", "Wait", "Waitall", "Waitany", "Test"])
        self.random.shuffle(self.posted[rank])
        count = len(self.posted[rank]) if name == "Waitall" else self.random.randint(0, 1)
        receives, self.posted[rank] = self.posted[rank][:count], self.posted[rank][count:]

        last_sent = max((sent for _, sent, _, _ in receives), default=0)
        (_, end), = self.together((rank, name), not_before=last_sent)
        for sender, sent, posted, size in receives:
            self.trace.message(sender, rank, sent, posted, end, size)

    def shift(self):
        spans = self.together(*((rank, "Sendrecv") for rank in self.ranks))
        for rank in self.ranks:
            self.trace.message(self.ranks[rank - 1], rank, spans[rank - 1][0], *spans[rank],
                               self.random.choice(SIZES))

    def collective(self):
        index = self.random.randrange(len(self.trace.communicators))
        members, name = self.trace.communicators[index][1], self.random.choice(COLLECTIVES)
        root = flagged = self.random.choice(members)
        size_type = {"Gather": prv.RECEIVED_SIZE, "Scatter": prv.SENT_SIZE}.get(name)
        size = self.random.choice([0, 8])
        if size_type and size:
            flagged = self.random.choice([None, *members])

        def details(rank):
            yield prv.COMMUNICATOR, index + 1
            if size_type:
                yield size_type, size if rank == root else 0
            if rank == flagged and name in ("Bcast", "Gather", "Scatter", "Reduce"):
                yield prv.IS_ROOT, 1

        self.together(*((rank, name, *details(rank)) for rank in members))

    def fence_or_write(self):
        name = self.random.choice(list(self.unscoped))
        self.together(*((rank, name) for rank in self.unscoped[name]))


def random_program(seed, operations, has_collectives=True):
    program = Program(seed)
    program.together(*((rank, "Init") for rank in program.ranks))
    for operation in program.random.choices(
            [program.send, program.complete, program.shift, program.collective,
             program.fence_or_write], [5, 4, 1, 3 * has_collectives, has_collectives],
            k=operations):
        operation()
    for rank in program.ranks:
        program.trace.program(rank, program.calls[rank], program.clocks[rank] + 7)
    program.trace.records.sort(key=lambda record: record.time)
    return program.trace
