"""A naive model of the ideal-network replay, the waits and the bursts, by docs/analyses/.

It takes the traces of random_program.py, and holds all their calls in memory.
"""
import bisect
from collections import defaultdict

import paraver as prv
from trace_model import overlap

EAGER_LIMIT = 32768
BLOCKING_SENDS = ("MPI_Send", "MPI_Ssend", "MPI_Rsend", "MPI_Sendrecv")


class Call:
    def __init__(self, trace, opening, end):
        (self.kind, value), *details = opening.pairs
        self.rank, self.start, self.end = opening.rank, opening.time, end
        self.name, self.details = trace.labels[self.kind][value], dict(details)
        self.is_root, self.completes = prv.IS_ROOT in self.details, False
        self.operation = []  # the calls of all members, for a collective
        self.in_replay = []  # the calls whose start it waits for on an ideal network
        self.in_run = []  # and those that it waited for in the measured run
        self.ideal_start = None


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
            completion.completes = True
            completion.in_replay.append(send)
            completion.in_run.append(send)

            is_rendezvous = send.name in BLOCKING_SENDS and message.size >= EAGER_LIMIT
            if is_rendezvous:
                send.in_replay.append(post)
            if (is_rendezvous or send.name == "MPI_Ssend") and post.start <= send.end:
                send.in_run.append(post)

    def link_collectives(self):
        operations = defaultdict(list)
        for calls in self.calls.values():
            turns = defaultdict(int)
            for call in calls:
                if call.kind == prv.COLLECTIVE or call.name == "MPI_Init":
                    communicator = call.details.get(prv.COMMUNICATOR)
                    turns[communicator] += 1
                    call.operation = operations[communicator, turns[communicator]]
                    call.operation.append(call)

        for calls in self.calls.values():
            begun = []
            for call in calls:
                members = call.operation
                if call.name == "MPI_Iallreduce":
                    begun.append(members)
                    continue
                if call.name == "MPI_Wait" and not call.completes and begun:
                    members = begun.pop(0)
                if call.name != "MPI_Reduce" or call.is_root:
                    call.in_replay += members
                if call.name == "MPI_Bcast":
                    call.in_run += [member for member in members if member.is_root]
                elif call.name not in ("MPI_Reduce", "MPI_Gather") or call.is_root:
                    call.in_run += members

    def play(self, rank, finishes):
        """Yields whenever the rank has to wait. A call outside the windows waits for nothing."""
        clock, last_end = 0, 0
        for call in self.calls[rank]:
            clock += self.time_in(last_end, call.start)
            call.ideal_start, last_end = clock, call.end
            for other in call.in_replay if self.time_in(call.start, call.end) else []:
                while other.ideal_start is None:
                    yield True
                clock = max(clock, other.ideal_start)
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
