"""The matching of OTF2's sends and receives, and one program in both formats."""
import random

import paraver as prv
from otf2_archive import NO_ROOT, SELF, WORLD, Archive, Otf2Test, otf2


def waits(result):
    return [(row["rank"], row["call"], row["late_rank"], row["wait_ns"])
            for row in result.of_ranks("waits")]


def send(archive, rank, time, receiver, size=8, tag=0, communicator=WORLD):
    archive.span(rank, time, time + 2, "MPI_Send",
                 (time + 1, "MpiSend", receiver, communicator, tag, size))


def receive(archive, rank, start, end, sender, tag=0, communicator=WORLD):
    archive.span(rank, start, end, "MPI_Recv", (end, "MpiRecv", sender, communicator, tag, 8))


class MatchingTest(Otf2Test):
    def test_receives_match_in_the_order_of_their_posting_and_not_of_their_ends(self):
        archive = Archive([1, 1])
        send(archive, 0, 100, 1, size=111)
        send(archive, 0, 200, 1, size=222)
        archive.span(1, 10, 20, "MPI_Startall", (15, "MpiIrecvRequest", 7),
                     (15, "MpiIrecvRequest", 8))
        archive.span(1, 30, 210, "MPI_Wait", (205, "MpiIrecv", 0, WORLD, 0, 222, 8))
        archive.span(1, 220, 230, "MPI_Wait", (225, "MpiIrecv", 0, WORLD, 0, 111, 7))
        result = self.reduce(archive.save(self.directory), "--records", workers=2)

        self.assertEqual([(row["bytes"], row["physical_receive_ns"])
                          for row in result.of_ranks("records/messages")], [(111, 225), (222, 205)])
        self.assertEqual(waits(result), [(1, "MPI_Wait", 0, 170)])

    def test_tags_and_communicators_keep_messages_apart_and_translate_ranks(self):
        archive = Archive([1, 1, 1])
        reversed_ranks = archive.communicator([2, 1, 0])
        between = archive.communicator([0], [1, 2])
        send(archive, 0, 100, 0, communicator=reversed_ranks)
        send(archive, 0, 200, 2, tag=5)
        send(archive, 0, 300, 2)
        send(archive, 0, 400, 1, communicator=between)
        receive(archive, 2, 0, 310, 0)
        receive(archive, 2, 320, 330, 0, tag=5)
        receive(archive, 2, 340, 410, 0, communicator=between)
        receive(archive, 2, 420, 430, 2, communicator=reversed_ranks)
        result = self.reduce(archive.save(self.directory), "--records")

        self.assertEqual([(row["receiver"], row["logical_receive_ns"])
                          for row in result.of_ranks("records/messages")],
                         [(2, 420), (2, 320), (2, 0), (2, 340)])
        self.assertEqual(result.warnings(), {})

    def test_a_receive_that_ends_as_the_next_call_begins_stays_in_its_own(self):
        archive = Archive([1, 1])
        send(archive, 0, 100, 1)
        receive(archive, 1, 0, 110, 0)
        archive.span(1, 110, 120, "MPI_Comm_rank")

        self.assertEqual(waits(self.reduce(archive.save(self.directory))),
                         [(1, "MPI_Recv", 0, 100)])

    def test_unmatched_ends_and_clock_violations_are_counted(self):
        archive = Archive([1, 1])
        for time in 100, 110, 120:
            send(archive, 0, time, 1)
        send(archive, 0, 130, 9)
        receive(archive, 1, 0, 50, 0)
        receive(archive, 1, 60, 70, 0, tag=3)
        result = self.reduce(archive.save(self.directory), workers=2)

        self.assertEqual([row["count"] for row in result["messages"]], [3])
        self.assertEqual([result.warnings()[kind]["count"] for kind in (
            "unmatched_send", "unmatched_receive", "clock_violation", "message_without_partner")],
            [2, 1, 1, 1])

    def test_messages_in_flight_spill_and_still_match(self):
        archive, count = Archive([1, 1]), 4000
        for number in range(count):
            send(archive, 0, 4 * number, 1, size=number, tag=number % 7)
            receive(archive, 1, 4 * (count + number), 4 * (count + number) + 2, 0, tag=number % 7)
        result = self.reduce(archive.save(self.directory), "--records", "--memory", "1M", workers=2)

        self.assertEqual([(row["bytes"], row["logical_receive_ns"])
                          for row in result.of_ranks("records/messages")],
                         [(number, 4 * (count + number)) for number in range(count)])

    def test_collectives_have_their_root_and_communicator(self):
        archive = Archive([1, 1, 1])
        reversed_ranks = archive.communicator([2, 1, 0])
        for rank, start in enumerate([10, 90, 40]):
            archive.collective(rank, "Bcast", start, 100, reversed_ranks, root=0)
            archive.collective(rank, "Barrier", 110 + rank, 120, SELF)
            archive.span(rank, 200 + 10 * rank, 205 + 10 * rank, "MPI_Iallreduce",
                         (201 + 10 * rank, "NonBlockingCollectiveRequest", 4))
            archive.span(rank, 206 + 10 * rank, 250, "MPI_Wait",
                         (249, "NonBlockingCollectiveComplete", otf2.COLLECTIVE_OP_ALLREDUCE, WORLD,
                          NO_ROOT, 8, 8, 4))
        result = self.reduce(archive.save(self.directory), workers=2)

        self.assertEqual(waits(result), [(0, "MPI_Bcast", 2, 30), (0, "MPI_Wait", 2, 14),
                                         (1, "MPI_Wait", 2, 4)])
        self.assertIn("ideal_duration_ns", result.attributes)


class Program:
    """Steps of uneven work, a ring of messages and an MPI_Allreduce, written in both formats."""
    STATES = {"Irecv": 11, "Isend": 10, "Waitall": 8, "Allreduce": 13}

    def __init__(self, ranks, steps, chance):
        self.end = 10_000 * steps
        self.archive, self.trace = Archive([1] * ranks), prv.Trace([1] * ranks, end=self.end)
        self.archive.metrics = [("PAPI_TOT_INS", "ACCUMULATED_START")]
        self.archive.ranks_per_node = ranks
        self.times, self.instructions = [0] * ranks, [0] * ranks
        for rank in range(ranks):
            self.archive.event(rank, 0, "ThreadBegin", 0, 0)
        for step in range(steps):
            self.step(step, [10_000 * step + chance.randrange(100, 9000) for _ in range(ranks)],
                      chance.choice([8, 100_000]))

    def call(self, rank, name, start, end, *inner):
        counted = 2 * (start - self.times[rank])
        self.instructions[rank] += counted
        self.archive.totals(rank, start, self.instructions[rank])
        self.archive.span(rank, start, end, f"MPI_{name}", *inner)
        self.trace.state(rank, self.times[rank], start)
        self.trace.event(rank, start, (prv.INSTRUCTIONS, counted))
        self.trace.state(rank, start, end, self.STATES[name])
        self.trace.call(rank, name, start, end)
        self.times[rank] = end

    def step(self, step, worked, size):
        ranks, end = len(worked), 10_000 * (step + 1)
        for rank, time in enumerate(worked):
            left = (rank - 1) % ranks
            waited = max(time, worked[left]) + 100
            self.call(rank, "Irecv", time, time + 10, (time, "MpiIrecvRequest", step))
            self.call(rank, "Isend", time + 20, time + 30,
                      (time + 20, "MpiIsend", (rank + 1) % ranks, WORLD, 1, size, 10**6 + step))
            self.call(rank, "Waitall", time + 40, waited,
                      (waited, "MpiIrecv", left, WORLD, 1, size, step))
            self.call(rank, "Allreduce", waited + 50, end,
                      (end, "MpiCollectiveEnd", otf2.COLLECTIVE_OP_ALLREDUCE, WORLD, NO_ROOT, 8, 8))
            self.trace.message(left, rank, worked[left] + 20, time, waited, size)


class BothFormatsTest(Otf2Test):
    # The labels that the made-up .pcf lacks.
    NAMES = {"states": "name", "counters": "name", "events": "type_name", "site_counters": "name"}

    def comparable(self, result):
        return {name: repr([{column: value for column, value in row.items()
                             if column != self.NAMES.get(name.split("/")[-1])} for row in rows])
                for name, rows in result.tables.items()
                if not name.startswith(("provenance", "metadata"))}

    def test_one_run_gives_the_same_tables_as_otf2_and_as_paraver(self):
        program = Program(5, 40, random.Random(3))
        archive, trace = program.archive.save(self.directory), program.trace.save(self.directory)
        self.write("trace.row", "LEVEL NODE SIZE 1\nnode0\n")

        for flags, workers in ((), 1), (("--window", "33us:270us", "--memory", "1M"), 3):
            expected = self.reduce(trace, *flags)
            result = self.reduce(archive, *flags, workers=workers)
            self.assertEqual(result.attributes, expected.attributes)
            self.assertIn("ideal_duration_ns", result.attributes)
            self.assertEqual(self.comparable(result), self.comparable(expected))


class RandomEventsTest(Otf2Test):
    def random_event(self, archive, chance):
        small = [chance.randrange(4) for _ in range(3)]
        region = archive.region(*chance.choice([
            ("MPI_Recv",), ("MPI_Bcast",), ("MPI_Ibcast",), ("f",), ("g",),
            ("p", "OPENMP", "PARALLEL"), ("b", "OPENMP", "BARRIER"), ("t", "OPENMP", "TASK")]))
        return chance.choice([
            *[("Enter", region), ("Leave", region)] * 4, ("MpiSend", *small, 8),
            ("MpiRecv", *small, 8), ("MpiIrecvRequest", small[0]),
            ("MpiIrecv", *small, 8, small[2]),
            ("MpiCollectiveEnd", otf2.COLLECTIVE_OP_BCAST, *small, 8),
            ("ThreadFork", otf2.PARADIGM_OPENMP, 2), ("ThreadJoin", otf2.PARADIGM_OPENMP),
            ("ThreadTeamBegin", 0), ("ThreadTeamEnd", 0), ("BufferFlush", chance.randrange(300)),
            ("MeasurementOnOff", chance.choice([otf2.MEASUREMENT_ON, otf2.MEASUREMENT_OFF]))])

    def test_events_in_no_sensible_order_give_states_that_never_overlap(self):
        for seed in range(4):
            chance, archive = random.Random(seed), Archive([2, 1, 3])
            archive.communicator([2, 0], [1])
            for rank, thread in archive.locations() * 400:
                archive.event(rank, chance.randrange(300), *self.random_event(archive, chance),
                              thread=thread)
            path = archive.save(self.directory, str(seed))
            result = self.reduce(path, "--records")

            self.assertNotIn("overlapping_state", result.warnings())
            self.assert_same(result, self.reduce(path, "--records", "--memory", "1M", workers=4))
