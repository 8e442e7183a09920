"""A naive model of the trace tables, to hold the program against.

It follows the definitions and not the program: everything is in memory, and every sum is a loop
over all records. Tables are lists of dicts, with only the columns that the model knows.
"""
import math
from collections import defaultdict

import paraver as prv
from support import RunTest

CALL_KINDS = {**dict.fromkeys(prv.MPI_TYPES, "mpi"), prv.USER_FUNCTION: "user_function",
              prv.TASK: "task", prv.NEW_TASK: "task"}
COUNTERS = range(42000000, 43000000)


def overlap(spans, others):
    return sum(max(0, min(end, other_end) - max(start, other_start))
               for start, end in spans for other_start, other_end in others)


def united(calls):
    spans, reached = [], 0
    for start, end, _ in sorted(calls):
        spans.append((max(start, reached), max(end, reached)))
        reached = max(end, reached)
    return spans


def checked(total):
    return total if total < 2**63 else -1


def scaled(value, part, whole):
    return (2 * value * part + whole) // (2 * whole)


def ratio(numerator, denominator):
    return numerator / denominator if denominator else math.nan


def summary(lengths):
    return {"count": len(lengths), "min_ns": min(lengths),
            "mean_ns": sum(lengths) / len(lengths), "max_ns": max(lengths)}


class Thread:
    def __init__(self, rank, thread, records, duration):
        own = sorted((record for record in records if record[:2] == (rank, thread)),
                     key=lambda record: record.time)
        self.key, self.duration = {"rank": rank, "thread": thread}, duration
        self.states = [record for record in own
                       if isinstance(record, prv.State) and record.time <= record.end]
        self.messages = [record for record in own if isinstance(record, prv.Message)]
        self.events = [(record.time, kind, value, record.cpu) for record in own
                       if isinstance(record, prv.Event) for kind, value in record.pairs]
        self.useful = self.spans_in({prv.RUNNING})

    def spans_in(self, states):
        return [(record.time, record.end) for record in self.states if record.state in states]

    def values_of(self, *kinds):
        return [(time, value) for time, kind, value, _ in self.events if kind in kinds]

    def nested_spans(self, *kinds):
        """(start, end, value, depth, is closed): a value pushes, and 0 pops if it can."""
        stack, spans = [], []
        for time, value in self.values_of(*kinds):
            if value:
                stack.append((time, value))
            elif stack:
                start, opened = stack.pop()
                spans.append((start, time, opened, len(stack), True))
        return spans + [(start, self.duration, value, depth, False)
                        for depth, (start, value) in enumerate(stack)]

    def calls(self, kind):
        """(start, end, value). MPI calls of one type do not nest: any value ends the last."""
        if kind not in prv.MPI_TYPES:
            return [span[:3] for span in self.nested_spans(kind)]
        values = [*self.values_of(kind), (self.duration, 0)]
        return [(start, end, value) for (start, value), (end, _) in zip(values, values[1:])
                if value]

    def in_mpi(self):
        return united(call for kind in prv.MPI_TYPES for call in self.calls(kind))

    def useful_count(self, kind, windows, ending_in=((-1, math.inf),)):
        """Readings cut each burst into pieces, and a piece takes the next reading, scaled by its
        part in the windows."""
        readings = dict(reversed(self.values_of(kind)))
        total = 0
        for start, end in self.useful:
            cuts = sorted({time for time in readings if start < time < end} | {start, end})
            for first, last in zip(cuts, cuts[1:]):
                later = [time for time in readings if time >= last]
                if later and any(low < last <= high for low, high in ending_in):
                    total += scaled(readings[min(later)], overlap([(first, last)], windows),
                                    last - first)
        return checked(total)

    def is_message(self, message):
        return message.receiver != message.rank or any(
            start <= message.time <= end
            for kind in prv.MPI_TYPES for start, end, _ in self.calls(kind))


class Model:
    def __init__(self, trace, windows=None, application=0):
        self.trace = trace
        self.chosen = [rank for rank, place in enumerate(trace.places) if place[0] == application]
        self.duration = max([trace.end]
                            + [record.end for record in trace.records
                               if isinstance(record, prv.State) and record.time <= record.end]
                            + [record.time for record in trace.records
                               if isinstance(record, prv.Event)])
        self.windows = windows or [(0, self.duration)]
        self.analysed = overlap(self.windows, [(0, self.duration)])
        self.ranks = [[Thread(rank, thread, trace.records, self.duration)
                       for thread in range(count)]
                      for rank, count in enumerate(trace.thread_counts)]
        self.all_threads = [thread for threads in self.ranks for thread in threads]
        self.regions_of = [list(self.find_regions(threads)) for threads in self.ranks]

    def meets(self, start, end):
        """A window holds its start, and its end only if the trace ends there too."""
        if start < end:
            return self.time_in([(start, end)]) > 0
        return any(low <= start < high or start == high == self.duration
                   for low, high in self.windows)

    def total_of(self, readings):
        """Each of (time, value) is spread over the time since the one before, if there is any."""
        total = 0
        for (start, _), (end, value) in zip([*readings[:1], *readings], readings):
            if start < end:
                total += scaled(value, self.time_in([(start, end)]), end - start)
            elif any(low < end <= high or end == low == 0 for low, high in self.windows):
                total += value
        return total

    def pieces(self, start, end):
        if start == end:
            return [(start, end)] if self.meets(start, end) else []
        return [(max(start, low), min(end, high)) for low, high in self.windows
                if start < high and end > low]

    def time_in(self, spans):
        return overlap(spans, self.windows)

    def find_regions(self, threads):
        functions = threads[0].values_of(prv.OUTLINED, prv.NEW_OUTLINED)
        nested = threads[0].nested_spans(prv.REGION, prv.NEW_REGION)
        for start, end, is_closed, span in [(start, end, is_closed, span)
                                            for start, end, _, depth, is_closed in nested
                                            if depth == 0 for span in self.pieces(start, end)]:
            useful = [overlap(thread.useful, [span]) for thread in threads]
            mean = sum(useful) / len(threads)
            yield {"start_ns": span[0], "end_ns": span[1],
                   "function": next((value for time, value in functions
                                     if start < time < end and value), 0),
                   "useful_sum_ns": sum(useful), "useful_mean_ns": mean,
                   "useful_max_ns": max(useful), "max_thread": useful.index(max(useful)),
                   "load_balance": ratio(mean, max(useful)),
                   "efficiency": ratio(mean, span[1] - span[0]),
                   "complete": int(is_closed and span == (start, end))}

    def region_spans(self, rank, function=None):
        return [(region["start_ns"], region["end_ns"]) for region in self.regions_of[rank]
                if function in (None, region["function"])]

    def threads(self):
        for thread in self.all_threads:
            rank = thread.key["rank"]
            application, task = self.trace.places[rank]
            active = {record.state for record in thread.states} - {prv.IDLE, prv.DISABLED}
            yield {**thread.key, "application": application, "task": task,
                   "useful_ns": self.time_in(thread.useful),
                   "omp_useful_ns": overlap(thread.useful, self.region_spans(rank)),
                   "mpi_ns": self.time_in(thread.in_mpi()),
                   "disabled_ns": self.time_in(thread.spans_in({prv.DISABLED})),
                   "active_ns": self.time_in(thread.spans_in(active)),
                   "region_ns": self.time_in(self.region_spans(rank)),
                   "useful_instructions": thread.useful_count(prv.INSTRUCTIONS, self.windows),
                   "useful_cycles": thread.useful_count(prv.CYCLES, self.windows)}

    def states(self):
        for thread in self.all_threads:
            for state in sorted({record.state for record in thread.states}):
                spans = [span for span in thread.spans_in({state}) if self.meets(*span)]
                if spans:
                    yield {**thread.key, "state": state, "count": len(spans),
                           "total_ns": self.time_in(spans)}

    def regions(self):
        for rank, regions in enumerate(self.regions_of):
            for number, region in enumerate(regions):
                yield {"rank": rank, "region": number, **region}

    def functions(self):
        rank_count = len(self.chosen)
        regions = [region for region in self.regions() if region["rank"] in self.chosen]
        for function in sorted({region["function"] for region in regions}):
            own = [region for region in regions if region["function"] == function]
            times = {rank: self.time_in(self.region_spans(rank, function)) for rank in self.chosen}
            total = sum(times.values())
            mean = sum(region["useful_mean_ns"] for region in own)
            most = sum(region["useful_max_ns"] for region in own)
            ranks = sorted({region["rank"] for region in own})
            yield {"function": function, "instances": len(own), "ranks": len(ranks),
                   "max_rank": max(ranks, key=times.get), "time_ns": total,
                   "useful_ns": sum(region["useful_sum_ns"] for region in own),
                   "thread_balance": ratio(mean, most),
                   "rank_balance": ratio(total / rank_count, max(times.values())),
                   "efficiency": ratio(mean, total),
                   "imbalance_share": (most - mean) / (rank_count * self.analysed),
                   "lost_share": (total - mean) / (rank_count * self.analysed)}

    def thread_functions(self):
        """Only the rows with useful time."""
        for thread in self.all_threads:
            rank = thread.key["rank"]
            for function in sorted({region["function"] for region in self.regions_of[rank]}):
                spans = self.region_spans(rank, function)
                outermost = [span for span in self.ranks[rank][0].nested_spans(
                    prv.REGION, prv.NEW_REGION) if span[3] == 0]
                uncut = [(start, end) for start, stop in spans for first, end, *_ in outermost
                         if first <= start < stop <= end or first == start == stop == end]
                if useful := overlap(thread.useful, spans):
                    yield {**thread.key, "function": function, "useful_ns": useful,
                           "useful_instructions": thread.useful_count(prv.INSTRUCTIONS,
                                                                      self.windows, uncut),
                           "useful_cycles": thread.useful_count(prv.CYCLES, self.windows, uncut)}

    def calls_of(self, threads):
        lengths, totals = defaultdict(list), defaultdict(int)
        for thread in threads:
            for kind in CALL_KINDS:
                calls = thread.calls(kind)
                for start, end, value in calls:
                    if self.meets(start, end):
                        lengths[kind, value].append(self.time_in([(start, end)]))
                for value in {call[2] for call in calls}:
                    totals[kind, value] += self.time_in(
                        united(call for call in calls if call[2] == value))
        return [{"type": kind, "value": value, "kind": CALL_KINDS[kind],
                 "total_ns": totals[kind, value], **summary(times)}
                for (kind, value), times in lengths.items()]

    def calls(self):
        return self.calls_of(thread for rank in self.chosen for thread in self.ranks[rank])

    def thread_calls(self):
        return [{**thread.key, **row} for thread in self.all_threads
                for row in self.calls_of([thread])]

    def counters(self):
        """Only the rows that counted something."""
        for thread in self.all_threads:
            for kind in sorted({kind for _, kind, _, _ in thread.events if kind in COUNTERS}):
                total = self.total_of(thread.values_of(kind))
                useful = thread.useful_count(kind, self.windows)
                if total or useful:
                    yield {**thread.key, "type": kind, "total": checked(total), "useful": useful}

    def messages(self):
        sizes = defaultdict(list)
        for thread in self.all_threads:
            for message in thread.messages:
                if self.meets(message.time, message.time) and thread.is_message(message):
                    sizes[message.rank, message.receiver].append(message.size)
        return [{"sender": sender, "receiver": receiver, "count": len(sent),
                 "bytes": checked(sum(sent))} for (sender, receiver), sent in sizes.items()]

    def timeline(self, edges):
        for rank, threads in enumerate(self.ranks):
            useful = [span for thread in threads for span in thread.useful]
            in_mpi = [span for thread in threads for span in thread.in_mpi()]
            for number, span in enumerate(zip(edges, edges[1:])):
                times = overlap(useful, self.pieces(*span)), overlap(in_mpi, self.pieces(*span))
                yield {"rank": rank, "bin": number, "start_ns": span[0], "end_ns": span[1],
                       "useful_ns": times[0], "mpi_ns": times[1],
                       "other_ns": max(0, len(threads) * self.time_in([span]) - sum(times))}

    def state_records(self):
        return [{**thread.key, "cpu": record.cpu, "start_ns": record.time, "end_ns": record.end,
                 "state": record.state} for thread in self.all_threads for record in thread.states]

    def event_records(self):
        return [{**thread.key, "cpu": cpu, "time_ns": time, "type": kind, "value": value}
                for thread in self.all_threads for time, kind, value, cpu in thread.events]

    def message_records(self):
        return [{**thread.key, "cpu": record.cpu, "logical_send_ns": record.time,
                 "physical_send_ns": record.physical_send, "receiver": record.receiver,
                 "receiver_thread": record.receiver_thread, "receiver_cpu": record.receiver_cpu,
                 "logical_receive_ns": record.logical_receive,
                 "physical_receive_ns": record.physical_receive, "bytes": record.size,
                 "tag": record.tag} for thread in self.all_threads for record in thread.messages]


def agree(value, expected):
    if isinstance(expected, float):
        return (math.isclose(value, expected, rel_tol=1e-9, abs_tol=1e-12)
                or math.isnan(value) and math.isnan(expected))
    return value == expected


class ModelledTest(RunTest):
    def assert_rows(self, table, rows, expected, *key):
        """In the same order, unless the columns of a key are given."""
        rows, expected = (sorted(each, key=lambda row: [row[column] for column in key])
                          for each in (rows, expected))
        for row, wanted in zip(rows, expected):
            wrong = [column for column in wanted if not agree(row[column], wanted[column])]
            self.assertFalse(wrong, f"in {table}\nfound  {row}\nwanted {wanted}")
        self.assertEqual(len(rows), len(expected), f"rows of {table}")
