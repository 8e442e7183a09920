"""Seeded random traces that hold what real ones do, and what they rarely do, close together.

Records lie on a coarse grid of times, so that ties are common. Grid times are multiples of 4, and
a region's function comes 2 later.
"""
import gzip
import itertools
import random
from collections import defaultdict

import paraver as prv

MARK = 1000
ORDERS = ("by time", "by thread", "nearly by time", "shuffled")
PACKAGINGS = {
    "plain": lambda data, _: data,
    "gzip": lambda data, _: gzip.compress(data, 1),
    "members": lambda data, size: b"".join(
        gzip.compress(data[start:start + size], 1) for start in range(0, len(data), size)),
    "bgzf": prv.bgzf,
}


class Generator:
    def __init__(self, seed, steps):
        self.random = random.Random(seed)
        choose, between = self.random.choice, self.random.randint
        self.steps, self.step = steps, choose([4, 4000, 4 * 10**12 + 4])
        self.trace = prv.Trace(*([between(1, 3) for _ in range(between(1, 3))]
                                 for _ in range(choose([1, 1, 2, 3]))),
                               end=choose([0, steps // 2, steps + 5]) * self.step)
        self.region, self.outlined, self.task = choose([
            (prv.REGION, prv.OUTLINED, prv.TASK), (prv.NEW_REGION, prv.NEW_OUTLINED, prv.NEW_TASK)])
        self.threads = [(rank, thread) for rank, count in enumerate(self.trace.thread_counts)
                        for thread in range(count)]

    def times(self, density):
        count = self.random.randint(0, int(density * self.steps))
        return sorted(self.random.randint(0, self.steps) * self.step for _ in range(count))

    def states(self, place):
        times = sorted(set(self.times(1.5)) | {self.step * number for number in range(12)})
        for start, end in zip(times, times[1:]):
            state = self.random.choice([None, 0, 1, 1, 1, 1, 5, 7, 12, 14, 77])
            if state is not None:
                yield prv.State(*place, start, end, state, self.random.randint(0, 64))
            if self.random.random() < 0.01:
                yield prv.State(*place, end, start, prv.RUNNING)

    def toggles(self, kind, values, density):
        """Opens and closes, which mostly but not always pair up."""
        is_open = False
        for time in self.times(density):
            is_open = not is_open if self.random.random() < 0.85 else is_open
            yield time, kind, self.random.choice(values) if is_open else 0

    def regions(self):
        depth = 0
        for time in self.times(0.5):
            if self.random.random() < (0.9, 0.2, 0.1, 0)[depth]:
                depth += 1
                yield time, self.region, 3
                if self.random.random() < 0.9:
                    yield time + 2, self.outlined, self.random.choice([3, 4, 5, 900])
            else:
                depth = max(0, depth - 1)
                yield time, self.region, 0

    def readings(self, kind):
        bits = self.random.choice([8, 8, 31, 33, 50, 61])
        for time in self.times(self.random.choice([0, 0.2, 1])):
            yield time, kind, self.random.getrandbits(bits)

    def steady_readings(self):
        """Counters that are always read together, as real ones are."""
        for time in self.times(2):
            for kind in prv.INSTRUCTIONS, prv.CYCLES, 42001234:
                yield time, kind, self.random.getrandbits(18)

    def events(self, place):
        counters = self.random.choice([
            [self.steady_readings()], map(self.readings, (prv.INSTRUCTIONS, prv.CYCLES, 42001234))])
        streams = [self.regions(),
                   self.toggles(prv.POINT_TO_POINT, [1, 2, 3, 5], 0.5),
                   self.toggles(self.random.choice(prv.MPI_TYPES[1:]), [8, 10, 300], 0.2),
                   self.toggles(prv.USER_FUNCTION, [1, 2, 2**40], 0.2),
                   self.toggles(self.task, [3, 4], 0.1),
                   self.toggles(2**32 - 1, [2**64 - 1, 11307243107305783794, 10**8, 10**16], 0.1),
                   *counters]
        events = sorted(itertools.chain(*streams), key=lambda event: event[0])
        for time, tied in itertools.groupby(events, key=lambda event: event[0]):
            pairs = [event[1:] for event in tied]
            while pairs:
                count = self.random.randint(1, len(pairs))
                yield prv.Event(*place, time, tuple(pairs[:count]), self.random.randint(0, 64))
                del pairs[:count]

    def messages(self, place):
        for time in self.times(0.2):
            others = [self.random.randint(0, self.steps) * self.step for _ in range(3)]
            yield prv.Message(*place, time, others[0], *self.random.choice(self.threads),
                              *others[1:], self.random.choice([0, 8, 32768, 2**31 - 1]),
                              *(self.random.randint(0, 64) for _ in range(3)))

    def arrange(self, records, order):
        """Any order in which the ties of a thread keep theirs, since that one has a meaning."""
        keys = {"by time": lambda record: record.time,
                "by thread": lambda record: (record[:2], record.time),
                "nearly by time": lambda record: record.time + self.random.random() * 3 * self.step,
                "shuffled": lambda record: self.random.random()}
        ties = defaultdict(list)
        for record in reversed(records):
            ties[record[:3]].append(record)
        return [ties[record[:3]].pop() for record in sorted(records, key=keys[order])]


def random_trace(seed, order, steps=60):
    """Its times run from 0 to about `steps` times a step of the grid."""
    generator = Generator(seed, steps)
    records = [prv.State(0, 0, steps * generator.step, (steps + 1) * generator.step, prv.RUNNING)]
    for place in generator.threads:
        if place == (0, 0) or generator.random.random() < 0.9:
            records += [*generator.states(place), *generator.events(place),
                        *generator.messages(place)]
    generator.trace.records = generator.arrange(records, order)
    return generator.trace


def choose_windows(trace, rank, chance, count):
    """Returns that many windows, and the flags that pick them. The events that the flags need are
    added to the rank. An edge lies at the time of a record, or just beside it.
    """
    times = {record.time for record in trace.records if not isinstance(record, prv.Message)}
    inner = sorted(times)[1:-1]
    edges = sorted(time + chance.choice([0, 0, 1]) for time in chance.sample(inner, 2 * count))
    windows = list(zip(edges[::2], edges[1::2]))

    if count > 1:
        for number, time in enumerate([0, *edges]):
            trace.event(rank, time, (prv.TRACING, number % 2))
        return windows, ["--roi"]
    if count == 1 and chance.random() < 0.5:
        for time in 0, *edges:
            trace.event(rank, time, (MARK, 5))
        return windows, ["--from-event", f"{MARK}=5:2", "--to-event", f"{MARK}=5:3"]
    return windows, [f"--window={start}ns:{end}ns" for start, end in windows]


def random_bytes(trace, packaging, seed):
    """The trace with comments of random lengths in it, which move the cuts between workers."""
    chance = random.Random(seed)
    lines = trace.preamble()
    for record in trace.records:
        if chance.random() < 0.02:
            lines.append(chance.choice(["", "#" + "x" * chance.randrange(600)]))
        lines.append(trace.line(record))
    return PACKAGINGS[packaging]("\n".join([*lines, ""]).encode(), chance.randint(200, 9000))
