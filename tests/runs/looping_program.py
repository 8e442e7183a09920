"""Traces of made-up programs with main loops, and where those loops truly lie.

A program is a list of operations: the name of a call or of a parallel region, the path of source
lines that leads to it, and the computation before it. Every operation ends at the same time on all
ranks.
"""
from collections import namedtuple

from paraver import CALLER_LINE, CYCLES, IN_MPI, INSTRUCTIONS, OUTLINED, REGION, Trace

Operation = namedtuple("Operation", "name path work ranks", defaults=[None])
Loop = namedtuple("Loop", "start end steps longest_step")

MILLISECOND = 1000000
FIRST_LINE = 3  # Extrae keeps the values below it for lines that it cannot resolve
STEP_CALLS = ["Sendrecv", "Irecv", "Isend", "Waitall", "Allreduce", "Alltoall", "Scan", "Wait"]
OTHER_CALLS = ["Bcast", "Barrier", "Comm_split", "Reduce", "Gather", "Comm_rank"]


class Program:
    def __init__(self, ranks=2, threads=1, has_callers=True, has_counters=False):
        self.trace = Trace([threads] * ranks)
        self.ranks, self.threads = ranks, threads
        self.has_callers, self.has_counters = has_callers, has_counters
        self.time, self.loops, self.values, self.cycles_per_ns = 0, [], {}, 2

    def value(self, label):
        return self.values.setdefault(label, FIRST_LINE + len(self.values))

    def share(self, rank):
        """Of the longest computation. The last rank is the slowest."""
        return 0.8 + 0.2 * (rank + 1) / self.ranks

    def compute(self, rank, start, end, thread=0):
        self.trace.state(rank, start, end, thread=thread)
        if self.has_counters:
            self.trace.event(rank, end, (INSTRUCTIONS, 3 * (end - start)),
                             (CYCLES, self.cycles_per_ns * (end - start)), thread=thread)

    def run(self, *operations):
        for name, path, work, ranks in operations:
            end = self.time + work + 1000
            for rank in range(self.ranks) if ranks is None else ranks:
                busy_until = self.time + int(work * self.share(rank))
                if name.islower():
                    self.region(rank, name, busy_until, end)
                else:
                    self.compute(rank, self.time, busy_until)
                    self.call(rank, name, path, busy_until, end)
            self.time = end

    def call(self, rank, name, path, start, end):
        callers = [(CALLER_LINE + level, self.value(f"{line} (solve.c, demo)"))
                   for level, line in enumerate(path) if self.has_callers]
        self.trace.state(rank, start, end, IN_MPI)
        self.trace.call(rank, name, start, end, *callers)

    def region(self, rank, name, busy_until, end):
        self.trace.span(rank, self.time, end, REGION, 1, (OUTLINED, self.value(name)))
        for thread in range(self.threads):
            self.compute(rank, self.time, busy_until, thread)

    def loop(self, steps):
        """Runs each list of operations as one step."""
        edges = [self.time]
        for step in steps:
            self.run(*step)
            edges.append(self.time)
        self.loops.append(Loop(edges[0], edges[-1], len(edges) - 1,
                               max(end - start for start, end in zip(edges, edges[1:]))))

    def save(self, directory, name="trace"):
        labels = {value: label for label, value in self.values.items()}
        self.trace.labels.update({CALLER_LINE + level: labels for level in range(8)})
        self.trace.labels[OUTLINED] = labels
        self.trace.end = self.time
        return self.trace.save(directory, name)


def start_up(program, random):
    program.run(Operation("Init", [1], 40 * MILLISECOND))
    program.run(*[Operation("Bcast", [2, 1], 1000)] * random.randint(0, 40))
    program.run(*(Operation(name, [3 + line, 1], random.randint(1, 20) * MILLISECOND)
                  for line, name in enumerate(random.sample(OTHER_CALLS, 4))))


def wind_down(program, random):
    program.run(Operation("Reduce", [990], random.randint(1, 30) * MILLISECOND),
                Operation("Finalize", [999], MILLISECOND))


def varied(random, operations):
    return [operation._replace(work=int(operation.work * random.uniform(0.9, 1.1)))
            for operation in operations]


def block(random, names, line, work=MILLISECOND):
    return [Operation(name, [line + place, 50], int(work * random.uniform(0.2, 2)))
            for place, name in enumerate(names)]


def plain(program, random):
    step = block(random, random.sample(STEP_CALLS, random.randint(1, 6)), 100)
    program.loop(varied(random, step) for _ in range(random.randint(20, 60)))


def repeated_calls(program, random):
    """A halo exchange with several neighbours, in which no call occurs once a step."""
    step = [call for call in block(random, ["Irecv", "Isend", "Wait"], 100) for _ in range(4)]
    program.loop(varied(random, step) for _ in range(random.randint(20, 40)))


def solver(program, random):
    """The solver's rounds vary, and it comes first, last or in the middle of the step."""
    names = random.sample(STEP_CALLS, 5)
    others, solving = block(random, names[:3], 100), block(random, names[3:], 200)
    place, fewest = random.randint(0, 3), random.choice([1, 3])
    program.loop(
        varied(random, others[:place] + solving * random.randint(fewest, 12) + others[place:])
        for _ in range(random.randint(20, 40)))


def periodic_output(program, random):
    step = block(random, random.sample(STEP_CALLS, 4), 100)
    output = block(random, ["Gather", "Barrier"], 300, 3 * MILLISECOND)
    diagnostic = block(random, ["Reduce"], 400)
    first = random.choice([0, 6])
    program.loop(varied(random, step + output * (number % 10 == first)
                        + diagnostic * (number % 7 == first)) for number in range(60))


def two_loops(program, random):
    names = random.sample(STEP_CALLS, 6)
    for line, calls in [(100, names[:3]), (200, names[3:])]:
        step = block(random, calls, line)
        program.loop(varied(random, step) for _ in range(random.randint(30, 60)))
        program.run(Operation("Comm_split", [line + 90], 20 * MILLISECOND))


def master_and_workers(program, random):
    workers = range(1, program.ranks)
    step = [Operation("Send", [100], 3 * MILLISECOND, workers),
            *[Operation("Recv", [200], 1000, [0]), Operation("Send", [201], 1000, [0])]
            * len(workers), Operation("Recv", [101], 1000, workers)]
    program.loop(varied(random, step) for _ in range(random.randint(20, 40)))


def idle_first_rank(program, random):
    step = [call._replace(ranks=range(1, program.ranks))
            for call in block(random, random.sample(STEP_CALLS, 3), 100)]
    program.loop(varied(random, step) for _ in range(random.randint(20, 40)))


def regions(program, random):
    step = block(random, ["flux", "sweep", "sweep", "sweep", "update"], 100)
    program.loop(varied(random, step) for _ in range(random.randint(20, 40)))


def no_loop(program, random):
    program.run(*(Operation(random.choice(STEP_CALLS), [100 + line], 5 * MILLISECOND)
                  for line in range(14)))


SHAPES = [plain, repeated_calls, solver, periodic_output, two_loops, master_and_workers,
          idle_first_rank, regions, no_loop]


def generate(shape, random, **options):
    program = Program(**options)
    start_up(program, random)
    shape(program, random)
    wind_down(program, random)
    return program
