"""A naive model of the ideal-network replay, the waits and the bursts, by docs/analyses/.

It takes the traces of random_program.py, and holds all their calls in memory.
"""
import bisect
from collections import defaultdict

import paraver as prv
from trace_model import overlap

EAGER_LIMIT = 32768
BLOCKING_SENDS = ("MPI_Send", "MPI_Ssend", "MPI_Rsend", "MPI_Sendrecv")
UNSCOPED = ("MPI_Win_fence", "MPI_File_write_all")
ROOT_SIZES = {"MPI_Gather": prv.RECEIVED_SIZE, "MPI_Scatter": prv.SENT_SIZE}


class Call:
    def __init__(self, trace, opening, end):
        (self.kind, value), *details = opening.pairs
        self.rank, self.start, self.end = opening.rank, opening.time, end
        self.name, self.details = trace.labels[self.kind][value], dict(details)
        self.is_root, self.completes = prv.IS_ROOT in self.details, False
        self.receives = None  # the sending call of the message that it posts a receive for
        self.operation = []  # the calls of all members, for a collective
        self.in_replay = []  # the calls whose start it waits for on an ideal network
        self.members = []  # and those whose entry into a collective it then waits for
        self.in_run = []  # the calls that it waited for in the measured run
        self.ideal_start = self.ideal_entry = None


class ReplayModel:
    def __init__(self, trace, windows):
        self.trace, self.calls, self.ends = trace, defaultdict(list), {}
        opened = {}
        for record in trace.records:
            if isinstance(record, prv.Event):
                self.ends[record.rank] = record.time
                kind, value = record.pairs[0]
                if kind in prv.MPI_TYPES and value:
                    opened[record.rank] = record
                elif kind in prv.MPI_TYPES:
                    self.calls[record.rank].append(Call(trace, opened[record.rank], record.time))
        self.windows = windows or [(0, max(self.ends.values()))]
        self.link_messages()
        self.link_probes()
        self.link_collectives()

    def time_in(self, start, end):
        return overlap([(start, end)], self.windows)

    def link_messages(self):
        starts = {rank: [call.start for call in calls] for rank, calls in self.calls.items()}
        for message in self.trace.records:
            if not isinstance(message, prv.Message):
                continue
            send, post, completion = (
                self.calls[rank][bisect.bisect(starts[rank], time) - 1] for rank, time in
                [(message.rank, message.time), (message.receiver, message.logical_receive),
                 (message.receiver, message.physical_receive)])
            completion.completes, post.receives = True, send
            completion.in_replay.append(send)
            completion.in_run.append(send)

            is_rendezvous = send.name in BLOCKING_SENDS and message.size >= EAGER_LIMIT
            if is_rendezvous:
                send.in_replay.append(post)
            if (is_rendezvous or send.name == "MPI_Ssend") and post.start <= send.end:
                send.in_run.append(post)

    def link_probes(self):
        for calls in self.calls.values():
            send = None
            for call in reversed(calls):
                if call.name in ("MPI_Recv", "MPI_Irecv", "MPI_Sendrecv"):
                    send = call.receives
                if call.name == "MPI_Probe" and send and call.start < send.start <= call.end:
                    call.in_replay.append(send)
                    call.in_run.append(send)

    def awaited_in_run(self, call):
        members = call.operation
        roots = ([member for member in members if member.details.get(ROOT_SIZES.get(call.name))]
                 or [member for member in members if member.is_root])
        if call.name in ("MPI_Bcast", "MPI_Scatter"):
            return roots
        if call.name in ("MPI_Reduce", "MPI_Gather"):
            return members if call in roots else []
        if call.name == "MPI_Scan":
            order = self.trace.communicators[call.details[prv.COMMUNICATOR] - 1][1]
            return [member for member in members if member.rank in order[:order.index(call.rank)]]
        return members

    def link_collectives(self):
        operations = defaultdict(list)
        for calls in self.calls.values():
            turns = defaultdict(int)
            for call in calls:
                if call.kind == prv.COLLECTIVE or call.name in ("MPI_Init", *UNSCOPED):
                    communicator = call.details.get(prv.COMMUNICATOR, call.name)
                    turns[communicator] += 1
                    call.operation = operations[communicator, turns[communicator]]
                    call.operation.append(call)

        for calls in self.calls.values():
            begun = []
            for call in calls:
                if call.name == "MPI_Iallreduce":
                    begun.append(call.operation)
                    continue
                if call.name in UNSCOPED:
                    call.operation = [other for other in call.operation if other.start <= call.end]
                if call.name == "MPI_Wait" and not call.completes and begun:
                    call.operation = begun.pop(0)
                while (call.name == "MPI_Waitall" and not call.completes and begun
                       and all(member.start <= call.end for member in begun[0])):
                    call.operation += begun.pop(0)
                if call.name != "MPI_Reduce" or call.is_root:
                    call.members = call.operation
                call.in_run += self.awaited_in_run(call)

    def play(self, rank, finishes):
        """Yields whenever the rank has to wait. A call outside the windows waits for nothing."""
        clock, last_end = 0, 0
        for call in self.calls[rank]:
            clock += self.time_in(last_end, call.start)
            call.ideal_start, last_end = clock, call.end
            waits = self.time_in(call.start, call.end)
            for other in call.in_replay if waits else []:
                while other.ideal_start is None:
                    yield True
                clock = max(clock, other.ideal_start)
            call.ideal_entry = clock
            for other in call.members if waits else []:
                while other.ideal_entry is None:
                    yield True
                clock = max(clock, other.ideal_entry)
        finishes.append(clock + self.time_in(last_end, self.ends[rank]))

    def ideal_duration(self):
        finishes = []
        players = [self.play(rank, finishes) for rank in self.calls]
        while players:
            players = [player for player in players if next(player, False)]
        return max(finishes)

    def ideal_compute(self):
        return max(self.time_in(0, self.ends[rank])
                   - sum(self.time_in(call.start, call.end) for call in calls)
                   for rank, calls in self.calls.items())

    def waits(self):
        times = defaultdict(list)
        for call in (call for calls in self.calls.values() for call in calls if call.in_run):
            late = min(call.in_run, key=lambda other: (-other.start, other.rank))
            if time := self.time_in(call.start, min(late.start, call.end)):
                times[call.rank, call.name, late.rank].append(time)
        return [{"rank": rank, "call": name, "late_rank": late_rank, "count": len(each),
                 "wait_ns": sum(each), "max_ns": max(each)}
                for (rank, name, late_rank), each in times.items()]

    def late_ranks(self):
        waited, caused = defaultdict(int), defaultdict(lambda: defaultdict(int))
        for row in self.waits():
            waited[row["rank"]] += row["wait_ns"]
            caused[row["late_rank"]][row["call"]] += row["wait_ns"]
        order = [name for labels in self.trace.labels.values()
                 for _, name in sorted(labels.items())]
        for rank in {*waited, *caused}:
            calls = caused[rank]
            worst = min(calls, key=lambda name: (-calls[name], order.index(name)), default="")
            yield {"rank": rank, "waited_ns": waited[rank], "caused_ns": sum(calls.values()),
                   "call": worst, "call_caused_ns": calls.get(worst, 0)}

    def bursts(self):
        """The programs run whenever they are not in a call."""
        sites = defaultdict(list)
        for rank, calls in self.calls.items():
            for call, last_end in zip(calls, [0, *(call.end for call in calls)]):
                caller = self.trace.labels[prv.CALLER][call.details[prv.CALLER]]
                sites[rank, call.name, caller].append(
                    (self.time_in(last_end, call.start), self.time_in(call.start, call.end)))
            end = max(record.end for record in self.trace.records
                      if isinstance(record, prv.State) and record.rank == rank)
            sites[rank, "(end)", ""].append((self.time_in(calls[-1].end, end), 0))

        for (rank, name, caller), times in sites.items():
            if times := [pair for pair in times if any(pair)]:
                useful, in_mpi = zip(*times)
                yield {"rank": rank, "call": name, "caller": caller, "count": len(times),
                       "useful_ns": sum(useful), "max_ns": max(useful), "mpi_ns": sum(in_mpi)}
