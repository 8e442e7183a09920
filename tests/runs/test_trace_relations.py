"""Relations that hold between the results of any trace, tried on seeded random ones.

SHARDPROF_SEEDS=500 tries that many in place of the usual few.
"""
import copy
import math
import os
import random
from collections import Counter

import paraver as prv
from random_program import random_program
from random_trace import random_trace
from support import RunTest

SEEDS = range(int(os.environ.get("SHARDPROF_SEEDS", 4)))

TIME_FIELDS = {"time", "end", "physical_send", "logical_receive", "physical_receive"}
POINTS_IN_TIME = {"start_ns", "end_ns"}
RANK_COLUMNS = {"rank", "sender", "receiver", "task"}

# For each table, the columns of its key and those that add up.
SUMS = {
    "threads": ("rank thread", "useful_ns omp_useful_ns mpi_ns disabled_ns active_ns region_ns "
                               "instructions_live_ns cycles_live_ns"),
    "states": ("rank thread state", "total_ns"),
    "calls": ("type value", "total_ns"),
    "functions": ("function", "time_ns useful_ns"),
    "messages": ("sender receiver", "count bytes"),
    "sites": ("call caller location", "useful_ns mpi_ns"),
}


def hybrid_program(seed):
    """A program that the replay can follow, with regions and counters in its computation."""
    trace, chance = random_program(seed, 30), random.Random(seed)
    for burst in [record for record in trace.records
                  if isinstance(record, prv.State) and record.state == prv.RUNNING]:
        length = burst.end - burst.time
        trace.event(burst.rank, burst.end, (prv.INSTRUCTIONS, chance.randrange(4 * length)),
                    (prv.CYCLES, 2 * length))
        if chance.random() < 0.3:
            trace.span(burst.rank, burst.time, burst.end, prv.REGION, 3,
                       (prv.OUTLINED, chance.randint(3, 5)))
        if chance.random() < 0.1:
            trace.event(burst.rank, burst.end, (prv.COUNTER_SET, chance.randint(1, 2)))
    return trace


def traces_of(seed):
    return {"program": hybrid_program(seed), "random": random_trace(seed, "by time")}


def retimed(trace, change):
    changed = copy.copy(trace)
    changed.end = change(trace.end)
    changed.records = [
        record._replace(**{field: change(getattr(record, field))
                           for field in TIME_FIELDS.intersection(record._fields)})
        for record in trace.records]
    return changed


def renumbered(trace, new_ranks):
    """All ranks become one application."""
    counts = [trace.thread_counts[new_ranks.index(rank)] for rank in range(len(new_ranks))]
    changed = prv.Trace(counts, end=trace.end)
    changed.labels = trace.labels
    changed.communicators = [
        (0, [new_ranks[trace.places.index((application, task))] for task in tasks])
        for application, tasks in trace.communicators]
    changed.records = [
        record._replace(**{field: new_ranks[getattr(record, field)]
                           for field in RANK_COLUMNS.intersection(record._fields)})
        for record in trace.records]
    return changed


def sums_of(rows, key, columns):
    return Counter({(*(row[name] for name in key.split()), column): row[column]
                    for row in rows for column in columns.split()})


def moved(rows, shift):
    """Without the numbers of phases: a loop that began the trace gains a phase before it."""
    return [{column: value + shift if column in POINTS_IN_TIME else value
             for column, value in row.items()
             if column != "phase" and not column.startswith("garbage")} for row in rows]


def rounded(value):
    """Sums of fractions run in the order of the ranks, so their last bits depend on it."""
    if isinstance(value, float):
        return "nan" if math.isnan(value) else f"{round(value, 12) + 0:.9g}"
    return value


class RelationsTest(RunTest):
    def each_trace(self, check):
        for seed in SEEDS:
            for name, trace in traces_of(seed).items():
                with self.subTest(seed=seed, trace=name):
                    check(trace, random.Random(seed))

    def reduce_trace(self, trace, *flags, **options):
        return self.reduce(trace.save(self.directory), *flags, **options)

    def assert_same_rows(self, name, rows, others):
        texts = [sorted(str({column: rounded(value) for column, value in row.items()})
                        for row in each) for each in (rows, others)]
        self.assertEqual(*texts, name)

    def check_partition(self, trace, chance):
        whole = self.reduce_trace(trace)
        duration = int(whole.attributes["duration_ns"])
        inner = {record.time for record in trace.records if 0 < record.time < duration}
        edges = sorted({0, duration, chance.choice(sorted(inner)), chance.randrange(1, duration)})
        parts = [self.reduce_trace(trace, f"--window={start}ns:{end}ns")
                 for start, end in zip(edges, edges[1:])]

        for table, columns in SUMS.items():
            self.assertEqual(sum((sums_of(part[table], *columns) for part in parts), Counter()),
                             +sums_of(whole[table], *columns), table)

        counted = [sums_of(result.of_ranks("counters"), "rank thread type", "total useful")
                   for result in (whole, *parts)]
        for key, count in counted[0].items():
            if count >= 0:
                self.assertLessEqual(abs(sum(part[key] for part in counted[1:]) - count),
                                     len(parts) - 1, key)

    def test_windows_that_partition_a_run_add_up_to_it(self):
        self.each_trace(self.check_partition)

    def check_shift(self, trace, chance):
        """Only what counts as garbage may differ: a first reading has had more time to grow.
        The phases tile the whole trace whatever the window, so the first of them grows."""
        duration = max(record.time for record in trace.records if isinstance(record, prv.Event))
        start, end = chance.randrange(1, duration // 3), duration - chance.randrange(duration // 3)
        shift = chance.randrange(1, 10**9)
        result = self.reduce_trace(trace, f"--window={start}ns:{end}ns")
        shifted = self.reduce_trace(retimed(trace, lambda time: time + shift),
                                    f"--window={start + shift}ns:{end + shift}ns")

        self.assertEqual(sorted(result.tables), sorted(shifted.tables))
        for name in result.tables:
            if not name.startswith(("provenance", "metadata", "warnings", "phases")):
                self.assert_same_rows(name, moved(result[name], shift), moved(shifted[name], 0))

    def test_shifting_the_times_and_the_window_changes_no_figure(self):
        self.each_trace(self.check_shift)

    def check_renumbering(self, trace, chance):
        """Only `max_rank` may differ, since a tie goes to the lowest rank."""
        trace = renumbered(trace, list(range(len(trace.places))))
        new_ranks = chance.sample(range(len(trace.places)), len(trace.places))
        result, other = map(self.reduce_trace, (trace, renumbered(trace, new_ranks)))

        def rows(result, name, ranks):
            found = result.of_ranks(name[6:]) if name.startswith("ranks/") else result[name]
            return [{column: ranks[value] if column in RANK_COLUMNS else value
                     for column, value in row.items()
                     if column != "max_rank" and (name, column) != ("threads", "name")}
                    for row in found]

        for name in (*SUMS, "efficiency", "ranks/counters", "ranks/regions", "ranks/functions",
                     "ranks/calls", "ranks/timeline"):
            self.assert_same_rows(name, rows(result, name, new_ranks),
                                  rows(other, name, sorted(new_ranks)))
        self.assertEqual(result.attributes, other.attributes)

    def test_renumbering_the_ranks_changes_no_figure(self):
        self.each_trace(self.check_renumbering)

    def check_unit(self, trace, _):
        in_ns = self.reduce_trace(retimed(trace, lambda time: time * 1000))
        in_us = self.reduce(self.write("trace.prv", trace.text().replace("_ns:", "_us:", 1)))
        for result in in_ns, in_us:
            del result.tables["metadata"]
        self.assert_same(in_ns, in_us)

    def test_the_time_unit_changes_no_figure(self):
        self.each_trace(self.check_unit)

    def check_resources(self, trace, chance):
        """Whatever tables the result has are compared."""
        start = chance.choice([record.time for record in trace.records]) // 2
        flags = chance.choice([["--records"], [f"--window={start}ns:"]])
        self.assert_same(self.reduce_trace(trace, *flags),
                         self.reduce_trace(trace, *flags, "--memory", chance.choice(["1M", "8M"]),
                                           workers=chance.randint(2, 4)))

    def test_no_table_depends_on_the_memory_or_the_workers(self):
        self.each_trace(self.check_resources)
